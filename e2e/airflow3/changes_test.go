package airflow3_test

import (
	"strings"
)

func testClearing(c client) {
	const clear = "POST /dags/sales/clearTaskInstances"
	c.call(clear, `{}`).has(`{"task_instances.*.dag_run_id": ["dated", "dateless"], "task_instances.*.map_index": [1, 1]}`)
	c.call(clear, `{"start_date": "2020-01-01T00:00:00Z"}`).has(`{"task_instances.*.dag_run_id": ["dated"]}`)
	c.call(clear, `{"dag_run_id": "dated", "only_failed": false, "task_ids": [["load", 0], "load"]}`).has(`{"total_entries": 3}`)
	c.call(clear, `{"task_ids": [["load", 0], "extract"]}`).want(501, "separate requests")
	for _, choice := range []string{`["load"]`, `["load", "0"]`, `["load", null]`, `["load", 0, 1]`, `[null, 0]`, `7`, `""`} {
		c.call(clear, `{"task_ids": [`+choice+`]}`).want(422, "task_ids")
	}
	c.call(clear, `{"only_failed": true, "only_running": true}`).want(422)
	c.call(clear, `{"dag_run_id": "dated", "end_date": "2026-01-05T00:00:00Z"}`).want(422)
	c.call(clear, `{"dag_run_id": "", "dry_run": false}`).want(404)
	c.call(clear, `{"dag_run_id": "dateless", "include_past": true}`).want(400, "no logical date")

	c.server.Upload(strings.Replace(salesDAG, "echo 7", "echo 8", 1))
	c.call(clear, `{"dag_run_id": "dated", "only_failed": false, "task_ids": [["load", 2]], "dry_run": false, "note": "Again"}`).
		has(`{"task_instances.*.note": ["Again"]}`)
	c.until("/dags/sales/dagRuns/dated", `{"state": "failed"}`)
	c.get("/dags/sales/dagRuns/dated/taskInstances/load/listMapped").has(`{"task_instances.*.try_number": [1, 1, 2],
		"task_instances.*.dag_version.version_number": [1, 1, 2]}`)
	c.call("POST /dags/sales/dagRuns/dateless/clear", `{"dry_run": false, "only_failed": true, "run_on_latest_version": false}`).
		has(`{"dag_versions.*.version_number": [1]}`)
	c.until("/dags/sales/dagRuns/dateless", `{"state": "failed"}`)
}

func testMarking(c client) {
	const load = "PATCH /dags/sales/dagRuns/dateless/taskInstances/load"
	c.call(load+"/dry_run", `{"new_state": "success"}`).has(`{"task_instances.*.map_index": [1]}`)
	c.call(load+"/0/dry_run", `{"new_state": "failed", "include_upstream": true}`).has(`{"task_instances.*.task_id": ["extract", "load"]}`)
	c.call(load+"/0", `{"new_state": "success", "note": "Lost"}`).want(409)
	c.call(load+"/7", `{"note": "Lost"}`).want(404, "map_index 7")
	c.call(load+"?map_index=2&update_mask=note", `{"new_state": "failed", "note": "Checked"}`).has(`{"task_instances.*.state": ["success"]}`)
	c.call(load, `{"new_state": "success", "note": null}`).
		has(`{"task_instances.*.state": ["success", "success", "success"], "task_instances.*.note": [null, null, "Checked"]}`)
	c.until("/dags/sales/dagRuns/dateless", `{"state": "success"}`)
}
