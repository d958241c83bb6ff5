package airflow3_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func testRuns(c client) {
	const runs = "/dags/sales/dagRuns"
	c.get(runs + "?order_by=-logical_date").has(`{"dag_runs.*.logical_date": [null, "2026-01-05T00:00:00Z"],
		"dag_runs.0.conf.n": 9007199254740993,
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
	c.get("/dags/slow/dagRuns/~/taskInstances?state=running").has(`{"task_instances.*.task_id": ["sleep"]}`)
	c.get("/dags/sales/dagRuns/~/taskInstances?state=running").has(`{"total_entries": 0}`)
	c.get("/dags/slow/dagRuns?end_date_lte=2020-01-01T00:00:00Z").has(`{"total_entries": 0}`)

	c.call("DELETE /dags/slow/dagRuns/r", "").want(409, "is running")
	c.call("PATCH /dags/slow/dagRuns/r?update_mask=note", `{"state": "failed", "note": "Stuck"}`).
		has(`{"state": "running", "note": "Stuck"}`)
	c.call("PATCH /dags/slow/dagRuns/r", `{"state": "failed", "note": ""}`).has(`{"note": null}`)
	c.until("/dags/slow/dagRuns/r", `{"state": "failed"}`)
	c.call("DELETE /dags/slow/dagRuns/r", "").want(204)
	c.get("/dags/slow/dagRuns/r/taskInstances").want(404)
}

func testInstances(c client) {
	const all, load = "/dags/sales/dagRuns/~/taskInstances", "/dags/sales/dagRuns/dated/taskInstances/load"
	c.get(all + "?task_id=load&map_index=0&map_index=1&try_number=1&order_by=-map_index&order_by=logical_date").has(
		`{"task_instances.*.state": ["failed", "failed", "success", "success"],
		"task_instances.*.dag_run_id": ["dated", "dateless", "dated", "dateless"]}`)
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
	c.get(xcoms + "/a%2Fb?map_index=1&deserialize=true").has(`{"value": {"ok": true}}`)
	c.call("DELETE "+xcoms+"/a%2Fb?map_index=1", "").want(204)
	c.get(xcoms + "/a%2Fb?map_index=1").want(404)
}

const (
	groupedDAG = `
dag_id: grouped
dag_display_name: With groups
task_groups: [{group_id: outer}, {group_id: inner, parent: outer}]
tasks:
  - {task_id: first, task_display_name: Fetch 100%, operator: bash, bash_command: echo 1, outlets: ["x-shop://Day_totals"]}
  - {task_id: a, group: outer, operator: empty, executor: local}
  - {task_id: b, group: inner, operator: empty, queue: Night, executor_config: {pod_override: {metadata: {labels: {a: b}}}}}
  - {task_id: each, operator: bash, map_index_template: "n{{ 9 - ti.map_index }}", expand: {bash_command: [echo, echo]}}
`
	renamedDAG = `
dag_id: grouped
tasks: [{task_id: first, task_display_name: Load, operator: bash, bash_command: echo 2}]
`
	totalsDAG = `
dag_id: totals
schedule: {datasets: ["x-shop://Day_totals"]}
tasks: [{task_id: first, operator: empty}]
`
)

func TestAPILists(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		c := logIn(t, server)
		server.Upload(groupedDAG, totalsDAG)
		c.call("POST /dags/grouped/dagRuns", `{"dag_run_id": "old", "logical_date": null, "conf": {"city":"Oslo [*]"}}`).want(200)
		c.until("/dags/~/dagRuns?state=success", `{"total_entries": 2}`)
		server.Upload(renamedDAG)
		c.call("POST /dags/grouped/dagRuns", `{"dag_run_id": "list", "logical_date": "2025-01-01T00:00:00Z"}`).want(200)
		c.until("/dags/grouped/dagRuns/list", `{"state": "success"}`)

		t.Run("runs", func(t *testing.T) { testRunFilters(c.in(t)) })
		t.Run("instances", func(t *testing.T) { testInstanceFilters(c.in(t)) })
		t.Run("XComs", func(t *testing.T) { testXComFilters(c.in(t)) })
		t.Run("confined token", func(t *testing.T) { testConfinedLists(c.in(t).withToken("Viewer", "totals")) })
		t.Run("objects", func(t *testing.T) { testXComObjects(c.in(t)) })
	})
}

func testRunFilters(c client) {
	const all = "/dags/~/dagRuns?"
	for query, want := range map[string]string{
		"run_after_gte=2020-01-01T00:00:00Z&dag_id_pattern=g&cursor=": `["old", "list"]`,
		"dag_version=2": `["list"]`,
		"conf_contains=%22city%22:%20%22O_lo%20[*]":                                `["old"]`,
		"conf_contains=oslo":                                                       `[]`,
		"triggering_user_name_pattern=~":                                           `["old", "list"]`,
		"dag_id_pattern=ROUP&order_by=-id":                                         `["list", "old"]`,
		"run_id_prefix_pattern=l|O":                                                `["list"]`,
		"duration_gt=0&duration_lt=1.7976931348623157e308&dag_id_prefix_pattern=g": `["old", "list"]`,
		"duration_gt=1.7976931348623157e308":                                       `[]`,
		"duration_lt=0":                                                            `[]`,
		"consuming_asset_pattern=day%25":                                           `[]`,
		"run_type=none":                                                            `[]`,
		"partition_key_pattern=a":                                                  `[]`,
	} {
		c.get(all + query).has(`{"dag_runs.*.dag_run_id": ` + want + `}`)
	}
	c.get(all + "consuming_asset_pattern=DAY_t").has(`{"dag_runs.*.dag_id": ["totals"]}`)
	c.get(all+"partition_date_gte=2025-01-01").want(400, "partitions")

	first := c.get(all + "cursor=&limit=2&offset=2").has(`{"total_entries": 3, "total_entries_limit": 50000, "previous_cursor": null}`)
	c.get(all + "limit=2&cursor=" + first.String("next_cursor")).has(`{"dag_runs.*.dag_run_id": ["list"], "next_cursor": null}`)
	c.get(all+"order_by=-id&cursor="+first.String("next_cursor")).want(400, "keep order_by")
	c.call("POST /dags/~/dagRuns/list", `{"dag_ids": ["grouped"], "states": ["success", null], "order_by": "-id", "page_offset": 1}`).
		has(`{"dag_runs.*.dag_run_id": ["old"], "total_entries": 2}`)
}

func testInstanceFilters(c client) {
	const all = "/dags/grouped/dagRuns/~/taskInstances?"
	for query, want := range map[string]string{
		"":                                       `["Fetch 100%", "outer.a", "outer.inner.b", "Load", "each", "each"]`,
		"task_display_name_pattern=f_TCH|inner":  `["Fetch 100%", "outer.inner.b"]`,
		"task_display_name_pattern=first":        `[]`,
		"task_display_name_prefix_pattern=Lo|fe": `["Load"]`,
		"operator_name_prefix_pattern=Bash&version_number=2":           `["Load"]`,
		"operator=EmptyOperator&queue_name_pattern=night":              `["outer.inner.b"]`,
		"executor=LocalExecutor&pool_name_prefix_pattern=default":      `["outer.a"]`,
		"rendered_map_index_pattern=N8":                                `["each"]`,
		"rendered_map_index_prefix_pattern=~&run_id_pattern=OLD":       `["each", "each"]`,
		"state=failed&state=running&order_by=-run_after&duration_gt=0": `[]`,
	} {
		c.get(all + query).has(`{"task_instances.*.task_display_name": ` + want + `}`)
	}
	const old = "/dags/grouped/dagRuns/old/taskInstances"
	c.get(old + "?task_group_id=outer").has(`{"task_instances.*.task_id": ["outer.a", "outer.inner.b"]}`)
	c.get(old + "/outer.inner.b").has(`{"executor": null, "executor_config": "{'pod_override': {'metadata': {'labels': {'a': 'b'}}}}"}`)
	inV1 := c.server.Get(old + "/outer.inner.b")
	if got := inV1.String("executor_config"); got != "{'pod_override': {'metadata': {'labels': {'a': 'b'}}}}" {
		c.t.Errorf("/api/v1 has the executor_config %s", got)
	}
	c.get(old + "?task_group_id=outer&task_id=first").has(`{"total_entries": 0}`)
	c.get(all+"task_group_id=outer").want(404, "no task group")
	c.get("/dags/~/dagRuns/~/taskInstances?task_group_id=outer").want(400, "needs its DAG")
	c.get(old + "/each/listMapped?order_by=rendered_map_index").has(`{"task_instances.*.rendered_map_index": ["n8", "n9"]}`)
	c.call("POST /dags/~/dagRuns/~/taskInstances/list", `{"dag_run_ids": ["old", "list"], "task_ids": ["first"], "executor": null}`).
		has(`{"task_instances.*.dag_run_id": ["old", "list"]}`)
}

func testXComFilters(c client) {
	const all = "/dags/~/dagRuns/~/taskInstances/~/xcomEntries?"
	// The name is the one that the DAG has now, and that the answer shows, even for a run from before it was renamed.
	c.get(all + "dag_display_name_pattern=ROUPED&task_id_prefix_pattern=fi").
		has(`{"xcom_entries.*.run_id": ["list", "old"], "xcom_entries.*.dag_display_name": ["grouped", "grouped"]}`)
	c.get(all + "dag_display_name_pattern=WITH").has(`{"total_entries": 0}`)
	c.get(all + "dag_display_name_prefix_pattern=Grouped").has(`{"total_entries": 0}`)
	c.get(all + "logical_date_lte=2025-01-01T00:00:00Z&xcom_key_prefix_pattern=return").has(`{"xcom_entries.*.run_id": ["list"]}`)
	c.get(all + "map_index_filter=-1&run_id_pattern=LD").has(`{"xcom_entries.*.task_id": ["first"]}`)
	c.get(all + "map_index_filter=-1&map_index=0").has(`{"total_entries": 0}`)
}

func testConfinedLists(c client) {
	const runs, instances = "/dags/~/dagRuns", "/dags/~/dagRuns/~/taskInstances"
	c.call("POST "+runs+"/list", `{}`).has(`{"dag_runs.*.dag_id": ["totals"]}`)
	c.call("POST "+runs+"/list", `{"dag_ids": ["grouped"]}`).want(403)
	c.call("POST "+instances+"/list", `{}`).has(`{"task_instances.*.dag_id": ["totals"]}`)
	c.get(instances + "?cursor=&limit=0&order_by=-run_after").has(`{"total_entries": 1}`)
	c.get(instances + "?task_display_name_pattern=f").has(`{"task_instances.*.dag_id": ["totals"]}`)
	c.get(instances + "/~/xcomEntries?dag_display_name_pattern=~").has(`{"total_entries": 0}`)
}

func testXComObjects(c client) {
	const xcoms = "/dags/grouped/dagRuns/list/taskInstances/first/xcomEntries"
	c.call("POST "+xcoms, `{"key": "k", "value": {"a": ["{\"__type\": 1}"]}}`).want(422, "__type")

	// /api/v1 stores what it is given, as a task does.
	c.server.Must(http.MethodPost, xcoms, `{"key": "point", "value": {"n": 1, "at": {"__classname__": "geo.Point", "__version__": 2,
		"__data__": {"name": "it's", "xy": {"__classname__": "builtins.tuple", "__version__": 1, "__data__": [1.5, null, "a"]}}}}}`)
	c.get(xcoms + "/point?deserialize=true").has(`{"value": {"n": 1, "at": "geo.Point@version=2(name=\"it's\", xy=(1.5,None,a))"}}`)
	c.server.Must(http.MethodPost, xcoms, `{"key": "asset", "value": {"__classname__": "airflow.sdk.Asset", "__version__": 1}}`)
	c.get(xcoms+"/asset?deserialize=true").want(501, "airflow.sdk.Asset")
}

func TestAPIFiltersAtTheirLimits(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		c := logIn(t, server)
		server.Upload(salesDAG)
		c.call("POST /dags/sales/dagRuns", `{"logical_date": null}`).want(200)
		alternatives := strings.Repeat("x%7C", 490) + "sales"
		for _, list := range []string{"/dags/~/dagRuns", "/dags/~/dagRuns/~/taskInstances"} {
			c.get(list + "?run_after_lt=0001-01-01T00:00:00Z").has(`{"total_entries": 0}`)
			c.get(list + "?run_after_gt=9999-12-31T23:59:59.999999Z").has(`{"total_entries": 0}`)
			c.get(list+"?limit=1&dag_id_pattern="+alternatives+"&dag_id_prefix_pattern="+alternatives).want(200, "sales")
		}
	})
}
