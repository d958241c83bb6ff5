package load

import (
	"cmp"
	"time"

	"github.com/baram-dev/baram/internal/dag"
)

// defaultAveragedRuns is Airflow's.
const defaultAveragedRuns = 10

// checkDeadlines checks the deadlines of the DAG and of its tasks, and fills in their defaults.
func (l *loader) checkDeadlines(root *node, tasks []*taskEntry) {
	l.scope = ""
	l.settleDeadlines(l.dag.Deadlines, field(root, "deadline"))
	if at := field(root, "on_deadline_callback"); at != nil && field(root, "deadline") == nil {
		l.warn(at, "the DAG has no deadline, so its on_deadline_callback is never called; for those of tasks, put it in default_args")
	}
	for _, target := range l.dag.SLAMissCallback {
		if target.Python == "" || target.URL != "" || target.ConnID != "" || len(target.Headers) > 0 {
			l.fail(field(root, "sla_miss_callback"), "sla_miss_callback is for Python files: give the tasks an on_deadline_callback")
		}
	}
	for _, task := range tasks {
		l.scope = task.scope()
		l.settleDeadlines(task.Deadlines, field(task.node, "deadline"))
	}
}

func (l *loader) settleDeadlines(deadlines []dag.Deadline, written *node) {
	nodes := elements(written)
	if len(nodes) != len(deadlines) {
		return // convert has reported one of them.
	}
	for n, at := range nodes {
		deadline := &deadlines[n]
		deadline.Reference = cmp.Or(deadline.Reference, dag.FromQueued)
		if deadline.Reference == dag.FromAverageRuntime {
			deadline.MaxRuns = cmp.Or(deadline.MaxRuns, defaultAveragedRuns)
			deadline.MinRuns = cmp.Or(deadline.MinRuns, deadline.MaxRuns)
		}
		l.checkDeadline(*deadline, at)
	}
}

func (l *loader) checkDeadline(deadline dag.Deadline, at *node) {
	switch {
	case deadline.Reference == dag.FromFixed && deadline.At == nil:
		l.fail(at, "a deadline with the reference fixed needs at, the time that it counts from")
	case deadline.Reference != dag.FromFixed && deadline.At != nil:
		l.fail(field(at, "at"), "at is only for a deadline with reference: fixed")
	case deadline.Reference != dag.FromAverageRuntime && deadline.MaxRuns+deadline.MinRuns > 0:
		l.fail(at, "max_runs and min_runs are only for a deadline with reference: average_runtime")
	case deadline.MinRuns > deadline.MaxRuns:
		l.warn(at, "min_runs is more than max_runs, so this deadline is never set")
	case deadline.Reference == dag.FromQueued && deadline.After <= 0:
		l.warn(at, "this deadline has passed by the time a run is queued, so every run is late")
	case deadline.Reference == dag.FromLogicalDate:
		if period := l.period(); period > 0 && deadline.After <= period {
			l.warn(at, "a scheduled run is due %s after its logical date, so with this deadline it is late before it starts: "+
				"add that time, or use reference: queued", period)
		}
	}
}

// period is the length of one of the schedule's data intervals, or 0 if it has none.
func (l *loader) period() dag.Duration {
	if len(l.problems) > 0 {
		return 0
	}
	table, err := l.dag.Timetable()
	if err != nil || !table.HasIntervals() {
		return 0
	}
	// Any date would do. The loader reads no clock.
	sample := table.Manual(time.Date(2026, time.January, 15, 0, 0, 0, 0, time.UTC))
	return dag.Duration(sample.End.Sub(sample.Start))
}
