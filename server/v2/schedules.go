package v2

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/internal/templates/pytime"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server/conv"
)

// How Airflow 3 shows a schedule.

func isPeriodic(schedule dag.Schedule) bool {
	return timesOf(schedule) != "" && !timetable.IsPreset(schedule.Cron, "@once") && !timetable.IsPreset(schedule.Cron, "@continuous")
}

// summaryOf is the short form of a schedule in Airflow 3's words, or "" for none.
func summaryOf(schedule dag.Schedule) string {
	times := timesOf(schedule)
	switch {
	case schedule.Datasets == nil:
		return times
	case times == "":
		return "Asset"
	}
	return "Asset or " + times
}

func timesOf(schedule dag.Schedule) string {
	switch {
	case schedule.Every.Months != 0:
		return schedule.Every.String()
	case !schedule.Every.IsZero():
		return pytime.FormatDelta(schedule.Every.Length)
	case schedule.Class != nil:
		return schedule.Class.Name
	case schedule.Events != nil:
		return cmp.Or(schedule.Description, fmt.Sprintf("%d events", len(schedule.Events)))
	case schedule.Cron != "":
		return timetable.Expand(schedule.Cron)
	}
	return strings.Join(conv.Each(schedule.At, timetable.Expand), ", ")
}

// descriptionOf is the DAG's sentence on its schedule, with Airflow 3's word for a dataset.
func descriptionOf(d *dag.DAG) string {
	if d.Schedule.Datasets == nil {
		return d.DescribeSchedule()
	}
	return strings.TrimSuffix(d.DescribeSchedule(), "datasets") + "assets"
}

// timetableTypeOf names the class that Airflow 3 has for a schedule. Only one that Airflow does not ship comes with its module.
func timetableTypeOf(d *dag.DAG) string {
	spec, isTimed := d.TimetableSpec(), timesOf(d.Schedule) != ""
	switch {
	case d.Schedule.Datasets != nil && isTimed:
		return "AssetOrTimeSchedule"
	case d.Schedule.Datasets != nil:
		return "AssetTriggeredTimetable"
	case !isTimed:
		return "NullTimetable"
	case strings.HasPrefix(spec.Class, "airflow.timetables."):
		return spec.Class[strings.LastIndex(spec.Class, ".")+1:]
	case spec.Class != "":
		return spec.Class
	case spec.Events != nil:
		return "EventsTimetable"
	case timetable.IsPreset(spec.Cron, "@once"):
		return "OnceTimetable"
	case timetable.IsPreset(spec.Cron, "@continuous"):
		return "ContinuousTimetable"
	case spec.Cron != "":
		return "CronDataIntervalTimetable"
	case len(spec.At) == 1:
		return "CronTriggerTimetable"
	case len(spec.At) > 1:
		return "MultipleCronTriggerTimetable"
	case spec.AtEach:
		return "DeltaTriggerTimetable"
	}
	return "DeltaDataIntervalTimetable"
}

// expressionOf writes a condition on assets. declared has the rows of those that it declares, by normal URI.
func expressionOf(c dag.DatasetCondition, declared map[string]record.Dataset) map[string]any {
	type object = map[string]any
	ofPart := func(part dag.DatasetCondition) object { return expressionOf(part, declared) }
	switch {
	case c.Any != nil:
		return object{"any": conv.Each(c.Any, ofPart)}
	case !c.IsLeaf():
		return object{"all": conv.Each(c.All, ofPart)}
	case c.Alias != "":
		return object{"alias": object{"name": c.Alias, "group": cmp.Or(c.Group, dag.DefaultAssetGroup)}}
	case c.Ref && c.Name != "":
		return object{"asset_ref": object{"name": c.Name}}
	case c.Ref:
		return object{"asset_ref": object{"uri": c.URI}}
	}
	row := declared[dag.NormalURI(c.URI)]
	return object{"asset": object{"id": row.ID, "name": row.Name, "uri": row.NormalURI, "group": row.AssetGroup}}
}
