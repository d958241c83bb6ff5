// Package local runs tasks on the server's own machine: Airflow's LocalExecutor and SequentialExecutor.
package local

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
)

const (
	shutdownReason = "the server was shut down while the task ran"
	// reportPatience is how long a drain waits for results once the tasks' processes have had their time to end.
	reportPatience = 10 * time.Second
	// heartbeatsAtOnce keeps the heartbeats of thousands of triggers from holding up the scheduler's other work.
	heartbeatsAtOnce = 250
)

// Executor runs tasks, and the triggers of deferred ones.
type Executor struct {
	name   string
	runner *runner.Runner
	// reporting ends when a drain gives up on results that cannot be delivered.
	reporting context.Context //nolint:containedctx // Start is called by the scheduler's loop, which has none to give.
	giveUp    context.CancelFunc

	mu       sync.Mutex
	slots    int
	launches map[protocol.Ref]*runner.Launch
	stopping bool
	beat     *time.Timer   // set while triggers run
	emptied  chan struct{} // gets a value when the last launch ends
}

var _ executors.Local = (*Executor)(nil)

// New returns an executor that runs up to parallelism tasks at once.
func New(r *runner.Runner, parallelism int) *Executor {
	e := &Executor{
		name: "LocalExecutor", runner: r, slots: parallelism,
		launches: map[protocol.Ref]*runner.Launch{}, emptied: make(chan struct{}, 1),
	}
	e.reporting, e.giveUp = context.WithCancel(context.Background())
	return e
}

// Sequential returns an executor that runs one task at a time.
func Sequential(r *runner.Runner) *Executor {
	e := New(r, 1)
	e.name = "SequentialExecutor"
	return e
}

// Name is the executor's name in Airflow's words.
func (e *Executor) Name() string { return e.name }

// Slots is the parallelism, and 0 from the start of a drain.
func (e *Executor) Slots() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.slots
}

// Start launches an attempt. A launch that is already running is left alone.
func (e *Executor) Start(assignment protocol.Assignment) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.launches[assignment.Ref] != nil {
		return
	}
	launch := e.runner.Prepare(assignment)
	if e.slots == 0 {
		launch.Leave()
	}
	if e.stopping {
		launch.Stop(shutdownReason)
	}
	e.launches[assignment.Ref] = launch
	if launch.IsTrigger() && e.beat == nil {
		e.beat = time.AfterFunc(e.runner.HeartbeatInterval, e.keepTriggersAlive)
	}
	ref := assignment.Ref
	launch.Start(e.reporting, func() { e.forget(ref) })
}

// keepTriggersAlive sends the heartbeats of all the triggers, and does so again for as long as there are any.
func (e *Executor) keepTriggersAlive() {
	var refs []protocol.Ref
	e.mu.Lock()
	for ref, launch := range e.launches {
		if launch.IsTrigger() {
			refs = append(refs, ref)
		}
	}
	if len(refs) == 0 {
		e.beat = nil
	} else {
		e.beat.Reset(e.runner.HeartbeatInterval)
	}
	e.mu.Unlock()

	for some := range slices.Chunk(refs, heartbeatsAtOnce) {
		over, _ := e.runner.KeepTriggersAlive(e.reporting, some) // One that fails is not repeated: the next is due soon.
		for _, ref := range over {
			e.Stop(ref, protocol.ErrOver.Error())
		}
	}
}

func (e *Executor) forget(ref protocol.Ref) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.launches, ref)
	if len(e.launches) == 0 {
		select {
		case e.emptied <- struct{}{}:
		default:
		}
	}
}

// Stop ends a launch's processes.
func (e *Executor) Stop(ref protocol.Ref, reason string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if launch := e.launches[ref]; launch != nil {
		launch.Stop(reason)
	}
}

// Drain gives running tasks the grace period to end, or until ctx does, and then stops the rest, which fail and follow
// their retries. Triggers and sensors leave at once, and keep their tries. It returns when every process is gone.
// The scheduler must run until then, to record the results.
func (e *Executor) Drain(ctx context.Context, grace time.Duration) {
	defer e.giveUp()
	e.mu.Lock()
	e.slots = 0
	for _, launch := range e.launches {
		launch.Leave()
	}
	e.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	e.await(ctx.Done())

	e.mu.Lock()
	e.stopping = true
	for _, launch := range e.launches {
		launch.Stop(shutdownReason)
	}
	e.mu.Unlock()
	defer time.AfterFunc(e.runner.KillGrace()+reportPatience, e.giveUp).Stop()
	e.await(nil)
}

// Await returns when no launch is left. It must not be called during a drain.
func (e *Executor) Await() { e.await(nil) }

// await returns when no launch is left, or when until is closed.
func (e *Executor) await(until <-chan struct{}) {
	for {
		e.mu.Lock()
		left := len(e.launches)
		e.mu.Unlock()
		if left == 0 {
			return
		}
		select {
		case <-e.emptied:
		case <-until:
			return
		}
	}
}
