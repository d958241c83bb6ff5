package conformance

import (
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// What a task reads and what it leaves behind.

func upload(t *testing.T, s *harness.Server, bundle string, files map[string]string) {
	t.Helper()
	if response := s.TryUpload("bundle="+bundle, files); response.Status != http.StatusOK {
		t.Fatal(response.Body)
	}
}

func results(t *testing.T, e Executor) {
	e.Server.Upload(`
dag_id: results
tasks:
- {task_id: good, operator: bash, bash_command: 'true'}
- {task_id: skip, operator: bash, bash_command: exit 99, upstream: [good]}
- {task_id: flaky, operator: bash, bash_command: 'test {{ ti.try_number }} = 2', retries: 2, retry_delay: 0, upstream: [good]}
- {task_id: bad, operator: bash, bash_command: exit 3, upstream: [flaky]}
- {task_id: after, operator: bash, bash_command: 'true', upstream: [bad]}
`)
	run := e.Server.Trigger("results", nil)
	run.Expect("failed")
	equal(t, outcomes(run), "map[after:upstream_failed/0 bad:failed/1 flaky:success/2 good:success/1 skip:skipped/1]")
	contains(t, run.Task("bad").String("error"), "3")
	equal(t, run.Task("good")["executor"], e.Name)
	equal(t, run.Task("good").String("hostname") != "", true)
}

func logs(t *testing.T, e Executor) {
	const count = 50_000 // Many chunks.
	upload(t, e.Server, "logs", map[string]string{
		"logs.yaml":     `{dag_id: logs, tasks: [{task_id: a, operator: bash, bash_command: 'bash "$BARAM_FILES/bin/chatty.sh"'}]}`,
		"bin/chatty.sh": fmt.Sprintf(`echo '바람 <&>' >&2; seq -f 'line=%%g' %d; printf 'no newline'`, count),
	})
	run := e.Server.Trigger("logs", nil)
	run.Expect("success")
	log := run.Log("a", 1)
	contains(t, log, "바람 <&>")
	contains(t, log, "no newline")
	lines := strings.Split(log, "line=")[1:]
	equal(t, len(lines), count)
	for i, line := range lines {
		if !strings.HasPrefix(line, fmt.Sprintln(i+1)) {
			t.Fatalf("line %d of the log is %q", i+1, line)
		}
	}
}

func xcoms(t *testing.T, e Executor) {
	const text = `it's "{{ ds }}"; $(exit 1) <b> 바람`
	e.Server.Upload(`
dag_id: xcoms
tasks:
- {task_id: push, operator: bash, bash_command: 'echo "$TEXT"', env: {TEXT: '{{ dag_run.conf.text }}'}}
- {task_id: pull, operator: bash, bash_command: 'echo "[$TEXT]"', env: {TEXT: '{{ ti.xcom_pull(task_ids="push") }}'}, upstream: [push]}
`)
	run := e.Server.Trigger("xcoms", harness.Object{"conf": harness.Object{"text": text}})
	run.Expect("success")
	equal(t, run.Result("pull"), "["+text+"]")
}

func connections(t *testing.T, e Executor) {
	const password = "tr0ub4dor-and-3"
	s := e.Server
	s.Must(
		http.MethodPost,
		"/connections",
		harness.Object{"connection_id": "warehouse", "conn_type": "postgres", "login": "etl", "password": password},
	)
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "region", "value": "seoul"})
	s.Upload(`
dag_id: connections
tasks:
- task_id: a
  operator: bash
  env: {PASSWORD: '{{ conn.warehouse.password }}'}
  append_env: true
  bash_command: |
    echo "using $PASSWORD"
    env | grep -E '^BARAM_(TOKEN|BROKER|SECRET_KEY|DATABASE)' && exit 1
    echo {{ conn.warehouse.login }} {{ var.value.region }} {{ var.value.get('absent', 'none') }} "${PASSWORD^^}"
`)
	run := s.Trigger("connections", nil)
	run.Expect("success")
	equal(t, run.Result("a"), "etl seoul none "+strings.ToUpper(password))
	contains(t, run.Log("a", 1), "using ***")
	equal(t, strings.Contains(fmt.Sprint(run.Log("a", 1), run.Task("a")), password), false)
}

//go:embed testdata/flow.py
var pythonDAG string

func python(t *testing.T, e Executor) {
	s := e.Server
	s.Must(http.MethodPost, "/connections", harness.Object{"connection_id": "crm", "conn_type": "http", "host": "crm.example.com"})
	upload(t, s, "python", map[string]string{"flow.py": pythonDAG, "arithmetic.py": "def square(n):\n    return n * n\n"})
	run := s.Trigger("flow", nil)
	run.Expect("success")
	equal(t, run.Result("report"), "map[host:crm.example.com padding:2e+06 total:13]")
	contains(t, run.Log("report", 1), "adding [4, 9]")
	equal(t, s.Get("/variables/total").String("value"), "13")
}

func reschedule(t *testing.T, e Executor) {
	s := e.Server
	s.Upload(`
dag_id: reschedule
tasks:
- {task_id: a, operator: bash_sensor, mode: reschedule, poke_interval: 2s, bash_command: 'echo checking; test {{ var.value.get("arrived", "no") }} = yes'}
`)
	run := s.Trigger("reschedule", nil)
	run.Await("a", "up_for_reschedule")
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "arrived", "value": "yes"})
	run.Expect("success")
	equal(t, outcomes(run), "map[a:success/1]")
	equal(t, strings.Count(run.Log("a", 1), "checking\n") >= 2, true)
}
