package v1

import "testing"

func TestRunsWithoutALogicalDate(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		const runs, due = "/dags/d/dagRuns", "2026-01-02T00:00:00+00:00"
		h.deploy("d", "airflow: 3\n"+oneEmptyTask)
		h.post(runs+"?wait=60", `{"no_logical_date": true, "run_after": "`+due+`"}`).want(200).has(
			"dag_run_id", "manual__"+due, "state", "success", "has_logical_date", "false", "run_after", due, "logical_date", due,
			"execution_date", due, "data_interval_start", "null", "clear_number", "0", "triggering_user_name", "admin")
		h.post(runs+"?wait=60", `{"dag_run_id": "twin", "no_logical_date": true, "run_after": "`+due+`"}`).want(200)
		h.post(runs+"?wait=60", `{"logical_date": "2026-01-01T00:00:00Z", "run_after": "2026-01-03T00:00:00Z"}`).want(200).
			has("dag_run_id", "manual__2026-01-03T00:00:00+00:00", "has_logical_date", "true", "logical_date", "2026-01-01T00:00:00+00:00")

		h.get(runs+"?execution_date_gte=2026-01-02T00:00:00Z").has("total_entries", "2")
		h.get(runs+"?order_by=-run_after&limit=1").has("dag_runs.0.has_logical_date", "true")
		h.get(runs+"/twin/taskInstances").has("task_instances.0.execution_date", due)
		h.post("/dags/d/clearTaskInstances", `{"dry_run": false, "only_failed": false, "start_date": "`+due+`"}`).want(200)
		h.get(runs+"/twin").has("clear_number", "1")
		h.get(runs+"/manual__2026-01-03T00:00:00+00:00").has("clear_number", "0")

		h.post("/dags/d/clearTaskInstances", `{"dag_run_id": "twin", "include_past": true}`).want(400, "no logical date")
		h.post(runs, `{"no_logical_date": true, "logical_date": "`+due+`"}`).want(400, "without a logical date")
		h.post(runs, `{"dag_run_id": "asset_triggered__1"}`).want(400, "kept for asset_triggered runs")
		h.post(runs, `{"run_after": "2999-01-01T00:00:00Z", "no_logical_date": true}`).want(200).has("state", "queued")
	})
}
