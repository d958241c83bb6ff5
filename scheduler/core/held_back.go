package core

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/models/record"
)

// A scheduled run is held back while it is due and max_active_runs keeps it from being created. It can be late all the same.
// Only the deadlines that it has missed are stored. The others follow from the schedule, and a load works them out again.

const (
	// mostHeldBack bounds the runs of one DAG that are watched before they exist. The later ones wait for their turn.
	mostHeldBack = 100
	// mostStepsAtOnce bounds the due times that one plan goes over. Most are those of a catch-up, which cost little.
	mostStepsAtOnce = 1024
)

// heldBack is what a DAG knows of its runs that are held back.
type heldBack struct {
	// runs are in order, and last is the latest due time that has been looked at.
	runs []*heldRun
	last *timetable.Run
	// late holds the deadlines that such runs have missed.
	late  []*deadline
	timer timer
}

type heldRun struct {
	record.Run
	pending []*deadline
}

// lateAt lists the deadlines that the run with a due time has missed.
func (h *heldBack) lateAt(runAfter time.Time) (late []*deadline) {
	for _, dl := range h.late {
		if dl.RunAfter.Equal(runAfter) {
			late = append(late, dl)
		}
	}
	return late
}

// configureDeadlines notes since when a DAG is scheduled with deadlines. before is the version that was the latest, or nil.
func (c *Core) configureDeadlines(d *dagState, before *version) {
	d.heldBack.runs, d.heldBack.last = nil, nil
	isWatched := c.isScheduling(d) && len(d.latest.document.AllDeadlines()) > 0
	hasNewSchedule := isWatched && before != nil && !reflect.DeepEqual(before.document.Schedule, d.latest.document.Schedule)
	switch {
	case !isWatched && d.DeadlinesSince != nil:
		d.DeadlinesSince = nil
		c.touchDAG(d)
	case isWatched && d.DeadlinesSince == nil, hasNewSchedule:
		d.DeadlinesSince = new(c.now)
		c.touchDAG(d)
	}
}

// setHeldBackTimer is called whenever the DAG's room for runs may have changed.
func (c *Core) setHeldBackTimer(d *dagState) {
	if d.DeadlinesSince != nil && c.isScheduling(d) && !c.hasRoom(d) {
		c.setTimer(&d.heldBack.timer, c.now, watchHeldBack{d.subject()})
	} else {
		c.stopTimer(&d.heldBack.timer)
	}
}

// releaseHeldBack lets go of the runs that were due by a time, once the schedule has created them or passed over them.
func (c *Core) releaseHeldBack(d *dagState, through time.Time) {
	held := &d.heldBack
	held.runs = slices.DeleteFunc(held.runs, func(run *heldRun) bool { return !run.RunAfter.After(through) })
	for _, dl := range held.late {
		if dl.RunPK == nil && !dl.RunAfter.After(through) {
			c.closeLate(dl, c.now)
		}
	}
	held.late = slices.DeleteFunc(held.late, func(dl *deadline) bool { return dl.RunPK != nil || dl.isClosed() })
}

// watchHeldBack raises the alerts of a DAG's runs that are held back, and waits for the next of their deadlines or due times.
type watchHeldBack struct{ Subject }

func (m watchHeldBack) apply(c *Core) (Done, error) {
	d := c.dags[m.DagID]
	if c.hasRoom(d) {
		return Done{}, nil
	}
	wake, err := c.findHeldBack(d)
	if err != nil {
		return Done{}, err
	}
	for _, run := range d.heldBack.runs {
		if err := c.alertHeldBack(d, run); err != nil {
			return Done{}, err
		}
		wake = earliestDue(wake, run.pending)
	}
	if !wake.IsZero() {
		c.setTimer(&d.heldBack.timer, wake, m)
	}
	return Done{}, nil
}

// findHeldBack takes note of the runs that have fallen due. It returns when to look again, or the zero time.
func (c *Core) findHeldBack(d *dagState) (time.Time, error) {
	held := &d.heldBack
	if dealtWith := lastRunOf(d.DAG); held.last == nil || dealtWith != nil && dealtWith.RunAfter.After(held.last.RunAfter) {
		held.last = dealtWith
	}
	for range mostStepsAtOnce {
		next := dueAfter(d, held.last)
		if next == nil || len(held.runs) == mostHeldBack {
			return time.Time{}, nil
		}
		if next.RunAfter.After(c.now) {
			return next.RunAfter, nil
		}
		held.last = next
		if next.RunAfter.Before(*d.DeadlinesSince) { // A catch-up's runs get their deadlines as they are created.
			continue
		}
		row := runOver(*next, record.ScheduledRun)
		row.DagID, row.Version, row.State, row.CreatedAt = d.DagID, d.Version, record.None, next.RunAfter
		row.RunID = cmp.Or(next.ID, runID(record.ScheduledRun, orderedBy(d.latest.document, row)))
		pending, err := c.deadlinesFor(d, &row)
		if err != nil {
			return time.Time{}, err
		}
		held.runs = append(held.runs, &heldRun{Run: row, pending: without(pending, held.lateAt(row.RunAfter))})
	}
	return c.now, nil
}

// dueAfter returns the scheduled run that follows last, even if the schedule will pass over it for lack of catch-up.
func dueAfter(d *dagState, last *timetable.Run) *timetable.Run {
	document := d.latest.document
	table, err := document.Timetable()
	if err != nil || table.IsContinuous() || !document.AllowsRun(record.ScheduledRun) || d.NextRunAfter == nil {
		return nil
	}
	if last == nil {
		return &timetable.Run{Interval: timetable.Interval{Start: *d.NextIntervalStart, End: *d.NextIntervalEnd}, RunAfter: *d.NextRunAfter}
	}
	for _, handed := range d.ahead.runs {
		if handed.RunAfter.After(last.RunAfter) {
			return &handed
		}
	}
	next := nextScheduled(document, last, last.RunAfter)
	if next == nil || !next.RunAfter.After(last.RunAfter) {
		return nil
	}
	return next
}

func (c *Core) alertHeldBack(d *dagState, run *heldRun) error {
	isDue := func(dl *deadline) bool { return !dl.DueAt.After(c.now) }
	if !slices.ContainsFunc(run.pending, isDue) {
		return nil
	}
	date, err := c.dateFor(d, timetable.Run{
		Interval: timetable.Interval{Start: *run.DataIntervalStart, End: *run.DataIntervalEnd}, RunAfter: run.RunAfter,
	})
	if err != nil {
		return err
	}
	if date == nil { // A manual run or a backfill's stands for it.
		run.pending = nil
		return nil
	}
	var alerts []alert
	for _, dl := range run.pending {
		if isDue(dl) {
			c.makeLate(dl)
			d.heldBack.late = append(d.heldBack.late, dl)
			alerts = append(alerts, alert{dl, progress{state: record.None}})
		}
	}
	run.pending = slices.DeleteFunc(run.pending, isDue)
	dates := &record.HeldBackRun{IntervalStart: *run.DataIntervalStart, IntervalEnd: *run.DataIntervalEnd, RunAfter: run.RunAfter}
	c.announceLate(&run.Run, d.latest.document, alerts, dates)
	return nil
}
