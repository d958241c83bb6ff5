package callbacks

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestAPasswordReachesItsTaskAndNobodyElse(t *testing.T) {
	t.Parallel()
	// Every encoding of a secret keeps its plain middle, so that is what to look for.
	const password, fromEnvironment, middle = `p@ss "Zq7hunter" $/ü`, "env-Zq7hunter-2", "Zq7hunter"
	options := harness.Options{
		Flags: []string{"--log-level", "debug"},
		Env:   []string{"AIRFLOW_CONN_LAKE=postgres://etl:" + fromEnvironment + "@127.0.0.1/lake", "AIRFLOW_VAR_REGION=seoul"},
	}
	harness.Each(t, options, func(t *testing.T, s *harness.Server) {
		r := listen(t, nil)
		s.Must("POST", "/connections", map[string]string{"connection_id": "db", "conn_type": "postgres", "password": password})
		s.Must("POST", "/variables", map[string]string{"key": "region", "value": "stored"})
		s.Must("POST", "/webhooks", r.into(`{"url": "RECEIVER/all"}`))
		s.Upload(r.into(`
dag_id: leaky
default_args:
  on_failure_callback:
    - {url: RECEIVER/slack, format: slack}
    - {url: RECEIVER/own, body: "{{ event.data.error }} {{ conn.db.password }}"}
tasks:
  - task_id: uses
    operator: bash
    append_env: true
    env: {A: "{{ conn.db.password }}", B: "{{ conn.lake.password }}"}
    bash_command: printf %s "$A${B}{{ var.value.region }}$BARAM_SECRET_KEY" | sha256sum | cut -c1-64
  - task_id: prints
    operator: bash
    env: {A: "{{ conn.db.password }}", B: "{{ conn.lake.password }}"}
    bash_command: echo "first $A and $B"; echo "{{ conn.db.get_uri() }}"; echo "login failed for $A" >&2; exit 1
  - {task_id: in_its_error, operator: bash, bash_command: "true", cwd: "/missing/{{ conn.db.password }}"}
  - {task_id: in_a_template, operator: bash, bash_command: "{{ var.value[conn.db.password] }}"}`))
		run := s.Trigger("leaky", nil)
		run.Expect("failed")
		settled(t, s)

		if want := fmt.Sprintf("%x", sha256.Sum256([]byte(password+fromEnvironment+"seoul"))); run.Result("uses") != want {
			t.Errorf("the task did not get the real values, or got the server's key too:\n%s", run.Log("uses", 1))
		}
		shown := map[string]string{"the server's output": s.Output(), "webhooks": fmt.Sprint(r.all())}
		paths := []string{
			run.Path, run.Path + "/taskInstances", run.Path + "/taskInstances/~/xcomEntries", "/dags/leaky/details", "/dags/leaky/tasks",
			"/eventLogs", "/webhookDeliveries", "/connections", "/connections/db", "/config",
		}
		for _, task := range run.Tasks() {
			path := run.Path + "/taskInstances/" + task.String("task_id")
			paths = append(paths, path, path+"/tries", path+"/tries/1", path+"/logs/1")
		}
		for _, path := range paths {
			shown[path] = s.Get(path).Body
		}
		err := filepath.WalkDir(s.DataDir, func(path string, _ fs.DirEntry, _ error) error {
			content, _ := os.ReadFile(path) // A folder, or a scratch file that has just gone, reads as empty.
			shown[path] = string(content)
			return nil
		})
		for place, text := range shown {
			if at := strings.Index(text, middle); at >= 0 || err != nil {
				t.Errorf("%s shows the password: %.300q (%v)", place, text[max(at-100, 0):], err)
			}
		}
		for place, masked := range map[string]string{
			run.Path + "/taskInstances/prints/logs/1": "first *** and ***", run.Path + "/taskInstances/prints": `"A":"***"`, "webhooks": "/missing/***",
		} {
			if !strings.Contains(shown[place], masked) {
				t.Errorf("%s lacks %s: %s", place, masked, shown[place])
			}
		}
	})
}
