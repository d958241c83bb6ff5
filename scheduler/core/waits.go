package core

import (
	"encoding/json"
	"slices"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// An instance that waits has no process and no slot. It has a record.Wait, which only resume ends, unless the instance itself is
// stopped, marked or cleared. triggers.go and approvals.go have what is particular to those two kinds.

// wait is a record.Wait in memory.
type wait struct {
	record.Wait
	run *run
	// dueTimer sends the message for its time, and checkTimer has a watch looked at again.
	dueTimer, checkTimer timer
	// ticket has the few limits that go on counting a deferred task, or is nil.
	ticket *capacity.Ticket
}

// Resume ends an instance's wait with no event. If it has no wait, nothing changes, so a repeat is harmless.
type Resume struct {
	Subject
	TaskID   string
	MapIndex int
}

func (w *wait) key() taskKey { return taskKey{w.TaskID, w.MapIndex} }

func (w *wait) resume() Resume { return Resume{w.run.subject(), w.TaskID, w.MapIndex} }

// attempt is nil for the wait before a retry.
func (w *wait) attempt() *attempt { return w.run.attempts[w.key()] }

// wakeUp is the message for when the wait's time is up, or its watch has a verdict.
func (w *wait) wakeUp() Message {
	switch w.Kind {
	case record.WaitForTrigger:
		return startTrigger{w.resume()}
	case record.WaitForPerson:
		return timeOutQuestion{w.resume()}
	}
	return w.resume()
}

func (c *Core) findWait(m Resume) *wait {
	if r := c.runs[m.RunPK]; r != nil {
		return r.waits[taskKey{m.TaskID, m.MapIndex}]
	}
	return nil
}

func (m Resume) apply(c *Core) (Done, error) {
	w := c.findWait(m)
	if w == nil {
		return Done{}, nil
	}
	i := w.run.flow.Find(m.TaskID, m.MapIndex)
	if valueOf(i.Handover).Succeeds {
		c.closeAttempt(w.attempt(), record.Success, "")
		return Done{}, c.succeed(w.run, i, protocol.Result{Outlets: []protocol.AssetKey{}})
	}
	c.resume(w, nil)
	return Done{}, nil
}

// resume ends a wait, of whatever kind. The instance starts once its rules and limits allow, and its next round gets the event.
func (c *Core) resume(w *wait, event json.RawMessage) {
	r := w.run
	i := r.flow.Find(w.TaskID, w.MapIndex)
	if event != nil {
		handover := valueOf(i.Handover)
		handover.Event = event
		i.Handover = &handover
		r.flow.Touch(i, c.now)
	}
	c.endWait(w)
	r.flow.Wake(i)
	c.unsettle(r)
}

// suspend has a released try wait for its next round.
func (c *Core) suspend(a *attempt, asked protocol.Wait) {
	switch {
	case asked.Question != nil:
		a.State = record.AwaitingInput
		c.ask(a, asked)
	case asked.DeferredOn != "", asked.Trigger != nil:
		a.State = record.Deferred
	default:
		a.State = record.UpForReschedule
	}
	r, i := a.run, a.instance()
	c.set(r, i, a.State)
	i.Handover = &record.Handover{Memo: asked.Memo, Deadline: asked.Deadline, Succeeds: asked.Succeeds}
	c.beginWait(r, i, asked)
	if asked.Trigger != nil && asked.Watch == nil {
		c.launchTrigger(a)
	}
}

// beginWait stores what an instance waits for.
func (c *Core) beginWait(r *run, i *flow.Instance, asked protocol.Wait) {
	row := record.Wait{
		RunPK: r.ID, TaskID: i.TaskID, MapIndex: i.MapIndex, Kind: record.WaitForTime,
		BeganAt: new(c.now), DueAt: record.DueTime(asked.Until), Watch: asked.Watch, Reason: record.Text(asked.Reason),
		TriggerClass: record.Text(asked.DeferredOn),
	}
	switch {
	case asked.Question != nil:
		row.Kind = record.WaitForPerson
		row.DefaultAnswer = asked.Question.DefaultAnswer()
	case asked.Trigger != nil:
		row.Kind = record.WaitForTrigger
		row.Sealed = asked.Trigger
	case asked.Watch != nil:
		row.Kind = record.WaitForDAG
	}
	c.plan.Changes.Waits = append(c.plan.Changes.Waits, record.WaitChange{Wait: row})
	row.Sealed = nil
	c.trackWait(r, row)
}

// trackWait sets the timers and subscriptions of a stored wait.
func (c *Core) trackWait(r *run, row record.Wait) {
	w := &wait{Wait: row, run: r}
	put(&r.waits, w.key(), w)
	c.countWhileWaiting(w)
	if row.DueAt.Before(protocol.Never) {
		c.setTimer(&w.dueTimer, row.DueAt, w.wakeUp())
	}
	if row.Watch == nil {
		return
	}
	for _, key := range watchKeys(row.Watch) {
		watchers := c.watchers[key]
		put(&watchers, w, true)
		c.watchers[key] = watchers
	}
	c.checkWatchLater(w) // What it watches may have changed since the runner looked.
}

func (c *Core) endWait(w *wait) {
	delete(w.run.waits, w.key())
	c.stopTimer(&w.dueTimer)
	c.stopTimer(&w.checkTimer)
	if w.ticket != nil {
		c.queue.Drop(w.ticket)
	}
	for _, key := range watchKeys(w.Watch) {
		delete(c.watchers[key], w)
		if len(c.watchers[key]) == 0 {
			delete(c.watchers, key)
		}
	}
	c.plan.Changes.Waits = append(c.plan.Changes.Waits, record.WaitChange{Wait: w.Wait, Ended: true})
}

// isWaiting reports whether an instance has a wait, or has had one and not yet started again.
func isWaiting(i *flow.Instance) bool { return slices.Contains(record.WaitingStates, i.State) }

// wakeResumed tells a run's flow which of its waits are over, after a load or a change of version has made it forget.
func (c *Core) wakeResumed(r *run) {
	for i := range r.flow.All() {
		if isWaiting(i) && r.waits[keyOf(i)] == nil {
			r.flow.Wake(i)
		}
	}
}
