//go:build airflow3

package airflow3_test

import (
	"net/http"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

const formDAG = `
from airflow.providers.standard.operators.hitl import HITLEntryOperator
from airflow.sdk import DAG, Param

with DAG("form"):
    HITLEntryOperator(
        task_id="ask",
        subject="Use {{ var.value.api_secret }}?",
        params={"ticket": Param("none", type="string"), "hosts": Param(1, type="integer")},
        assigned_users={"id": "7", "name": "admin"},
    )
`

// No scenario can record this, since Airflow takes a faulty form and then fails the task.
func TestAirflow3FormIsCheckedBeforeItReachesTheTask(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{Flags: []string{"--python", airflowtest.Python(t)}})
	if reply := server.TryUpload("airflow=3", map[string]string{"form.py": formDAG}); reply.Status != http.StatusOK {
		t.Fatalf("upload: %s", reply.Body)
	}
	c := logIn(t, server)
	c.call("POST /variables", `{"key": "api_secret", "value": "hunter2hunter2"}`).want(201)
	c.call("POST /dags/form/dagRuns", `{"dag_run_id": "r", "logical_date": null}`).want(200)
	const task = "/dags/form/dagRuns/r/taskInstances/ask"
	server.Run("form", "r").Await("ask", "deferred")
	c.get(task + "/-1/hitlDetails").has(`{"subject": "Use ***?"}`)

	answer := func(params string) reply {
		return c.call("PATCH "+task+"/-1/hitlDetails", `{"chosen_options": ["OK"], "params_input": `+params+`}`)
	}
	answer(`{"ticket": 1}`).want(400, "breaks its schema")
	answer(`{"ticket": "a", "host": 2}`).want(400, "no param")
	answer(`{"ticket": "a"}`).want(200)
	server.Run("form", "r").Expect("success")
	c.get(task + "/xcomEntries/return_value").has(`{"value.params_input": {"ticket": "a", "hosts": 1}}`)
}
