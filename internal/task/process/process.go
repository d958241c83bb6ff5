// Package process owns the operating system's side of a task: it starts a command as a group of its own, streams its
// output, ends the whole group, and after a crash kills what the previous server left running.
package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Command describes a program to start. Its standard input is empty.
type Command struct {
	// Path is the program's file. It is not searched for: use exec.LookPath.
	Path string
	// Args follow the program's name.
	Args []string
	// Env is the whole environment, but for _TASK_MARK. Of two values for one name, the later wins.
	Env []string
	Dir string
	// Output gets standard output and standard error, in the order written. A slow writer slows the program down.
	Output io.Writer
	// ExtraFiles become descriptors 3, 4 and so on. The caller closes its own copies.
	ExtraFiles []*os.File
}

// Exit is how a command ended.
type Exit struct {
	Code   int            // -1 after a signal
	Signal syscall.Signal // 0 unless a signal ended it
}

func (e Exit) String() string {
	if e.Signal != 0 {
		return fmt.Sprintf("was ended by signal %d (%s)", int(e.Signal), e.Signal)
	}
	return fmt.Sprintf("exited with code %d", e.Code)
}

// Process is a started command. Wait or WaitForOutput must be called, once.
type Process struct {
	PID int

	group  *Group
	output *Stream
	exited chan struct{}
	status syscall.WaitStatus // set before exited is closed, as err is
	err    error
}

// Environ returns the environment that a task may inherit: ours without Baram's settings, which hold its secrets.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "BARAM_") })
}

// Start starts a command in a session, and so a process group, of its own. Without a terminal, a program that prompts
// for a password fails at once and does not hang.
func (s *Supervisor) Start(command Command) (*Process, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", command.Path, err)
	}
	// A busy machine may run the child, and its children, before we can write down its pid.
	slot, intent := s.ledger.take(), record{ID: starting, Started: now()}
	s.ledger.write(slot, intent)
	attributes := &syscall.ProcAttr{
		Dir:   command.Dir,
		Env:   lastValues(append(slices.Clip(command.Env), intent.mark())),
		Files: []uintptr{s.null.Fd(), writer.Fd(), writer.Fd()},
		Sys:   sessionAttributes(),
	}
	for _, file := range command.ExtraFiles {
		attributes.Files = append(attributes.Files, file.Fd())
	}

	p := &Process{exited: make(chan struct{})}
	started := make(chan error, 1)
	go p.parent(command, attributes, started)
	err = <-started
	runtime.KeepAlive(command.ExtraFiles)
	_ = writer.Close()
	if err != nil {
		_ = reader.Close()
		s.ledger.release(slot)
		return nil, fmt.Errorf("start %s: %w", command.Path, err)
	}
	p.group = s.adopt(slot, p.PID)
	p.output = NewStream(reader, command.Output)
	return p, nil
}

// parent starts the child and reaps it. The signal that a child gets at its parent's death is tied to the thread that
// forked it, so that thread must stay ours for as long as the child lives.
func (p *Process) parent(command Command, attributes *syscall.ProcAttr, started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	pid, err := syscall.ForkExec(command.Path, append([]string{command.Path}, command.Args...), attributes)
	p.PID = pid
	started <- err
	if err != nil {
		return
	}
	for {
		_, p.err = syscall.Wait4(pid, &p.status, 0, nil)
		if p.err != syscall.EINTR { //nolint:errorlint // A bare errno.
			break
		}
	}
	close(p.exited)
}

// Wait returns once the command and the rest of its group are gone and their output is written. If ctx ends first, it
// stops them and returns the context's cause.
func (p *Process) Wait(ctx context.Context) (Exit, error) {
	err := p.group.WaitAndClear(ctx, p.exited)
	p.output.Drain()
	if err != nil {
		return Exit{}, err
	}
	return p.exit()
}

// WaitForOutput is the wait of a task's command, and is Airflow's: it returns once the command has exited and its output
// has ended, which a background job can hold open. It calls onDelay if one does. Jobs that have let go of the output run on.
// If ctx ends first, it stops the whole group and returns the context's cause.
func (p *Process) WaitForOutput(ctx context.Context, onDelay func()) (Exit, error) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		<-p.exited
		select {
		case <-p.output.ended:
			return
		case <-time.After(linger):
		}
		if ctx.Err() == nil {
			onDelay()
		}
		<-p.output.ended
	}()
	err := p.group.Wait(ctx, ended)
	p.output.Drain()
	if err != nil {
		return Exit{}, err
	}
	return p.exit()
}

func (p *Process) exit() (Exit, error) {
	if p.err != nil {
		return Exit{}, fmt.Errorf("wait for process %d: %w", p.PID, p.err)
	}
	exit := Exit{Code: p.status.ExitStatus()}
	if p.status.Signaled() {
		exit.Signal = p.status.Signal()
	}
	return exit, nil
}

// lastValues drops the entries that a later one overrides. Programs disagree on which of two entries counts.
func lastValues(env []string) []string {
	places := make(map[string]int, len(env))
	kept := make([]string, 0, len(env))
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		if place, seen := places[name]; seen {
			kept[place] = entry
			continue
		}
		places[name] = len(kept)
		kept = append(kept, entry)
	}
	return kept
}
