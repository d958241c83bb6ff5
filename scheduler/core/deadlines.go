package core

import (
	"maps"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// A run's deadlines are rows, written as the run is created. Each is deleted once it is met, or becomes late in the commit that
// writes its alert. Nothing makes them again, so neither a load nor a clear can repeat an alert.

// deadline is one that is pending or late, in memory.
type deadline struct {
	record.Deadline
	// touched is true while its row is to go into the plan, and dropped once that row is to be deleted.
	touched, dropped bool
}

func (dl *deadline) isClosed() bool { return dl.dropped || dl.State == record.DeadlineMissed }

// runDeadlines holds the open deadlines of one run. It can outlast the run's stay in memory, since a run that has failed may
// still be cleared, or have to succeed.
type runDeadlines struct {
	runID string
	// byTask has the run's own under "".
	byTask map[string][]*deadline
	// timer is set no later than the earliest that is pending.
	timer timer
}

func (c *Core) touchDeadline(dl *deadline) {
	if !dl.touched {
		dl.touched = true
		c.touchedDeadlines = append(c.touchedDeadlines, dl)
	}
}

// watchDeadline keeps a deadline of a stored run in memory.
func (d *dagState) watchDeadline(dl *deadline) *runDeadlines {
	open := d.deadlines[*dl.RunPK]
	if open == nil {
		open = &runDeadlines{runID: dl.RunID}
		put(&d.deadlines, *dl.RunPK, open)
	}
	put(&open.byTask, dl.TaskID, append(open.byTask[dl.TaskID], dl))
	return open
}

// forgetDeadlines takes a run's deadlines out of memory, and leaves their rows alone.
func (c *Core) forgetDeadlines(d *dagState, runPK int64) {
	if open := d.deadlines[runPK]; open != nil {
		c.stopTimer(&open.timer)
		delete(d.deadlines, runPK)
	}
}

// setDeadlines gives a new run its deadlines. Those that it has missed while it was held back become its own.
func (c *Core) setDeadlines(r *run) error {
	d := r.dag
	pending, err := c.deadlinesFor(d, &r.Run)
	if err != nil {
		return err
	}
	var late []*deadline
	if r.RunType == record.ScheduledRun {
		late = d.heldBack.lateAt(r.RunAfter)
	}
	for _, dl := range slices.Concat(late, without(pending, late)) {
		dl.RunPK, dl.RunID = new(r.ID), r.RunID
		c.touchDeadline(dl)
		d.watchDeadline(dl)
	}
	return nil
}

// without takes out of some deadlines those that are among others of the same run.
func without(deadlines, others []*deadline) []*deadline {
	type place struct {
		taskID  string
		ordinal int
	}
	taken := make(map[place]bool, len(others))
	for _, dl := range others {
		taken[place{dl.TaskID, dl.Ordinal}] = true
	}
	return slices.DeleteFunc(deadlines, func(dl *deadline) bool { return taken[place{dl.TaskID, dl.Ordinal}] })
}

// restartDeadlines has the pending deadlines that count from a run's queueing count from now, as a clear does in Airflow 3.
func (c *Core) restartDeadlines(r *run) {
	open := r.dag.deadlines[r.ID]
	if open == nil || !r.version.document.IsAirflow3() {
		return
	}
	for _, dl := range open.byTask[""] {
		if dl.State == record.DeadlinePending && dl.Reference == dag.FromQueued {
			dl.CountsFrom, dl.DueAt = c.now, c.now.Add(dl.DueAt.Sub(dl.CountsFrom))
			c.touchDeadline(dl)
		}
	}
}

// followDeadlines judges the deadlines that a change of a run, or of some of its instances, may have decided.
func (c *Core) followDeadlines(r *run, open *runDeadlines, changed []*flow.Instance) {
	if r.changed {
		c.reviewAllDeadlines(r, open)
		return
	}
	var ended []string
	for _, i := range changed {
		if i.State.Final() {
			ended = append(ended, i.TaskID)
		}
	}
	c.reviewDeadlines(r, open, slices.Compact(ended))
}

// reviewAllDeadlines judges each open deadline of a run, and sets the timer for the next.
func (c *Core) reviewAllDeadlines(r *run, open *runDeadlines) {
	c.reviewDeadlines(r, open, slices.Sorted(maps.Keys(open.byTask)))
	var next time.Time
	for _, deadlines := range open.byTask {
		next = earliestDue(next, deadlines)
	}
	if next.IsZero() {
		c.stopTimer(&open.timer)
		return
	}
	c.setTimer(&open.timer, next, passDeadline{r.subject()})
}

// earliestDue returns the earliest of a time and those of the pending deadlines. The zero time stands for none.
func earliestDue(earliest time.Time, deadlines []*deadline) time.Time {
	for _, dl := range deadlines {
		if dl.State == record.DeadlinePending && (earliest.IsZero() || dl.DueAt.Before(earliest)) {
			earliest = dl.DueAt
		}
	}
	return earliest
}

// reviewDeadlines judges the open deadlines of some tasks, and with "" those of the run itself.
func (c *Core) reviewDeadlines(r *run, open *runDeadlines, taskIDs []string) {
	var alerts []alert
	for _, taskID := range taskIDs {
		deadlines := open.byTask[taskID]
		if deadlines == nil {
			continue
		}
		work := progressOf(r, taskID)
		for _, dl := range deadlines {
			if dl.State == record.DeadlinePending && c.judgePending(r, dl, work) {
				alerts = append(alerts, alert{dl, work})
			}
			if dl.State == record.DeadlineLate && work.ended {
				c.closeLate(dl, work.endedAt)
			}
		}
		open.byTask[taskID] = slices.DeleteFunc(deadlines, (*deadline).isClosed)
		if len(open.byTask[taskID]) == 0 {
			delete(open.byTask, taskID)
		}
	}
	c.announceLate(&r.Run, r.version.document, alerts, nil)
	if len(open.byTask) == 0 {
		c.forgetDeadlines(r.dag, r.ID)
	}
}

// judgePending drops a deadline that is met, and reports whether it has made one late.
func (c *Core) judgePending(r *run, dl *deadline, work progress) (isLate bool) {
	isDue := !dl.DueAt.After(c.now)
	endedInTime := work.ended && !work.endedAt.After(dl.DueAt)
	// A failure counts only once the time is up, since the work may yet be cleared and go on.
	isMet := endedInTime && (work.succeeded || isDue && !dl.NeedsSuccess)
	switch {
	case isMet, r.BackfillID != nil, !hasDeadline(r.version.document, dl):
		dl.dropped = true
		c.touchDeadline(dl)
	case isDue:
		c.makeLate(dl)
		return true
	}
	return false
}

// hasDeadline is false if a clear has moved the run to a version without it.
func hasDeadline(document *dag.DAG, dl *deadline) bool {
	if dl.TaskID == "" {
		return dl.Ordinal < len(document.Deadlines)
	}
	task := document.Task(dl.TaskID)
	if task != nil && dl.Reference == dag.FromNextInterval {
		return task.SLA != 0
	}
	return task != nil && dl.Ordinal < len(task.Deadlines)
}

func (c *Core) makeLate(dl *deadline) {
	dl.State, dl.AlertedAt = record.DeadlineLate, new(c.now)
	c.touchDeadline(dl)
}

// closeLate notes when late work has ended. The zero time stands for now.
func (c *Core) closeLate(dl *deadline, endedAt time.Time) {
	if endedAt.IsZero() {
		endedAt = c.now
	}
	dl.State, dl.EndedAt = record.DeadlineMissed, &endedAt
	c.touchDeadline(dl)
}

// progress is how far a run, or all the instances of one task, have come.
type progress struct {
	// state is that of an instance which has not ended, or else of one which has not succeeded, if there is any.
	state record.State
	// tryNumber is 0 for a run and for a mapped task.
	tryNumber int
	// succeeded is also true of a task that was skipped, or that the run does not have.
	ended, succeeded bool
	endedAt          time.Time
}

func progressOf(r *run, taskID string) progress {
	if taskID == "" {
		return progress{state: r.State, ended: r.State.Final(), succeeded: r.State == record.Success, endedAt: valueOf(r.EndDate)}
	}
	lowest, highest := -1, -1
	if count := r.flow.Count(taskID); count > 0 && r.flow.Find(taskID, -1) == nil {
		lowest, highest = 0, count-1
	}
	work := progress{state: record.Success, ended: true, succeeded: true}
	// The last instances tend to end last, so going backwards spares a walk over all of them as each one ends.
	for index := highest; index >= lowest; index-- {
		i := r.flow.Find(taskID, index)
		if i == nil {
			continue
		}
		if index < 0 {
			work.state, work.tryNumber = i.State, i.TryNumber
		}
		if !i.State.Final() {
			return progress{state: i.State, tryNumber: work.tryNumber}
		}
		if i.State == record.Failed || i.State == record.UpstreamFailed {
			work.state, work.succeeded = i.State, false
		}
		if valueOf(i.EndDate).After(work.endedAt) {
			work.endedAt = *i.EndDate
		}
	}
	return work
}

// passDeadline is the timer of a run's deadlines.
type passDeadline struct{ Subject }

func (m passDeadline) apply(c *Core) (Done, error) {
	d := c.dags[m.DagID]
	open := d.deadlines[m.RunPK]
	r, err := c.openRun(RunKey{m.DagID, open.runID})
	if refusal.Is(err) { // The run or its version has been set aside. The next load tries again.
		c.forgetDeadlines(d, m.RunPK)
		return Done{}, nil
	}
	if err != nil {
		return Done{}, err
	}
	c.reviewAllDeadlines(r, open)
	return Done{}, nil
}

// loadDeadlines takes the stored deadlines that are pending or late.
type loadDeadlines struct {
	Subject
	stored *Stored
}

func (m loadDeadlines) apply(c *Core) (Done, error) {
	// The rows come by their time, so the first of a run says when its timer is due.
	for _, row := range m.stored.Deadlines {
		d, dl := c.dags[row.DagID], &deadline{Deadline: row}
		if row.RunPK == nil {
			d.heldBack.late = append(d.heldBack.late, dl)
			continue
		}
		// For one that is late that time has passed. Its run is looked at again, since it may have been set aside.
		if open := d.watchDeadline(dl); open.timer.message == nil {
			c.setTimer(&open.timer, row.DueAt, passDeadline{Subject{row.DagID, *row.RunPK}})
		}
	}
	return Done{}, nil
}
