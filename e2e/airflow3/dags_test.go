package airflow3_test

func testDAGs(c client) {
	c.get("/dags?tags=money&tags=daily").has(`{"dags.*.dag_id": ["report", "sales"]}`)
	c.get("/dags?tags=money&tags=daily&tags_match_mode=all").has(`{"dags.*.dag_id": ["sales"], "dags.0.tags.*.name": ["daily", "money"]}`)
	c.get("/dags?dag_id_pattern=NIGHT%7Cs_ock").has(`{"dags.*.timetable_summary": ["0 0 * * *", "Asset"], "dags.*.is_backfillable": [true, false]}`)
	c.get("/dags?dag_id_pattern=~&order_by=-is_paused&order_by=-dag_id&limit=2").has(`{"dags.*.dag_id": ["nightly", "stock"], "total_entries": 5}`)
	c.get("/dags?limit=0").has(`{"dags": [], "total_entries": 5}`)
	c.get("/dags?last_dag_run_state=failed").has(`{"dags.*.dag_display_name": ["Sales"]}`)
	c.call("PATCH /dags/nightly", `{"is_paused": false}`).has(`{"is_paused": false, "next_dagrun_logical_date": "2900-01-01T00:00:00Z"}`)
	c.call("DELETE /dags/nightly", "").want(204)
	c.get("/dags/nightly/dagRuns").want(404)
}
