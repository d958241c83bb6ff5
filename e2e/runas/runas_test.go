//go:build linux

package runas

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
)

func TestRunAsUser(t *testing.T) {
	m := newMachine(t)
	everywhere := func(t *testing.T, s *harness.Server) {
		tests := map[string]func(*testing.T){}
		for name, test := range map[string]func(*testing.T, *harness.Server){
			"commands": m.commands, "python": m.pythonTasks, "endings": m.endings, "unknown user": m.unknownUser,
		} {
			tests[name] = func(t *testing.T) { test(t, s.For(t)) }
		}
		harness.Together(t, tests)
	}
	harness.Together(t, map[string]func(*testing.T){
		"root": func(t *testing.T) {
			s := m.newServer(t, true, harness.Options{})
			s.Start()
			everywhere(t, s)
			m.crash(t, s)
		},
		"sudo": func(t *testing.T) {
			s := m.newServer(t, false, harness.Options{})
			s.Start()
			everywhere(t, s)
			s.Upload(document("refused", "nobody", "{task_id: a, operator: bash, bash_command: echo}"))
			fails(t, s.Trigger("refused", nil), "a", "sudo: a password is required", m.rule("nobody"))
			m.crash(t, s)
		},
		"worker": func(t *testing.T) {
			url := testbroker.Start(t, testbroker.Redis).NewURL(t)
			s := m.newServer(t, false, harness.Options{Flags: []string{"--executor", "queue", "--broker", url}})
			s.Start()
			w := s.NewWorker("--broker", url, "--python", m.python, "--kill-grace", "1s")
			w.Command = []string{"env", "TMPDIR=" + m.dir, "INHERITED=yes", m.binary}
			w.Start()
			everywhere(t, s)
		},
		"default_impersonation": m.defaultImpersonation,
		"sensors":               m.sensorsYield,
	})
}

func document(dagID, user string, tasks ...string) string {
	return fmt.Sprintf("dag_id: %s\ndefault_args: {run_as_user: %s}\ntasks:\n- %s", dagID, user, strings.Join(tasks, "\n- "))
}

func upload(t *testing.T, s *harness.Server, bundle string, files map[string]string) {
	t.Helper()
	response := s.TryUpload("bundle="+bundle, files)
	if response.Status != http.StatusOK {
		t.Fatalf("upload: %d %s", response.Status, response.Body)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func fails(t *testing.T, run harness.Run, taskID string, parts ...string) {
	t.Helper()
	run.Expect("failed")
	log := run.Log(taskID, 1)
	for _, part := range parts {
		if !strings.Contains(log, part) {
			t.Errorf("the log lacks %q:\n%s", part, log)
		}
	}
}

func (m machine) commands(t *testing.T, s *harness.Server) {
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "api_secret", "value": "hunter2hunter2"})
	s.Must(http.MethodPost, "/connections", harness.Object{"connection_id": "spark_default", "conn_type": "spark", "host": "local"})
	hidden := filepath.Join(s.DataDir, "hidden")
	must(t, os.WriteFile(hidden, nil, 0o644))
	submit := filepath.Join(m.dir, fmt.Sprint("spark-submit-", rand.Uint32())) // It runs the application as a script.
	command(t, "bash", "-c", `printf '#!/bin/bash\nsource "${@: -1}"\n' >"$0" && chmod 755 "$0"`, submit)
	upload(t, s, "commands", map[string]string{
		"data.txt": "uploaded", "job.sh": `touch made; echo "$(stat -c %U made "$0" | xargs) $(cat "$BARAM_FILES/data.txt")"`,
		"app.py": `echo "submitted by $(id -un)"`,
		"dag.yaml": document("commands", m.taskUser,
			`{task_id: who, operator: bash, bash_command: 'echo $(id -un) $(id -Gn) $USER $HOME $INHERITED "[$BARAM_SECRET_KEY]"'}`,
			`{task_id: script, operator: bash, bash_command: job.sh}`,
			`{task_id: pull, operator: bash, upstream: script, bash_command: 'echo "$X"', env: {X: "{{ ti.xcom_pull('script') }}"}}`,
			`{task_id: secret, operator: bash, do_xcom_push: false, bash_command: 'echo "is {{ var.value.api_secret }}"'}`,
			`{task_id: sensor, operator: bash_sensor, timeout: 1, bash_command: '[ $(id -un) = `+m.taskUser+` ]'}`,
			`{task_id: closed, operator: bash, bash_command: '! ls `+s.DataDir+`'}`,
			`{task_id: file, operator: file_sensor, timeout: 1, soft_fail: true, filepath: `+hidden+`}`,
			`{task_id: spark, operator: spark_submit, application: app.py, spark_binary: `+submit+`}`,
			`{task_id: folder, operator: bash, bash_command: pwd}`,
		),
	})
	run := s.Trigger("commands", nil)
	run.Expect("success")
	equal(t, run.Result("who"), fmt.Sprintf("%[1]s %[1]s users %[1]s %[2]s/%[1]s yes []", m.taskUser, m.dir))
	equal(t, run.Result("pull"), fmt.Sprintf("%[1]s %[1]s uploaded", m.taskUser))
	equal(t, run.Task("who")["unixname"], m.taskUser)
	equal(t, run.Task("file")["state"], "skipped")
	equal(t, strings.Contains(run.Log("spark", 1), "submitted by "+m.taskUser), true)
	equal(t, strings.Contains(run.Log("secret", 1), "\nis ***\n"), true)
	equal(t, strings.Contains(run.Log("secret", 1)+fmt.Sprint(run.Task("secret")), "hunter2"), false)
	_, err := os.Stat(run.Result("folder").(string))
	equal(t, os.IsNotExist(err), true)
}

func (m machine) pythonTasks(t *testing.T, s *harness.Server) {
	upload(t, s, "python", map[string]string{"lib.py": "WORD = 'imported'", "dag.py": `
import os, pwd
from airflow.decorators import dag, task
from airflow.utils.log.secrets_masker import mask_secret
import lib

@dag(schedule=None, default_args={"run_as_user": "` + m.taskUser + `"})
def python():
    @task
    def plain(ti):
        ti.xcom_push("word", lib.WORD)
        mask_secret("opensesame")
        print("the word is opensesame")
        open("made", "w").close()
        return pwd.getpwuid(os.stat("made").st_uid).pw_name

    @task.virtualenv
    def apart(first, word):
        import os, pwd
        return f"{first} {pwd.getpwuid(os.getuid()).pw_name} {word}"

    apart(plain(), "{{ ti.xcom_pull('plain', key='word') }}")

python()`})
	run := s.Trigger("python", nil)
	run.Expect("success")
	equal(t, run.Result("apart"), fmt.Sprintf("%[1]s %[1]s imported", m.taskUser))
	equal(t, strings.Contains(run.Log("plain", 1), "the word is ***"), true)
}

// hang starts a task whose child ignores SIGTERM. The function tells whether that child runs as the task's user.
func (m machine) hang(t *testing.T, s *harness.Server, dagID, fields, then string) (harness.Run, func() bool) {
	sleep := fmt.Sprint("sleep 600.", rand.Uint32())
	script := fmt.Sprintf(`(trap "" TERM; exec %s) & trap "echo told $((6*7))" TERM; %s wait`, sleep, then)
	upload(t, s, dagID, map[string]string{
		"dag.yaml": document(dagID, m.taskUser, fmt.Sprintf("{task_id: a, operator: bash, bash_command: '%s', %s}", script, fields)),
	})
	return s.Trigger(dagID, nil), func() bool { return exec.Command("pgrep", "-u", m.taskUser, "-xf", sleep).Run() == nil }
}

func (m machine) endings(t *testing.T, s *harness.Server) {
	run, sleeps := m.hang(t, s, "cancelled", "", "echo began $((6*7));")
	harness.Eventually(t, "the task's child", sleeps)
	harness.Eventually(t, "the running task's log", func() bool { return strings.Contains(run.Log("a", 1), "began 42") })
	s.Must(http.MethodPost, run.Path+"/cancel", nil)
	harness.Eventually(t, "the task's last words", func() bool { return strings.Contains(run.Log("a", 1), "told 42") })
	harness.Eventually(t, "the end of the task's child", func() bool { return !sleeps() })

	run, sleeps = m.hang(t, s, "late", "execution_timeout: 1s", "")
	fails(t, run, "a", "execution_timeout")
	equal(t, sleeps(), false)

	// The task's parent is Baram's process for that user, which the kernel may kill for want of memory.
	run, sleeps = m.hang(t, s, "orphaned", "", "sleep 1; kill -9 $PPID;")
	fails(t, run, "a", "cannot run the task as the user "+m.taskUser)
	equal(t, sleeps(), false)
}

func (m machine) crash(t *testing.T, s *harness.Server) {
	_, sleeps := m.hang(t, s, "crashed", "", "")
	harness.Eventually(t, "the task's child", sleeps)
	s.Kill()
	harness.Eventually(t, "the end of the task's child", func() bool { return !sleeps() })
}

func (m machine) unknownUser(t *testing.T, s *harness.Server) {
	mark := filepath.Join(m.dir, fmt.Sprint("ran-", rand.Uint32()))
	task := "{task_id: a, operator: bash, bash_command: touch " + mark + "}"
	upload(t, s, "unknown", map[string]string{"dag.yaml": document("unknown", "no-such-user", task)})
	fails(t, s.Trigger("unknown", nil), "a", `run_as_user is "no-such-user"`, "has no such user")
	_, err := os.Stat(mark)
	equal(t, os.IsNotExist(err), true)
}

// The account nobody has no home, and cannot read the file that names it.
func (m machine) defaultImpersonation(t *testing.T) {
	home := t.TempDir()
	settings := "[core]\ndefault_impersonation = nobody\ndefault_timezone = Asia/Seoul\n"
	must(t, os.WriteFile(filepath.Join(home, "airflow.cfg"), []byte(settings), 0o600))
	s := m.newServer(t, true, harness.Options{Env: []string{"AIRFLOW_HOME=" + home}})
	s.Start()
	upload(t, s, "usual", map[string]string{
		"lib.py": "def zone():\n    from airflow.configuration import conf\n    return conf.get('core', 'default_timezone')",
		"dag.yaml": `
dag_id: usual
tasks:
- {task_id: usual, operator: bash, bash_command: id -un}
- {task_id: own, operator: bash, bash_command: id -un, run_as_user: root}
- {task_id: zone, operator: python, python_callable: "lib:zone"}`,
	})
	run := s.Trigger("usual", nil)
	run.Expect("success")
	equal(t, run.Result("usual"), "nobody")
	equal(t, run.Result("own"), "root")
	equal(t, run.Result("zone"), "Asia/Seoul")
}

// The grace is longer than a test waits, so the server stops in time only if the sensors yield between two pokes.
func (m machine) sensorsYield(t *testing.T) {
	s := m.newServer(t, false, harness.Options{Flags: []string{"--shutdown-grace", "1h"}})
	s.Start()
	arrived := filepath.Join(m.dir, "arrived")
	s.Upload(document("native", m.taskUser, fmt.Sprintf(
		"{task_id: a, operator: bash_sensor, mode: poke, poke_interval: 1s, bash_command: 'echo $((6*7))nd; test -e %s'}", arrived)))
	upload(t, s, "pokes", map[string]string{"dag.py": fmt.Sprintf(`
import os
from airflow import DAG
from airflow.sensors.python import PythonSensor

with DAG("python", schedule=None):
    PythonSensor(task_id="a", run_as_user=%q, poke_interval=1, python_callable=lambda: print("42nd") or os.path.exists(%q))
`, m.taskUser, arrived)})
	runs := []harness.Run{s.Trigger("native", nil), s.Trigger("python", nil)}
	for _, run := range runs {
		run.Await("a", "running")
		harness.Eventually(t, "a poke", func() bool { return strings.Contains(run.Log("a", 1), "42nd") })
	}
	s.Stop()
	must(t, os.WriteFile(arrived, nil, 0o600))
	s.Start()
	for _, run := range runs {
		run.Expect("success")
		equal(t, run.Task("a").Int("try_number"), 1)
	}
}
