//go:build providers

package triggers_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
)

// The provider's own code decides whether to cancel the job. Only its hook is replaced.
const queryTrigger = `
import os
from airflow.providers.google import version_compat
if os.environ["ASKS_IN_SQL"] == "true":  # As its releases for Airflow 2 do.
    import airflow.providers.google.cloud.hooks.bigquery
    version_compat.AIRFLOW_V_3_0_PLUS = False
from airflow.providers.google.cloud.triggers.bigquery import BigQueryInsertJobTrigger
from scripted import NOTES, note

class Query(BigQueryInsertJobTrigger):
    def serialize(self):
        return "query.Query", super().serialize()[1]

    def _get_async_hook(self):
        note(f"{self.job_id}.starts", os.getpid())
        return self

    async def get_job_status(self, job_id, **_):
        return {"status": "success" if (NOTES / f"{job_id}.go").exists() else "running", "message": ""}

    async def cancel_job(self, job_id, **_):
        note(f"{job_id}.cancels", "cancelled")
`

const queriesFile = `
import datetime as dt, os
from either import DAG  # Airflow's
from scripted import Defers

def query(name):
    from query import Query
    return Query(conn_id="db", job_id=name, project_id="p", location=None, poll_interval=0.5)

with DAG("moves", schedule=None):
    Defers(task_id="a", trigger=lambda: query("moves"))

with DAG("times_out", schedule=None):
    Defers(task_id="a", trigger=lambda: query("times_out"), wait=dt.timedelta(seconds=5))

with DAG("is_marked", schedule=None):
    if os.environ["AIRFLOW_OF_TEST"] == "2":  # On Airflow 3 this provider does not find the state of a mapped task.
        Defers.partial(task_id="a", trigger=lambda: query("is_marked")).expand(does=["fire"])
    else:
        Defers(task_id="a", trigger=lambda: query("is_marked"))
`

// The interpreter must have the providers: see make test-providers.
func TestProvidersTriggersCancelTheirJobs(t *testing.T) {
	for name, airflow := range map[string]int{"Airflow 2": 2, "Airflow 3": 3, "in SQL": 2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := harness.Options{Flags: []string{"--parse-timeout", "10m"}, Env: []string{fmt.Sprint("ASKS_IN_SQL=", name == "in SQL")}}
			s := runtime{airflow, pythontest.Options(t).Interpreter}.start(t, options)
			s.uploadWith(map[string]string{"plugins/query.py": queryTrigger, "dags/queries.py": queriesFile})
			moves := s.Trigger("moves", nil)
			s.awaitStart("moves", 1)

			marked, timesOut := s.Trigger("is_marked", nil), s.Trigger("times_out", nil)
			s.awaitStart("is_marked", 1)
			s.Must(http.MethodPatch, marked.Path, harness.Object{"state": "failed"})
			timesOut.Expect("failed")
			s.Stop() // It waits for the triggers to end.
			s.hasNoted("is_marked.cancels", "cancelled")
			s.hasNoted("times_out.cancels", "cancelled")

			s.touch("moves.go")
			s.Start()
			moves.Expect("success")
			s.hasNoted("moves.cancels", "")
			s.hasNoted("moves.a.resumed", "1")
			s.lacks(moves.Log("a", 1), "Traceback")
		})
	}
}
