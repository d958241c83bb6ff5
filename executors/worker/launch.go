// Package worker runs tasks for a server elsewhere: many from a broker's queues, or just one in a pod.
package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/baram-dev/baram/executors/host"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/remote"
	"github.com/baram-dev/baram/internal/task/runner"
)

const (
	// retryPause lies between two tries to reach the server or the broker.
	retryPause = 500 * time.Millisecond
	// reportPatience is how long results are waited for once stopped tasks have had their time to end.
	reportPatience = 10 * time.Second
)

// station is a machine and its way to the server.
type station struct {
	name   string
	log    *slog.Logger
	client *remote.Client
	host   *host.Host
	// pod is nil on a worker.
	pod *podBackend
}

func openStation(open func(host.Options) (*host.Host, error), cfg Remote, name, token string, log *slog.Logger) (*station, error) {
	machine, err := open(cfg.Host)
	if err != nil {
		return nil, err
	}
	client := remote.NewClient(cfg.Server, strings.TrimSpace(token), cfg.ServerTLS)
	return &station{name: name, log: log, host: machine, client: client}, nil
}

func (s *station) close() error {
	s.client.Close()
	return s.host.Close()
}

// claim asks until the server answers, or ctx ends. A request that is under way is only cut off by the end of reporting,
// since the server may have granted it.
func (s *station) claim(ctx, reporting context.Context, ref protocol.Ref) (*runner.Launch, error) {
	for id, warned := rand.Text(), false; ; warned = true {
		grant, err := s.client.Claim(reporting, ref, id, s.name)
		if err == nil {
			a := grant.Assignment
			s.log.Info("starting a task",
				"dag_id", a.DagID, "run_id", a.Run.RunID, "task_id", a.TaskID, "map_index", a.MapIndex, "try", a.TryNumber)
			backend := s.client.Backend(grant)
			if s.pod != nil {
				s.pod.Backend, backend = backend, s.pod
			}
			return s.host.Runner(backend, grant.Settings).Prepare(a), nil
		}
		if remote.StatusOf(err) != 0 {
			return nil, err
		}
		if !warned {
			s.log.Warn("cannot claim a task, and will go on trying", "error", err)
		}
		if !sleep(ctx, retryPause) {
			return nil, err
		}
	}
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// RunAttempt claims one launch, runs it and reports its result. A task that fails by itself is no error, and neither is a
// launch that is over or another's. The end of ctx stops the task.
func RunAttempt(ctx context.Context, cfg Attempt, log *slog.Logger) (err error) {
	token, err := os.ReadFile(cfg.TokenFile)
	if err != nil {
		return fmt.Errorf("read the attempt's token: %w", err)
	}
	hostname, _ := os.Hostname()
	s, err := openStation(host.OpenForOne, cfg.Remote, hostname, string(token), log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	s.pod = &podBackend{signalled: func() bool { return ctx.Err() != nil }}

	reporting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cfg.Host.KillGrace+reportPatience, giveUp) })()
	launch, err := s.claim(ctx, reporting, protocol.Ref{AttemptID: cfg.AttemptID, Round: cfg.Round})
	if errors.Is(err, protocol.ErrOver) {
		log.Info("the attempt is over, or another runner has it")
		return nil
	} else if err != nil {
		return fmt.Errorf("claim the attempt: %w", err)
	}
	defer context.AfterFunc(ctx, func() {
		launch.Leave()
		launch.Stop("the task's pod was shut down while the task ran")
	})()
	launch.Run(reporting)
	return s.pod.withheld
}
