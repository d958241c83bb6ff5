package runas

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/baram-dev/baram/internal/task/airflowconf"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/remote"
)

// Command is the subcommand that runs under the account. Rules in sudoers name it, so it must not change.
const Command = "run-as"

const (
	// stopPatience is how long a stopped launch gets beyond its kill_grace, in which it may cancel work elsewhere.
	stopPatience = 5 * time.Minute
	// clearPatience bounds the clearing up after a process that was killed.
	clearPatience    = time.Minute
	longestComplaint = 2000
)

// Machine is the settings with which a machine runs tasks.
type Machine struct {
	DataDir         string
	Python          string
	InstallPackages bool
	KillGrace       time.Duration
}

// Order is the first line on the command's standard input. Arguments and variables would be there for other accounts to
// read, or for sudo to drop.
type Order struct {
	Account Account
	// Host has no data folder: the account has its own.
	Host Machine
	Env  []string
	// AirflowConfig is the content of airflow.cfg. As Airflow does, the command makes the account a copy.
	AirflowConfig []byte

	// Without an Assignment, the order is to kill the process Stuck, if any, and what dead commands have left running.
	Assignment *protocol.Assignment
	Settings   protocol.Settings
	Stuck      int
	// Leaving is closed when the launch's runner begins to shut down.
	Leaving <-chan struct{} `json:"-"`
}

// Run carries out an order, with backend answering the launch's calls, and returns once the launch's processes are gone.
// The end of ctx stops the launch, which still reports to backend.
func Run(ctx context.Context, order Order, backend protocol.Backend) error {
	err := order.complete()
	if err == nil {
		err = order.run(ctx, backend)
	}
	if err != nil {
		return fmt.Errorf("cannot run the task as the user %s: %w", order.Account.Name, err)
	}
	return nil
}

// complete adds what only this process can find out.
func (o *Order) complete() error {
	o.Env, o.Host.DataDir = process.Environ(), ""
	// A search by the account would pass over an interpreter that it cannot reach, and silently take another.
	python, err := exec.LookPath(o.Host.Python)
	if err == nil {
		o.Host.Python, _ = filepath.Abs(python)
	}
	o.AirflowConfig, err = os.ReadFile(airflowconf.File())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (o *Order) run(ctx context.Context, backend protocol.Backend) error {
	child, err := o.start()
	if err != nil {
		return err
	}
	var pid atomic.Int64 // 0 until the launch has begun
	remote.Answerer{Backend: backend, Ref: o.Assignment.Ref, AwaitStop: func(call context.Context, caller int) remote.Stop {
		warning := o.Leaving
		if pid.Swap(int64(caller)) != 0 { // It has had its warning.
			warning = nil
		}
		select {
		case <-warning:
			return remote.Stop{IsLeaving: true}
		case <-ctx.Done():
			return remote.Stop{Reason: context.Cause(ctx).Error(), IsLeaving: o.isLeaving()}
		case <-call.Done():
			return remote.Stop{Reason: "its runner has gone"}
		}
	}}.Serve(child.stdout, child.stdin)

	select {
	case <-child.exited:
	case <-ctx.Done():
	}
	if !child.exitsWithin(o.Host.KillGrace + stopPatience) {
		_ = child.stdin.Close()
		o.clear(int(pid.Load()))
		<-child.exited
	}
	if child.err == nil {
		return nil
	}
	o.clear(0)
	if pid.Load() != 0 {
		return fmt.Errorf("Baram's process for it ended early: %s", child.complaint()) //nolint:staticcheck // A name.
	}
	if child.sudoRule != "" && strings.Contains(child.complaint(), "sudo") {
		return fmt.Errorf("%s. It needs this rule in sudoers, and the right to run that program: %s", child.complaint(), child.sudoRule)
	}
	return errors.New(child.complaint())
}

func (o *Order) isLeaving() bool {
	select {
	case <-o.Leaving:
		return true
	default:
		return false
	}
}

// clear has the account kill its own processes, which this one may have no right to signal.
func (o *Order) clear(stuck int) {
	order := Order{Account: o.Account, Host: o.Host, Env: o.Env, Stuck: stuck}
	child, err := order.start()
	if err != nil {
		slog.Warn("cannot clear up after a task of another user", "user", o.Account.Name, "error", err)
		return
	}
	child.exitsWithin(clearPatience)
}

// child is a started `baram run-as`.
type child struct {
	stdin  io.WriteCloser
	stdout io.Reader
	// sudoRule is the line of sudoers that allows it, if it was started through sudo.
	sudoRule string

	exited chan struct{}
	stderr head  // complete once exited is closed
	err    error // set before exited is closed
}

func (o *Order) start() (*child, error) {
	line, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	c := &child{exited: make(chan struct{})}
	cmd, err := c.command(o.Account)
	if err != nil {
		return nil, err
	}
	// In a session of its own, sudo finds no terminal to use, and Ctrl-C at the server's does not reach the task.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = "/", o.Env, &c.stderr, time.Second
	c.stdin, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	c.stdout, err = cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(c.exited)
		c.err = cmd.Wait()
	}()
	_, _ = c.stdin.Write(append(line, '\n')) // A command that did not start says why as it exits.
	return c, nil
}

// command starts the program as root where it can, and the program then changes its own user. So it need not lie where the
// account can reach it.
func (c *child) command(account Account) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		return exec.Command(program, Command), nil //nolint:noctx // It is told to stop, and is not killed.
	}
	sudo, err := exec.LookPath("sudo")
	if err != nil {
		return nil, errors.New("this process is not root's, and sudo is not installed: install it, or take run_as_user out")
	}
	c.sudoRule = fmt.Sprintf("%s ALL=(%s) NOPASSWD: %s %s", ownName(), account.Name, program, Command)
	return exec.Command(sudo, "-n", "-u", account.Name, "--", program, Command), nil //nolint:noctx // As above.
}

func (c *child) exitsWithin(patience time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

// complaint is what the command, or sudo, said of its failure.
func (c *child) complaint() string {
	text := strings.TrimSpace(strings.TrimPrefix(c.stderr.text.String(), "Error:"))
	if text == "" {
		return c.err.Error()
	}
	return text
}

// head keeps the start of what is written to it.
type head struct{ text strings.Builder }

func (h *head) Write(p []byte) (int, error) {
	h.text.Write(p[:min(len(p), longestComplaint-h.text.Len())])
	return len(p), nil
}
