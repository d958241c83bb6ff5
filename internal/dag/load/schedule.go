package load

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/timetable"
)

// partitionTimetables are Airflow's classes whose runs are for partitions, which Baram does not have.
var partitionTimetables = []string{"CronPartitionTimetable", "PartitionedAssetTimetable", "PartitionedAtRuntime", "PartitionAtRuntime"}

// checkSchedule needs the tasks, whose dates may bound the schedule.
func (l *loader) checkSchedule(root *node) {
	l.scope = ""
	d, at := l.dag, cmp.Or(field(root, "schedule"), field(root, "schedule_interval"))
	if d.StartDate != nil && d.EndDate != nil && d.EndDate.Before(*d.StartDate) {
		l.fail(cmp.Or(field(root, "end_date"), root), "end_date is before start_date")
	}
	if d.Airflow != 0 && d.Airflow != 2 && d.Airflow != 3 {
		l.fail(field(root, "airflow"), "airflow must be 2 or 3, not %d", d.Airflow)
	}
	if at != nil && at.Kind == yaml.SequenceNode {
		l.checkAssets(at)
	}
	l.checkAssets(field(at, "datasets"))
	if at != nil && !l.checkPeriod(at) {
		return
	}
	spec := d.TimetableSpec()
	spec.Timezone = cmp.Or(d.Schedule.Timezone, l.zone.String()) // The DAG's zone has had its own error, in its own place.
	table, err := timetable.New(spec)
	if err != nil {
		l.fail(at, "schedule: %v", err)
		return
	}
	// A start_date that could not be read has been reported already.
	written := cmp.Or(field(root, "start_date"), field(field(root, "default_args"), "start_date"))
	if table.Timed() && d.Catchup && written == nil && spec.Start == nil {
		l.fail(field(root, "catchup"), "catchup needs a start_date to catch up from")
	}
	if table.IsContinuous() && (d.MaxActiveRuns == nil || *d.MaxActiveRuns > 1) {
		l.fail(at, "@continuous has one run at a time: set max_active_runs to 1")
	}
	l.checkScheduleOptions(at, spec, table)
	l.checkTimetableClass(field(at, "timetable"))
	l.checkRunTypes(field(root, "allowed_run_types"), table)
}

// checkPeriod finds the mistakes that the compiled schedule no longer shows.
func (l *loader) checkPeriod(at *node) bool {
	rule := cmp.Or(field(at, "every"), field(at, "at"), field(at, "cron"), at)
	if rule.Kind != yaml.ScalarNode {
		return true
	}
	length, err := dag.ParseSpan(rule.Value)
	switch {
	case strings.TrimSpace(rule.Value) == "":
		return l.fail(rule, "the schedule is empty: write a cron line, or none for manual runs only")
	case err == nil && rule == at:
		return l.fail(rule, "%s is not a cron line: for a fixed interval write {every: %s}", describe(rule), length)
	case err == nil && length.IsZero():
		return l.fail(rule, "a schedule's interval must be 1s or more")
	}
	return true
}

// checkScheduleOptions refuses each key that would have no effect on its kind of schedule.
func (l *loader) checkScheduleOptions(at *node, spec timetable.Spec, table *timetable.Timetable) {
	if l.dag.Schedule.IsZero() && len(l.problems) > 0 { // It may have been left out.
		return
	}
	hasTicks, hasEvents := len(spec.At) > 0, spec.Events != nil
	isPeriod := table.HasIntervals() || spec.AtEach || hasTicks && l.dag.Schedule.Cron != ""
	for _, option := range []struct {
		name    string
		applies bool
		needs   string
	}{
		{"data_intervals", isPeriod, "a repeating cron line or every"},
		{"interval", hasTicks || spec.AtEach, "at, or with cron or every and data_intervals: false"},
		{"run_immediately", hasTicks, "at, or with cron and data_intervals: false"},
		{"timezone", hasTicks || table.HasIntervals() && spec.Cron != "", "a repeating cron line"},
		{"restrict_to_events", hasEvents, "events"},
		{"description", hasEvents || spec.Class != "", "events or timetable"},
	} {
		if value := field(at, option.name); value != nil && !option.applies {
			l.fail(value, "schedule: %s goes only with %s", option.name, option.needs)
		}
	}
}

func (l *loader) checkTimetableClass(at *node) {
	class := l.dag.Schedule.Class
	if class == nil {
		return
	}
	name := class.Name[strings.LastIndex(class.Name, ".")+1:]
	if strings.HasPrefix(class.Name, "airflow.") && slices.Contains(partitionTimetables, name) {
		l.fail(at, "schedule: %s makes runs for partitions, which Baram does not support; schedule by time or by assets", name)
	}
}

// checkRunTypes refuses a DAG that forbids the runs of its own schedule, as Airflow does.
func (l *loader) checkRunTypes(at *node, table *timetable.Timetable) {
	d := l.dag
	d.AllowedRunTypes = unique(d.AllowedRunTypes)
	switch {
	case d.Schedule.Datasets != nil && !d.AllowsRun("asset_triggered"):
		l.fail(at, "allowed_run_types must have asset_triggered, since assets schedule the DAG")
	case d.Schedule.Datasets == nil && table.Timed() && !d.AllowsRun("scheduled"):
		l.fail(at, "allowed_run_types must have scheduled, since the DAG has a schedule")
	case d.Schedule.IsZero() && !d.AllowsRun("manual"):
		l.fail(at, "allowed_run_types must have manual, since the DAG has no schedule")
	}
}
