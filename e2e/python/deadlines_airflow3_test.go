//go:build airflow3

package python_test

import (
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

const deadlineImports = `import datetime as dt, json
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, AsyncCallback, BaseNotifier, Connection, DeadlineAlert, DeadlineReference as From, SyncCallback, Variable
from airflow.sdk.definitions.deadline import BaseDeadlineReference, VariableInterval
`

const withDeadlineAlerts = deadlineImports + `
async def tell(token, context):
    host = (await Connection.async_get("chat")).host
    Variable.set("async", json.dumps({"given": f"{token[-3:]} {host} {context['deadline']['deadline_time'].isoformat()}", **context["dag_run"]}))

def plain(key):
    Variable.set(key, "called")

class Note(BaseNotifier):
    template_fields = ("text",)
    def __init__(self, key, text, **kwargs):
        super().__init__(**kwargs)
        self.key, self.text = key, text
    def notify(self, context):
        Variable.set(self.key, self.text)
    async def async_notify(self, context):
        self.notify(context)

def broken(token):
    raise OSError("no route")

def never():
    Variable.set("never", "called")

second, text = dt.timedelta(seconds=1), "{{ dag_run.dag_run_id }} is {{ dag_run.state }}"
with DAG("late", is_paused_upon_creation=True, deadline=[
    DeadlineAlert(From.DAGRUN_LOGICAL_DATE, -second, AsyncCallback(tell, {"token": "s3cret" + "-abc"}), name="first"),
    DeadlineAlert(From.FIXED_DATETIME(dt.datetime(2020, 1, 1, tzinfo=dt.UTC)), second, SyncCallback(plain, {"key": "sync"})),
    DeadlineAlert(From.DAGRUN_QUEUED_AT, second, SyncCallback(Note, {"key": "sync_note", "text": text})),
    DeadlineAlert(From.DAGRUN_QUEUED_AT, VariableInterval("patience"), AsyncCallback(Note, {"key": "async_note", "text": text})),
    DeadlineAlert(From.DAGRUN_QUEUED_AT, second, SyncCallback(broken, {"token": "s3cret" + "-abc"})),
    DeadlineAlert(From.AVERAGE_RUNTIME(max_runs=2), second, SyncCallback(never)),
]):
    EmptyOperator(task_id="work")

with DAG("fails", deadline=DeadlineAlert(From.DAGRUN_QUEUED_AT, 3 * second, SyncCallback(Note, {"key": "failed", "text": "{{ dag_run.dag_id }}"}))):
    BashOperator(task_id="work", bash_command="exit 1")

with DAG("held", schedule=2 * second, max_active_runs=0, is_paused_upon_creation=True,
         deadline=DeadlineAlert(From.DAGRUN_QUEUED_AT, second, SyncCallback(Note, {"key": "held", "text": text}))):
    EmptyOperator(task_id="work")
`

// The parts share one server, whose interpreter takes seconds to start.
func TestAirflow3DeadlineAlerts(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Flags: []string{"--python", airflowtest.Python(t), "--install-packages=false"}})
	s.Must("POST", "/connections", map[string]string{"connection_id": "chat", "conn_type": "http", "host": "chat.example.com"})
	s.Must("POST", "/variables", map[string]string{"key": "patience", "value": "2"})
	upload(t, s, "", map[string]string{"late.py": withDeadlineAlerts})

	t.Run("callbacks", func(t *testing.T) { expectDeadlineCallbacks(t, s.For(t)) })
	t.Run("a run that is held back", func(t *testing.T) {
		s := s.For(t)
		s.Must("PATCH", "/dags/held", `{"is_paused": false}`)
		holds(t, awaitVariable(t, s, "held"), "scheduled__", " is queued")
		s.Must("PATCH", "/dags/held", `{"is_paused": true}`)
		holds(t, s.Get("/dags/held/dagRuns").Body, `"total_entries":0`)
	})
	t.Run("an interval follows its variable", func(t *testing.T) {
		s := s.For(t)
		s.Must("PATCH", "/variables/patience", map[string]string{"key": "patience", "value": "7200"})
		harness.Eventually(t, "a new version", func() bool { return strings.Contains(s.Do("GET", "/dags/late/versions/2", nil).Body, `"after":"2h"`) })
	})
	t.Run("refusals", func(t *testing.T) {
		for alert, want := range map[string]string{
			`Own(), dt.timedelta(1), SyncCallback("a.b")`:                                          "the custom deadline reference Own is not supported",
			`From.DAGRUN_QUEUED_AT, VariableInterval("unset"), SyncCallback("a.b")`:                "the variable 'unset', a deadline's interval, must exist",
			`From.DAGRUN_QUEUED_AT, dt.timedelta(1), SyncCallback("a.b", executor="EdgeExecutor")`: "SyncCallback(executor='EdgeExecutor') is not supported",
			`From.DAGRUN_QUEUED_AT, dt.timedelta(1), SyncCallback(lambda: None)`:                   "which cannot be imported",
		} {
			source := deadlineImports + "class Own(BaseDeadlineReference): pass\ndag = DAG('refused', deadline=DeadlineAlert(" + alert + "))"
			holds(t, s.For(t).TryUpload("", map[string]string{"refused.py": source}).Body, want)
		}
	})
}

func expectDeadlineCallbacks(t *testing.T, s *harness.Server) {
	s.Trigger("fails", nil).Expect("failed")
	s.Stop()
	s.Start()
	s.Trigger("late", `{"dag_run_id": "r", "logical_date": "2024-05-01T00:00:00Z", "conf": {"n": 1}}`)
	holds(t, awaitVariable(t, s, "failed"), "fails")
	holds(t, awaitVariable(t, s, "sync"), "called")
	holds(t, awaitVariable(t, s, "sync_note"), "r is queued")
	holds(t, awaitVariable(t, s, "async_note"), "r is queued")
	told := awaitVariable(t, s, "async")
	holds(t, told, `"given": "abc chat.example.com 2024-04-30T23:59:59+00:00"`, `"logical_date": "2024-05-01T00:00:00Z"`, `"conf": {"n": 1}`)

	const listFields = "from airflow.api_fastapi.core_api.datamodels.dag_run import DAGRunResponse as R; print('fields', *sorted([*R.model_fields, 'given']))"
	list := exec.Command(airflowtest.Python(t), "-c", listFields)
	list.Env = append(list.Environ(), "AIRFLOW_HOME="+t.TempDir())
	airflows, err := list.Output()
	var fields map[string]any
	if err != nil || json.Unmarshal([]byte(told), &fields) != nil {
		t.Fatalf("cannot compare %s with Airflow's: %v", told, err)
	}
	holds(t, string(airflows), "fields "+strings.Join(slices.Sorted(maps.Keys(fields)), " ")+"\n")

	harness.Eventually(t, "the callbacks", func() bool { return s.Get("/webhookDeliveries?state=pending").Int("total_entries") == 0 })
	history := s.Get("/webhookDeliveries?dag_id=late").Body
	holds(t, history, `"total_entries":5`, "OSError: no route")
	if strings.Contains(history+s.Get("/dags/late/versions/1").Body+s.Output(), "s3cret-abc") {
		t.Error("a callback's kwargs are in the document, the history or the log")
	}
}
