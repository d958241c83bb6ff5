package scheduler

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
)

// longestSleep bounds how late a timer is after the machine was suspended or its clock was set.
const longestSleep = 10 * time.Second

var errNotStored = cluster.Unavailable("the change could not be stored, and the server's log has the cause")

// leader is the state of one spell of leading.
type leader struct {
	*Scheduler
	epoch int64
	// loop is nil from a fault until the next load.
	loop *loop
	// leftOut holds, with the cause, what could not even be set aside. See core.Stored.
	leftOut map[core.Subject]string
}

func newLeader(s *Scheduler, epoch int64) *leader {
	return &leader{Scheduler: s, epoch: epoch, leftOut: map[core.Subject]string{}}
}

// lead runs the loop until another replica takes over or ctx ends.
func (s *Scheduler) lead(ctx context.Context, epoch int64) {
	s.cfg.Logger.Debug("leading", "epoch", epoch)
	term, endTerm := context.WithCancel(ctx)
	var work sync.WaitGroup
	s.leading.Store(true)
	work.Go(func() { s.cfg.WhileLeading(term) })
	if s.cfg.Store.Shared() {
		work.Go(func() { s.replica.ReadInbox(term) })
	}
	deposed := newLeader(s, epoch).serve(ctx)
	s.leading.Store(false)
	endTerm()
	if deposed {
		s.cfg.Logger.Warn("another replica has taken the lead")
	} else {
		s.replica.Resign(ctx, epoch)
	}
	work.Wait()
}

// serve handles one batch after another.
func (ld *leader) serve(ctx context.Context) (deposed bool) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	var backoff time.Duration
	for {
		var requests []*cluster.Request
		select {
		case first := <-ld.replica.Requests:
			requests = ld.replica.Gather(first)
		case <-timer.C:
		case <-ctx.Done():
			return false
		}
		err := ld.handle(ctx, requests)
		ld.replica.FailOverdue()
		if ld.loop != nil {
			backoff = 0
			ld.markAlive()
			timer.Reset(ld.loop.sleepTime())
			continue
		}
		if errors.Is(err, models.ErrDeposed) {
			return true
		}
		ld.cfg.Logger.Error("the scheduler could not commit, and will load its state again", "error", err)
		// The pause keeps a fault that lasts from turning the loop into a spin.
		backoff = min(max(2*backoff, 20*time.Millisecond), time.Second)
		if !sleep(ctx, backoff) {
			return false
		}
		timer.Reset(0)
	}
}

// handle answers requests, having loaded the state if need be. If one plan is to blame for a fault, its request is
// refused or its run or DAG set aside, and the rest is tried again. The error is that last fault, or else the first culprit.
func (ld *leader) handle(ctx context.Context, requests []*cluster.Request) error {
	var firstCulprit error
	setAside := map[core.Subject]bool{}
	for {
		failure := cluster.ErrNoDatabase
		err := ld.load(ctx)
		loaded := err == nil
		if loaded {
			failure = errNotStored
			err = ld.loop.step(requests)
		}
		if err == nil {
			return firstCulprit
		}
		ld.loop = nil

		found, hasCulprit := errors.AsType[*culprit](err)
		if hasCulprit && ctx.Err() == nil {
			firstCulprit = cmp.Or(firstCulprit, err)
			err = ld.isolate(ctx, found, setAside)
			if err == nil {
				continue
			}
		}
		if loaded && !hasCulprit && ctx.Err() == nil && mayBeARequestsFault(err) {
			ld.handleSingly(ctx, requests)
		} else {
			cluster.FailAll(requests, failure)
		}
		return err
	}
}

// mayBeARequestsFault judges an error that no plan is to blame for. A request can still be, as when its reply is too large
// for the feed.
func mayBeARequestsFault(err error) bool {
	return !errors.Is(err, errInDoubt) && !errors.Is(err, models.ErrDeposed) && !models.IsOutage(err)
}

// handleSingly answers the requests of a batch that has failed, so that only the one which is to blame is refused. The
// errors of these further batches add nothing to the first, which the caller reports.
func (ld *leader) handleSingly(ctx context.Context, requests []*cluster.Request) {
	switch {
	case len(requests) > 1:
		for n := range requests {
			_ = ld.handle(ctx, requests[n:n+1])
		}
	case len(requests) == 1 && requests[0].InboxID != "" && requests[0].Refusal == nil:
		// The refusal must be committed, or the request would stay in the inbox and fail every batch.
		requests[0].Refusal = errNotStored
		_ = ld.handle(ctx, requests)
	default:
		cluster.FailAll(requests, errNotStored)
	}
}

// load fills the memory, unless it is full.
func (ld *leader) load(ctx context.Context) error {
	if ld.loop != nil {
		return nil
	}
	l := newLoop(ctx, ld.Scheduler, ld.epoch)
	if err := l.load(ld.leftOut); err != nil {
		return err
	}
	// A commit of unknown outcome may have taken effect with nobody told.
	if err := ld.replica.FindReplies(ctx); err != nil {
		return err
	}
	ld.loop = l
	ld.cfg.OnCommit(Changes{Deliveries: true, LogsDiscarded: true, Missed: true})
	return nil
}

// isolate takes a culprit out of the way. A run or DAG that is to blame although it has just been set aside, or that
// cannot be, is left out of the memory. An error means that trying the batch again would not help.
func (ld *leader) isolate(ctx context.Context, found *culprit, setAside map[core.Subject]bool) error {
	subject := found.subject
	ld.cfg.Logger.Error("a change cannot be decided or stored, and the others go on without it",
		"dag_id", subject.DagID, "error", found.cause, "stack", found.stack)
	if found.request != nil {
		found.request.Refusal = found.refusal()
	}
	switch {
	case subject == core.Subject{}:
		return nil
	case setAside[subject] && found.instigator != nil:
		// Setting aside works on what is stored, so it cannot undo a request that brings the subject back.
		found.instigator.Refusal = found.refusal()
		return nil
	case ld.leftOut[subject] != "":
		return found.cause
	case !setAside[subject]:
		setAside[subject] = true
		err := newLoop(ctx, ld.Scheduler, ld.epoch).setAside(subject, found.reason())
		if _, isItsOwnFault := errors.AsType[*culprit](err); !isItsOwnFault {
			return err
		}
	}
	ld.cfg.Logger.Error("a run or DAG is left out of scheduling, until it is replaced or the server restarts",
		"dag_id", subject.DagID, "error", found.cause)
	ld.leftOut[subject] = found.cause.Error()
	return nil
}
