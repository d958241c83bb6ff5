package v1

import (
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

const mappedDAG = `
	tasks:
	- {task_id: each, operator: bash, map_index_template: 'part {{ ti.map_index }}', expand: {bash_command: [echo zero, exit 1, echo two]}}
	- {task_id: after, operator: empty, upstream: [each]}`

func TestListingInstances(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.post("/pools", `{"name": "small", "slots": 1}`).want(200)
		h.deploy("sales", `
			tasks:
			- {task_id: a, operator: bash, bash_command: 'sleep 0.05 # {{ ds }}', pool: small, queue: big, task_display_name: First}
			- {task_id: b, operator: empty, upstream: [a]}`)
		h.deploy("payroll", "is_paused_upon_creation: true\ntasks: [{task_id: c, operator: empty}]")
		run := h.ends(h.start("sales", "x", 5), "success")
		h.start("payroll", "y", 1)
		a := h.get(run+"/taskInstances/a").want(200).has("state", "success", "try_number", "1", "map_index", "-1", "task_display_name", "First",
			"operator", "BashOperator", "execution_date", "2026-01-05T00:00:00+00:00", "rendered_fields.bash_command", "sleep 0.05 # 2026-01-05")
		const all = "/dags/~/dagRuns/~/taskInstances"
		h.lists(all, "task_instances.*.task_id",
			"", "a b c",
			"order_by=execution_date", "c a b",
			"order_by=-duration", "c a b",
			"order_by=-id&limit=1&offset=1", "b",
			"state=none", "c",
			"state=success&state=failed", "a b",
			"pool=small", "a",
			"queue=default", "b c",
			"executor="+a.at("executor"), "a",
			"duration_gte=0.05", "a",
			"duration_lte=0.04", "b",
			"execution_date_gte=2026-01-02", "a b",
			"execution_date_lte=2026-01-02", "c",
			"start_date_lte="+a.at("start_date"), "a",
			"start_date_gte="+a.at("end_date"), "b",
			"end_date_gte="+a.at("end_date"), "a b",
			"end_date_lte="+a.at("start_date"), "",
			"updated_at_gte="+a.at("start_date")+"&state=none", "c",
			"updated_at_gte=2200-01-01", "",
			"updated_at_lte="+a.at("start_date"), "")
		h.everyOrder(all)
		h.get("/dags/sales/dagRuns/~/taskInstances").has("task_instances.*.task_id", "a b")
		h.get("/dags/~/dagRuns/y/taskInstances?state=none").has("task_instances.*.state", "null")
		h.get(all+"?state=done").want(400, "not a state")
		for body, want := range map[string]string{
			`{"dag_ids": ["payroll"]}`:                                    "c",
			`{"dag_run_ids": ["x"], "task_ids": ["b", "c"]}`:              "b",
			`{"state": [null]}`:                                           "c",
			`{"pool": ["small"], "queue": ["big"], "duration_gte": 0.01}`: "a",
			`{"order_by": "-task_id", "page_limit": 1, "page_offset": 2}`: "a",
			`{"execution_date_lte": "2026-01-01T00:00:00Z"}`:              "c",
			`{"start_date_gte": "` + a.at("end_date") + `"}`:              "b",
		} {
			h.post(all+"/list", body).want(200).has("task_instances.*.task_id", want)
		}
		payroll := h.asToken("Viewer", "pay*")
		payroll.get(all).has("task_instances.*.task_id", "c")
		payroll.post(all+"/list", `{"dag_run_ids": ["x"]}`).has("total_entries", "0")
		h.get(run+"/taskInstances/none").want(404, `no task "none"`)
		h.get(run+"/taskInstances/a/links").want(200).has("", "{}\n")
		h.get(run + "/taskInstances/a/links?map_index=0").want(404)
	})
}

func TestPagesHoldEachInstanceOnce(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		ids := conv.Each(numbered(250), func(n string) string { return "t" + n })
		h.deploy("wide", "tasks:\n- {operator: empty, task_id: "+strings.Join(ids, "}\n- {operator: empty, task_id: ")+"}")
		list := h.ends(h.start("wide", "a", 1), "success") + "/taskInstances"
		var seen []string
		for offset := 0; offset < 250; offset += 100 {
			seen = append(seen, h.get(fmt.Sprint(list, "?order_by=state&offset=", offset)).has("total_entries", "250").at("task_instances.*.task_id"))
		}
		if got := strings.Join(seen, " "); got != strings.Join(ids, " ") {
			t.Errorf("the pages hold %s", got)
		}
		h.get(list+"?limit=100000").has("task_instances.*.task_id", strings.Join(ids[:200], " "), "total_entries", "250")
	}, func(c *server.Config) { c.Limits.PageRows = 200 })
}

func TestMappedInstances(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("m", mappedDAG)
		run := h.ends(h.start("m", "a", 1), "failed")
		task := run + "/taskInstances/each"
		h.get(task).want(404, "is mapped")
		h.get(task + "/3").want(404)
		h.get(task+"/2").want(200).has("state", "success", "rendered_map_index", "part 2")
		h.lists(task+"/listMapped", "task_instances.*.map_index", "", "0 1 2", "state=success", "0 2", "order_by=-map_index&limit=1", "2", "pool=other", "")
		h.get(run+"/taskInstances/after/listMapped").want(404, "no mapped task")
		h.get(task+"/1/tries").want(200).has("task_instances.*.state", "failed")
		h.get(task+"/1/tries/1").want(200).has("map_index", "1")
		h.get(task+"/1/dependencies").want(200).has("dependencies", "[]")
		h.patch(task+"/1/setNote", `{"note": "odd"}`).want(200)
		h.get(task+"/listMapped").has("task_instances.*.note", "null odd null")
		h.with("Accept", server.MediaText).get(task+"/logs/1?map_index=2").want(200, "two")
		h.get(task+"/xcomEntries/return_value?map_index=2").has("value", "two")
		h.lists(task+"/xcomEntries", "xcom_entries.*.map_index", "", "0 2", "map_index=2", "2")

		h.post("/dags/m/clearTaskInstances", `{"task_ids": ["each"], "map_indexes": [0], "only_failed": false}`).has("task_instances.*.map_index", "0")
		h.patch(task+"/0", `{"dry_run": false, "new_state": "skipped"}`).want(200).has("map_index", "0")
		h.get(task+"/listMapped").has("task_instances.*.state", "skipped failed success")
		h.patch(task, `{"new_state": "success"}`).want(404, "is mapped")
	})
}

func TestClearingGivesFreshTries(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", "tasks: [{task_id: t, operator: bash, bash_command: 'echo try={{ ti.try_number }}; exit 3', retries: 2, retry_delay: 0}]")
		run := h.ends(h.start("d", "a", 1), "failed")
		task := run + "/taskInstances/t"
		h.get(task).want(200).has("try_number", "3", "max_tries", "2")
		h.post(task+"/xcomEntries", `{"key": "old", "value": 1}`).want(201)
		h.post("/dags/d/clearTaskInstances", `{"dry_run": false, "reset_dag_runs": true}`).want(200).has("task_instances.*.task_id", "t")
		h.ends(run, "failed")
		h.lists(task+"/tries", "task_instances.*.try_number", "", "1 2 3 4 5 6", "order_by=-try_number&limit=2&offset=1", "5 4", "offset=9", "")
		h.everyOrder(task + "/tries")
		if try := h.get(task+"/tries/2").want(200).has("state", "failed", "try_number", "2"); !strings.Contains(try.at("error"), "3") {
			t.Errorf("the error does not give the exit code: %s", try.body)
		}
		h.get(task+"/tries/7").want(404, "no try 7")
		h.get(task+"/logs/1").want(200, "try=1")
		h.get(task+"/logs/6").want(200, "try=6")
		h.get(task + "/xcomEntries/old").want(404)
	})
}

const chainDAG = `
	tasks:
	- {task_id: a, operator: empty}
	- {task_id: b, operator: bash, bash_command: 'test {{ ds }} != 2026-01-02', upstream: [a]}
	- {task_id: c, operator: empty, upstream: [b]}`

// threeDays runs chainDAG as the runs 1, 2 and 3, of which the second fails at b.
func (h *harness) threeDays() {
	h.deploy("d", chainDAG)
	for day, state := range []string{"success", "failed", "success"} {
		h.ends(h.start("d", fmt.Sprint(day+1), day+1), state)
	}
}

// affects checks the instances that an answer names, written as run and task: 2b.
func (r reply) affects(want string) reply {
	r.t.Helper()
	got, tasks := strings.Fields(r.want(200).at("task_instances.*.dag_run_id")), strings.Fields(r.at("task_instances.*.task_id"))
	for i := range got {
		got[i] += tasks[i]
	}
	if joined := strings.Join(sorted(got), " "); joined != want {
		r.t.Errorf("%s affects %q, want %q", r.call, joined, want)
	}
	return r
}

func TestClearingSelects(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.threeDays()
		const clear, b = "/dags/d/clearTaskInstances", `"only_failed": false, "task_ids": ["b"]`
		entry := h.lastEntry().at("event_log_id")
		for options, want := range map[string]string{
			``: "2b 2c",
			`"only_failed": false, "only_running": true`:          "",
			`"only_failed": false, "dag_run_id": "1"`:             "1a 1b 1c",
			b + `, "dag_run_id": "2", "include_upstream": true`:   "2a 2b",
			b + `, "dag_run_id": "2", "include_downstream": true`: "2b 2c",
			b + `, "dag_run_id": "2", "include_past": true`:       "1b 2b",
			b + `, "dag_run_id": "2", "include_future": true`:     "2b 3b",
			b + `, "start_date": "2026-01-03T00:00:00Z"`:          "3b",
			b + `, "end_date": "2026-01-01T00:00:00Z"`:            "1b",
		} {
			h.post(clear, "{"+options+"}").affects(want)
		}
		h.post("/dags/d/dagRuns/2/clear", "{}").affects("2a 2b 2c")
		h.post(clear, `{"only_running": true}`).want(400, "only_failed: false")
		h.post(clear, `{"dag_run_id": "1", "end_date": "2026-01-01T00:00:00Z"}`).want(400, "not both")
		h.post(clear, `{"start_date": "2026-01-02T00:00:00Z", "end_date": "2026-01-01T00:00:00Z"}`).want(400, "before")
		h.post(clear, `{"map_indexes": [0]}`).want(400, "task_ids")
		h.post(clear, `{"dag_run_id": "9"}`).want(404)
		h.post(clear, `{"dag_run_id": "", "dry_run": false}`).want(404)
		h.post("/dags/none/clearTaskInstances", `{}`).want(404)
		h.lastEntry().has("event_log_id", entry)
		h.get("/dags/d/dagRuns/2/taskInstances").has("task_instances.*.state", "success failed upstream_failed")

		h.post(clear, `{"dry_run": false, "reset_dag_runs": false}`).affects("2b 2c")
		h.get("/dags/d/dagRuns/2").has("state", "failed")
		h.get("/dags/d/dagRuns/2/taskInstances").has("task_instances.*.state", "success null null", "task_instances.*.error", "null null null")
	})
}

func TestClearingChoosesAVersion(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", oneEmptyTask)
		run := h.ends(h.start("d", "a", 1), "success")
		h.deploy("d", "tasks: [{task_id: new, operator: empty}]")
		h.post(run+"/clear", `{"dry_run": false, "run_on_latest_version": false}`).want(200).has("dag_version", "1")
		h.post(h.ends(run, "success")+"/clear", `{"dry_run": false}`).want(200).has("dag_version", "2")
		h.get(h.ends(run, "success")+"/taskInstances").has("task_instances.*.task_id", "new only", "task_instances.*.state", "success removed")
	})
}

func TestMarkingTasks(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.threeDays()
		const mark, b = "/dags/d/updateTaskInstancesState", `{"task_id": "b", "new_state": "skipped", `
		h.post(mark, b+`"execution_date": "2026-01-02T00:00:00Z", "include_upstream": true}`).affects("2a 2b 2c").
			has("task_instances.*.action", "mark mark clear")
		h.post(mark, b+`"dag_run_id": "2", "include_downstream": true, "include_past": true}`).affects("1b 1c 2b 2c")
		h.post(mark, b+`"dag_run_id": "2", "include_future": true}`).affects("2b 2c 3b")
		h.post(mark, b+`"include_past": true}`).want(400, "exactly one")
		h.post(mark, b+`"execution_date": "2026-02-02T00:00:00Z"}`).want(404, "2026-02-02")
		h.post(mark, `{"task_id": "z", "new_state": "failed", "dag_run_id": "2"}`).want(404, `no task "z"`)
		h.post(mark, b+`"dag_run_id": "3", "dry_run": false}`).affects("3b")
		h.get("/dags/d/dagRuns/3/taskInstances/b").has("state", "skipped")

		const failed = "/dags/d/dagRuns/2/taskInstances/b"
		h.patch(failed, `{"new_state": "success"}`).want(200).has("task_id", "b", "execution_date", "2026-01-02T00:00:00+00:00")
		h.get(failed).has("state", "failed")
		h.patch(failed, `{"new_state": "success", "dry_run": false}`).want(200)
		h.get(h.ends("/dags/d/dagRuns/2", "success")+"/taskInstances").has("task_instances.*.state", "success success success")
	})
}

func TestGrid(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", "tasks: [{task_id: gone, operator: bash, bash_command: 'test {{ ti.try_number }} = 2', retries: 1, retry_delay: 0}]")
		h.get("/dags/d/grid").want(200).has("runs", "[]", "tasks.*.task_id", "gone")
		h.patch(h.ends(h.start("d", "old", 1), "success")+"/setNote", `{"note": "flaky"}`)
		h.deploy("d", mappedDAG+"\n- {task_id: last, operator: empty, trigger_rule: all_done, group: g}\ntask_groups: [{group_id: g, upstream: [after]}]")
		h.ends(h.start("d", "new", 2), "success")
		h.get("/dags/d/grid").want(200).has("tasks.*.task_id", "each after g.last gone", "tasks.*.group_id", "absent absent g absent",
			"runs.*.dag_run_id", "new old", "runs.*.task_states", "FUS- ---S", "runs.*.has_note", "false true", "runs.*.dag_version", "2 1",
			"runs.*.mapped", `{"each":{"failed":1,"success":2}} {}`, "runs.*.tries", `{} {"gone":2}`,
			"legend.F", "failed", "legend.U", "upstream_failed", "legend.S", "success", "legend.X", "removed")
		h.lists("/dags/d/grid", "runs.*.dag_run_id", "limit=1", "new", "offset=1", "old", "state=failed", "", "run_type=backfill", "",
			"execution_date_lte=2026-01-01", "old", "execution_date_gte=2026-01-02", "new")
		h.get("/dags/d/grid?limit=1").has("total_entries", "2", "tasks.*.task_id", "each after g.last")
		h.get("/dags/none/grid").want(404)
	})
}
