package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/baram-dev/baram/e2e/harness"
)

// terminal is a job on a pseudo-terminal, but for its standard output, as with `| jq`. The job's stderr is the screen.
type terminal struct {
	*job
	keyboard, device *os.File
	modes            *unix.Termios
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (sh shell) onTerminal(line string) terminal {
	keyboard := must(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0))
	if err := unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		sh.t.Fatal(err)
	}
	number := must(unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN))
	device := must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))
	j := &job{t: sh.t, cmd: exec.CommandContext(sh.t.Context(), harness.Binary(sh.t), strings.Fields(line)...)}
	j.cmd.Dir, j.cmd.Env, j.cmd.Stdin, j.cmd.Stdout, j.cmd.Stderr = sh.dir, sh.env, device, &j.stdout, device
	j.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t := terminal{job: j, keyboard: keyboard, device: device, modes: must(unix.IoctlGetTermios(int(device.Fd()), unix.TCGETS))}
	if err := j.cmd.Start(); err != nil {
		sh.t.Fatal(err)
	}
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(&j.stderr, keyboard) // It ends with an error once nobody has the device open.
	}()
	sh.t.Cleanup(func() {
		_ = device.Close()
		<-copied
		_ = keyboard.Close()
	})
	return t
}

// answers waits for a text, and then types.
func (t terminal) answers(text, keys string) terminal {
	t.t.Helper()
	t.awaits(text)
	must(t.keyboard.WriteString(keys))
	return t
}

// ends waits for the exit and for the last words, and checks that the terminal is as it was.
func (t terminal) ends(code int, lastWords string) *job {
	t.t.Helper()
	t.exits(code).awaits(lastWords)
	if modes := must(unix.IoctlGetTermios(int(t.keyboard.Fd()), unix.TCGETS)); *modes != *t.modes {
		t.t.Errorf("the terminal's modes are %+v, and were %+v", modes, t.modes)
	}
	return t.job
}

func TestTasksTestDebugsOnATerminal(t *testing.T) { checkDebuggerOnTerminal(airflow2Shell(t)) }

func checkDebuggerOnTerminal(sh shell) {
	const backspace, controlC = "\x7f", "\x03"
	// The sleep outlasts the execution_timeout and the time that a task then has to give way.
	sh.onTerminal("tasks test one_task.py paused").
		answers("(Pdb) ", "p answer + 1000x"+backspace+"\n").
		answers("1041", "import time; time.sleep(7.5); answer = 99\ncontinue\n").
		ends(0, "The task succeeded").is("100").says("before the breakpoint", "no longer applies", "(Pdb)")

	stopped := sh.onTerminal("tasks test one_task.py killable").answers("(Pdb) ", controlC).ends(1, "Error: interrupted")
	stopped.is("").says("on_kill has run").hides("failure callback")
}
