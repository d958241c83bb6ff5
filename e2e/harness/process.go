package harness

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Process is a server or a worker, which is gone when the test ends. A test that fails shows its output.
type Process struct {
	// Command, if set before the start, stands for the program: a copy of it, or a wrapper that ends by executing it.
	Command []string

	t      testing.TB
	role   string
	cmd    *exec.Cmd
	exited chan struct{}
	mu     sync.Mutex
	output bytes.Buffer
}

func newProcess(t testing.TB, role string) *Process {
	p := &Process{t: t, role: role}
	t.Cleanup(func() {
		if p.cmd != nil {
			p.Signal(syscall.SIGCONT)
			p.Signal(syscall.SIGTERM)
			// A second signal ends the grace period.
			for hurry := time.Tick(200 * time.Millisecond); !p.exitedBefore(hurry); {
				p.Signal(syscall.SIGTERM)
			}
		}
		if t.Failed() {
			t.Logf("the output of a %s:\n%s", role, p.Output())
		}
	})
	return p
}

func (p *Process) exitedBefore(deadline <-chan time.Time) bool {
	select {
	case <-p.exited:
		return true
	case <-deadline:
		return false
	}
}

// start waits for the line that begins with greeting, and returns the rest of it.
func (p *Process) start(dir string, args, env []string, greeting string) (string, error) {
	command := p.Command
	if command == nil {
		command = []string{Binary(p.t)}
	}
	cmd := exec.Command(command[0], slices.Concat(command[1:], args)...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), p
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	ready, exited := make(chan string, 1), make(chan struct{})
	p.cmd, p.exited = cmd, exited
	go func() {
		defer close(exited)
		for lines := bufio.NewScanner(io.TeeReader(stdout, p)); lines.Scan(); {
			if rest, ok := strings.CutPrefix(lines.Text(), greeting); ok {
				ready <- rest
			}
		}
		_ = cmd.Wait() // ExitCode reads its state.
	}()
	select {
	case rest := <-ready:
		return rest, nil
	case <-exited:
		return "", fmt.Errorf("the %s ended with %s:\n%s", p.role, cmd.ProcessState, p.Output())
	case <-time.After(Patience):
		return "", fmt.Errorf("the %s did not become ready", p.role)
	}
}

// Write collects the output.
func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

// Output is all that the process has printed and logged, across restarts.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// PID is the id of the latest process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Kill is kill -9, and returns when the process is gone.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.exited
}

// Stop sends SIGTERM, and requires a clean exit.
func (p *Process) Stop() {
	p.t.Helper()
	p.Signal(syscall.SIGTERM)
	p.AwaitExit()
}

// AwaitExit requires a clean exit.
func (p *Process) AwaitExit() {
	p.t.Helper()
	if code := p.ExitCode(); code != 0 {
		p.t.Fatalf("the %s ended with %s", p.role, p.cmd.ProcessState)
	}
}

// ExitCode waits for the process to end.
func (p *Process) ExitCode() int {
	p.t.Helper()
	if !p.exitedBefore(time.After(Patience)) {
		p.t.Fatalf("the %s did not end", p.role)
	}
	return p.cmd.ProcessState.ExitCode()
}

// AwaitOutput waits until the process has printed or logged a text.
func (p *Process) AwaitOutput(text string) {
	p.t.Helper()
	Eventually(p.t, fmt.Sprintf("the %s to say %q", p.role, text), func() bool { return strings.Contains(p.Output(), text) })
}
