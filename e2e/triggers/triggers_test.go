package triggers_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestTriggers(t *testing.T) { testTriggers(t, airflow2(t)) }

func testTriggers(t *testing.T, r runtime) {
	t.Parallel()
	s := r.start(t, harness.Options{})
	s.part("sharing", sharing)
	s.part("endings", endings)
	s.part("clear and cancel", clearAndCancel)
	s.part("a file", aFile)
}

func sharing(s site) {
	run := s.Trigger("shares", nil)
	run.Await("other", "success") // The DAG has one slot.
	run.Await("a", "deferred")
	if a, b := s.awaitStart("shares.a", 1), s.awaitStart("shares.b", 1); a != b {
		s.t.Errorf("the triggers run in the processes %d and %d", a, b)
	}

	s.touch("shares.a.go", "shares.b.go")
	run.Expect("success")
	log := run.Log("a", 1)
	s.holds(log, "logged by shares.a with ***", "printed by shares.a with ***", "resumed with {'password': '***'}")
	s.lacks(log, "shares.b", password, token)
	s.hasNoted("shares.a.resumed", "1")
	s.hasNoted("shares.a.after", "acknowledged")
	s.hasNoted("shares.a.ends", "cleaned")
}

func endings(s site) {
	s.touch("ends.raises.go", "ends.fails.go", "ends.succeeds.go", "ends.calls_back.go", "ends.starts.go")
	run := s.Trigger("ends", nil)
	run.Expect("failed")
	s.endedInFirstTry(run, map[string]string{
		"succeeds": "success", "calls_back": "success", "timer_ends": "success", "starts": "success",
		"raises": "failed", "fails": "failed", "times_out": "failed", "overruns": "failed", "timer_times_out": "failed",
	})
	s.holds(run.Log("raises", 1), "ValueError: the service refuses ***", "TaskDeferralError")
	s.holds(run.Log("times_out", 1), "TaskDeferral")
	s.holds(run.Log("timer_times_out", 1), "TaskDeferral")
	s.holds(run.Task("overruns").String("error"), "execution_timeout")
	s.holds(run.Task("fails").String("error"), "the trigger has marked the task as failed")
	for _, id := range []string{"succeeds", "calls_back"} {
		if result := run.Result(id); result != "from the trigger" {
			s.t.Errorf("%s has the result %v", id, result)
		}
	}
	s.hasNoted("ends.calls_back.callback", "called")
	s.hasNoted("ends.starts.resumed", "1")
	for _, id := range []string{"succeeds", "calls_back", "timer_ends", "times_out"} {
		s.hasNoted("ends."+id+".resumed", "")
	}
	s.lacks(strings.Join(s.noted("ends.times_out.ends"), " "), "killed")
}

func clearAndCancel(s site) {
	run := s.Trigger("stopped", harness.Object{"dag_run_id": "r"})
	s.awaitStart("stopped.a", 1)
	s.Must(http.MethodPost, "/dags/stopped/clearTaskInstances", harness.Object{"dag_run_id": "r", "dry_run": false, "only_failed": false})
	s.awaitStart("stopped.a", 2)
	s.hasNoted("stopped.a.ends", "killed cleaned")

	s.Must(http.MethodPatch, run.Path, harness.Object{"state": "failed"})
	harness.Eventually(s.t, "the second trigger to end", func() bool { return len(s.noted("stopped.a.ends")) == 4 })
	s.hasNoted("stopped.a.ends", "killed cleaned killed cleaned")
	s.hasNoted("stopped.a.resumed", "")
	if s.airflow == 2 {
		s.hasNoted("stopped.a.states", "restarting failed")
	}
	run.Await("a", "failed")
}

func aFile(s site) {
	s.Must(http.MethodPost, "/connections", harness.Object{"connection_id": "fs_default", "conn_type": "fs"})
	run := s.Trigger("file", nil)
	run.Await("sensor", "deferred")
	s.touch("file.in")
	run.Expect("success")
	s.holds(run.Log("sensor", 1), "Running the trigger", "FileTrigger")
}

func TestWaitsWithoutPython(t *testing.T) { testWaitsWithoutPython(t, airflow2(t)) }

func testWaitsWithoutPython(t *testing.T, r runtime) {
	t.Parallel()
	s := r.start(t, harness.Options{})
	s.Upload(`{dag_id: awaited, is_paused_upon_creation: true, tasks: [{task_id: work, operator: empty}]}`)
	run := s.Trigger("free", harness.Object{"logical_date": "2024-03-10T00:00:00Z"})
	for _, id := range []string{"timer", "sensor", "parent"} {
		run.Await(id, "deferred")
	}
	s.Stop()
	s.Start()
	for _, id := range []string{"timer", "sensor", "parent"} {
		s.lacks(run.Log(id, 1), "Running the trigger")
	}
	s.Must(http.MethodPatch, "/dags/awaited", harness.Object{"is_paused": false})
	run.Await("sensor", "success")
	run.Await("parent", "success")
	s.endedInFirstTry(run, map[string]string{"timer": "deferred", "sensor": "success", "parent": "success"})
}

func TestStockOperatorsDeferInGo(t *testing.T) {
	t.Parallel()
	s := airflow2(t).start(t, harness.Options{})
	s.Upload(`{dag_id: awaited, is_paused_upon_creation: true, tasks: [{task_id: work, operator: empty}]}`)
	reply := s.TryUpload("paused=false", map[string]string{"native.py": `
from airflow import DAG
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sensors.date_time import DateTimeSensorAsync
from airflow.sensors.external_task import ExternalTaskSensor
with DAG("native", schedule=None):
    DateTimeSensorAsync(task_id="DateTimeTrigger", target_time="2999-01-01T00:00:00Z")
    ExternalTaskSensor(task_id="WorkflowTrigger", external_dag_id="awaited", deferrable=True)
    TriggerDagRunOperator(task_id="DagStateTrigger", trigger_dag_id="awaited", wait_for_completion=True, deferrable=True)`})
	if reply.Status != http.StatusOK {
		t.Fatal(reply.Body)
	}
	run := s.Trigger("native", nil)
	for _, id := range []string{"DateTimeTrigger", "WorkflowTrigger", "DagStateTrigger"} {
		run.Await(id, "deferred")
		s.holds(fmt.Sprint(run.Task(id)["trigger"]), "classpath:airflow.triggers.", id)
		s.holds(s.Get("/dags/native/tasks/"+id).String("runtime"), "go")
	}
}

func TestTriggersThatMisbehave(t *testing.T) { testTriggersThatMisbehave(t, airflow2(t)) }

func testTriggersThatMisbehave(t *testing.T, r runtime) {
	t.Parallel()
	s := r.start(t, harness.Options{})
	// begin has the bad trigger misbehave while the good one runs beside it.
	begin := func(dagID string) harness.Run {
		run := s.Trigger(dagID, nil)
		s.awaitStart(dagID+".bad", 1)
		s.awaitStart(dagID+".good", 1)
		s.touch(dagID + ".bad.go")
		return run
	}

	run := begin("blocks")
	s.awaitStart("blocks.good", 2)
	s.touch("blocks.good.go")
	run.Await("good", "success")
	s.holds(run.Log("good", 1), "the trigger scripted.Scripted of task bad in run", "without an await")
	s.holds(s.Output(), "a trigger blocks the others")
	s.touch("blocks.bad.unblock")
	run.Expect("success")
	s.holds(run.Log("bad", 1), `scripted.py", line`)

	for _, dagID := range []string{"crashes", "crashes_unseen"} {
		run = begin(dagID)
		run.Await("bad", "failed")
		s.touch(dagID + ".good.go")
		run.Expect("failed")
		s.endedInFirstTry(run, map[string]string{"bad": "failed", "good": "success"})
		s.holds(run.Log("bad", 1), "the trigger scripted.Scripted has brought its process down 3 times")
	}

	// Nobody had to end the processes that are left.
	last := s.awaitStart("crashes_unseen.good", 2)
	harness.Eventually(t, "the idle process to end", func() bool { return errors.Is(syscall.Kill(last, 0), syscall.ESRCH) })
}
