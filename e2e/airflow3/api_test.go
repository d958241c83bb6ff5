package airflow3_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// These tests take DAGs in YAML to what the scenarios leave out: filters, orders and refusals, on every database.

const salesDAG = `
dag_id: sales
dag_display_name: Sales
tags: [money, daily]
tasks:
  - {task_id: extract, operator: bash, bash_command: echo 7, outlets: [{name: orders, uri: "x-shop://orders", extra: {password: hunter2}}]}
  - {task_id: load, operator: bash, upstream: [extract], expand: {bash_command: [echo a, exit 1, echo c]}}
`

const reportDAG = `
dag_id: report
tags: [money]
schedule: {datasets: ["x-shop://orders"]}
tasks: [{task_id: send, operator: bash, bash_command: echo sent}]
`

const (
	stockDAG = `
dag_id: stock
schedule: {datasets: ["x-shop://stock", "x-shop://prices"]}
tasks: [{task_id: count, operator: empty}]
`
	nightlyDAG = `
dag_id: nightly
schedule: "@daily"
start_date: 2900-01-01
is_paused_upon_creation: true
tasks: [{task_id: t, operator: empty}]
`
	slowDAG = `
dag_id: slow
tasks: [{task_id: sleep, operator: bash, bash_command: sleep 600}]
`
)

func TestAPI(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		c := logIn(t, server)
		server.Upload(salesDAG, reportDAG, stockDAG, nightlyDAG, slowDAG)
		c.call("POST /dags/sales/dagRuns", `{"dag_run_id": "dated", "logical_date": "2026-01-05T00:00:00Z"}`).want(200)
		c.until("/dags/sales/dagRuns/dated", `{"state": "failed"}`)
		c.call("POST /dags/sales/dagRuns", `{"dag_run_id": "dateless", "logical_date": null, "conf": {"n": 9007199254740993}}`).want(200)
		c.until("/dags/sales/dagRuns/dateless", `{"state": "failed"}`)
		// Those that change the runs come after those that read them.
		for _, test := range []struct {
			name string
			run  func(client)
		}{
			{"DAGs", testDAGs}, {"runs", testRuns}, {"instances", testInstances}, {"XComs", testXComs}, {"assets", testAssets},
			{"queued events", testQueuedEvents}, {"clearing", testClearing}, {"marking", testMarking}, {"variables", testVariables},
			{"pools", testPools},
		} {
			t.Run(test.name, func(t *testing.T) { test.run(c.in(t)) })
		}
	})
}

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

func testAssets(c client) {
	orders := c.get("/assets?name_pattern=orders&dag_ids=sales").has(`{"assets.*.extra": [{"password": "***"}],
		"assets.0.scheduled_dags.*.dag_id": ["report"], "assets.0.producing_tasks.*.task_id": ["extract"]}`).at("assets.0.id")
	events := c.get("/assets/events?order_by=-timestamp&asset_id=" + orders).has(`{"asset_events.*.source_run_id": ["dateless", "dated"]}`)
	c.get("/assets/" + orders).has(`{"last_asset_event.id": ` + events.at("asset_events.0.id") + `}`)
	c.get("/assets/events?timestamp_gt=" + events.List("asset_events")[1].String("timestamp")).has(`{"asset_events.*.source_run_id": ["dateless"]}`)
	c.get("/assets/999").want(404)
	c.call("POST /assets/"+c.get("/assets?uri_pattern=stock").at("assets.0.id")+"/materialize", "").want(404, "no DAG")
}

func testQueuedEvents(c client) {
	const queue = "/dags/stock/assets/queuedEvents"
	stock, prices := c.get("/assets?uri_pattern=stock").at("assets.0.id"), c.get("/assets?uri_pattern=prices").at("assets.0.id")
	announce := func(asset string) {
		c.call("POST /assets/events", `{"asset_id": `+asset+`}`).want(200).has(`{"asset_id": ` + asset + `}`)
	}
	for _, path := range []string{queue, "/assets/" + stock + "/queuedEvents", "/dags/stock/assets/" + stock + "/queuedEvents"} {
		announce(stock)
		c.get(path).want(200, `"asset_id":`+stock)
		c.call("DELETE "+path+"?before=2020-01-01T00:00:00Z", "").want(404)
		c.call("DELETE "+path, "").want(204)
		c.get(queue).has(`{"queued_events": []}`)
	}
	announce(stock)
	announce(prices)
	c.until("/dags/stock/dagRuns?run_type=asset_triggered", `{"total_entries": 1}`)
	run := c.get("/dags/stock/dagRuns").List("dag_runs")[0].String("dag_run_id")
	c.get("/dags/stock/dagRuns/" + run + "/upstreamAssetEvents").has(`{"asset_events.*.created_dagruns.*.triggering": [[false], [true]]}`)
}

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

func testVariables(c client) {
	c.call("POST /variables", `{"key": "dw", "value": {"host": "é", "password": "hunter2"}}`).
		want(201).has(`{"value": "{\"host\": \"\\u00e9\", \"password\": \"***\"}"}`)
	if got, want := c.server.Get("/variables/dw").String("value"), "{\n  \"host\": \"\\u00e9\",\n  \"password\": \"hunter2\"\n}"; got != want {
		c.t.Errorf("the stored value is %q, want %q", got, want)
	}
	c.call("POST /variables", `{"key": "dw", "value": ""}`).want(409)
	c.call("POST /variables", `{"key": "nothing", "value": null}`).want(201).has(`{"value": "null"}`)
	// A value that was read here and is sent back would lose its secret.
	c.call("PATCH /variables/dw", `{"key": "dw", "value": `+c.get("/variables/dw").at("value")+`}`).want(400, "***")
	c.call("PATCH /variables/dw", `{"key": "other", "value": 1}`).want(400, "key cannot be changed")
	c.get("/variables?variable_key_pattern=DW").has(`{"variables.*.key": ["dw"]}`)
}

func testPools(c client) {
	c.call("POST /pools", `{"name": "api", "slots": -1}`).want(201).has(`{"open_slots": -1}`)
	c.call("PATCH /pools/api", `{"pool": "api", "slots": 3, "include_deferred": true}`).has(`{"open_slots": 3, "include_deferred": true}`)
	c.call("PATCH /pools/api", `{"pool": "web"}`).want(400, "another pool")
	c.get("/pools?pool_name_pattern=api%7Cdefault&order_by=-pool").has(`{"pools.*.name": ["default_pool", "api"]}`)
	c.call("DELETE /pools/default_pool", "").want(400)
}
