package core

import (
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/models/record"
)

// mostIntervalsAtOnce bounds the intervals of one DAG or backfill that one plan deals with.
const mostIntervalsAtOnce = 64

// intervalOf returns the interval between two times that are both set or both nil.
func intervalOf(start, end *time.Time) *timetable.Interval {
	if start == nil {
		return nil
	}
	return &timetable.Interval{Start: *start, End: *end}
}

// lastInterval is the latest that the DAG's schedule has dealt with, or nil.
func (d *dagState) lastInterval() *timetable.Interval {
	return intervalOf(d.LastIntervalStart, d.LastIntervalEnd)
}

// nextInterval returns the scheduled run that follows last, or nil.
func nextInterval(document *dag.DAG, last *timetable.Interval, now time.Time) *timetable.Interval {
	table, err := document.Timetable()
	if err != nil { // The loader has checked it.
		return nil
	}
	next, ok := table.Next(last, now)
	// A later time could be stored in SQLite but not read back, and no load would ever succeed again.
	if !ok || next.End.UTC().Year() > 9999 {
		return nil
	}
	return &timetable.Interval{Start: record.Instant(next.Start), End: record.Instant(next.End)}
}

// planNextRun works out a DAG's next scheduled run, and sets the timer that creates runs.
func (c *Core) planNextRun(d *dagState) {
	var next *timetable.Interval
	if d.IsActive {
		next = nextInterval(d.latest.document, d.lastInterval(), c.now)
	}
	known := intervalOf(d.NextIntervalStart, d.NextIntervalEnd)
	switch {
	case next == nil && known != nil:
		d.NextIntervalStart, d.NextIntervalEnd = nil, nil
		c.touchDAG(d)
	case next != nil && (known == nil || !known.Start.Equal(next.Start) || !known.End.Equal(next.End)):
		d.NextIntervalStart, d.NextIntervalEnd = &next.Start, &next.End
		c.touchDAG(d)
	}
	c.setScheduleTimer(d)
}

// setScheduleTimer is called again whenever the DAG may have room for another run, so a full DAG needs no timer.
func (c *Core) setScheduleTimer(d *dagState) {
	switch {
	case c.cfg.ManualOnly || d.IsPaused || !d.IsActive || d.latest.unusable != "" || !c.hasRoom(d):
		c.stopTimer(&d.timer)
	case d.latest.document.Schedule.Datasets != nil:
		c.setTimer(&d.timer, c.now, createDatasetRun{d.subject()})
	case d.NextIntervalEnd != nil:
		c.setTimer(&d.timer, *d.NextIntervalEnd, createScheduledRuns{d.subject()})
	default:
		c.stopTimer(&d.timer)
	}
}

// createScheduledRuns creates the runs of a time schedule that are due, as far as max_active_runs allows.
type createScheduledRuns struct{ Subject }

func (m createScheduledRuns) apply(c *Core) (Done, error) {
	d := c.dags[m.DagID]
	for range mostIntervalsAtOnce {
		// Asked afresh, since without catch-up the interval that was planned may no longer be the latest.
		next := nextInterval(d.latest.document, d.lastInterval(), c.now)
		if next == nil || next.End.After(c.now) || !c.hasRoom(d) {
			break
		}
		if err := c.createScheduledRun(d, *next); err != nil {
			return Done{}, err
		}
		d.LastIntervalStart, d.LastIntervalEnd = &next.Start, &next.End
		c.touchDAG(d)
	}
	c.planNextRun(d)
	return Done{}, nil
}

// createScheduledRun passes over a logical date that a manual or backfill run has taken.
func (c *Core) createScheduledRun(d *dagState, interval timetable.Interval) error {
	taken, err := c.runAt(d, interval.Start)
	if err != nil || taken != nil {
		return err
	}
	r, err := c.createRun(d, runOver(interval, record.ScheduledRun))
	if err != nil {
		return err
	}
	c.enter(r)
	return nil
}

func runOver(interval timetable.Interval, runType string) record.Run {
	return record.Run{
		RunID: runID(runType, interval.Start), RunType: runType, LogicalDate: interval.Start,
		DataIntervalStart: interval.Start, DataIntervalEnd: interval.End,
	}
}

// runID writes the date as Python's isoformat does, as Airflow's ids have it.
func runID(runType string, logicalDate time.Time) string {
	layout := "2006-01-02T15:04:05.000000+00:00"
	if logicalDate.Nanosecond() == 0 {
		layout = "2006-01-02T15:04:05+00:00"
	}
	return runType + "__" + logicalDate.UTC().Format(layout)
}
