// Package admin tests, against a real server, what whoever runs Baram does: retention, backups, keys, metrics, TLS,
// proxies and confined tokens.
package admin

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/models"
)

const otherKey = "ffeeddccbbaa99887766554433221100ffeeddccbbaa99887766554433221100"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func refusesToStart(t *testing.T, s *harness.Server, cause string) {
	t.Helper()
	if err := s.TryStart(); err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("want a refusal that names %s, got %v", cause, err)
	}
}

// baram runs the CLI on a server's data folder, and checks its exit code and that its output, with blanks folded, has a text.
func baram(t *testing.T, s *harness.Server, code int, text string, args ...string) {
	t.Helper()
	cmd := exec.Command(harness.Binary(t), append(args, "--data-dir", s.DataDir)...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(strings.Join(strings.Fields(string(output)), " "), text) {
		t.Fatalf("baram %v: %s, want %d and %q:\n%s", args, cmd.ProcessState, code, text, output)
	}
}

func newToken(s *harness.Server, role string, dags ...string) (header string) {
	return "Bearer " + s.Must("POST", "/tokens", map[string]any{"name": "ci", "role": role, "dags": append([]string{}, dags...)}).String("token")
}

const regional = "{dag_id: sales, tasks: [{task_id: load, operator: bash, bash_command: 'echo {{ var.value.region }} {{ conn.db.host }}'}]}"

func setUpSales(s *harness.Server) {
	s.Must("POST", "/variables", map[string]string{"key": "region", "value": "seoul"})
	s.Must("POST", "/connections", map[string]string{"connection_id": "db", "conn_type": "generic", "host": "warehouse"})
	s.Upload(regional)
}

func runSales(t *testing.T, s *harness.Server) harness.Run {
	t.Helper()
	run := s.Trigger("sales", nil)
	run.Expect("success")
	equal(t, "the result", run.Result("load"), "seoul warehouse")
	return run
}

func TestARestoredServerGoesOn(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Flags: []string{"--shutdown-grace", "0"}})
	setUpSales(s)
	done, token := runSales(t, s), newToken(s, "Viewer")
	upload := s.TryUpload("bundle=slow", map[string]string{
		"slow.yaml": `{dag_id: slow, tasks: [{task_id: t, operator: bash, retries: 1, retry_delay: 0, bash_command: '. "$BARAM_FILES/job.sh"; echo ended'}]}`,
		"job.sh":    `[ "$AIRFLOW_CTX_TRY_NUMBER" = 2 ] || sleep 600`,
	})
	equal(t, upload.Body, upload.Status, 200)
	running := s.Trigger("slow", nil)
	running.Await("t", "running")

	archive := filepath.Join(t.TempDir(), "nightly.tar.gz")
	baram(t, s, 0, "secret key", "db", "backup", archive)
	baram(t, s, 1, "already has baram.db", "db", "restore", archive)
	later := runSales(t, s)
	s.Stop()

	restored := harness.New(t, harness.Options{Env: []string{"BARAM_SECRET_KEY=" + otherKey}})
	baram(t, restored, 0, "Restored", "db", "restore", archive)
	refusesToStart(t, restored, "BARAM_SECRET_KEY")
	restored.Options.Env = nil
	restored.Start()
	equal(t, "the old log is there", strings.Contains(restored.Run("sales", done.ID).Log("load", 1), "seoul warehouse"), true)
	equal(t, "the old token", restored.Do("GET", done.Path, nil, "Authorization", token).Status, 200)
	equal(t, "a run after the backup", restored.Do("GET", later.Path, nil).Status, 404)
	restored.Run("slow", running.ID).Expect("success")
	runSales(t, restored)
}

func TestRotatingTheSecretKey(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		setUpSales(s)
		s.Must("POST", "/webhooks", `{"conn_id": "alerts", "dags": ["none"]}`)
		signing, old := s.Get("/webhooks/secret").String("secret"), newToken(s, "Viewer")
		status := func(token string) int { return s.Do("GET", "/dags", nil, "Authorization", token).Status }
		useKeys := func(key, previous string) {
			s.Options.Env = []string{"BARAM_SECRET_KEY=" + key, "BARAM_PREVIOUS_SECRET_KEYS=" + previous}
		}
		s.Stop()

		useKeys(otherKey, "")
		refusesToStart(t, s, "BARAM_PREVIOUS_SECRET_KEYS")
		useKeys(otherKey, harness.SecretKey)
		s.Start()
		equal(t, "the old token, while the old key is listed", status(old), 200)
		fresh := newToken(s, "Viewer")
		s.Stop()

		useKeys(otherKey, "")
		s.Start()
		equal(t, "the old token", status(old), 401)
		equal(t, "the new token", status(fresh), 200)
		equal(t, "the signing secret", s.Get("/webhooks/secret").String("secret"), signing)
		equal(t, "the subscription", s.Get("/webhooks").List("webhooks")[0]["conn_id"], "alerts")
		runSales(t, s)
		s.Stop()

		useKeys(harness.SecretKey, "")
		refusesToStart(t, s, "BARAM_SECRET_KEY")
	})
}

func TestRetentionBySettingAndByHand(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		setUpSales(s)
		ancient, old, recent, newest := runSales(t, s), runSales(t, s), runSales(t, s), runSales(t, s)
		exists := func(run harness.Run) bool { return s.Do("GET", run.Path, nil).Status == 200 }
		logged := func(run harness.Run) bool { return strings.Contains(run.Log("load", 1), "seoul warehouse") }
		s.Stop()
		store := s.Options.Database.Open(t)
		for run, days := range map[string]int{ancient.ID: 400, old.ID: 40} {
			check(t, store.Write(t.Context(), func(tx *gorm.DB) error {
				then := models.Now().AddDate(0, 0, -days)
				return errors.Join(tx.Exec("UPDATE dag_runs SET end_date = ? WHERE run_id = ?", then, run).Error,
					tx.Exec("UPDATE attempts SET end_date = ? WHERE run_pk IN (SELECT id FROM dag_runs WHERE run_id = ?)", then, run).Error)
			}))
		}
		check(t, store.Close())

		s.Options.Flags = []string{"--retention", "365d", "--task-log-retention", "30d"}
		s.Start()
		harness.Eventually(t, "the ancient run to go", func() bool { return !exists(ancient) })
		equal(t, "the logs of the old and the recent run", fmt.Sprint(logged(old), logged(recent)), "false true")
		equal(t, "the old result", old.Result("load"), "seoul warehouse")

		clean := []string{"db", "clean", "--clean-before-timestamp", time.Now().Format(time.RFC3339Nano), "-o", "plain", "-t", "dag_run"}
		baram(t, s, 0, "dag_run 2", append(clean, "--dry-run")...)
		baram(t, s, 2, "--yes", clean...)
		equal(t, "the old run is there", exists(old), true)
		baram(t, s, 0, "dag_run 2", append(clean, "--yes", "--skip-archive")...)
		equal(t, "what is left", fmt.Sprint(exists(old), exists(recent), logged(newest)), "false false true")
		runSales(t, s)
	})
}

func TestMetricsFollowTheWork(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		shows := func(lines ...string) {
			t.Helper()
			for _, line := range lines {
				harness.Eventually(t, line, func() bool {
					_, metrics := call(t, http.DefaultClient, "GET", s.URL+"/metrics", "")
					return strings.Contains(metrics, "\n"+line+"\n")
				})
			}
		}
		gate := filepath.Join(t.TempDir(), "open")
		s.Must("POST", "/pools", `{"name": "db", "slots": 1}`)
		s.Upload(`{dag_id: sales, default_args: {operator: bash, pool: db, bash_command: 'until [ -e "` + gate + `" ]; do sleep 0.05; done'},
  tasks: [{task_id: a}, {task_id: b}, {task_id: c}]}`)
		run := s.Trigger("sales", nil)
		shows(`baram_leader 1`, `baram_pool_used_slots{pool="db"} 1`, `baram_pool_wanted_slots{pool="db"} 2`, `baram_dag_runs{state="running"} 1`)
		check(t, os.WriteFile(gate, nil, 0o600))
		run.Expect("success")
		shows(`baram_task_instances_ended_total{state="success"} 3`, `baram_dag_runs_ended_total{state="success"} 1`,
			`baram_pool_used_slots{pool="db"} 0`, `baram_task_lag_seconds{state="scheduled"} 0`)
	})
}

func TestEachEndOfALogHasItsOwnLimit(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Flags: []string{"--task-log-head-size", "1kB", "--task-log-tail-size", "7kB"}})
	s.Upload(`{dag_id: loud, tasks: [{task_id: count, operator: bash, bash_command: seq 100000 109999}]}`)
	run := s.Trigger("loud", nil)
	run.Expect("success")
	log := run.Log("count", 1)
	for line, kept := range map[int]bool{100001: true, 100200: false, 108900: false, 109100: true, 109999: true} {
		equal(t, fmt.Sprint("line ", line, " is kept"), strings.Contains(log, fmt.Sprint("\n", line, "\n")), kept)
	}
}
