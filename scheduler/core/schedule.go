package core

import (
	"cmp"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/models/record"
)

const (
	// mostIntervalsAtOnce bounds the intervals of one DAG or backfill that one plan deals with.
	mostIntervalsAtOnce = 64
	// onTime is how late a planned run may be before its timetable is asked again. Airflow asks at each parse, this far apart.
	onTime = 30 * time.Second
)

// lastRunOf returns the latest run that a DAG's schedule has dealt with, or nil.
func lastRunOf(row record.DAG) *timetable.Run {
	if row.LastIntervalStart == nil {
		return nil
	}
	interval := timetable.Interval{Start: *row.LastIntervalStart, End: *row.LastIntervalEnd}
	return &timetable.Run{Interval: interval, RunAfter: *cmp.Or(row.LastRunAfter, row.LastIntervalEnd)}
}

func intervalOf(run *timetable.Run) *timetable.Interval {
	if run == nil {
		return nil
	}
	return &run.Interval
}

// nextScheduled returns the run of a stock timetable that follows last, or nil.
func nextScheduled(document *dag.DAG, last *timetable.Run, now time.Time) *timetable.Run {
	table, err := document.Timetable()
	if err != nil { // The loader has checked it.
		return nil
	}
	next, ok := table.Next(intervalOf(last), now)
	// A later time could be stored in SQLite but not read back, and no load would ever succeed again.
	if !ok || next.End.UTC().Year() > 9999 {
		return nil
	}
	next = timetable.Interval{Start: record.Instant(next.Start), End: record.Instant(next.End)}
	return &timetable.Run{Interval: next, RunAfter: next.End}
}

// nextRun returns the scheduled run that is to be created next, or nil. It is worked out afresh, since without catch-up the
// one that was planned may no longer be the latest.
func (c *Core) nextRun(d *dagState) *timetable.Run {
	switch {
	case !d.IsActive:
		return nil
	case d.hasClass():
		return c.nextOfClass(d)
	}
	return nextScheduled(d.latest.document, lastRunOf(d.DAG), c.scheduleTime(d))
}

// scheduleTime is the time as of which a DAG's timetable is asked. That is the present, but for a timetable that forgets a run
// as soon as it is due. The planned run then still stands if it is on time, or fell due while no scheduler was there.
func (c *Core) scheduleTime(d *dagState) time.Time {
	due := d.NextIntervalEnd
	if due == nil || due.After(c.now) {
		return c.now
	}
	table, err := d.latest.document.Timetable()
	wasMissed := !d.IsPaused && due.Before(c.loadedAt)
	if err == nil && table.Forgets(intervalOf(lastRunOf(d.DAG))) && (wasMissed || c.now.Sub(*due) <= onTime) {
		return *due
	}
	return c.now
}

// planNextRun works out a DAG's next scheduled run, and sets the timers that create runs.
func (c *Core) planNextRun(d *dagState) {
	next := c.nextRun(d)
	switch {
	case next == nil && d.IsActive && d.hasClass() && d.ahead.answeredAt.IsZero():
		// What is stored stands until the class has answered.
	case next == nil:
		c.forgetNextRun(d)
	case !next.Start.Equal(valueOf(d.NextIntervalStart)) || !next.End.Equal(valueOf(d.NextIntervalEnd)) ||
		!next.RunAfter.Equal(valueOf(d.NextRunAfter)):
		d.NextIntervalStart, d.NextIntervalEnd, d.NextRunAfter = &next.Start, &next.End, &next.RunAfter
		c.touchDAG(d)
	}
	c.setScheduleTimer(d)
}

func (c *Core) forgetNextRun(d *dagState) {
	if d.NextIntervalStart != nil || d.NextRunAfter != nil {
		d.NextIntervalStart, d.NextIntervalEnd, d.NextRunAfter = nil, nil, nil
		c.touchDAG(d)
	}
}

// isScheduling reports whether a DAG's schedule may start runs.
func (c *Core) isScheduling(d *dagState) bool {
	return !c.cfg.ManualOnly && !d.IsPaused && d.IsActive && d.latest.unusable == ""
}

// setScheduleTimer is called again whenever the DAG may have room for another run, so a full DAG needs no timer.
func (c *Core) setScheduleTimer(d *dagState) {
	mayCreate := c.isScheduling(d) && c.hasRoom(d)
	if mayCreate && d.latest.document.Schedule.Datasets != nil {
		c.setTimer(&d.assetTimer, c.now, createDatasetRun{d.subject()})
	} else {
		c.stopTimer(&d.assetTimer)
	}
	awaitsClass := d.hasClass() && len(d.ahead.runs) == 0
	if mayCreate && d.NextRunAfter != nil && !awaitsClass && d.latest.document.AllowsRun(record.ScheduledRun) {
		c.setTimer(&d.timer, *d.NextRunAfter, createScheduledRuns{d.subject()})
	} else {
		c.stopTimer(&d.timer)
	}
	c.setHeldBackTimer(d)
}

// createScheduledRuns creates the runs of a time schedule that are due, as far as max_active_runs allows.
type createScheduledRuns struct{ Subject }

func (m createScheduledRuns) apply(c *Core) (Done, error) {
	d := c.dags[m.DagID]
	for range mostIntervalsAtOnce {
		next := c.nextRun(d)
		if next == nil || next.RunAfter.After(c.now) || !c.hasRoom(d) {
			break
		}
		if err := c.createScheduledRun(d, *next); err != nil {
			return Done{}, err
		}
		d.LastIntervalStart, d.LastIntervalEnd, d.LastRunAfter = &next.Start, &next.End, &next.RunAfter
		c.touchDAG(d)
		c.forgetNextRun(d)
		c.dropHandedRun(d)
		c.releaseHeldBack(d, next.RunAfter)
	}
	c.planNextRun(d)
	return Done{}, nil
}

func (c *Core) createScheduledRun(d *dagState, next timetable.Run) error {
	date, err := c.dateFor(d, next)
	if err != nil || date == nil {
		return err
	}
	row := runOver(next, record.ScheduledRun)
	row.LogicalDate = date
	row.RunID, err = c.freeID(d, row, next.ID)
	if err != nil {
		return err
	}
	r, err := c.createRun(d, row)
	if err != nil {
		return err
	}
	c.enter(r)
	return nil
}

// dateFor returns the logical date of a scheduled run, or nil if a manual or backfill run already stands for it.
//
// After the dates of a DAG have changed their meaning, the start of its interval may be the logical date of the run for another
// due time. It then takes the first free microsecond after that, so that its own due time is not missed.
func (c *Core) dateFor(d *dagState, next timetable.Run) (*time.Time, error) {
	if d.Version > 1 { // A backfill may have served this due time under another logical date.
		served, err := c.history.BackfillRunDueAt(d.DagID, next.RunAfter)
		if err != nil || served != nil && served.DataIntervalEnd.Equal(next.End) {
			return nil, err
		}
	}
	for date := next.Start; ; date = date.Add(time.Microsecond) {
		taken, err := c.runAt(d, date)
		if err != nil || taken == nil {
			return &date, err
		}
		standsForIt := date.Equal(next.Start) && (d.LastIntervalStart == nil || date.After(*d.LastIntervalStart))
		if taken.RunType == record.ScheduledRun || taken.RunType == record.BackfillRun {
			standsForIt = taken.DataIntervalEnd.Equal(next.End)
		}
		if standsForIt {
			return nil, nil
		}
	}
}

func runOver(run timetable.Run, runType string) record.Run {
	return record.Run{
		RunType: runType, RunAfter: run.RunAfter, LogicalDate: &run.Start, DataIntervalStart: &run.Start, DataIntervalEnd: &run.End,
	}
}

// freeID names a run that a schedule or a backfill makes. A class may have chosen the name. Since the two Airflows make ids of
// different times, a run from before a change of the DAG's may have the usual one.
func (c *Core) freeID(d *dagState, row record.Run, chosen string) (string, error) {
	for at := orderedBy(d.latest.document, row); ; at = at.Add(time.Microsecond) {
		id := cmp.Or(chosen, runID(row.RunType, at))
		taken, err := c.runNamed(d, id)
		if err != nil || taken == nil {
			return id, err
		}
		chosen = ""
	}
}
