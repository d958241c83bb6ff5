// Package answers_test checks, on the real binary, that what a person answers to an approval cannot run as code.
package answers_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// typed is what the person fills in. A shell that took it for code would print 2 or 4.
const typed = "$((1+1)) `echo 4` it's"

// answer waits for a task's question, and chooses an option with these values.
func answer(s *harness.Server, run harness.Run, taskID, option string, values harness.Object, headers ...string) {
	run.Await(taskID, "deferred")
	body := harness.Object{"chosen_options": []string{option}, "params_input": values}
	s.Must(http.MethodPost, run.Path+"/taskInstances/"+taskID+"/approval", body, headers...)
}

func clearTask(s *harness.Server, run harness.Run, taskID string) {
	s.Must(http.MethodPost, "/dags/"+s.Get(run.Path).String("dag_id")+"/clearTaskInstances", harness.Object{
		"dry_run": false, "only_failed": false, "reset_dag_runs": true, "dag_run_id": run.ID, "task_ids": []string{taskID},
	})
}

func wantResults(t *testing.T, run harness.Run, want map[string]string) {
	t.Helper()
	for taskID, text := range want {
		if state := run.Task(taskID)["state"]; state != "success" {
			t.Errorf("%s is %v:\n%s", taskID, state, run.Log(taskID, 1))
		} else if got := fmt.Sprint(run.Result(taskID)); got != text {
			t.Errorf("%s gave %q, and not %q", taskID, got, text)
		}
	}
}

func wantRefusals(t *testing.T, run harness.Run, want map[string]string) {
	t.Helper()
	for taskID, text := range want {
		log := run.Log(taskID, 1)
		if run.Task(taskID)["state"] != "failed" || !strings.Contains(log, text) {
			t.Errorf("%s did not fail with %q:\n%s", taskID, text, log)
		}
	}
}

const formDAG = `
dag_id: form
tasks:
  - task_id: ask
    operator: approval
    subject: Go on?
    options: ["echo $((2+3))", Stop]
    params_schema:
      note: {type: string}
      backwards: {type: string}
      tool: {type: string}
      nested: {type: object}
      env: {type: object}
      listed: {enum: ["echo $((3+3))", "true"]}
      fixed: {const: "echo $((3+4))"}
      preset: {type: string, default: "echo $((4+4))"}
  - {task_id: quoted, operator: bash, upstream: ask, bash_command: "echo \"{{ FORM.note }}\""}
  - {task_id: single, operator: bash, upstream: ask, bash_command: "echo '{{ FORM.note }}'"}
  - {task_id: bare, operator: bash, upstream: ask, bash_command: "echo {{ FORM.note }}"}
  - {task_id: filtered, operator: bash, upstream: ask, bash_command: "echo \"{{ FORM.backwards | reverse }}\""}
  - {task_id: key, operator: bash, upstream: ask, bash_command: "echo \"{{ FORM.nested | first }}\""}
  - {task_id: name, operator: bash, upstream: ask, bash_command: "echo \"{{ ti.xcom_pull('ask').responded_by_user.name }}\""}
  - {task_id: sql, operator: sql, upstream: ask, conn_id: db, sql: "SELECT '{{ FORM.note }}'"}
  - {task_id: relayed, operator: bash, upstream: quoted, bash_command: "echo \"{{ ti.xcom_pull('quoted') }}\""}

  - {task_id: option, operator: bash, upstream: ask, bash_command: "{{ ti.xcom_pull('ask').chosen_options[0] }}"}
  - {task_id: listed, operator: bash, upstream: ask, bash_command: "{{ FORM.listed }}"}
  - {task_id: fixed, operator: bash, upstream: ask, bash_command: "{{ FORM.fixed }}"}
  - {task_id: preset, operator: bash, upstream: ask, bash_command: "{{ FORM.preset }}"}
  - {task_id: trusted, operator: bash, upstream: ask, bash_command: "echo {{ FORM.backwards | reverse | safe }}"}

  - {task_id: command, operator: bash, upstream: ask, bash_command: "{{ FORM.tool }} -a"}
  - {task_id: environment, operator: bash, upstream: ask, bash_command: "true", env: "{{ FORM.env }}"}
`

func TestAnAnswerStaysTextInGosOperators(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		const user = "$((5+5))"
		s.Must(http.MethodPost, "/users", harness.Object{
			"username": user, "password": harness.Password, "roles": []harness.Object{{"name": "User"}},
		})
		s.Must(http.MethodPost, "/connections", harness.Object{
			"connection_id": "db", "conn_type": "sqlite", "host": filepath.Join(t.TempDir(), "db.sqlite"),
		})
		s.Upload(strings.ReplaceAll(formDAG, "FORM", "ti.xcom_pull('ask').params_input"))
		run := s.Trigger("form", nil)
		values := harness.Object{
			"note": typed, "backwards": "))6+6(($", "tool": "uname", "nested": harness.Object{"$((7+7))": 1},
			"env": harness.Object{"BASH_ENV": "/dev/null"}, "listed": "echo $((3+3))", "fixed": "echo $((3+4))",
		}
		credentials := base64.StdEncoding.EncodeToString([]byte(user + ":" + harness.Password))
		answer(s, run, "ask", "echo $((2+3))", values, "Authorization", "Basic "+credentials)
		run.Wait()

		wantResults(t, run, map[string]string{
			"quoted": typed, "single": typed, "bare": typed, "relayed": typed, "sql": "[[" + typed + "]]",
			"filtered": "$((6+6))", "key": "$((7+7))", "name": user,
			"option": "5", "listed": "6", "fixed": "7", "preset": "8", "trusted": "12",
		})
		wantRefusals(t, run, map[string]string{
			"command":     `(the value is from params_input["tool"] of the answer to the task "ask")`,
			"environment": `an answer sets "BASH_ENV"`,
		})
	})
}

const askingDAG = `
dag_id: asking
tasks:
  - {task_id: ask, operator: approval, subject: Go on?, params_schema: {note: {type: string}}}
  - {task_id: copy, operator: bash, upstream: ask, bash_command: "echo \"{{ ti.xcom_pull('ask').params_input.note }}\""}
  - {task_id: print, operator: bash, upstream: copy, bash_command: "echo \"{{ ti.xcom_pull('copy') }}\""}
`

func TestACopyOfAnAnswerStaysTextAfterItsQuestionIsCleared(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	s.Upload(askingDAG)
	run := s.Trigger("asking", nil)
	answer(s, run, "ask", "Approve", harness.Object{"note": typed})
	run.Expect("success")

	clearTask(s, run, "ask")
	answer(s, run, "ask", "Approve", harness.Object{"note": "harmless"})
	run.Expect("success")
	clearTask(s, run, "print")
	run.Expect("success")
	if try := run.Task("print").Int("try_number"); try != 2 {
		t.Fatalf("print is at try %d", try)
	}
	wantResults(t, run, map[string]string{"print": typed})
}

const readingDAG = `
dag_id: reading
tasks:
  - {task_id: direct, operator: bash, bash_command: "echo \"{{ ti.xcom_pull('ask', dag_id='asking').params_input.note }}\""}
  - {task_id: copied, operator: bash, bash_command: "echo \"{{ ti.xcom_pull('copy', dag_id='asking') }}\""}
  - {task_id: relayed, operator: bash, upstream: copied, bash_command: "echo \"{{ ti.xcom_pull('copied') }}\""}
  - task_id: hand_on
    operator: trigger_dag_run
    upstream: copied
    trigger_dag_id: triggered
    trigger_run_id: r
    conf: {note: "{{ ti.xcom_pull('copied') }}"}
    wait_for_completion: true
`

const triggeredDAG = `{dag_id: triggered, tasks: [{task_id: print, operator: bash, bash_command: "echo \"{{ params.note }}\""}]}`

const airflow2DAG = `
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator

with DAG("airflow2", schedule=None, user_defined_filters={"same": lambda text: text}):

    @task
    def fetch(ti=None):
        return ti.xcom_pull("ask", dag_id="asking")["params_input"]["note"]

    @task.bash
    def built(note):
        return f'echo "{note}"'

    note = fetch()
    built(note)
    note >> BashOperator(task_id="relayed", bash_command="echo \"{{ ti.xcom_pull('fetch') | same }}\"")
    BashOperator(task_id="direct", bash_command="echo \"{{ ti.xcom_pull('ask', dag_id='asking').params_input.note | same }}\"")
`

func TestAnAnswerStaysTextInOtherRuns(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		files := map[string]string{
			"asking.yaml": askingDAG, "reading.yaml": readingDAG, "triggered.yaml": triggeredDAG, "airflow2.py": airflow2DAG,
		}
		if reply := s.TryUpload("", files); reply.Status != http.StatusOK {
			t.Fatalf("upload: %s", reply.Body)
		}
		// xcom_pull reads the other DAG's run that has the same id.
		const sameID = `{"dag_run_id": "r"}`
		asking := s.Trigger("asking", sameID)
		answer(s, asking, "ask", "Approve", harness.Object{"note": typed})
		asking.Expect("success")

		reading, airflow2 := s.Trigger("reading", sameID), s.Trigger("airflow2", sameID)
		reading.Expect("success")
		wantResults(t, reading, map[string]string{"direct": typed, "copied": typed, "relayed": typed})
		wantResults(t, s.Run("triggered", "r"), map[string]string{"print": typed})
		airflow2.Wait()
		wantResults(t, airflow2, map[string]string{"direct": typed, "relayed": typed})
		wantRefusals(t, airflow2, map[string]string{"built": `params_input["note"] of the answer to the task "ask" of the run "r" of asking`})
	})
}
