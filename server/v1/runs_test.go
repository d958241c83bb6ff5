package v1

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/testkit/testdb"
)

// atOnce makes calls at the same time, and counts their answers by status.
func atOnce(count int, call func() reply) map[int][]reply {
	replies := make([]reply, count)
	var calls sync.WaitGroup
	for i := range replies {
		calls.Go(func() { replies[i] = call() })
	}
	calls.Wait()
	return conv.GroupBy(replies, func(r reply) int { return r.status })
}

func TestTriggering(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		const runs, conf = "/dags/d/dagRuns", `{"z":1.0,"a":12345678901234567890,"text":"서울"}`
		h.deploy("d", "params: {age: 1}\nparams_schema: {age: {type: integer}}\n"+oneEmptyTask)
		h.post(runs+"?wait=60", "").want(200).has("state", "success", "run_type", "manual", "external_trigger", "true", "conf", "{}", "waiting_on", "null")
		h.post(runs, `{"execution_date": "2026-01-02T09:00:00+09:00", "note": "why", "conf": `+conf+`}`).want(200).
			has("dag_run_id", "manual__2026-01-02T00:00:00+00:00", "logical_date", "2026-01-02T00:00:00+00:00", "conf", conf, "note", "why")
		h.lastEntry().has("event", "api.post_dag_run", "dag_id", "d")
		h.get(runs+"/manual__2026-01-02T00:00:00+00:00?fields=conf").want(200).has("conf", conf, "state", "absent")
		h.post(runs, `{"dag_run_id": "", "conf": null, "data_interval_start": "2025-01-01T00:00:00Z", "data_interval_end": "2025-02-01T00:00:00Z"}`).want(200).
			has("data_interval_end", "2025-02-01T00:00:00+00:00", "conf", "{}")

		h.post(runs, `{"logical_date": "2026-01-02T00:00:00Z", "dag_run_id": "other"}`).want(409, "2026-01-02")
		h.post(runs, `{"dag_run_id": "manual__2026-01-02T00:00:00+00:00"}`).want(409, "manual__2026-01-02")
		h.post(runs, `{"logical_date": "2026-01-03T00:00:00Z", "execution_date": "2026-01-04T00:00:00Z"}`).want(400, "differ")
		h.post(runs, `{"data_interval_start": "2026-01-03T00:00:00Z"}`).want(400, "both or neither")
		h.post(runs, `{"data_interval_start": "2026-01-03T00:00:00Z", "data_interval_end": "2026-01-02T00:00:00Z"}`).want(400)
		h.post(runs, `{"conf": {"age": "old"}}`).want(400, "age")
		h.post(runs, `{"conf": {"a": "`+strings.Repeat("x", 1000)+`"}}`).want(413, "may have 1000")
		h.post("/dags/none/dagRuns", "").want(404, "none")
		h.get(runs).has("total_entries", "3")
	}, func(c *server.Config) { c.Limits.ConfBytes = 1000 })
}

func TestTriggersAtOnce(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", oneEmptyTask)
		if got := atOnce(50, func() reply { return h.post("/dags/d/dagRuns", "") }); len(got[200]) != 50 {
			t.Fatalf("50 triggers: %v", got)
		}
		if got := atOnce(8, func() reply { return h.post("/dags/d/dagRuns", `{"dag_run_id": "one"}`) }); len(got[200]) != 1 || len(got[409]) != 7 {
			t.Fatalf("8 triggers with one id: %v", got)
		}
		h.get("/dags/d/dagRuns").has("total_entries", "51")
	})
}

func TestIdempotencyKey(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", oneEmptyTask)
		h.deploy("e", oneEmptyTask)
		keyed := h.with("Idempotency-Key", "pipeline 7")
		first := atOnce(8, func() reply { return keyed.post("/dags/d/dagRuns", `{"conf": {"a": 1, "b": 2}}`) })[200]
		id := first[7].at("dag_run_id")
		keyed.post("/dags/d/dagRuns?wait=60", `{ "conf":{"b":2,"a":1} }`).want(200).has("dag_run_id", id, "state", "success")
		keyed.post("/dags/d/dagRuns", `{"conf": {"a": 1}}`).want(422)
		h.get("/dags/d/dagRuns").has("dag_runs.*.dag_run_id", id)

		keyed.post("/dags/e/dagRuns", "{}").want(200).has("dag_run_id", keyed.post("/dags/e/dagRuns", "").want(200).at("dag_run_id"))
		h.delete("/dags/d/dagRuns/" + url.PathEscape(id)).want(204)
		keyed.post("/dags/d/dagRuns", `{"dag_run_id": "anew"}`).want(200)
	})
}

func TestAwkwardRunIDs(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", oneEmptyTask)
		for _, id := range []string{"a b", "a/b", "a%41", "서울", "~", ".", "..", "scheduled__1"} {
			h.post("/dags/d/dagRuns", fmt.Sprintf(`{"dag_run_id": %q}`, id)).want(400, "run id")
		}
		for id, inPath := range map[string]string{"a+b": "a+b", "c+d:e": "c%2Bd%3Ae", "list": "list", "~f": "%7Ef"} {
			h.post("/dags/d/dagRuns", fmt.Sprintf(`{"dag_run_id": %q}`, id)).want(200)
			run := h.ends("/dags/d/dagRuns/"+inPath, "success")
			h.get(run).has("dag_run_id", id)
			h.get(run+"/taskInstances").has("task_instances.*.dag_run_id", id)
			h.post(run+"/clear", `{"dry_run": false}`).want(200)
			h.delete(run).want(204)
		}
	})
}

func TestWaiting(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		wait, open := h.gate()
		h.deploy("d", "max_active_runs: 1\nis_paused_upon_creation: true\ntasks: [{task_id: t, operator: bash, bash_command: '"+wait+"'}]")
		h.post("/dags/d/dagRuns?wait=3600", `{"dag_run_id": "a", "logical_date": "2026-01-01T00:00:00Z"}`).want(200, "paused").has("state", "queued")
		h.patch("/dags/d", `{"is_paused": false}`).want(200)
		h.get("/dags/d/dagRuns/a/wait?timeout=0.05").want(200).has("state", "running", "end_date", "null")
		second := h.start("d", "b", 2)
		h.get(second+"/wait?timeout=0").want(200, "max_active_runs").has("state", "queued")
		h.get("/dags/d/dagRuns?state=queued").want(200, "max_active_runs")
		h.get("/dags/d/dagRuns/none/wait").want(404)

		doomed := h.start("d", "c", 3)
		h.whileWaiting(doomed, func() { h.delete(doomed).want(204) }).want(404)
		h.whileWaiting(second, func() { h.patch("/dags/d", `{"is_paused": true}`) }).want(200, "paused")
		h.patch("/dags/d", `{"is_paused": false}`).want(200)
		h.whileWaiting(second, open).want(200).has("state", "success")
	})
}

func TestStoppingEndsWaitsAndStreams(t *testing.T) {
	t.Parallel()
	h := startServer(t, testdb.SQLite(t))
	h.deploy("d", "tasks: [{task_id: t, operator: bash, bash_command: sleep 600}]")
	run, next := h.start("d", "a", 1), h.listen("/events?type=dag")
	h.whileWaiting(run, h.cfg.Hub.Close).want(200).has("end_date", "null")
	if event := next(); event.name != "" {
		t.Errorf("the stream went on with %v", event)
	}
	h.send("GET", "/readyz", "").want(503, "stopping")
}

func TestListingRuns(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("sales", oneEmptyTask)
		h.deploy("payroll", oneEmptyTask)
		first := h.get(h.ends(h.start("sales", "b", 5), "success"))
		h.patch(h.ends(h.start("sales", "a", 9), "success"), `{"state": "failed"}`).want(200).has("state", "failed")
		last := h.get(h.ends(h.start("payroll", "c", 1), "success"))
		h.patch("/dags/payroll", `{"is_paused": true}`)
		h.start("payroll", "d", 2)
		h.lists("/dags/~/dagRuns", "dag_runs.*.dag_run_id",
			"", "b a c d",
			"order_by=-execution_date", "a b d c",
			"order_by=dag_run_id&limit=2&offset=1", "b c",
			"order_by=start_date", "b a c d",
			"state=failed&state=queued", "a d",
			"run_type=scheduled", "",
			"run_type=scheduled&run_type=manual", "b a c d",
			"execution_date_gte=2026-01-02T00:00:00Z&execution_date_lte=2026-01-05T09:00:00%2B09:00", "b d",
			"start_date_lte="+first.at("start_date"), "b",
			"start_date_gte="+last.at("start_date"), "c",
			"end_date_lte="+first.at("end_date"), "b",
			"end_date_gte="+last.at("end_date"), "c",
			"updated_at_lte="+first.at("end_date"), "b",
			"updated_at_gte="+last.at("end_date"), "c d")
		h.everyOrder("/dags/~/dagRuns")
		h.get("/dags/sales/dagRuns?fields=dag_run_id,state&limit=1").has("dag_runs", `[{"dag_run_id":"b","state":"success"}]`, "total_entries", "2")
		h.get("/dags/none/dagRuns").want(200).has("dag_runs", "[]")
		h.get("/dags/sales/dagRuns?state=done").want(400, "queued, running")
		for body, want := range map[string]string{
			`{}`: "b a c d",
			`{"dag_ids": ["payroll"], "order_by": "-id"}`:                            "d c",
			`{"states": ["success"], "page_limit": 1, "page_offset": 1}`:             "c",
			`{"execution_date_gte": "2026-01-06T00:00:00Z"}`:                         "a",
			`{"execution_date_lte": "2026-01-01T00:00:00Z"}`:                         "c",
			`{"start_date_gte": "` + last.at("start_date") + `"}`:                    "c",
			`{"end_date_lte": "` + first.at("end_date") + `"}`:                       "b",
			`{"updated_at_gte": "` + last.at("end_date") + `", "order_by": "state"}`: "d c",
		} {
			h.post("/dags/~/dagRuns/list", body).want(200).has("dag_runs.*.dag_run_id", want)
		}
		sales := h.asToken("Viewer", "sales")
		sales.get("/dags/~/dagRuns").has("dag_runs.*.dag_run_id", "b a", "total_entries", "2")
		sales.post("/dags/~/dagRuns/list", "{}").has("dag_runs.*.dag_run_id", "b a")
	})
}

func TestCancellingMarkingAndNotes(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", "tasks: [{task_id: t, operator: bash, bash_command: sleep 600}, {task_id: u, operator: empty, upstream: [t]}]")
		run := h.start("d", "a", 1)
		h.until(run+"/taskInstances/t", "state", "running")
		h.patch(run+"/setNote", `{"note": "slow <b>today</b>"}`).want(200).has("note", "slow <b>today</b>")
		h.patch(run+"/taskInstances/t/setNote", `{"note": "mine"}`).want(200).has("note", "mine")
		h.post(run+"/cancel", "").want(200)
		h.get(h.ends(run, "failed")).want(200, "cancel").has("note", "slow <b>today</b>")
		h.get(run+"/taskInstances/t").has("state", "failed", "note", "mine")
		h.post(run+"/cancel", "").want(409)
		h.patch(run+"/setNote", `{"note": null}`).want(200).has("note", "null")
		h.patch(run, `{"state": "success"}`).want(200).has("state", "success", "error", "null")
		h.get(run+"/taskInstances").has("task_instances.*.state", "success success")
		h.patch(run, `{"state": "running"}`).want(400)

		none := "/dags/d/dagRuns/none"
		for _, r := range []reply{
			h.get(none), h.delete(none), h.post(none+"/cancel", ""), h.patch(none, `{"state": "failed"}`),
			h.patch(none+"/setNote", `{"note": ""}`), h.post(none+"/clear", "{}"), h.get(none + "/upstreamDatasetEvents"),
		} {
			r.want(404, `"none"`)
		}
	})
}
