package core

import (
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/models/record"
)

// Which deadlines a run has, and when each is due.

// deadlinesFor works out the deadlines that the DAG's latest version gives a run which was queued at its CreatedAt.
func (c *Core) deadlinesFor(d *dagState, run *record.Run) ([]*deadline, error) {
	if run.RunType == record.BackfillRun {
		return nil, nil
	}
	document := d.latest.document
	since := valueOf(d.DeadlinesSince)
	isCatchUp := run.RunType == record.ScheduledRun && run.RunAfter.Before(since)
	averages := map[[2]int]*time.Duration{}
	var deadlines []*deadline
	for _, owned := range document.AllDeadlines() {
		if owned.TaskID != "" && run.LogicalDate != nil && !document.Task(owned.TaskID).RunsOn(*run.LogicalDate) {
			continue
		}
		from, err := c.countsFrom(d, run, owned.Deadline, averages)
		if err != nil {
			return nil, err
		}
		if from == nil {
			continue
		}
		due := record.Instant(from.Add(time.Duration(owned.After)))
		// Nobody could have met one that had passed before the DAG was there to be scheduled.
		if isCatchUp && due.Before(since) || checkDates(from, &due) != nil {
			continue
		}
		deadlines = append(deadlines, &deadline{Deadline: record.Deadline{
			ID: c.cfg.NewID(), DagID: d.DagID, RunID: run.RunID, RunAfter: run.RunAfter, TaskID: owned.TaskID, Ordinal: owned.Ordinal,
			Name: record.Text(owned.Name), Reference: owned.Reference, NeedsSuccess: owned.NeedsSuccess,
			CountsFrom: record.Instant(*from), DueAt: due, State: record.DeadlinePending,
		}})
	}
	return deadlines, nil
}

// countsFrom returns the time that a deadline's reference stands for, or nil if the run has none. averages keeps what the
// History has answered, by the most and the fewest runs.
func (c *Core) countsFrom(d *dagState, run *record.Run, deadline dag.Deadline, averages map[[2]int]*time.Duration) (*time.Time, error) {
	queued := run.CreatedAt
	// A run that may not start yet is not waiting for its turn. Airflow 3 counts that time all the same.
	if start := earliestStart(run); start.After(queued) && !d.latest.document.IsAirflow3() {
		queued = start
	}
	switch deadline.Reference {
	case dag.FromLogicalDate:
		return run.LogicalDate, nil
	case dag.FromFixed:
		return deadline.At, nil
	case dag.FromNextInterval:
		return nextLogicalDate(d, run), nil
	case dag.FromAverageRuntime:
		key := [2]int{deadline.MaxRuns, deadline.MinRuns}
		if _, isKnown := averages[key]; !isKnown {
			durations, err := c.history.SuccessDurations(d.DagID, deadline.MaxRuns)
			if err != nil {
				return nil, err
			}
			averages[key] = meanOf(durations, deadline.MinRuns)
		}
		if averages[key] == nil {
			return nil, nil
		}
		return new(queued.Add(*averages[key])), nil
	}
	return &queued, nil
}

// meanOf returns nil if there are too few.
func meanOf(durations []time.Duration, fewest int) *time.Duration {
	if len(durations) < max(fewest, 1) {
		return nil
	}
	var mean time.Duration
	for _, duration := range durations {
		mean += duration / time.Duration(len(durations))
	}
	return &mean
}

// nextLogicalDate returns that of the scheduled run after this one. It is nil for a run of another type, and for a schedule that
// does not repeat, in which Airflow 2 checks no SLA.
func nextLogicalDate(d *dagState, run *record.Run) *time.Time {
	table, err := d.latest.document.Timetable()
	if err != nil || run.RunType != record.ScheduledRun || run.DataIntervalEnd == nil {
		return nil
	}
	if table.IsClass() {
		for _, handed := range d.ahead.runs {
			if handed.RunAfter.After(run.RunAfter) {
				return &handed.Start
			}
		}
	}
	if table.IsClass() || table.HasIntervals() {
		return run.DataIntervalEnd
	}
	due, repeats := table.DueAfter(timetable.Interval{Start: *run.DataIntervalStart, End: *run.DataIntervalEnd})
	if !repeats {
		return nil
	}
	return &due
}
