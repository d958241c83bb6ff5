package cli

import (
	"os"
	"testing"

	"github.com/baram-dev/baram/testkit/testdb"
)

const oneTaskYAML = `
dag_id: etl
schedule: "@daily"
start_date: 2026-01-01
params: {who: nobody}
params_schema: {who: {type: string}}
tasks:
  - {task_id: extract, operator: bash, bash_command: touch $HOME/extracted}
  - task_id: greet
    operator: bash
    upstream: [extract]
    trigger_rule: one_failed
    bash_command: echo {{ ds }} {{ params.who }} {{ ti.xcom_pull('extract') }} {{ var.value.get('place', 'here') }}
  - {task_id: after, operator: bash, upstream: [greet], bash_command: touch $HOME/extracted}
  - task_id: each
    operator: bash
    expand: {bash_command: {xcom: extract}}
  - {task_id: flaky, operator: bash, retries: 3, retry_delay: 0s, bash_command: echo try >> $HOME/tries; exit 3}
  - {task_id: mode, operator: bash, bash_command: "echo {{ test_mode }}"}
  - {task_id: shy, operator: bash, bash_command: exit 99}
  - {task_id: nothing, operator: empty}
  - task_id: sensor
    operator: bash_sensor
    mode: reschedule
    poke_interval: 50ms
    bash_command: test -e $HOME/poked || { touch $HOME/poked; false; }
  - {task_id: ask, operator: approval, subject: "Go?"}
  - {task_id: start, operator: trigger_dag_run, trigger_dag_id: other}
  - {task_id: outside, operator: external_task_sensor, external_dag_id: other}
  - {task_id: slow, operator: bash, bash_command: "trap 'echo cleaning up; exit' TERM; echo sleeping; sleep 600 & wait"}
`

const otherYAML = `
dag_id: other
tasks:
  - {task_id: extract, operator: bash, bash_command: touch $HOME/extracted; echo other}
`

func yamlShell(t *testing.T) shell {
	sh := newShell(t)
	sh.write("dags/etl.yaml", oneTaskYAML)
	sh.write("dags/other.yaml", otherYAML)
	return sh
}

func TestTasksTestRunsOneTask(t *testing.T) {
	sh := yamlShell(t)
	sh.write("variables.json", `{"place": "there"}`)
	sh.write("value.json", `"filed"`)
	sh.ok("tasks test dags greet 2020-02-03 --variables variables.json --xcom extract=@value.json -t", `{"who": "ana"}`).
		is(`"2020-02-03 ana filed there"`).says("Starting try 1", "The task succeeded")
	sh.ok("tasks test dags greet --xcom extract=null").prints("nobody None here")
	sh.ok("tasks test dags each --map-index 1 -o json -x", `extract=["touch $HOME/extracted", "echo two"]`).
		is(`{ "dag_id": "etl", "task_id": "each", "map_index": 1, "state": "success", "error": null, "result": "two", ` +
			`"xcoms": { "return_value": "two" } }`)
	sh.ok("tasks test dags mode").is(`"True"`)
	sh.ok("tasks test dags shy").is("null").says("The task is skipped")
	sh.ok("tasks test dags nothing").is("null")
	sh.ok("tasks test dags start").says("The DAG other is triggered, but none of its tasks runs")
	if _, err := os.Stat(sh.path("extracted")); err == nil {
		t.Error("another task has run")
	}
	sh.ok("tasks test dags extract -d other").is(`"other"`)

	sh.fails(1, "tasks test dags flaky").is("").says("Error: flaky failed:", "code 3")
	if tries, _ := os.ReadFile(sh.path("tries")); string(tries) != "try\n" {
		t.Errorf("the tries were %q, want one", tries)
	}
	sh.fails(1, "tasks test dags flaky -o json").prints(`"state": "failed"`, "code 3")
}

func TestTasksTestRefusals(t *testing.T) {
	sh := yamlShell(t)
	for line, want := range map[string]string{
		"gret":                              `no task "gret" in etl, other; the tasks are after, ask, each`,
		"greet -d third":                    "--dag-id with one of etl, other",
		"extract":                           "several DAGs have a task",
		"greet":                             "pass --xcom extract=JSON, or extract=null",
		"greet -x extract":                  "write TASK_ID=JSON",
		"greet -x extract=abc":              "a text needs quotes",
		"greet -x extrac=1":                 "upstream of greet are: extract",
		"greet -x each=1":                   "must be a list with an item for each instance",
		"greet --map-index 0":               "greet is not mapped",
		"greet -t [1]":                      "--task-params must be a JSON object",
		`greet --env-vars {"A":1}`:          "must be a string",
		"greet yesterday":                   "write a date like",
		"greet 2999-01-01":                  "2999-01-01T00:00:00Z is in the future",
		"each":                              "choose an instance with --map-index",
		"each --map-index 0":                "pass --xcom extract=JSON",
		"each --map-index 0 -x extract=1":   "must be a list or an object",
		"each --map-index 0 -x extract=[]":  "each has 0 instances",
		"each --map-index 1 -x extract=[1]": "each has 1 instance, so there is no --map-index 1",
	} {
		sh.fails(2, "tasks test dags "+line).is("").says("Error:", want)
	}
	sh.fails(1, `tasks test dags greet -t {"who":1}`).says("Error:", "who")
}

func TestTasksTestWaits(t *testing.T) {
	sh := yamlShell(t)
	sh.ok("tasks test dags sensor").says("The task is waiting", "The task succeeded")
	sh.ok("tasks test dags ask --answer ask=Approve").prints("Approve")
	sh.fails(1, "tasks test dags ask").says("pass --answer ask=OPTION")
	sh.fails(1, "tasks test dags outside").says("Error: the task waits for a run of the DAG other")

	slow := sh.start("tasks test dags slow").awaits("\nsleeping")
	if err := slow.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	slow.exits(1).says("Stopping the task", "cleaning up", "Error: interrupted")
}

// pythonShell has testdata/one_task.py as one_task.py, below the imports of one Airflow.
func pythonShell(t *testing.T, interpreter, imports string) shell {
	sh := newShell(t).with(append(os.Environ(), "BARAM_PYTHON="+interpreter)...)
	text, err := os.ReadFile("testdata/one_task.py")
	if err != nil {
		t.Fatal(err)
	}
	sh.write("one_task.py", imports+"\nfrom airflow.triggers.base import BaseTrigger, TriggerEvent\n"+string(text))
	return sh
}

func airflow2Shell(t *testing.T) shell {
	return pythonShell(t, testdb.Need(t, "python3"),
		"from airflow.decorators import dag, task, task_group\nfrom airflow.models import BaseOperator")
}

func TestTasksTestGivesPythonItsValues(t *testing.T) { checkPythonValues(airflow2Shell(t)) }
func TestTasksTestDebugsThroughAPipe(t *testing.T)   { checkDebuggerOnPipe(airflow2Shell(t)) }
func TestBreakpointFailsOnAServer(t *testing.T)      { checkBreakpointOnServer(airflow2Shell(t), "2") }

func checkPythonValues(sh shell) {
	sh.ok(`tasks test one_task.py load 2020-02-03 -o json -t {"factor":5} --env-vars {"STAGE":"dev"}`,
		"-x", `extract={"rows": 3}`, "-x", `extract:source="shop"`).
		says("loading for 2020-02-03 in dev True").prints(`"result": { "total": [ 3, 15 ] }`, `"source": "shop"`)
	sh.fails(2, "tasks test one_task.py load").says("Error:", "pass --xcom extract:rows=JSON").hides("failure callback")
	sh.ok("tasks test one_task.py double --map-index 1 -x listing=[5,7,9]").is("14").hides("doubling 5")
	sh.ok("tasks test one_task.py total -x double=[10,14]").is("24")
	sh.ok("tasks test one_task.py each.second --map-index 1 -x listing=[5,7] -x each.first=[null,100]").is("107")
	sh.ok("tasks test one_task.py deferring").is(`"pong"`)
}

func checkDebuggerOnPipe(sh shell) {
	sh.typing("p answer\nnext\nanswer *= 2\ncontinue\n").ok("tasks test one_task.py paused").
		is("84").says("before the breakpoint", "-> answer += 1", "(Pdb) 41", "-> return answer")
	sh.typing("p word.upper()\n").fails(1, "tasks test one_task.py traced").says("(Pdb) 'TRACED'", "BdbQuit")
	flaky := sh.typing("p divisor + 123\nquit\n").fails(1, "tasks test one_task.py flaky --post-mortem")
	flaky.says("-> return 1 / divisor", "(Pdb) 123", "retry callback has run", "Error: flaky failed: ZeroDivisionError")
	flaky.hides("failure callback")
	flaky.hides("Starting try 2")
}

// checkBreakpointOnServer uses dags test, whose server is in the process that has the standard input.
func checkBreakpointOnServer(sh shell, airflow string) {
	sh.write("stuck.py", `
import pdb
import subprocess
import sys
try:
    from airflow.sdk import dag, task
except ImportError:
    from airflow.decorators import dag, task

@dag(schedule=None)
def stuck():
    @task
    def first():
        subprocess.run([sys.executable, "-c", "breakpoint()"])
        breakpoint()

    @task(trigger_rule="all_done")
    def second():
        pdb.set_trace()
    first() >> second()

stuck()`)
	const refusal = "nobody can answer a breakpoint here"
	sh.typing("p 'read' + 'stdin'\ncontinue\ncontinue\n").fails(1, "dags test stuck.py --airflow "+airflow).
		says(refusal, "failed first").says(refusal, "failed second").hides("readstdin")
}

func TestTasksTestDebugsAFunctionOfYAML(t *testing.T) {
	sh := airflow2Shell(t)
	sh.write("dags/jobs.py", "breakpoint()\n\ndef add(a, test_mode):\n    breakpoint()\n    return [a + 1, test_mode]\n")
	sh.write("dags/sum.yaml", `
dag_id: sum
tasks:
  - {task_id: add, operator: python, python_callable: "jobs:add", op_kwargs: {a: 1}}
  - {task_id: limited, operator: python, python_callable: "jobs:add", op_kwargs: {a: 1}, execution_timeout: 8s}`)
	// This one also installs what Python lacks, which would count towards the timeout.
	sh.typing("continue\n!a = 10\ncontinue\n").ok("tasks test dags add").is("[ 11, true ]")
	sh.typing("import time; time.sleep(8)\ncontinue\ncontinue\n").ok("tasks test dags limited").is("[ 2, true ]")
}
