// Package secrets_test gives the real binary a secrets backend.
package secrets_test

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/internal/connect/connuri"
	"github.com/baram-dev/baram/testkit/mailtest"
	"github.com/baram-dev/baram/testkit/pythontest"
	"github.com/baram-dev/baram/testkit/testbroker"
)

const refusedByTheSafe = `the secrets backend team_secrets.Folder failed to give the %s "broken": ConnectionError: the safe refuses ***`

// safe is the folder of the backend in testdata/home/plugins.
type safe struct {
	t      *testing.T
	folder string
}

func newSafe(t *testing.T, secrets map[string]string) safe {
	s := safe{t, t.TempDir()}
	for name, value := range secrets {
		s.put(name, value)
	}
	return s
}

func (s safe) put(name, value string) {
	must(s.t, os.WriteFile(filepath.Join(s.folder, name), []byte(value), 0o600))
}

// env names the backend in an airflow.cfg. No test but that of the limit depends on how long a lookup takes.
func (s safe) env() []string {
	path := filepath.Join(s.folder, "airflow.cfg")
	s.put("airflow.cfg", fmt.Sprintf(`[secrets]
backend = team_secrets.Folder
backend_kwargs = {"folder": %q, "token": "token-of-the-safe"}
lookup_timeout = 600
[smtp]
smtp_password_secret = smtp
`, s.folder))
	return []string{
		"AIRFLOW_CONFIG=" + path, "AIRFLOW_HOME=" + harness.Root("e2e", "secrets", "testdata", "home"), "PYTHONDONTWRITEBYTECODE=1",
	}
}

func (s safe) timesAsked(name string) int {
	asked, _ := os.ReadFile(filepath.Join(s.folder, "asked")) // It is missing until the first question.
	return strings.Count("\n"+strings.ReplaceAll(string(asked), "\n", "\n\n"), "\n"+name+"\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func returns(t *testing.T, run harness.Run, taskID, want string) {
	t.Helper()
	if got := fmt.Sprint(run.Result(taskID)); got != want {
		t.Errorf("%s gave %q, want %q; its log is:\n%s", taskID, got, want, run.Log(taskID, 1))
	}
}

// withPython has a data folder share the packages that the tests have installed, and returns the flags for Python.
func withPython(t *testing.T, dataDir string) []string {
	python := pythontest.Options(t)
	must(t, os.MkdirAll(python.Dir, 0o700))
	must(t, os.Symlink(python.Dir, filepath.Join(dataDir, "python")))
	return []string{"--python", python.Interpreter}
}

func start(t *testing.T, options harness.Options) *harness.Server {
	s := harness.New(t, options)
	s.Options.Flags = append(s.Options.Flags, withPython(t, s.DataDir)...)
	s.Start()
	for _, key := range []string{"everywhere", "in_environment", "stored", "broken", "described"} {
		s.Must(http.MethodPost, "/variables", harness.Object{"key": key, "value": "database", "description": "kept"})
	}
	for _, id := range []string{"warehouse", "broken", "stored"} {
		s.Must(http.MethodPost, "/connections", harness.Object{"connection_id": id, "conn_type": "http", "login": "stored-login"})
	}
	return s
}

func upload(t *testing.T, s *harness.Server, names ...string) {
	files := map[string]string{}
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join("testdata", "dags", name))
		must(t, err)
		files[name] = string(content)
	}
	if reply := s.TryUpload("", files); reply.Status != http.StatusOK {
		t.Fatalf("upload: %s", reply.Body)
	}
}

func TestABackendServesAllThatLooksUpASecret(t *testing.T) {
	t.Parallel()
	safe := newSafe(t, map[string]string{
		"variable-everywhere": "backend", "variable-team": "sales", "variable-shadowed": "backend",
		"variable-api_token": "token-from-the-backend", "setting-smtp": "setting-from-the-backend",
		"connection-warehouse": "postgresql://etl:password-from-the-backend@db.example.com/sales?sslmode=require",
	})
	s := start(t, harness.Options{Env: append(safe.env(), "AIRFLOW_VAR_EVERYWHERE=environment", "AIRFLOW_VAR_IN_ENVIRONMENT=environment")})
	upload(t, s, "reading.py", "failing.py")

	t.Run("a Python file", func(t *testing.T) {
		s := s.For(t)
		holds(t, s.Get("/dags/reading").Body, `"name":"sales"`)
		run := s.Trigger("reading", nil)
		run.Expect("success")
		returns(t, run, "read", "backend environment database default stored-login postgres db.example.com require")
		returns(t, run, "program", "backend")
		holds(t, run.Log("read", 1), "secrets: *** *** ***\n")
		holds(t, run.Log("show", 1), "passed on: ***\n")
		if asked := safe.timesAsked("in_environment"); asked != 1 {
			t.Errorf("one lookup has asked the backend %d times", asked)
		}

		returns(t, run, "write", "backend 0")
		holds(t, run.Log("write", 1), "The variable shadowed is set in the database, but")
		holds(t, s.Get("/variables/shadowed").String("value"), "written")
		holds(t, s.Get("/variables/described").Body, `"updated"`, `"kept"`)
	})

	t.Run("a YAML DAG, its webhook and its mail", func(t *testing.T) {
		s := s.For(t)
		calls := make(chan string, 10)
		receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_, password, _ := r.BasicAuth()
			calls <- password + " " + string(body)
		}))
		defer receiver.Close()
		smtp, inbox := mailtest.Start(t, mailtest.Plain)
		safe.put("connection-smtp_default", connuri.URI(smtp))
		safe.put("connection-alerts", "http://ops:hook-password@"+receiver.Listener.Addr().String())
		s.Upload(`
dag_id: documents
tasks:
  - task_id: read
    operator: bash
    bash_command: "echo secret {{ conn.warehouse.password }}; echo {{ var.value.everywhere }} {{ var.value.stored }}"
    on_success_callback: {conn_id: alerts, body: "{{ var.value.team }}"}
  - {task_id: fail, operator: bash, bash_command: "false", email: [ops@example.com]}`)
		run := s.Trigger("documents", nil)
		run.Expect("failed")
		returns(t, run, "read", "backend database")
		holds(t, run.Log("read", 1), "secret ***\n")
		harness.Eventually(t, "the webhook and the mail", func() bool { return len(calls) > 0 && len(inbox) > 0 })
		holds(t, <-calls, "hook-password sales")
		holds(t, s.Must(http.MethodPost, "/connections/test", harness.Object{"connection_id": "alerts"}).Body, `"status":true`)
	})

	t.Run("a failure leads to no other value", func(t *testing.T) {
		s := s.For(t)
		run := s.Trigger("failing", nil)
		run.Expect("failed")
		for taskID, kind := range map[string]string{"variable": "variable", "template": "variable", "connection": "connection"} {
			run.Await(taskID, "failed")
			holds(t, run.Log(taskID, 1), fmt.Sprintf(refusedByTheSafe, kind))
		}
		source := "from airflow import DAG\nfrom airflow.models import Variable\nDAG(Variable.get('broken', 'a'), schedule=None)"
		holds(t, s.TryUpload("", map[string]string{"a.py": source}).String("detail"), "a.py:3", fmt.Sprintf(refusedByTheSafe, "variable"))

		s.Upload("{dag_id: hook, tasks: [{task_id: a, operator: bash, bash_command: 'true', on_success_callback: {conn_id: broken}}]}")
		s.Trigger("hook", nil).Expect("success")
		harness.Eventually(t, "the delivery's error", func() bool {
			return strings.Contains(s.Get("/webhookDeliveries").Body, "the safe refuses ***")
		})
	})
}

func TestABackendThatCannotAnswerFailsTheTask(t *testing.T) {
	t.Parallel()
	for variable, want := range map[string]string{
		"LOOKUP_TIMEOUT=0.5":     "it gave no answer within [secrets] lookup_timeout, which is 500ms",
		"BACKEND=in_upload.Safe": "No module named 'in_upload': install it for the interpreter of --python",
		"BACKEND_KWARGS={folder": "[secrets] backend_kwargs is not JSON",
	} {
		t.Run(url.PathEscape(variable), func(t *testing.T) {
			s := start(t, harness.Options{Env: append(newSafe(t, nil).env(), "AIRFLOW__SECRETS__"+variable, "AIRFLOW_VAR_SLOW=environment")})
			s.Upload(`{dag_id: a, tasks: [{task_id: a, operator: bash, bash_command: "echo {{ var.value.slow }}"}]}`)
			run := s.Trigger("a", nil)
			run.Expect("failed")
			holds(t, run.Log("a", 1), "the secrets backend ", want)
		})
	}
}

func TestWithoutABackendNoPythonStarts(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Flags: []string{"--python", "no-such-python"}, Env: []string{"AIRFLOW__SECRETS__BACKEND="}})
	s.Upload(`{dag_id: a, tasks: [{task_id: a, operator: bash, bash_command: "echo {{ var.value.get('a', 'default') }}"}]}`)
	run := s.Trigger("a", nil)
	run.Expect("success")
	returns(t, run, "a", "default")
}

// A machine with a backend asks that and not the server's. One without gets the server's answer, or its failure.
func TestABackendAwayFromTheServer(t *testing.T) {
	t.Parallel()
	ofServer := newSafe(t, map[string]string{"variable-everywhere": "server", "variable-stored": "server"})
	ofWorker := newSafe(t, map[string]string{"variable-everywhere": "worker"})
	broker := testbroker.Start(t, testbroker.Redis).NewURL(t)
	s := start(t, harness.Options{Flags: []string{"--executor", "queue", "--broker", broker}, Env: ofServer.env()})
	dataDir := t.TempDir()
	worker := s.NewWorker(append(withPython(t, dataDir), "--broker", broker, "--data-dir", dataDir)...)
	worker.Command = append([]string{"env"}, append(ofWorker.env(), harness.Binary(t))...)
	worker.Start()

	const command = `operator: bash, bash_command: "echo {{ var.value.everywhere }} {{ var.value.stored }}"`
	files := map[string]string{
		"reader.py": "from airflow.models import Variable\ndef read(): return Variable.get('everywhere') + ' ' + Variable.get('stored')",
		"away.yaml": `{dag_id: away, tasks: [{task_id: native, ` + command + `},
			{task_id: python, operator: python, python_callable: "reader:read"},
			{task_id: pod, queue: unserved, ` + command + `},
			{task_id: failing_pod, queue: unserved, operator: bash, bash_command: "echo {{ var.value.broken }}"}]}`,
	}
	if reply := s.TryUpload("", files); reply.Status != http.StatusOK {
		t.Fatalf("upload: %s", reply.Body)
	}
	run := s.Trigger("away", nil)
	runAsAPod(t, s, run, "pod")
	runAsAPod(t, s, run, "failing_pod")
	run.Expect("failed")
	returns(t, run, "native", "worker database")
	returns(t, run, "python", "worker database")
	returns(t, run, "pod", "server server")
	holds(t, run.Log("failing_pod", 1), fmt.Sprintf(refusedByTheSafe, "variable"))
}

// runAsAPod runs the command of a pod, which has neither a backend nor Python, for a task whose queue no worker serves.
func runAsAPod(t *testing.T, s *harness.Server, run harness.Run, taskID string) {
	run.Await(taskID, "queued")
	db, err := sql.Open("sqlite", "file:"+filepath.Join(s.DataDir, "baram.db")+"?mode=ro&_pragma=busy_timeout(60000)")
	must(t, err)
	defer db.Close()
	var attempt string
	must(t, db.QueryRow("SELECT id FROM attempts WHERE task_id = ?", taskID).Scan(&attempt))
	token := s.Must(http.MethodPost, "/tokens", harness.Object{"name": taskID, "role": "Worker"}).String("token")
	tokenFile := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(tokenFile, []byte(token), 0o600))
	pod := exec.Command(harness.Binary(t), "run-attempt", "--attempt", attempt, "--token-file", tokenFile,
		"--server", s.URL, "--python", "no-such-python", "--data-dir", t.TempDir())
	if output, err := pod.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}
