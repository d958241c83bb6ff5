package airflow3_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func testClearing(c client) {
	const clear = "POST /dags/sales/clearTaskInstances"
	c.call(clear, `{}`).has(`{"task_instances.*.dag_run_id": ["dated", "dateless"], "task_instances.*.map_index": [1, 1]}`)
	c.call(clear, `{"start_date": "2020-01-01T00:00:00Z"}`).has(`{"task_instances.*.dag_run_id": ["dated"]}`)
	c.call(clear, `{"dag_run_id": "dated", "only_failed": false, "task_ids": [["load", 0], "load"]}`).has(`{"total_entries": 3}`)
	c.call(clear, `{"task_ids": [["load", 0], "extract"], "dag_run_id": "dated", "only_failed": false}`).
		has(`{"task_instances.*.map_index": [-1, 0]}`)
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
	c.call(load+"?map_index=2&update_mask=note", `{"new_state": "failed", "note": "Checked"}`).
		has(`{"task_instances.*.state": ["success"]}`)
	c.call(load, `{"new_state": "success", "note": null}`).
		has(`{"task_instances.*.state": ["success", "success", "success"], "task_instances.*.note": [null, null, "Checked"]}`)
	c.until("/dags/sales/dagRuns/dateless", `{"state": "success"}`)
}

const stagesDAG = `
dag_id: stages
task_groups: [{group_id: middle}]
tasks:
  - {task_id: first, operator: bash, bash_command: echo 7}
  - {task_id: each, group: middle, operator: bash, upstream: [first], expand: {bash_command: [echo a, exit 1, echo c]}}
  - {task_id: last, operator: empty, upstream: [middle]}
`

func TestAPIChanges(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		c := logIn(t, server)
		server.Upload(stagesDAG, slowDAG, nightlyDAG)
		c.call("POST /dags/stages/dagRuns", `{"dag_run_id": "r", "logical_date": null}`).want(200)
		c.until("/dags/stages/dagRuns/r", `{"state": "failed"}`)
		// Each goes on from where the one before has left the runs.
		for _, test := range []struct {
			name string
			run  func(client)
		}{
			{"groups", testGroupMarks}, {"deleting", testDeletingInstances}, {"new tasks", testNewTasks}, {"running", testRunningTasks},
			{"other DAGs", testChangesOfOtherDAGs}, {"several runs", testSeveralRuns}, {"odd values", testOddChanges},
			{"another version", testClearOntoAnotherVersion}, {"alike names", testAlikeNamesInBulk},
		} {
			t.Run(test.name, func(t *testing.T) { test.run(c.in(t)) })
		}
	})
}

const stagesRun = "/dags/stages/dagRuns/r"

// audited returns the entries of the audit log that have a name, oldest first.
func (c client) audited(event string) reply {
	return reply{c.server.Get("/eventLogs?order_by=event_log_id&event=" + event), c.t, event}
}

func testGroupMarks(c client) {
	const group = "PATCH " + stagesRun + "/taskGroupInstances/middle"
	c.call(group+"/dry_run", `{"new_state": "success"}`).has(`{"task_instances.*.map_index": [1], "task_instances.*.state": ["failed"]}`)
	c.call(group, `{"new_state": "success", "note": "Fine"}`).has(`{"task_instances.*.map_index": [1], "task_instances.*.note": ["Fine"]}`)
	c.until(stagesRun, `{"state": "success"}`)
	c.call(group, `{"new_state": "success", "note": "Lost"}`).want(409)
	c.call(group, `{}`).has(`{"task_instances.*.note": ["Fine", "Fine", "Fine"]}`)
	c.audited("api.patch_task_group_instances").has(`{"event_logs.*.run_id": ["r"]}`)
}

func testDeletingInstances(c client) {
	const tasks = stagesRun + "/taskInstances"
	c.get(tasks + "/first/xcomEntries").has(`{"total_entries": 1}`)
	c.call("DELETE "+tasks+"/first", "").want(200)
	c.call("DELETE "+tasks+"/middle.each", "").want(404)
	c.call("DELETE "+tasks+"/middle.each?map_index=0", "").want(200)
	c.get(stagesRun + "/taskInstances/~/xcomEntries").has(`{"xcom_entries.*.map_index": [2]}`)
	c.call("PATCH "+tasks+"/middle.each", `{"new_state": "skipped"}`).has(`{"task_instances.*.map_index": [1, 2]}`)
	c.get(tasks).has(`{"total_entries": 3}`)
	c.audited("api.delete_task_instance").has(`{"event_logs.*.task_id": ["first", "middle.each"], "event_logs.*.map_index": [null, 0]}`)

	c.call("PATCH "+stagesRun, `{"state": "queued"}`).want(200)
	c.until(stagesRun, `{"state": "success"}`)
	c.get(tasks + "/first/tries").has(`{"task_instances.*.try_number": [1], "task_instances.*.state": ["success"]}`)
	c.get(tasks + "/middle.each/listMapped").has(`{"task_instances.*.state": ["success", "skipped", "skipped"]}`)
}

func testNewTasks(c client) {
	c.server.Upload(stagesDAG + "  - {task_id: extra, operator: empty, upstream: [first]}\n")
	c.call("POST "+stagesRun+"/clear", `{"only_new": true}`).has(`{"task_instances": [{"task_id": "extra", "task_display_name": "extra"}]}`)
	c.call("POST "+stagesRun+"/clear", `{"only_new": true, "dry_run": false}`).has(`{"dag_versions.*.version_number": [2]}`)
	c.until(stagesRun+"/taskInstances/extra", `{"state": "success"}`)
	c.get(stagesRun + "/taskInstances/first").has(`{"try_number": 1, "state": "success"}`)
}

func testRunningTasks(c client) {
	const task = "/dags/slow/dagRuns/r/taskInstances/sleep"
	c.call("POST /dags/slow/dagRuns", `{"dag_run_id": "r", "logical_date": null}`).want(200)
	c.until(task, `{"state": "running"}`)
	c.call("POST /dags/slow/clearTaskInstances", `{"only_failed": false, "prevent_running_task": true, "dry_run": false, "note": "Lost"}`).
		want(409, "is running")
	c.call("DELETE "+task, "").want(409, "has not ended")
	c.get(task).has(`{"state": "running", "try_number": 1, "note": null}`)
}

func testChangesOfOtherDAGs(c client) {
	const slow = `{"dag_id": "slow", "dag_run_id": "r", "note": "Lost"`
	confined := c.withToken("Admin", "stages")
	for _, dagID := range []string{"~", "stages"} {
		confined.call("PATCH /dags/"+dagID+"/dagRuns", `{"actions": [{"action": "update", "entities": [`+slow+`}]}]}`).want(403)
		confined.call("PATCH /dags/"+dagID+"/dagRuns/r/taskInstances",
			`{"actions": [{"action": "update", "entities": [`+slow+`, "task_id": "sleep"}]}]}`).want(403)
	}
	confined.call("POST /dags/~/clearDagRuns", `{"dag_runs": [{"dag_id": "slow", "dag_run_id": "r"}]}`).want(403)
	confined.call("POST /dags/~/clearDagRuns", `{"dag_runs": [{"dag_id": "stages", "dag_run_id": "r"}]}`).has(`{"total_entries": 6}`)
}

func testSeveralRuns(c client) {
	const runs = `[{"dag_id": "nightly", "dag_run_id": "a"}, {"dag_id": "nightly", "dag_run_id": "b"}]`
	for _, id := range []string{"a", "b"} {
		c.call("POST /dags/nightly/dagRuns", `{"dag_run_id": "`+id+`", "logical_date": null}`).want(200)
		c.call("PATCH /dags/nightly/dagRuns",
			`{"actions": [{"action": "update", "entities": [{"dag_run_id": "`+id+`", "state": "failed"}]}]}`).
			has(`{"update.success": ["nightly.` + id + `"]}`)
	}
	c.call("POST /dags/~/clearDagRuns", `{"dry_run": false, "note": "s3cret", "dag_runs": `+runs+`}`).
		has(`{"dag_runs.*.state": ["queued", "queued"], "dag_runs.*.note": ["s3cret", "s3cret"]}`)
	log := c.audited("api.clear_dag_run&dag_id=nightly").has(`{"event_logs.*.run_id": ["a", "b"]}`)
	if strings.Contains(log.Body, "s3cret") {
		c.t.Errorf("the audit log has a note: %s", log.Body)
	}
	c.call("PATCH /dags/~/dagRuns", `{"actions": [{"action": "delete", "entities": `+runs+`}]}`).
		has(`{"delete.success": ["nightly.a", "nightly.b"]}`)
	c.get("/dags/nightly/dagRuns").has(`{"total_entries": 0}`)
	c.call("PATCH "+stagesRun+"/taskInstances", `{"actions": [{"action": "delete", "entities": ["middle.each"]}]}`).
		has(`{"delete.success": ["stages.r.middle.each[0]", "stages.r.middle.each[1]", "stages.r.middle.each[2]"]}`)
	c.get(stagesRun + "/taskInstances").has(`{"total_entries": 3}`)
}

func testOddChanges(c client) {
	const huge = "4611686018427387904"
	c.call("DELETE "+stagesRun+"/taskInstances/first?map_index="+huge, "").want(422)
	c.call("PATCH "+stagesRun+"/taskInstances/first/"+huge, `{"new_state": "failed"}`).want(422)
	c.call("POST /dags/stages/clearTaskInstances", `{"only_failed": false, "task_ids": [["first", `+huge+`]]}`).has(`{"total_entries": 0}`)
	c.call("PATCH "+stagesRun+"/taskInstances",
		`{"actions": [{"action": "delete", "entities": [{"task_id": "first", "map_index": `+huge+`}]}]}`).want(422)
	c.call("PATCH "+stagesRun+"/taskInstances", `{"actions": [{"action": "delete", "entities": [{"task_id": "a\u0000"}]}]}`).want(422)
	c.call("POST /dags/stages/clearDagRuns", `{"dag_runs": [{"dag_run_id": "a\u0000"}]}`).want(422)
	// An empty id must not stand for every run or task.
	c.call("POST /dags/stages/clearDagRuns", `{"dry_run": false, "dag_runs": [{"dag_run_id": ""}]}`).want(404)
	if r := c.call("POST /dags/stages/dagRuns//clear", `{}`); r.Status < 400 {
		c.t.Errorf("a clear without a run's id is answered: %.300s", r.Body)
	}
	c.call("POST /dags/stages/clearPartitions", `{"run_id": "", "clear_task_instances": true}`).has(`{"task_instances_cleared": 0}`)
	c.call("PATCH "+stagesRun+"/taskInstances", `{"actions": [{"action": "delete", "entities": [""]}]}`).
		has(`{"delete.errors.*.status_code": [404]}`)
}

// A clear neither lists nor annotates the tasks that the move to the latest version adds and removes.
func testClearOntoAnotherVersion(c client) {
	const run = "/dags/moving/dagRuns/r"
	c.server.Upload(`{dag_id: moving, tasks: [{task_id: kept, operator: empty}, {task_id: old, operator: empty}]}`)
	c.call("POST /dags/moving/dagRuns", `{"dag_run_id": "r", "logical_date": null}`).want(200)
	c.until(run, `{"state": "success"}`)
	c.call("PATCH "+run+"/taskInstances/old", `{"note": "Checked"}`).want(200)
	c.server.Upload(`{dag_id: moving, tasks: [{task_id: kept, operator: empty}, {task_id: new, operator: empty}]}`)

	c.call("POST "+run+"/clear", `{}`).has(`{"task_instances.*.task_id": ["kept"]}`)
	c.call("POST /dags/moving/clearTaskInstances", `{"task_ids": ["kept"], "only_failed": false, "dry_run": false, "note": "Again"}`).
		has(`{"task_instances.*.task_id": ["kept"]}`)
	c.get(run + "/taskInstances").
		has(`{"task_instances.*.task_id": ["kept", "new", "old"], "task_instances.*.note": ["Again", null, "Checked"]}`)
}

// Dots can give two runs the same name in the answer, and two entities can name one run.
func testAlikeNamesInBulk(c client) {
	for dagID, runID := range map[string]string{"shop": "eu.may", "shop.eu": "may"} {
		c.server.Upload(`{dag_id: ` + dagID + `, tasks: [{task_id: t, operator: empty}]}`)
		c.call("POST /dags/"+dagID+"/dagRuns", `{"dag_run_id": "`+runID+`", "logical_date": null}`).want(200)
		c.until("/dags/"+dagID+"/dagRuns/"+runID, `{"state": "success"}`)
	}
	c.bulk("/dags/shop/dagRuns", `{"action": "delete", "entities": ["eu.may", "eu.may", {"dag_id": "shop.eu", "dag_run_id": "may"}]}`).
		has(`{"delete.success": ["shop.eu.may", "shop.eu.may"], "delete.errors": []}`)
	c.get("/dags/~/dagRuns?dag_id_prefix_pattern=shop").has(`{"total_entries": 0}`)
}
