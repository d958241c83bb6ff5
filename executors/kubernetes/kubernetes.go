// Package kubernetes runs each launch in a pod of its own, in which `baram run-attempt` claims it from the server.
//
// The scheduler says which launches there are, and one informer which pods. A change in either puts the launch in a queue,
// and reconcile then takes the one step that brings the two together. Nothing else is remembered, so a new leader adopts
// running pods by the same steps.
package kubernetes

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/connect/kube"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	// requestsAtOnce is how many launches are reconciled at a time.
	requestsAtOnce = 8
	// A step that fails is repeated after a pause that doubles from the first to the longest.
	firstPause, longestPause = 200 * time.Millisecond, 10 * time.Second
)

// Config is what an Executor is made from. All of it is needed.
type Config struct {
	Client *kube.Client
	// Template comes from ReadTemplate.
	Template kube.Manifest
	// Installation tells this Baram's pods from those of another in the same namespace.
	Installation string
	// Flags follow `baram run-attempt`, and tell it where the server is.
	Flags        []string
	Slots        int
	StartTimeout time.Duration

	Reporter protocol.Reporter
	Token    func(protocol.Ref) (string, error)
	// Live asks the database whether a launch is still to report.
	Live   func(context.Context, protocol.Ref) (bool, error)
	Logger *slog.Logger
}

// Executor is an executors.Remote.
type Executor struct {
	cfg Config

	mu       sync.Mutex
	launches map[protocol.Ref]*launch
	// These two are nil but during Run.
	pods  map[protocol.Ref]kube.Pod
	queue workqueue.TypedRateLimitingInterface[protocol.Ref]
}

// launch is one that is not over.
type launch struct {
	executors.Launch
	created time.Time // when this leader had both its pod and its secret made
	refusal error     // why it last could not
}

// New returns an executor that makes no pod until it runs.
func New(cfg Config) *Executor { return &Executor{cfg: cfg, launches: map[protocol.Ref]*launch{}} }

// Name is Airflow's name for it.
func (*Executor) Name() string { return executors.KubernetesName }

// Slots is how many pods there may be.
func (e *Executor) Slots() int { return e.cfg.Slots }

// Reset replaces all the launches.
func (e *Executor) Reset(launches []executors.Launch) {
	e.mu.Lock()
	defer e.mu.Unlock()
	before := e.launches
	e.launches = make(map[protocol.Ref]*launch, len(launches))
	for _, given := range launches {
		e.launches[given.Ref] = before[given.Ref]
		e.note(given)
	}
	for ref := range e.pods {
		e.queue.Add(ref)
	}
}

// Tell notes a launch's new phase.
func (e *Executor) Tell(given executors.Launch) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.note(given)
}

func (e *Executor) note(given executors.Launch) {
	switch known := e.launches[given.Ref]; {
	case given.Phase == executors.Over:
		delete(e.launches, given.Ref)
	case known == nil:
		e.launches[given.Ref] = &launch{Launch: given}
	default:
		known.Launch = given
	}
	if e.queue != nil {
		e.queue.Add(given.Ref)
	}
}

// Waiting says what keeps a launch's pod from running.
func (e *Executor) Waiting(ref protocol.Ref) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if l := e.launches[ref]; l != nil && l.refusal != nil {
		return "Its pod could not be created, and will be tried again: " + l.refusal.Error() + "."
	}
	if pod, ok := e.pods[ref]; ok {
		return "Its pod " + pod.Name + " " + holdup(pod) + "."
	}
	return "Its pod is being created."
}

// Run makes and removes pods until ctx ends. It is for the leader alone, and leaves the pods running for the next one.
func (e *Executor) Run(ctx context.Context) error {
	queue := workqueue.NewTypedRateLimitingQueue(
		workqueue.NewTypedItemExponentialFailureRateLimiter[protocol.Ref](firstPause, longestPause),
	)
	e.mu.Lock()
	e.queue, e.pods = queue, map[protocol.Ref]kube.Pod{}
	for ref := range e.launches {
		queue.Add(ref)
	}
	e.mu.Unlock()

	var work sync.WaitGroup
	for range requestsAtOnce {
		work.Go(func() {
			for ref, closed := queue.Get(); !closed; ref, closed = queue.Get() {
				if err := e.reconcile(ctx, ref); err == nil {
					queue.Forget(ref)
				} else if ctx.Err() == nil {
					if queue.NumRequeues(ref) == 0 {
						e.cfg.Logger.Warn("cannot look after a task's pod, and will go on trying", "attempt", ref.AttemptID, "error", err)
					}
					queue.AddRateLimited(ref)
				}
				queue.Done(ref)
			}
		})
	}
	e.cfg.Client.Watch(ctx, installationLabel+"="+e.cfg.Installation, func(pod kube.Pod) {
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.queue == queue {
			e.pods[refOf(pod)] = pod
			queue.Add(refOf(pod))
		}
	})
	queue.ShutDown()
	work.Wait()

	e.mu.Lock()
	defer e.mu.Unlock()
	e.queue, e.pods = nil, nil
	return nil
}
