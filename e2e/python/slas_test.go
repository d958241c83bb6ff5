package python_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/mailtest"
)

// withSLAs runs from a given time on. The first task of each run ends in time, and the others never.
const withSLAs = `import datetime as dt, json
from airflow import DAG
from airflow.models import Variable
from airflow.notifications.basenotifier import BaseNotifier
from airflow.operators.empty import EmptyOperator
from airflow.sensors.time_delta import TimeDeltaSensor

def missed(dag, task_list, blocking_task_list, slas, blocking_tis):
    blocking = [(ti.task.task_id, ti.state) for ti in blocking_tis]
    Variable.set("heard", f"{dag.dag_id}|{task_list}|{blocking_task_list}|{slas}|{slas[0].email_sent}|{blocking}")

class Note(BaseNotifier):
    template_fields = ("text",)
    text = "{{ dag.dag_id }} has {{ slas | length }}"
    def notify(self, context):
        Variable.set("noted", self.text)

with DAG("etl", schedule=dt.timedelta(seconds=2), start_date=dt.datetime.fromisoformat(%q), catchup=True,
         is_paused_upon_creation=False, max_active_runs=100, sla_miss_callback=[missed, Note()],
         default_args={"sla": dt.timedelta(seconds=3), "email": "ops@example.com"}):
    prompt = EmptyOperator(task_id="prompt", sla=dt.timedelta(days=1))
    prompt >> TimeDeltaSensor(task_id="wait", delta=dt.timedelta(days=1), mode="reschedule") >> EmptyOperator(task_id="load")
`

func awaitVariable(t *testing.T, s *harness.Server, key string) string {
	t.Helper()
	harness.Eventually(t, "the variable "+key, func() bool { return s.Do("GET", "/variables/"+key, nil).Status == http.StatusOK })
	return s.Get("/variables/" + key).String("value")
}

func TestAMissedSLAHasOneCallAndOneMail(t *testing.T) {
	t.Parallel()
	smtp, inbox := mailtest.Start(t, mailtest.Plain)
	s := start(t, harness.Options{})
	s.Must("POST", "/connections", map[string]any{
		"connection_id": smtp.ID, "conn_type": smtp.Type, "host": smtp.Host, "port": smtp.Port,
		"login": smtp.Login, "password": smtp.Password, "extra": smtp.Extra,
	})
	answer := upload(t, s, "", map[string]string{"etl.py": fmt.Sprintf(withSLAs, time.Now().UTC().Format("2006-01-02T15:04:05+00:00"))})
	holds(t, answer.Body, `"warnings":[]`)
	harness.Eventually(t, "a deadline", func() bool { return s.Get("/deadlines?state=pending&state=late").Int("total_entries") > 0 })
	s.Kill()
	s.Start()

	// The date is that of the run after the late one, whose sensor is the blocking task. Airflow 2.11 gives the same.
	heard := awaitVariable(t, s, "heard")
	date := regexp.MustCompile(`\d{4}-\S+\+00:00`).FindString(heard)
	const want = "etl|load on DATE\nwait on DATE|wait on DATE|[('etl', 'load', 'DATE'), ('etl', 'wait', 'DATE')]|False|[('wait', "
	holds(t, heard, strings.ReplaceAll(want, "DATE", date))
	holds(t, awaitVariable(t, s, "noted"), "etl has 2")
	holds(t, strings.ReplaceAll(string((<-inbox).Data), "=\r\n", ""), "SLA miss on DAG etl", "Late tasks: load, wait.")

	s.Must("PATCH", "/dags/etl", `{"is_paused": true}`)
	earliest := s.Get("/deadlines").List("deadlines")[0].String("dag_run_id")
	holds(t, s.Get("/webhookDeliveries?dag_run_id="+url.QueryEscape(earliest)).Body, `"total_entries":2`, `"kind":"python"`, `"kind":"email"`)
}

func TestCheckSLAsTurnsThemOff(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{Env: []string{"AIRFLOW__CORE__CHECK_SLAS=False"}})
	upload(t, s, "", map[string]string{"etl.py": fmt.Sprintf(withSLAs, "2100-01-01T00:00:00+00:00")})
	document := s.Get("/dags/etl/versions/1").Body
	if !strings.Contains(document, `"task_id":"wait"`) || strings.Contains(document, `"sla":`) || strings.Contains(document, `"sla_miss_callback":`) {
		t.Errorf("the version is %s", document)
	}
}
