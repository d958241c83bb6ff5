//go:build airflow3

package hosted_test

import (
	"database/sql"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
)

// A worker or a pod asks over HTTP what the server's own tasks ask directly, and keeps the upload in another folder.
func TestAirflow3AwayFromTheServer(t *testing.T) {
	t.Parallel()
	broker := testbroker.Start(t, testbroker.Redis).NewURL(t)
	options := harness.Options{Flags: []string{"--executor", "queue", "--broker", broker}, Env: []string{clearStateOnSuccess}}
	s := start(t, options, "tasks", "history.py", "endings.py", "waiting.py", "alone.py", "state.py")
	worker := s.NewWorker("--broker", broker, "--python", s.python, "--kill-grace", "2s")
	worker.Command = append([]string{"env"}, append(s.Options.Env, harness.Binary(t))...)
	worker.Start()
	s.part("history", history)
	s.part("waiting", waiting)
	s.part("endings", endings)
	s.part("state", taskState)
	s.part("the command of a pod", commandOfAPod)
}

// No worker serves the task's queue, so its attempt waits for the command that a pod would run.
func commandOfAPod(s site) {
	run := s.Trigger("alone", harness.Object{"conf": harness.Object{"word": "$(echo injected)"}})
	run.Await("in_a_pod", "queued")
	db, err := sql.Open("sqlite", "file:"+filepath.Join(s.DataDir, "baram.db")+"?mode=ro&_pragma=busy_timeout(60000)")
	if err != nil {
		s.t.Fatal(err)
	}
	defer db.Close()
	var attempt string
	if err := db.QueryRow("SELECT id FROM attempts WHERE task_id = 'in_a_pod'").Scan(&attempt); err != nil {
		s.t.Fatal(err)
	}
	token := s.Must(http.MethodPost, "/tokens", harness.Object{"name": "pod", "role": "Worker"}).String("token")
	tokenFile := filepath.Join(s.t.TempDir(), "token")
	if err := os.WriteFile(tokenFile, []byte(token), 0o600); err != nil {
		s.t.Fatal(err)
	}
	pod := exec.Command(harness.Binary(s.t), "run-attempt", "--attempt", attempt, "--token-file", tokenFile,
		"--server", s.URL, "--python", s.python, "--data-dir", s.t.TempDir())
	pod.Env = append(pod.Environ(), s.Options.Env...)
	if output, err := pod.CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %s", err, output)
	}
	run.Expect("success")
	s.returns(run, map[string]string{"in_a_pod": `"green $(echo injected)"`})
}
