package airflow3_test

func testRuns(c client) {
	const runs = "/dags/sales/dagRuns"
	c.get(runs + "?order_by=-logical_date").has(`{"dag_runs.*.logical_date": [null, "2026-01-05T00:00:00Z"], "dag_runs.0.conf.n": 9007199254740993,
		"dag_runs.0.triggering_user_name": "admin", "dag_runs.0.dag_versions.*.version_number": [1]}`)
	c.get(runs + "?logical_date_gte=2026-01-05T00:00:00Z").has(`{"dag_runs.*.dag_run_id": ["dated"]}`)
	c.get(runs + "?logical_date_gte=2026-01-01T00:00:00Z&logical_date_gt=2026-01-05T00:00:00Z").has(`{"total_entries": 0}`)
	c.get(runs + "?logical_date_lt=2026-01-05T00:00:00Z").has(`{"total_entries": 0}`)
	c.get(runs + "?run_id_pattern=less&run_type=manual&state=failed").has(`{"dag_runs.*.dag_run_id": ["dateless"]}`)

	// An end that has not come is after every time, and before none that has passed.
	c.call("POST /dags/slow/dagRuns", `{"dag_run_id": "r", "logical_date": null}`).want(200)
	c.until("/dags/slow/dagRuns/r/taskInstances/sleep", `{"state": "running"}`)
	c.get("/dags/~/dagRuns?end_date_gte=2900-01-01T00:00:00Z&run_type=manual").has(`{"dag_runs.*.dag_id": ["slow"]}`)
	c.get("/dags/slow/dagRuns/~/taskInstances?end_date_gte=2900-01-01T00:00:00Z").has(`{"total_entries": 1}`)
	c.get("/dags/slow/dagRuns?end_date_lte=2020-01-01T00:00:00Z").has(`{"total_entries": 0}`)

	c.call("DELETE /dags/slow/dagRuns/r", "").want(409, "is running")
	c.call("PATCH /dags/slow/dagRuns/r?update_mask=note", `{"state": "failed", "note": "Stuck"}`).has(`{"state": "running", "note": "Stuck"}`)
	c.call("PATCH /dags/slow/dagRuns/r", `{"state": "failed", "note": ""}`).has(`{"note": null}`)
	c.until("/dags/slow/dagRuns/r", `{"state": "failed"}`)
	c.call("DELETE /dags/slow/dagRuns/r", "").want(204)
	c.get("/dags/slow/dagRuns/r/taskInstances").want(404)
}

func testInstances(c client) {
	const all, load = "/dags/sales/dagRuns/~/taskInstances", "/dags/sales/dagRuns/dated/taskInstances/load"
	c.get(all + "?task_id=load&map_index=0&map_index=1&try_number=1&order_by=-map_index&order_by=logical_date").has(
		`{"task_instances.*.state": ["failed", "failed", "success", "success"], "task_instances.*.dag_run_id": ["dated", "dateless", "dated", "dateless"]}`)
	c.get(all + "?logical_date_gte=2020-01-01T00:00:00Z&state=failed&state=no_status").has(`{"task_instances.*.dag_run_id": ["dated"]}`)
	c.get(all + "?run_after_lt=2020-01-01T00:00:00Z").has(`{"total_entries": 0}`)
	c.get("/dags/~/dagRuns/dated/taskInstances").want(400)
	c.get(load + "/listMapped?task_id=extract").want(422)
	c.get(load + "/2").has(`{"rendered_map_index": "2", "rendered_fields.bash_command": "echo c", "dag_display_name": "Sales"}`)
	c.get(load + "/1/tries").has(`{"task_instances.*.state": ["failed"]}`)
	c.get(load + "/1/tries/1").has(`{"state": "failed"}`)
	c.get(load + "/tries/1?map_index=0").has(`{"state": "success"}`)
	c.get(load+"/1/tries/2").want(404, "no try 2")
}

func testXComs(c client) {
	const xcoms = "/dags/sales/dagRuns/dated/taskInstances/load/xcomEntries"
	c.call("POST "+xcoms, `{"key": "a/b", "value": {"ok": true}, "map_index": 1}`).want(201).has(`{"map_index": 1, "task_id": "load"}`)
	c.get(xcoms + "/a%2Fb?map_index=1&stringify=true").has(`{"value": "{'ok': True}"}`)
	c.get(xcoms + "?order_by=-timestamp&limit=1").has(`{"xcom_entries.*.key": ["a/b"], "total_entries": 3}`)
	c.get(xcoms + "?xcom_key_pattern=RETURN&order_by=-map_index").has(`{"xcom_entries.*.map_index": [2, 0]}`)
	c.get(xcoms+"/a%2Fb?map_index=1&deserialize=true").want(501, "deserialize")
	c.call("DELETE "+xcoms+"/a%2Fb?map_index=1", "").want(204)
	c.get(xcoms + "/a%2Fb?map_index=1").want(404)
}
