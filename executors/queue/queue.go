// Package queue offers tasks to workers through a broker: Airflow's CeleryExecutor. Workers claim, run and report through
// the API, so all that happens here is to keep one message in the broker for each launch that nobody has claimed.
package queue

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/executors/queue/broker"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Config holds what an Executor is made from.
type Config struct {
	Dial broker.Dialer
	// Workers counts, by queue, the workers that are taking tasks.
	Workers func(ctx context.Context) (map[string]int, error)
	Logger  *slog.Logger
	// CheckInterval is how often lost messages are looked for; 2 seconds if zero.
	CheckInterval time.Duration
}

// Executor sends messages while Run runs, which is on the leader.
type Executor struct {
	cfg  Config
	wake chan struct{}

	mu     sync.Mutex
	offers map[protocol.Ref]*offer
	unsent []*offer
	told   int
	// fault is why the broker cannot be reached, and workers is nil while it is not known.
	fault   error
	workers map[string]int
}

// offer is a launch that nobody has claimed.
type offer struct {
	ref   protocol.Ref
	queue string
	order int
	// position counts the queue's messages up to this one, and is 0 while it is unsent. missed is set if the latest check
	// found the message gone. Only Run uses them.
	position int
	missed   bool
}

var _ executors.Remote = (*Executor)(nil)

// New returns an executor.
func New(cfg Config) *Executor {
	cfg.Logger, cfg.CheckInterval = cmp.Or(cfg.Logger, slog.Default()), cmp.Or(cfg.CheckInterval, 2*time.Second)
	return &Executor{cfg: cfg, wake: make(chan struct{}, 1), offers: map[protocol.Ref]*offer{}}
}

// Name is the executor's name in Airflow's words.
func (e *Executor) Name() string { return executors.QueueName }

// Slots has no limit: the pools and the workers' concurrency have.
func (e *Executor) Slots() int { return executors.Unlimited }

// Reset sends nothing again that it knows to have sent.
func (e *Executor) Reset(launches []executors.Launch) {
	e.mu.Lock()
	defer e.mu.Unlock()
	known := e.offers
	e.offers = map[protocol.Ref]*offer{}
	for _, launch := range launches {
		if o := known[launch.Ref]; o != nil {
			e.offers[launch.Ref] = o
		}
		e.note(launch)
	}
}

// Tell takes note of a launch. One that is to stop needs nothing, since its worker asks the server every second.
func (e *Executor) Tell(launch executors.Launch) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.note(launch)
}

func (e *Executor) note(launch executors.Launch) {
	if launch.Phase != executors.Offered {
		delete(e.offers, launch.Ref)
	} else if e.offers[launch.Ref] == nil {
		e.told++
		o := &offer{ref: launch.Ref, queue: launch.Task.Queue, order: e.told}
		e.offers[o.ref], e.unsent = o, append(e.unsent, o)
		select {
		case e.wake <- struct{}{}:
		default:
		}
	}
}

// Waiting says why a launch has not been claimed.
func (e *Executor) Waiting(ref protocol.Ref) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch o := e.offers[ref]; {
	case e.fault != nil:
		return "The server cannot reach the broker; its log has the cause. The task is sent as soon as it can."
	case o == nil || e.workers == nil:
		return "It waits for a worker to take it."
	case e.workers[o.queue] == 0:
		return fmt.Sprintf("No worker takes tasks from the queue %q. Start one with: baram worker --queues %[1]q", o.queue)
	default:
		return fmt.Sprintf(
			"It waits in the queue %q for a worker to have room. If one has, check that its broker URL is the server's.",
			o.queue,
		)
	}
}
