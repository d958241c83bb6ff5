package process

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of sys/proc.h.
const zombie = 5

// macOS has no signal for a parent's death, so a crashed server's tasks run on until it is started again.
func sessionAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}

// now reads the clock that the start times of processes are given on.
func now() time.Duration {
	return time.Duration(time.Now().UnixNano())
}

// bootID changes whenever pids start afresh.
func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}

func members(id int) []member {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var found []member
	for i := range all {
		info := &all[i]
		pid := int(info.Proc.P_pid)
		session, _ := unix.Getsid(pid)
		if (session == id || pid == id) && info.Proc.P_stat != zombie {
			started := time.Duration(info.Proc.P_starttime.Nano())
			found = append(found, member{pid: pid, pgid: int(info.Eproc.Pgid), session: session, started: started})
		}
	}
	return found
}

// sessionsWith finds nothing, as macOS has no /proc to read environments from.
func sessionsWith(string) []int { return nil }
