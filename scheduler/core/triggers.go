package core

import (
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// A deferred task's trigger runs in a round of the task's own attempt. So it is offered, claimed, kept alive and stopped as any
// launch is, and writes to the same log. Such a round takes no slot, always runs on a replica, and costs no try if it is lost.

// startTrigger runs a trigger whose watch has a verdict, or whose time is up. Until then it had nothing to find.
type startTrigger struct{ Resume }

func (m startTrigger) apply(c *Core) (Done, error) {
	w := c.findWait(m.Resume)
	if w != nil && !w.attempt().Live {
		c.launchTrigger(w.attempt())
	}
	return Done{}, nil
}

// launchTrigger begins a round that runs the trigger of an attempt's wait.
func (c *Core) launchTrigger(a *attempt) {
	a.Round++
	a.State = record.Queued
	a.Live = true
	a.RunsTrigger = true
	a.PoolSlots = 0
	a.Runner, a.Claim = "", ""
	c.touchAttempt(a)
	c.hold(a, nil)
	c.placeLater(a)
}

// fire ends a released round whose trigger has an event, and resumes the task with that.
func (c *Core) fire(a *attempt, result protocol.Result) {
	a.State = record.Deferred
	c.resume(a.run.waits[a.key()], result.Event)
}

// triggerReplica returns the replica that runs the fewest triggers, among those that take any, or "".
func (c *Core) triggerReplica() string {
	return c.leastLoaded(func(id string, candidate *replica) (load int, hasRoom bool) {
		return candidate.triggers, candidate.slots > 0 && (candidate.runsTriggers || id == c.cfg.Replica)
	})
}

func (cmd Heartbeats) apply(c *Core) ([]protocol.Ref, error) {
	over := []protocol.Ref{}
	for _, ref := range cmd.Refs {
		if _, err := (Heartbeat{Ref: ref}).apply(c); err != nil {
			over = append(over, ref)
		}
	}
	c.focus = nil // A fault is not that of the last one's run.
	return over, nil
}
