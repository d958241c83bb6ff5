package scheduler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
)

// culprit is the error of a batch that one of its plans is to blame for. The others can be tried again without it.
type culprit struct {
	cause error
	// stack is set if the cause is a panic.
	stack string
	// request, if set, must be refused, and subject, if it is not zero, set aside.
	request *cluster.Request
	subject core.Subject
	// instigator, if set, is the last request of the same batch that has changed the subject's row, as an unpause or a clear does.
	instigator *cluster.Request
}

func (c *culprit) Error() string { return c.cause.Error() }

func (c *culprit) Unwrap() error { return c.cause }

// isLasting reports whether the same plan would fail the same way again.
func (c *culprit) isLasting() bool {
	return c.stack != "" || models.IsRefusedForGood(c.cause) || refusal.Is(c.cause)
}

// findCulprit returns a *culprit in place of a batch's error, if it can tell whose fault that is.
func (l *loop) findCulprit(err error) error {
	if models.IsOutage(err) || errors.Is(err, models.ErrDeposed) {
		return err
	}
	var found *culprit
	if l.tx.writeFailed {
		found = l.findRefusedPlan()
	} else if fault, ok := errors.AsType[*core.Fault](err); ok {
		found = &culprit{cause: fault.Cause, stack: fault.Stack, request: l.applying, subject: fault.Subject}
	}
	if found == nil {
		return err
	}
	dagID := found.subject.DagID
	l.narrow(found)
	if found.request == nil && found.subject == (core.Subject{}) {
		// The fault may pass, and may be the whole database's, so nothing is set aside.
		return fmt.Errorf("a change of the DAG %q has failed: %w", dagID, err)
	}
	for _, request := range l.requestsBehind(found.subject) {
		found.instigator = cmp.Or(request, found.instigator)
	}
	return found
}

// findRefusedPlan writes the batch's plans again, one at a time, in a transaction that is never committed. They were
// written together, so the database's error does not say which it has refused.
func (l *loop) findRefusedPlan() *culprit {
	l.tx.rollBack()
	for _, plan := range l.plans {
		err := l.tx.write(&plan.Changes)
		if err == nil {
			continue
		}
		if !l.tx.writeFailed || models.IsOutage(err) {
			return nil
		}
		return &culprit{cause: err, request: plan.request, subject: plan.Subject}
	}
	return nil
}

// narrow leaves in a culprit only what must go for the batch to succeed.
func (l *loop) narrow(found *culprit) {
	if found.subject.RunPK > l.lastStoredRunPK {
		// The run is not in the database. What would create it again is a request, or else its DAG's schedule or backfill.
		requests := l.requestsBehind(found.subject)
		if found.request == nil && len(requests) > 0 {
			found.request = requests[0]
		}
		found.subject.RunPK = 0
		if found.request != nil {
			found.subject = core.Subject{}
		}
	}
	if !found.isLasting() {
		found.subject = core.Subject{}
	}
	if found.request == nil || found.stack != "" {
		return
	}
	// A caller that hears the refusal can do something else: a runner whose result is refused reports a failure. But a
	// launch whose claim is refused would be offered for ever.
	if _, isClaim := found.request.Command.(core.Claim); !isClaim {
		found.subject = core.Subject{}
	}
}

// requestsBehind lists, for each plan that has the row of a run or a DAG, the request that it answers or nil.
func (l *loop) requestsBehind(subject core.Subject) (requests []*cluster.Request) {
	isRun := func(row record.Run) bool { return row.ID == subject.RunPK }
	isDAG := func(row record.DAG) bool { return row.DagID == subject.DagID && subject.RunPK == 0 }
	for _, plan := range l.plans {
		if slices.ContainsFunc(plan.Changes.Runs, isRun) || slices.ContainsFunc(plan.Changes.DAGs, isDAG) {
			requests = append(requests, plan.request)
		}
	}
	return requests
}

// refusal is the answer for the culprit's request.
func (c *culprit) refusal() error {
	if c.stack == "" && c.isLasting() {
		return refusal.New(refusal.ErrInvalid, "the database does not take the change: %v", c.cause)
	}
	return errNotStored
}

// reason completes the sentence "Baram has set it aside, because …".
func (c *culprit) reason() string {
	switch {
	case c.stack != "":
		return "of a bug in Baram; please report it, with the panic from the server's log"
	case errors.Is(c.cause, models.ErrDamaged), refusal.Is(c.cause):
		return "it cannot be loaded: " + c.cause.Error()
	}
	return "the database does not take one of its changes: " + c.cause.Error()
}
