package core

import (
	"cmp"
	"fmt"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// How an attempt is kept alive, stopped and lost. results.go has how it reports its own end.

// heartbeatChecks is into how many parts the heartbeat timeout is cut. Each must pass on its own, so that a clock that
// jumps, or a leader that was held up, loses no attempt.
const heartbeatChecks = 3

// errOver is the refusal of a command about an attempt that has ended.
var errOver = &refusal.Error{Kind: protocol.ErrOver, Message: protocol.ErrOver.Error()}

// attempt is a try that is live or between rounds.
type attempt struct {
	record.Attempt
	run    *run
	ticket *capacity.Ticket // nil for a trigger's round
	timer  timer            // for its claim or next heartbeat
	// missedChecks counts the parts of the heartbeat timeout that have passed since its runner was last heard.
	missedChecks int
	touched      bool
}

func (a *attempt) key() taskKey { return taskKey{a.TaskID, a.MapIndex} }

func (a *attempt) ref() protocol.Ref { return protocol.Ref{AttemptID: a.ID, Round: a.Round} }

// instance is nil only for an attempt that was stopped.
func (a *attempt) instance() *flow.Instance { return a.run.flow.Find(a.TaskID, a.MapIndex) }

func (c *Core) touchAttempt(a *attempt) {
	if !a.touched {
		a.touched = true
		c.touchedAttempts = append(c.touchedAttempts, a)
	}
}

// launched returns the attempt of a launch whose runner has yet to report, or nil.
func (c *Core) launched(ref protocol.Ref) *attempt {
	a := c.attempts[ref.AttemptID]
	if a == nil || a.Round != ref.Round {
		return nil
	}
	c.focus = a.run
	return a
}

// hold notes that a live attempt has its slots.
func (c *Core) hold(a *attempt, ticket *capacity.Ticket) {
	a.ticket = ticket
	c.attempts[a.ID] = a
	c.countOnReplica(a, 1)
	if a.State != record.Queued {
		c.expectHeartbeat(a)
	}
}

// release frees a launch's slots.
func (c *Core) release(a *attempt) {
	if a.ticket != nil {
		c.queue.Drop(a.ticket)
	}
	c.stopTimer(&a.timer)
	c.countOnReplica(a, -1)
	delete(c.attempts, a.ID)
	a.ticket = nil
	a.Live = false
	c.touchAttempt(a)
	c.tellExecutor(a)
	c.forgetStart(a)
}

func (c *Core) forgetStart(a *attempt) {
	if a.Claim == c.cfg.Replica {
		c.plan.Released = append(c.plan.Released, a.ref())
	}
}

// closeAttempt records how a try ended. If it is still live, it stays until its runner reports.
func (c *Core) closeAttempt(a *attempt, state record.State, reason string) {
	a.State = state
	a.Error = record.Text(reason)
	a.EndDate = new(c.now)
	if i := a.instance(); i != nil {
		i.CalledBack = valueOf(i.Handover).CalledBack
	}
	c.touchAttempt(a)
	if !a.Live {
		delete(a.run.attempts, a.key())
	}
}

// abort ends an instance's wait and its open try, and returns that try or nil. It leaves the instance's state alone.
func (c *Core) abort(r *run, i *flow.Instance, state record.State, reason string) *attempt {
	c.stopWaiting(r, keyOf(i))
	a := r.attempts[keyOf(i)]
	if a == nil || a.State.Final() {
		return nil
	}
	if a.State == record.Queued { // Nobody has it, and from now on nobody can claim it.
		c.release(a)
	}
	c.closeAttempt(a, state, reason)
	if a.Live {
		c.plan.Stops = append(c.plan.Stops, Stop{a.ref(), reason})
		c.tellExecutor(a)
	}
	return a
}

// force puts an instance in a final state from outside. A try that this ends is announced as if it had ended so itself.
// With failsRun, the run cannot succeed until the instance is cleared or marked.
func (c *Core) force(r *run, i *flow.Instance, state record.State, failsRun bool, reason string) {
	aborted := c.abort(r, i, state, reason)
	if failsRun {
		r.flow.SetFailing(i, state, c.now)
	} else {
		r.flow.Set(i, state, c.now)
	}
	c.unsettle(r)
	if aborted == nil {
		return
	}
	switch state {
	case record.Success:
		c.announceTask(r, i, record.TaskSucceeded, "")
	case record.Failed:
		c.announceTask(r, i, record.TaskFailed, reason)
	}
}

// expectHeartbeat starts an attempt's heartbeat timeout afresh.
func (c *Core) expectHeartbeat(a *attempt) {
	a.missedChecks = 0
	c.setHeartbeatTimer(a)
}

func (c *Core) setHeartbeatTimer(a *attempt) {
	c.setTimer(&a.timer, c.now.Add(c.cfg.HeartbeatTimeout/heartbeatChecks), missHeartbeat{a.run.subject(), a.ID})
}

// missHeartbeat says that a part of the heartbeat timeout has passed in silence.
type missHeartbeat struct {
	Subject
	attemptID string
}

func (m missHeartbeat) apply(c *Core) (Done, error) {
	a := c.attempts[m.attemptID]
	a.missedChecks++
	if a.missedChecks < heartbeatChecks {
		c.setHeartbeatTimer(a)
	} else {
		c.lose(a, fmt.Sprintf("the task was lost: its runner sent no heartbeat for %s", c.cfg.HeartbeatTimeout))
	}
	return Done{}, nil
}

// lose ends a launch whose runner will not report.
func (c *Core) lose(a *attempt, reason string) {
	c.plan.Stops = append(c.plan.Stops, Stop{a.ref(), reason})
	c.release(a)
	switch {
	case a.State.Final():
		c.processesExited(a)
	case a.RunsTrigger:
		c.launchTrigger(a)
	default:
		c.fail(a, protocol.Result{Error: reason})
	}
}

// processesExited is called when an aborted try has been released.
func (c *Core) processesExited(a *attempt) {
	r := a.run
	delete(r.attempts, a.key())
	if r.deleted {
		return
	}
	if i := a.instance(); i != nil && i.State == record.Restarting {
		c.set(r, i, record.None)
	}
	if r.State.Final() {
		c.leave(r)
		c.enter(r)
	} else {
		r.flow.ProcessesExited()
		c.settleLater(r)
	}
	c.evictable = append(c.evictable, r)
}

func (cmd Heartbeat) apply(c *Core) (Done, error) {
	a := c.launched(cmd.Ref)
	if a == nil || a.State == record.Queued {
		return Done{}, errOver
	}
	c.expectHeartbeat(a)
	c.recordProgress(a, cmd.Progress)
	if a.State.Final() {
		return Done{}, errOver
	}
	return Done{}, nil
}

func (c *Core) recordProgress(a *attempt, progress *protocol.Progress) {
	if progress == nil {
		return
	}
	a.Hostname = record.Text(progress.Hostname)
	a.Unixname = record.Text(progress.Unixname)
	a.PID = int(int32(progress.PID))
	// The fields are only for show, so a task goes on without them if the database would not take them.
	fields := record.Text(string(progress.RenderedFields))
	if c.cfg.CheckSize("the rendered fields", len(fields)) == nil {
		a.RenderedFields = cmp.Or(fields, a.RenderedFields)
	}
	a.RenderedMapIndex = cmp.Or(record.Text(progress.RenderedMapIndex), a.RenderedMapIndex)
	c.touchAttempt(a)
}
