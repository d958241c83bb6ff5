package v1

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/testkit/testdb"
)

const withResults = `
tasks:
  - {task_id: one, operator: bash, bash_command: echo 1}
  - {task_id: quiet, operator: empty}
  - {task_id: each, operator: bash, expand: {bash_command: [echo a, exit 1, echo c]}}
  - {task_id: none, operator: bash, expand: {bash_command: []}}
  - {task_id: unreached, operator: bash, upstream: [each], expand: {bash_command: {xcom: one}}}
`

func TestResults(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		const runs, run = "/dags/d/dagRuns", "/dags/d/dagRuns/r"
		h.deploy("d", withResults)
		h.post(runs+"?result=one&result=two", `{"dag_run_id": "r"}`).want(400, `no task \"two\"`)
		h.get(run).want(404)
		h.post("/dags/other/dagRuns?result=one", `{}`).want(404)

		h.post(runs+"?result=quiet&result=one&result=each&result=none&result=one&result=unreached", `{"dag_run_id": "r"}`).
			want(200, `"state":"failed"`, `"results":{"each":["a",null,"c"],"none":[],"one":"1","quiet":null,"unreached":[]}}`)
		h.get(run+"/wait?result=two").want(400, "no task")
		h.get(run+"?fields=state,results").want(400, "wait?result=")
		if body := h.get(run + "/wait").want(200).body; strings.Contains(body, "results") {
			t.Errorf("nobody has asked for results: %s", body)
		}

		h.post(run+"/taskInstances/quiet/xcomEntries", `{"key": "return_value", "value": {"z": 9007199254740993,
			"a": {"__classname__": "builtins.tuple", "__version__": 1, "__data__": [1.10]}}}`).want(201)
		h.asToken("Viewer", "d").get(run+"/wait?result=quiet").want(200, `"results":{"quiet":{"z":9007199254740993,"a":[1.10]}}`)
		h.asToken("Viewer", "other").get(run + "/wait?result=quiet").want(403)

		// These take several batches, and more than is gathered before an answer begins.
		large := `"` + strings.Repeat("x", 700_000) + `"`
		h.post(run+"/taskInstances/each/xcomEntries", `{"key": "return_value", "map_index": 1, "value": `+large+`}`).want(201)
		h.patch(run+"/taskInstances/each/xcomEntries/return_value", `{"map_index": 2, "value": `+large+`}`).want(200)
		body := h.get(run + "/wait?result=each&result=one").want(200).body
		if !strings.HasSuffix(body, `"results":{"each":["a",`+large+`,`+large+`],"one":"1"}}`+"\n") {
			t.Errorf("large results came as %d bytes", len(body))
		}

		h.patch("/dags/d", `{"is_paused": true}`).want(200)
		if body := h.post(runs+"?result=one", `{}`).want(200, `"state":"queued"`).body; strings.Contains(body, "results") {
			t.Errorf("the run has not ended: %s", body)
		}
	})
}

func TestATriggerStopsWaitingOnceItsUserIsGone(t *testing.T) {
	h := startServer(t, testdb.SQLite(t))
	h.deploy("d", "tasks: [{task_id: t, operator: empty}]")
	leaver, status := h.asUser("leaver", "User"), make(chan int)
	go func() {
		defer close(status)
		status <- leaver.post("/dags/d/dagRuns?wait=600&result=t", `{"dag_run_id": "r", "run_after": "2900-01-01T00:00:00Z"}`).status
	}()
	h.until("/dags/d/dagRuns", "total_entries", "1")
	h.delete("/users/leaver").want(204)
	if got := <-status; got != 401 {
		t.Errorf("the trigger was answered with %d", got)
	}
}
