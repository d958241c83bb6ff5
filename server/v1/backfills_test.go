package v1

import (
	"fmt"
	"testing"
)

func TestBackfills(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		wait, open := h.gate()
		h.deploy("d", `
			schedule: '@daily'
			start_date: 2025-01-01
			end_date: 2026-02-01
			tasks: [{task_id: t, operator: bash, bash_command: 'test {{ ds }} != 2026-01-02 || exit 1; test {{ ds }} = 2026-02-01 || `+wait+`'}]`)
		days := func(from, to int, options string) string {
			return fmt.Sprintf(`{"dag_id": "d", "from_date": "2026-01-%02dT00:00:00Z", "to_date": "2026-01-%02dT00:00:00Z"%s}`, from, to, options)
		}
		h.ends(h.start("d", "manual", 2), "failed")
		h.post("/backfills", days(1, 3, `, "dry_run": true`)).want(200).has("runs.*.action", "create skip create", "total_entries", "3")
		h.post("/backfills", days(2, 3, `, "dry_run": true, "run_backwards": true, "reprocess_behavior": "failed"`)).want(200).
			has("runs.*.action", "create reprocess", "runs.0.logical_date", "2026-01-03T00:00:00+00:00")
		h.post("/backfills", days(3, 1, "")).want(400)
		h.get("/backfills").has("backfills", "[]")
		h.lastEntry().has("event", "api.post_dag_run")

		first := "/backfills/" + h.post("/backfills", days(1, 4, `, "max_active_runs": 1, "dag_run_conf": {"a": 1}`)).want(201).
			has("state", "running", "progress.total", "4", "created_by", "admin", "reprocess_behavior", "none").at("id")
		h.until(first, "progress.running", "1")
		h.post(first+"/pause", "").want(200).has("state", "paused")
		h.lastEntry().has("event", "api.pause_backfill", "dag_id", "d")
		other := h.asToken("User", "other")
		other.get("/backfills").has("total_entries", "0")
		other.get(first).want(403)
		other.post(first+"/cancel", "").want(403)
		open()
		h.until(first, "progress.success", "1").has("state", "paused", "progress.running", "0")
		h.post(first+"/resume", "").want(200)
		h.until(first, "state", "completed").has("progress.success", "3", "progress.failed", "1", "progress.pending", "0")
		h.get("/dags/d/dagRuns?run_type=backfill").has("dag_runs.*.conf", `{"a":1} {"a":1} {"a":1}`)
		h.post(first+"/pause", "").want(409)

		h.patch("/pools/default_pool?update_mask=slots", `{"slots": 0}`).want(200)
		second := "/backfills/" + h.post("/backfills", days(10, 20, "")).want(201).has("max_active_runs", "10").at("id")
		h.post(second+"/cancel", "").want(200).has("state", "cancelled")
		h.lists("/backfills", "backfills.*.state", "", "completed cancelled", "state=cancelled", "cancelled", "dag_id=e", "", "order_by=-id&limit=1", "cancelled")
		h.everyOrder("/backfills")
		h.get("/backfills/99").want(404)
		h.post("/backfills/99/resume", "").want(404)
	})
}
