//go:build airflow3 || providers

package python_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
)

// backendForAirflow3 imports what only Airflow 3 has, and notes each question.
const backendForAirflow3 = `
import time
from airflow.sdk.execution_time.comms import GetVariable
from airflow.secrets import BaseSecretsBackend

class Safe(BaseSecretsBackend):
    def __init__(self, notes):
        self.notes = notes
    def get_variable(self, key, team_name=None):
        with open(self.notes, "a") as notes:
            print(key, file=notes)
        if key == "slow":
            time.sleep(3600)
        return {"stage": "prod"}.get(key) if key != "broken" else 1 / 0
    def get_conn_value(self, conn_id, team_name=None):
        return {"crm": "https://ana:from-the-safe@crm.example.com"}.get(conn_id) if conn_id != "broken" else 1 / 0
`

const hostedReader = `import asyncio, os
from airflow.sdk import DAG, Connection, Variable, task
with DAG("test"):
    task(task_id="read")(lambda: Variable.get("stage") + " " + Variable.get("stored"))()
    task(task_id="variable")(lambda: Variable.get("broken", default="default"))()
    task(task_id="defaulted")(lambda: Variable.get("stored", default="default"))()
    task(task_id="connection")(lambda: Connection.get("broken").host)()
    task(task_id="awaited")(lambda: asyncio.run(Connection.async_get("broken")).host)()
    @task
    def slow():
        os.environ["AIRFLOW__SECRETS__LOOKUP_TIMEOUT"] = "0.1"
        return Variable.get("slow", default="default")
    slow()
`

type refusingServer struct{ protocol.Backend }

func (refusingServer) Variable(context.Context, string) (string, error) {
	return "", fmt.Errorf("%w: the server's backend has failed", protocol.ErrRefused)
}

func testBackendOnAirflow3(t *testing.T, change ...func(*python.Options)) {
	folder := t.TempDir()
	writeFile(t, folder, "safe.py", backendForAirflow3)
	t.Setenv("PYTHONPATH", folder)
	t.Setenv("AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT", "600")
	notes := filepath.Join(folder, "notes")
	b := newBackendBench(t, "safe.Safe", map[string]any{"notes": notes}, change...)
	b.parser.Timeout = 10 * time.Minute
	b.Variables["stored"], b.Variables["broken"] = "database", "database"
	b.Connections["broken"] = protocol.Connection{ID: "broken", Type: "http", Host: "database"}

	b.airflow = 3
	document := string(dag.Encode(b.dag(hostedReader)))
	b.Run(b.Assign(document, "read")).Succeeds(t, `"prod database"`)
	if asked, _ := os.ReadFile(notes); string(asked) != "stage\nstored\n" {
		t.Errorf("the backend was asked for %q", asked)
	}
	for _, id := range []string{"variable", "connection", "awaited"} {
		b.Run(b.Assign(document, id)).Fails(t, "the secrets backend safe.Safe failed: ZeroDivisionError")
	}
	b.Run(b.Assign(document, "slow")).Fails(t, "no answer within [secrets] lookup_timeout")

	// A server whose own backend has failed refuses the lookup, which the SDK would take for a missing variable.
	usual := b.Runner
	b.Runner = usual.With(refusingServer{b.Backend}, protocol.Settings{})
	b.Run(b.Assign(document, "defaulted")).Fails(t, "the server's backend has failed")
	b.Runner = usual

	// The same class serves Go's operators and Airflow 2 files.
	b.airflow = 2
	clear(b.Uploads)
	b.Run(b.Task(echoing("{{ var.value.stage }} {{ var.value.stored }} {{ conn.crm.login }}"))).Succeeds(t, `"prod database ana"`)
	b.Run(b.Task(echoing("{{ var.value.broken }}"))).Fails(t, "ZeroDivisionError")
	b.Run(b.tasks(`task(task_id="read")(lambda: Variable.get("stage"))()`)("read")).Succeeds(t, `"prod"`)
}
