package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/executors/host"
	"github.com/baram-dev/baram/executors/queue/broker"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/remote"
	"github.com/baram-dev/baram/internal/task/runner"
)

const shutdownReason = "the worker was shut down while the task ran"

// Worker takes launches from a broker's queues.
type Worker struct {
	*station
	cfg     Options
	self    api.WorkerCheckIn
	slots   chan struct{}
	running sync.WaitGroup
	changed chan struct{} // brings the next check-in forward

	mu       sync.Mutex
	state    api.WorkerCheckInState
	launches map[protocol.Ref]*runner.Launch
	stopping bool
}

// Open also kills what an earlier worker left running in the data folder. The caller must Close the Worker.
func Open(cfg Options, log *slog.Logger) (*Worker, error) {
	cfg.Queues = slices.Compact(slices.Sorted(slices.Values(cfg.Queues))) // A queue can be subscribed to only once.
	hostname, _ := os.Hostname()
	id := hostname + "-" + strings.ToLower(rand.Text()[:6])
	s, err := openStation(host.Open, cfg.Remote, id, cfg.Token, log)
	return &Worker{
		station: s, cfg: cfg, slots: make(chan struct{}, cfg.Concurrency), changed: make(chan struct{}, 1),
		self:  api.WorkerCheckIn{WorkerID: id, Hostname: hostname, Version: cfg.Version, Queues: cfg.Queues, Concurrency: cfg.Concurrency},
		state: api.WorkerCheckInStateDisconnected, launches: map[protocol.Ref]*runner.Launch{},
	}, err
}

// Close releases all that Open took.
func (w *Worker) Close() error { return w.close() }

// Queues lists the queues that the worker takes from, sorted and without repeats.
func (w *Worker) Queues() []string { return w.cfg.Queues }

// ID is the worker's name in the API.
func (w *Worker) ID() string { return w.name }

// Run takes tasks until ctx ends or the server refuses the token, and then drains: running tasks get the grace period,
// which the end of hurry cuts short. ready is called once both the server and the broker have answered.
func (w *Worker) Run(ctx, hurry context.Context, ready func()) error {
	taking, stopTaking := context.WithCancelCause(ctx)
	defer stopTaking(nil)
	reporting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	present, leave := context.WithCancel(context.WithoutCancel(ctx))
	defer leave()

	greeted := make(chan struct{})
	var checking sync.WaitGroup
	checking.Go(func() { w.keepCheckingIn(present, sync.OnceFunc(func() { close(greeted) }), stopTaking) })
	select {
	case <-greeted:
		stopTaking(w.keepTaking(taking, reporting, ready))
	case <-taking.Done():
	}
	w.drain(hurry, giveUp)
	w.setState(api.WorkerCheckInStateStopped)
	defer time.AfterFunc(partingTimeout, leave).Stop()
	checking.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(taking)
}

// keepTaking outlasts any fault of the broker, but for a refusal at the start, which is a mistake in the settings.
func (w *Worker) keepTaking(ctx, reporting context.Context, ready func()) error {
	for started, warned := false, false; ; {
		err := w.cfg.Broker.Use(ctx, func(conn broker.Conn) error {
			for _, queue := range w.cfg.Queues { // A broker may accept the user and still refuse a queue.
				if _, err := conn.Depth(ctx, queue); err != nil {
					return err
				}
			}
			w.setState(api.WorkerCheckInStateRunning)
			if !started {
				ready()
			} else if warned {
				w.log.Info("the broker is back")
			}
			started, warned = true, false
			return w.take(ctx, reporting, conn)
		})
		if !started && errors.Is(err, broker.ErrDenied) {
			return fmt.Errorf("connect to the broker: %w", err)
		}
		if ctx.Err() == nil && !warned {
			w.log.Warn("cannot reach the broker, and will go on trying", "error", err)
			w.setState(api.WorkerCheckInStateDisconnected)
			warned = true
		}
		if !sleep(ctx, retryPause) {
			return nil
		}
	}
}

// take asks for no more messages than it has free slots. Nothing else fills slots, so those stay free while it waits.
func (w *Worker) take(ctx, reporting context.Context, conn broker.Conn) error {
	for {
		select {
		case w.slots <- struct{}{}:
			<-w.slots
		case <-ctx.Done():
			return ctx.Err()
		}
		refs, err := conn.Take(ctx, w.cfg.Queues, cap(w.slots)-len(w.slots))
		if err != nil {
			return err
		}
		for _, ref := range refs {
			if ref == (protocol.Ref{}) {
				continue
			}
			w.slots <- struct{}{}
			w.running.Go(func() {
				defer func() { <-w.slots }()
				w.run(ctx, reporting, ref)
			})
		}
	}
}

func (w *Worker) run(ctx, reporting context.Context, ref protocol.Ref) {
	launch, err := w.claim(ctx, reporting, ref)
	if errors.Is(err, protocol.ErrOver) { // The message was a duplicate, or the task was cancelled while it waited.
		return
	} else if err != nil {
		w.log.Warn("a task was not claimed, and the server will send it again", "error", err)
		if errors.Is(err, remote.ErrDenied) {
			sleep(ctx, checkInInterval) // The next check-in ends the worker, which must not empty its queues until then.
		}
		return
	}
	w.mu.Lock()
	w.launches[ref] = launch
	if w.state == api.WorkerCheckInStateDraining {
		launch.Leave()
	}
	if w.stopping {
		launch.Stop(shutdownReason)
	}
	w.mu.Unlock()
	launch.Run(reporting)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.launches, ref)
}

// drain returns when every task's processes are gone.
func (w *Worker) drain(hurry context.Context, giveUp func()) {
	defer giveUp()
	w.setState(api.WorkerCheckInStateDraining)
	w.mu.Lock()
	for _, launch := range w.launches {
		launch.Leave()
	}
	w.mu.Unlock()
	if tasks := len(w.slots); tasks > 0 {
		w.log.Info("waiting for running tasks; a second signal stops them", "tasks", tasks, "grace", w.cfg.ShutdownGrace)
	}
	grace, cancel := context.WithTimeout(hurry, w.cfg.ShutdownGrace)
	defer cancel()
	defer context.AfterFunc(grace, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.stopping = true
		for _, launch := range w.launches {
			launch.Stop(shutdownReason)
		}
		time.AfterFunc(w.cfg.Host.KillGrace+reportPatience, giveUp)
	})()
	w.running.Wait()
}
