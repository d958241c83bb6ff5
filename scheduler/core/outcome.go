package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/baram-dev/baram/models/record"
)

// How a run ends once its tasks have, and what follows from that.

// conclude ends a run if all its instances have ended.
func (c *Core) conclude(r *run) error {
	state, ended := r.flow.Outcome()
	if !ended {
		return nil
	}
	return c.finishRun(r, cmp.Or(r.Verdict, state))
}

// finishRun gives a run its final state. One that had ended before keeps its dates, and is not announced again.
func (c *Core) finishRun(r *run, state record.State) error {
	wasFinal := r.State.Final()
	c.leave(r)
	r.State, r.Verdict = state, ""
	r.StartDate = cmp.Or(r.StartDate, new(c.now))
	if state == record.Success {
		r.Error = ""
	} else if r.Error == "" {
		r.Error = describeFailure(r)
	}
	c.enter(r)
	c.change(r)
	c.evictable = append(c.evictable, r)
	if wasFinal {
		return nil
	}
	r.EndDate = new(c.now)
	c.announceRun(&r.Run, r.version.document)
	c.closeInterval(r, state)
	if state == record.Success {
		return nil
	}
	return c.pauseIfFailing(r.dag)
}

func describeFailure(r *run) string {
	var failed, cancelled []string
	for i := range r.flow.All() {
		if i.State == record.Failed {
			failed = append(failed, i.TaskID)
		} else if i.Cancelled() {
			cancelled = append(cancelled, i.TaskID)
		}
	}
	switch {
	case len(failed) > 0:
		return "failed tasks: " + listTasks(failed)
	case len(cancelled) > 0:
		return "the run was stopped before these tasks could do their work: " + listTasks(cancelled)
	}
	return "a last task could not run"
}

// listTasks names the first few of some tasks, whose repeats stand together.
func listTasks(ids []string) string {
	const shown = 10
	ids = slices.Compact(ids)
	if len(ids) > shown {
		ids = append(ids[:shown], fmt.Sprintf("and %d more", len(ids)-shown))
	}
	return strings.Join(ids, ", ")
}

// pauseIfFailing applies max_consecutive_failed_dag_runs.
func (c *Core) pauseIfFailing(d *dagState) error {
	limit := d.latest.document.MaxConsecutiveFailedDagRuns
	if limit == 0 || d.IsPaused {
		return nil
	}
	finished, err := c.history.LatestFinishedRuns(d.DagID, limit, d.latest.document.IsAirflow3())
	if err != nil {
		return err
	}
	// The History does not see the runs that this very plan ends.
	for _, r := range c.touchedRuns {
		if r.dag == d && r.State.Final() {
			finished = slices.DeleteFunc(finished, func(stored record.Run) bool { return stored.ID == r.ID })
			finished = append(finished, r.Run)
		}
	}
	slices.SortFunc(finished, func(a, b record.Run) int {
		return cmp.Or(orderedBy(d.latest.document, b).Compare(orderedBy(d.latest.document, a)), cmp.Compare(b.ID, a.ID))
	})
	succeeded := func(r record.Run) bool { return r.State == record.Success }
	if len(finished) < limit || slices.ContainsFunc(finished[:limit], succeeded) {
		return nil
	}
	c.pause(d, true)
	c.auditPause(d.DagID, fmt.Sprintf(`{"max_consecutive_failed_dag_runs": %d}`, limit))
	return nil
}
