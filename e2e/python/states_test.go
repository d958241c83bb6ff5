package python_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestFailFastInAPythonFile(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{})
	for _, name := range []string{"fail_fast", "fail_stop"} {
		files := file(`
import time
task(task_id="check")(lambda: 1 / 0)()
task(task_id="slow")(lambda: time.sleep(5))() >> task(task_id="publish")(lambda: None)()`)
		files["etl.py"] = strings.Replace(files["etl.py"], "schedule=None", "schedule=None, "+name+"=True", 1)
		upload(t, s, "", files)
		run := s.Trigger("etl", nil)
		run.Expect("failed")
		holds(t, run.Task("publish").String("state"), "skipped")
	}
}

func TestEachCallOfTriggerDagRunStartsARun(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{})
	s.Upload(`{dag_id: child, tasks: [{task_id: a, operator: empty}]}`)
	upload(t, s, "", file(`
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
@task(retries=1, retry_delay=0)
def work(**context):
    for region in ("kr", "jp", "jp"):
        TriggerDagRunOperator(task_id="start", trigger_dag_id="child", conf={"region": region}).execute(context)
    assert context["ti"].try_number > 1
work()`))
	s.Trigger("etl", nil).Expect("success")
	var confs []any
	for _, run := range s.Get("/dags/child/dagRuns?order_by=execution_date").List("dag_runs") {
		confs = append(confs, run["conf"])
	}
	holds(t, fmt.Sprint(confs), "[map[region:kr] map[region:jp] map[region:jp]]")
}

func TestATriggerFailsOverAPausedDAGOrADeletedRun(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{})
	s.Upload(`{dag_id: child, is_paused_upon_creation: true, tasks: [{task_id: a, operator: empty}]}`)
	upload(t, s, "", file(`
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
TriggerDagRunOperator(task_id="strict", trigger_dag_id="child", fail_when_dag_is_paused=True)
wait = {"trigger_dag_id": "child", "wait_for_completion": True, "poke_interval": 0.1}
TriggerDagRunOperator(task_id="waits", trigger_run_id="one", on_skipped_callback=print, **wait)
# Its hook must run only once, so it keeps its process.
TriggerDagRunOperator(task_id="polls", trigger_run_id="two", on_execute_callback=print, **wait)`))
	run := s.Trigger("etl", nil)
	run.Await("waits", "up_for_reschedule")
	s.Must(http.MethodDelete, s.Run("child", "one").Path, nil)
	harness.Eventually(t, "the second run", func() bool {
		return s.Do(http.MethodGet, run.Path+"/taskInstances/polls/xcomEntries/trigger_run_id", nil).Status == http.StatusOK
	})
	s.Must(http.MethodDelete, s.Run("child", "two").Path, nil)
	run.Expect("failed")
	holds(t, run.Task("polls").String("error"), "was deleted")
	holds(t, run.Task("strict").String("error"), `DAG "child" is paused`)
	holds(t, run.Task("waits").String("error"), "was deleted")
}

func TestExecutionTimeoutCountsThroughADeferral(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{})
	upload(t, s, "", file(`
from datetime import timedelta
from airflow.models import BaseOperator
from airflow.triggers.temporal import TimeDeltaTrigger
class Waits(BaseOperator):
    def execute(self, context):
        self.defer(trigger=TimeDeltaTrigger(timedelta(hours=1)), method_name="resume")
    def resume(self, context, event=None):
        return "an hour has passed"
Waits(task_id="work", execution_timeout=timedelta(seconds=5))`))
	run := s.Trigger("etl", nil)
	run.Expect("failed")
	holds(t, run.Task("work").String("error"), "execution_timeout of 5s")
}
