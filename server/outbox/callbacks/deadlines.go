package callbacks

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server/outbox"
)

// triggeredBy has Airflow 3's word for what starts each type of run.
var triggeredBy = map[string]string{
	record.ManualRun: "rest_api", record.MaterializationRun: "rest_api", record.OperatorRun: "operator",
	record.ScheduledRun: "timetable", record.AssetRun: "asset", record.BackfillRun: "backfill",
}

// missedDeadline describes what the callback of a DeadlineAlert is told.
func missedDeadline(callback outbox.Callback, d *dag.DAG) map[string]any {
	late := callback.Late
	return map[string]any{"id": late.DeadlineID, "ordinal": late.Ordinal, "due_at": isoTime(&late.DueAt), "dag_run": lateRun(callback, d)}
}

// lateRun has the fields that Airflow 3's API gives a run, as the context of such a callback does.
func lateRun(callback outbox.Callback, d *dag.DAG) map[string]any {
	run := callback.Run
	runType, name := record.RunTypeInAirflow3(run.RunType), cmp.Or(d.DisplayName, d.ID)
	version := map[string]any{
		"id": uuid.NewSHA1(uuid.Nil, []byte(callback.Document)), "version_number": callback.Version, "dag_id": d.ID,
		"dag_display_name": name, "bundle_name": "dags-folder", "bundle_version": nil, "bundle_url": nil, "created_at": nil,
	}
	fields := map[string]any{
		"dag_id": d.ID, "dag_display_name": name, "dag_run_id": run.RunID, "dag_versions": []any{version},
		"run_type": runType, "state": run.State, "conf": run.Conf, "note": run.Note, "triggered_by": triggeredBy[runType],
		"logical_date": isoTime(run.LogicalDate), "run_after": isoTime(&run.RunAfter), "queued_at": isoTime(&run.QueuedAt),
		"data_interval_start": isoTime(run.DataIntervalStart), "data_interval_end": isoTime(run.DataIntervalEnd),
		"start_date": isoTime(run.StartDate), "end_date": nil, "duration": nil, "last_scheduling_decision": nil,
		"triggering_user_name": nil, "bundle_version": nil, "partition_key": nil, "partition_date": nil,
	}
	if run.TriggeringUser != "" {
		fields["triggering_user_name"] = run.TriggeringUser
	}
	if run.StartDate != nil {
		fields["last_scheduling_decision"] = isoTime(&run.UpdatedAt)
	}
	// The state is that of when the deadline passed. The run may have ended since.
	if record.State(run.State).Final() && run.StartDate != nil && run.EndDate != nil {
		fields["end_date"], fields["duration"] = isoTime(run.EndDate), run.EndDate.Sub(*run.StartDate).Seconds()
	}
	return fields
}

// isoTime writes a time as Airflow's API does: in UTC, and with six decimals or none.
func isoTime(at *time.Time) *string {
	if at == nil {
		return nil
	}
	if at.Nanosecond() == 0 {
		return new(at.UTC().Format(time.RFC3339))
	}
	return new(at.UTC().Format("2006-01-02T15:04:05.000000Z"))
}
