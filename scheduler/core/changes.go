package core

import (
	"cmp"
	"slices"
	"time"

	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// What clears and marks share. Each first lists its changes to a run, as a []Affected. A dry run answers with that list,
// and the real call carries out the same list, so the two cannot differ.

// listChanges puts the actions on a run's instances in order.
func listChanges(r *run, instances *flow.Run, actions map[taskKey]Action) []Affected {
	var changes []Affected
	for i := range instances.All() {
		if action, ok := actions[keyOf(i)]; ok {
			changes = append(changes, Affected{
				RunID: r.RunID, LogicalDate: r.Date(), TaskID: i.TaskID, MapIndex: i.MapIndex, TryNumber: i.TryNumber, Action: action,
			})
		}
	}
	slices.SortFunc(changes, func(a, b Affected) int {
		return cmp.Or(cmp.Compare(a.TaskID, b.TaskID), cmp.Compare(a.MapIndex, b.MapIndex))
	})
	return changes
}

// carryOut clears and marks the listed instances. Those that are added or removed already are, by rebase.
func (c *Core) carryOut(r *run, changes []Affected, markAs record.State) {
	// A task that is in line for slots may no longer be free to start.
	c.unschedule(r)
	for _, change := range changes {
		i := r.flow.Find(change.TaskID, change.MapIndex)
		switch change.Action {
		case Cleared:
			c.reset(r, i)
		case Marked:
			c.mark(r, i, markAs)
		}
	}
}

// unschedule takes a run's instances out of line, to be judged again.
func (c *Core) unschedule(r *run) {
	for i := range r.flow.All() {
		if i.State == record.Scheduled {
			c.set(r, i, record.None)
		}
	}
}

// reopen has a run go on after some of its instances were cleared or marked. Its tasks decide its state again, even if
// it was being stopped.
func (c *Core) reopen(r *run, evenIfFinished bool) {
	if r.State.Final() {
		if evenIfFinished {
			c.requeue(r)
		}
		return
	}
	r.Verdict, r.Error = "", ""
	if r.State == record.Running {
		timeout := time.Duration(r.version.document.DagrunTimeout)
		if timeout > 0 && c.now.Sub(*r.StartDate) >= timeout {
			r.StartDate = new(c.now) // Or it would time out at once.
		}
		c.setRunTimeout(r)
	}
	c.change(r)
}
