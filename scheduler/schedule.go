package scheduler

import (
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/timetable"
	"github.com/baram-dev/baram/models"
)

// mostIntervalsAtOnce bounds the intervals of one DAG or backfill that one batch deals with.
const mostIntervalsAtOnce = 64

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
	return &timetable.Interval{Start: models.Instant(next.Start), End: models.Instant(next.End)}
}

// plan works out a DAG's next scheduled run, and sets the timer that creates runs.
func (l *loop) plan(d *dagState) {
	var next *timetable.Interval
	if d.IsActive {
		next = nextInterval(d.latest.document, intervalOf(d.LastIntervalStart, d.LastIntervalEnd), l.now)
	}
	switch known := intervalOf(d.NextIntervalStart, d.NextIntervalEnd); {
	case next == nil && known != nil:
		d.NextIntervalStart, d.NextIntervalEnd = nil, nil
		l.touchDAG(d)
	case next != nil && (known == nil || !known.Start.Equal(next.Start) || !known.End.Equal(next.End)):
		d.NextIntervalStart, d.NextIntervalEnd = &next.Start, &next.End
		l.touchDAG(d)
	}
	l.setRunTimer(d)
}

// setRunTimer is called again whenever the DAG may have room for another run, so a full DAG needs no timer.
func (l *loop) setRunTimer(d *dagState) {
	switch {
	case l.cfg.ManualOnly || d.IsPaused || !d.IsActive || !l.hasRoom(d):
		l.stopTimer(&d.timer)
	case d.latest.document.Schedule.Datasets != nil:
		l.setTimer(&d.timer, l.now, func() error { return l.createDatasetRun(d) })
	case d.NextIntervalEnd != nil:
		l.setTimer(&d.timer, *d.NextIntervalEnd, func() error { return l.createScheduledRuns(d) })
	default:
		l.stopTimer(&d.timer)
	}
}

func (l *loop) hasRoom(d *dagState) bool { return d.running+d.queued.Len() < l.maxActiveRuns(d) }

func (l *loop) createScheduledRuns(d *dagState) error {
	for range mostIntervalsAtOnce {
		// Asked afresh, since without catch-up the interval that was planned may no longer be the latest.
		next := nextInterval(d.latest.document, intervalOf(d.LastIntervalStart, d.LastIntervalEnd), l.now)
		if next == nil || next.End.After(l.now) || !l.hasRoom(d) {
			break
		}
		// A logical date that a manual or backfill run has taken is not run again.
		taken, err := l.runAt(d, next.Start)
		if err != nil {
			return err
		}
		if taken == nil {
			l.enter(l.createRun(d, runOver(*next, models.ScheduledRun)))
		}
		d.LastIntervalStart, d.LastIntervalEnd = &next.Start, &next.End
		l.touchDAG(d)
	}
	l.plan(d)
	return nil
}

func runOver(interval timetable.Interval, runType string) models.Run {
	return models.Run{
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
