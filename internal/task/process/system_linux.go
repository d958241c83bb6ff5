package process

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of times in /proc, which is the same on every architecture that Go supports.
const tick = 10 * time.Millisecond

func sessionAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// now reads the clock that the start times of processes are given on.
func now() time.Duration {
	var moment unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &moment)
	return time.Duration(moment.Nano())
}

// bootID changes whenever pids start afresh: at a boot, and when a container is restarted with a new first process.
func bootID() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	first, _ := inspect(1)
	return string(boot) + first.started.String()
}

func members(id int) []member {
	entries, _ := os.ReadDir("/proc")
	var found []member
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if session, _ := unix.Getsid(pid); session != id && pid != id {
			continue
		}
		if m, alive := inspect(pid); alive {
			found = append(found, m)
		}
	}
	return found
}

// sessionsWith lists the sessions of the processes that have an entry in their environment.
func sessionsWith(entry string) (ids []int) {
	folders, _ := os.ReadDir("/proc")
	for _, folder := range folders {
		pid, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + folder.Name() + "/environ")
		if id, _ := unix.Getsid(pid); id > 1 && slices.Contains(strings.Split(string(environment), "\x00"), entry) {
			ids = append(ids, id)
		}
	}
	return ids
}

// inspect counts a zombie as dead: in a container whose first process reaps nothing, it stays for ever.
func inspect(pid int) (m member, alive bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The program's name, in brackets, may hold anything. Field 3 of proc_pid_stat(5) follows it.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 {
		return member{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field-3])
		return n
	}
	m = member{pid: pid, pgid: number(5), session: number(6), started: time.Duration(number(22)) * tick}
	threads := number(20)
	return m, fields[0] != "Z" || threads > 1
}
