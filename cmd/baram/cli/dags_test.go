package cli

import (
	"os"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

const (
	etl = `
dag_id: etl
params: {code: 0}
tasks:
  - {task_id: extract, operator: bash, bash_command: 'cat "$BARAM_FILES/lib/text"; seq 101 300; exit {{ params.code }}'}
  - {task_id: load, operator: empty, upstream: [extract]}
`
	held = `
dag_id: held
max_active_runs: 1
tasks:
  - task_id: hold
    operator: bash
    retries: 1
    retry_delay: 0
    bash_command: echo before$((1)); until [ -e "{{ dag_run.conf.file }}" ]; do sleep 0.05; done; echo after$((2))
`
	daily = `
dag_id: daily
schedule: "0 6 * * *"
start_date: 2090-01-01
tasks: [{task_id: check, operator: bash, bash_command: 'echo day={{ ds }}; [ {{ ds }} != 2020-01-02 ]'}]
`
	misspelt = "dag_id: bad\ntasks: [{task_id: a, operator: empty}]\nshedule: none\n"
)

func (sh shell) writeDAGs() {
	for name, content := range map[string]string{"etl.yaml": etl, "held.yaml": held, "daily.yaml": daily, "lib/text": "from a helper\n"} {
		sh.write("dags/"+name, content)
	}
}

func (sh shell) holding() string { return `--conf={"file": "` + sh.path("go") + `"}` }

func TestPushAndVersions(t *testing.T) {
	sh, _ := beside(t)
	sh.writeDAGs()
	sh.ok("dags push dags --dry-run").prints("daily: the run for 2090-01-01T06:00:00+00:00").says("nothing was changed")
	sh.ok("dags list -o json").is("[]")
	sh.ok("dags push dags --bundle ours -o plain").is("daily 1 true false etl 1 true false held 1 true false")
	sh.write("more/bad.yaml", misspelt)
	sh.fails(1, "dags push dags more").says("more/bad.yaml:3:1: error:", "schedule", "nothing was changed")
	sh.write("more/etl.yaml", "other")
	sh.fails(1, "dags push dags more").says("dags/etl.yaml and more/etl.yaml would both be named etl.yaml")

	sh.write("dags/etl.yaml", etl+"tags: [nightly]")
	sh.ok("dags push dags --bundle ours -n").prints("+", "nightly")
	sh.write("requirements.txt", "")
	sh.fails(1, "dags push dags requirements.txt -n").says("(--force)")
	sh.ok("dags push dags/etl.yaml dags/daily.yaml --bundle ours --prune").prints("held: deactivated")
	sh.ok("dags list --columns dag_id,tags -o plain").is("daily - etl nightly")
	sh.ok("dags rollback etl 1").prints("version 3")
	sh.ok("dags versions etl -o yaml").prints(`uploaded_by: "admin"`, "version: 3", "version: 1")
	sh.ok("dags next-execution daily -n 2").is("2090-01-01T06:00:00+00:00 2090-01-02T06:00:00+00:00")
	sh.ok("dags next-execution etl").is("None")
	sh.ok("dags details daily").prints("UTC")
	sh.ok("dags list-import-errors").is("filepath error")
	sh.ok("tasks list etl").is("extract load")
	sh.ok("__complete tasks logs etl", "").prints("extract load")

	sh.ok("dags pause ^(etl|daily)$ --treat-dag-id-as-regex -y -o plain").is("daily true etl true")
	sh.fails(2, "dags delete etl").says("pass --yes")
	sh.ok("dags delete etl -y")
	sh.fails(1, "dags unpause etl").says("etl")
}

func TestTriggerInspectAndClear(t *testing.T) {
	sh, _ := beside(t)
	sh.writeDAGs()
	sh.ok("dags push dags")
	sh.write("conf.json", "\ufeff"+`{"age": 9007199254740993}`)
	sh.ok("dags trigger etl --wait -r a+b -e 2026-01-31 -c @conf.json -o json").
		prints(`"age": 9007199254740993`, `"run_id": "a+b"`, `"state": "success"`).says("success extract", "success load").hides("\x1b")
	sh.ok("dags state etl 2026-01-31").is("success")
	sh.ok("tasks logs etl extract a+b").prints("from a helper 101")

	sh.fails(1, "dags trigger etl -w -r bad --idempotency-key k --conf", `{"code": 3}`).
		says("upstream_failed load", "extract failed on try 1", "code 3", "before these", "299 300", "failed in extract").hides("from a helper")
	sh.ok("dags trigger etl -r bad --idempotency-key k --conf", `{"code": 3}`).prints("bad failed")
	sh.ok("dags list-runs -d etl --state failed").prints("etl bad failed").hides("a+b")
	sh.ok("tasks state etl load bad").is("upstream_failed")
	sh.ok("tasks failed-deps etl load bad").prints("a task before it has failed")
	sh.ok("tasks failed-deps etl extract bad").is("Nothing holds extract back. Its state is failed.")
	sh.ok("tasks states-for-dag-run etl bad").prints("extract failed", "load upstream_failed")

	sh.fails(2, "tasks clear etl").says("pass --yes")
	sh.fails(1, "tasks clear etl -t nothing -y").says("no task matches")
	sh.ok("tasks clear etl -t ^extr --downstream -e 2026-01-31 -y -o plain").is("etl a+b extract -1 clear etl a+b load -1 clear")
	sh.ok("dags wait etl a+b").says("extract (try 2)")
	sh.ok("tasks logs etl extract a+b --try-number 1").prints("try 1")

	sh.ok("dags pause etl")
	sh.fails(1, "dags trigger etl --wait -r late").says("paused", "baram dags unpause etl")
	sh.ok("tasks state etl load late").is("None")
	sh.ok("tasks failed-deps etl load late").prints("paused")
	sh.ok("dags cancel etl late").prints("late failed")
}

func TestWaitRidesOutARestart(t *testing.T) {
	sh, server := beside(t)
	sh.writeDAGs()
	sh.ok("dags push dags")
	waiting := sh.start("dags trigger held --wait", sh.holding()).awaits("running")
	following := sh.start("tasks logs held hold --follow").awaits("before1")
	server.Kill()
	waiting.awaits("The server is away")
	early := sh.start("dags trigger etl --wait").awaits("The server is away")
	server.Start()
	waiting.awaits("The server is back").awaits("(try 2)")
	sh.write("go", "")
	waiting.exits(0).says("success hold (try 2)")
	following.exits(0).hides("after2") // It followed the first try.
	early.exits(0)
	sh.ok("dags list-runs -o plain").prints("etl", "success", "held", "success")
}

func TestLeavingAWaitLeavesTheRun(t *testing.T) {
	sh, server := beside(t)
	sh.writeDAGs()
	sh.ok("dags push dags")
	sh.fails(1, "dags trigger held -r first --wait --timeout 100ms", sh.holding()).says("baram dags wait held 'first'")
	second := sh.start("dags trigger held -r second --wait", sh.holding()).awaits("max_active_runs")
	_ = second.cmd.Process.Signal(syscall.SIGINT)
	second.exits(1).says("baram dags cancel held 'second'")

	// Python lends the command a terminal.
	const onTerminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))"
	live := sh.startProgram(testdb.Need(t, "python3"), "-c", onTerminal, harness.Binary(t), "dags", "wait", "held", "first").awaits("-] 0/1")
	sh.write("go", "")
	live.exits(0).prints("success hold")
	server.Run("held", "second").Expect("success")
}

func TestBackfill(t *testing.T) {
	sh, _ := beside(t)
	sh.write("daily.yaml", daily)
	sh.ok("dags push daily.yaml")
	sh.ok("dags backfill daily -s 2020-01-01 -e 2020-01-03 -n -o plain").
		is("2020-01-01T06:00:00+00:00 create - 2020-01-02T06:00:00+00:00 create -").
		says("leaves out 1 run later that day", "--end-date 2020-01-03T23:59:59")
	sh.fails(1, "dags backfill daily -s 2020-01-01 -e 2020-01-04").says("####] 3/3 completed: 2 succeeded, 1 failed", "1 run failed")
	sh.ok("dags backfill daily -s 2020-01-01 -e 2020-01-03 -n -o plain").
		is("2020-01-01T06:00:00+00:00 skip success 2020-01-02T06:00:00+00:00 skip failed")
	sh.ok("dags backfill daily -s 2020-01-03 -e 2020-01-05").says("1 succeeded, 0 failed, 1 skipped")
	sh.ok("dags backfill daily -s 2020-01-03T06:00:00 --reset-dagruns -y").says("1/1 completed: 1 succeeded")
	sh.ok("dags list-runs --no-backfill -o plain").is("")
	sh.ok("dags backfill daily -s 2021-01-01 -e 2030-01-01 --max-active-runs 1 --no-wait").prints("4 daily running")
	sh.ok("backfills pause 4").prints("paused")
	sh.ok("backfills resume 4").prints("running")
	sh.ok("backfills cancel 4")
	sh.ok("backfills list daily").prints("cancelled")
}

func TestWithoutAServer(t *testing.T) {
	// The user's own settings must not reach the server that dags test starts.
	sh := newShell(t).with("BARAM_DATABASE=not a URL")
	sh.write("baram.toml", `dags_folder = "missing"`)
	sh.writeDAGs()
	sh.write("bad.yaml", misspelt)
	sh.ok("dags validate dags -o plain").is("daily dags/daily.yaml 1 etl dags/etl.yaml 2 held dags/held.yaml 1")
	sh.fails(1, "dags validate dags bad.yaml").says("bad.yaml:3:1: error:")
	sh.fails(1, "dags test bad.yaml").says("bad.yaml:3:1: error:")
	sh.fails(2, "dags test dags").says("--dag-id with one of daily, etl, held")
	sh.ok("dags test dags -d etl").says("extract | from a helper", "success extract").prints("success")
	sh.fails(1, "dags test dags/daily.yaml 2020-01-02").says("check | day=2020-01-02", "failed in check")
	sh.ok("dags schema").prints(`"dag_id"`)

	sh.write("variables.json", `{"file": "`+sh.path("runs")+`"}`)
	sh.write("due.yaml", `
dag_id: due
schedule: "@daily"
start_date: 2020-01-01
catchup: true
tasks: [{task_id: a, operator: bash, pool: ours, bash_command: 'echo {{ ds }} >> {{ var.value.file }}'}]`)
	sh.ok("dags test due.yaml 2021-03-04 --variables variables.json")
	if runs, _ := os.ReadFile(sh.path("runs")); string(runs) != "2021-03-04\n" {
		t.Errorf("the runs were %q", runs)
	}
}

func TestPythonWithoutAServer(t *testing.T) {
	sh := newShell(t).with(append(os.Environ(), "BARAM_PYTHON="+testdb.Need(t, "python3"))...)
	sh.write("flow.py", `
from airflow.decorators import dag, task

@dag(schedule=None)
def flow():
    @task
    def add():
        print("sum", 1 + 2)
    add()

flow()`)
	sh.write("broken.py", "from airflow import DAG\nimport not_installed\n")
	sh.ok("dags validate flow.py").prints("flow flow.py 1")
	sh.fails(1, "dags validate broken.py").says("broken.py:2", "not_installed")
	sh.ok("dags test flow.py").says("add |", "sum 3")
}
