//go:build airflow3 && linux

package runas

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// The rule in sudoers allows only `baram run-as`, so the task SDK's own use of sudo would fail here.
func TestAirflow3RunsAsAUser(t *testing.T) {
	m := newMachine(t)
	// The pinned environment may lie where these accounts cannot read it. Root must not write to the developer's cache.
	command(t, harness.Root(".tools", "sdk", "bin", "uv"), "pip", "sync", "--quiet", "--no-cache", "--system-certs",
		"--python", m.python, harness.Root("testkit", "airflowtest", "requirements.txt"))
	command(t, "chown", "-R", m.serverUser, m.dir+"/venv") // The upload then leaves what it imports compiled.
	s := m.newServer(t, false, harness.Options{Flags: []string{"--parse-timeout", "10m"}})
	s.Start()
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "api_secret", "value": "hunter2hunter2"})
	upload(t, s, "hosted", map[string]string{"dag.py": fmt.Sprintf(`
import os
from airflow.sdk import DAG, Variable, task

with DAG("hosted"):
    @task.bash(run_as_user=%q)
    def who(dag_run):
        print("is", Variable.get("api_secret"))
        return f"echo $(id -un) {os.environ['HOME']} " + "{{ dag_run.conf.word }}"

    who()
`, m.taskUser)})
	run := s.Trigger("hosted", harness.Object{"conf": harness.Object{"word": "$(echo injected)"}})
	run.Expect("success")
	equal(t, run.Result("who"), fmt.Sprintf("%[1]s %[2]s/%[1]s $(echo injected)", m.taskUser, m.dir))
	equal(t, run.Task("who")["unixname"], m.taskUser)
	equal(t, strings.Contains(run.Log("who", 1), "\nis ***\n"), true)
}
