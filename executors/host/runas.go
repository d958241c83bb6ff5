package host

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/remote"
	"github.com/baram-dev/baram/internal/task/runas"
	"github.com/baram-dev/baram/internal/task/runner"
)

// RunAs is `baram run-as`: it becomes the account that an order names, and is a Host for that order's one launch.
func RunAs(ctx context.Context, stdin io.Reader, stdout io.Writer) (err error) {
	in := bufio.NewReader(stdin)
	order, err := runas.Accept(in)
	if err != nil {
		return err
	}
	if order.Stuck > 0 {
		_ = syscall.Kill(order.Stuck, syscall.SIGKILL)
	}
	tasksDir, pythonDir, err := order.Account.Folders()
	if err != nil {
		return err
	}
	h, err := open(order.Host, tasksDir, python.Options{Dir: pythonDir, OneLaunch: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	if order.Assignment == nil {
		return nil
	}
	if err := h.useAirflowConfig(order.AirflowConfig); err != nil {
		return err
	}

	// A write to the pipe of a runner that has died must not end this process before it has killed the task.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	attached, detach := context.WithCancel(context.WithoutCancel(ctx))
	defer detach()
	stream := remote.Dial(in, stdout, func() {
		// The try may start again elsewhere, so it gets no grace, as no task of a crashed runner does.
		detach()
		h.processes.KillAll()
	})
	launch := h.Runner(stream, order.Settings).Prepare(*order.Assignment)
	defer context.AfterFunc(ctx, func() { launch.Stop("its process was told to end") })()
	go followRunner(attached, stream, launch)
	launch.RunDelegated(attached)
	return nil
}

// followRunner passes on to a launch that its runner is shutting down, and returns once it has stopped the launch.
func followRunner(ctx context.Context, stream *remote.Stream, launch *runner.Launch) {
	for {
		stop, err := stream.AwaitStop(ctx, os.Getpid())
		if err != nil {
			stop.Reason = "its runner cannot be reached: " + err.Error()
		}
		if stop.IsLeaving {
			launch.Leave()
		}
		if stop.Reason != "" {
			launch.Stop(stop.Reason)
			return
		}
	}
}

func (h *Host) useAirflowConfig(content []byte) error {
	if content == nil && os.Getenv("AIRFLOW_HOME") == "" && os.Getenv("AIRFLOW_CONFIG") == "" {
		return nil
	}
	path := filepath.Join(h.processes.Home(), "airflow.cfg")
	return errors.Join(os.WriteFile(path, content, 0o600), os.Setenv("AIRFLOW_CONFIG", path))
}
