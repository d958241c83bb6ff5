package callbacks

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
)

// lateAlerts describes what has come, each message once however often it was sent.
func lateAlerts(t *testing.T, r *receiver) (alerts []string) {
	seen := map[string]bool{}
	for _, m := range r.all() {
		var event struct {
			Type string
			Data harness.Object
		}
		if err := json.Unmarshal([]byte(m.Body), &event); err != nil {
			t.Fatal(err)
		}
		if !seen[m.id()] {
			seen[m.id()] = true
			alerts = append(alerts, fmt.Sprint(m.Path, " ", event.Type, " ", event.Data["dag_run_id"], " ", event.Data["state"]))
		}
	}
	slices.Sort(alerts)
	return alerts
}

func TestLateWorkIsAnnouncedOnceAcrossACrash(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		r := listen(t, nil)
		s.Must("POST", "/webhooks", r.into(`{"url": "RECEIVER/all", "types": ["dag_run.late"]}`))
		s.Upload(r.into(`
dag_id: stuck
is_paused_upon_creation: true
deadline: [{after: 0.2s}, {after: 1d}]
on_deadline_callback: {url: RECEIVER/dag}
tasks:
  - {task_id: load, operator: empty, deadline: {after: 3s}, on_deadline_callback: {url: RECEIVER/task}}`), `
dag_id: prompt
deadline: [{after: 1d}, {after: 1d, reference: average_runtime, min_runs: 1}]
tasks: [{task_id: load, operator: empty}]`)
		s.Trigger("prompt", nil).Expect("success")
		s.Trigger("prompt", nil).Expect("success")
		run := s.Trigger("stuck", `{"dag_run_id": "r"}`)
		r.await(2)
		s.Kill()
		s.Start()
		harness.Eventually(t, "the task's alert", func() bool { return len(lateAlerts(t, r)) >= 3 })
		equal(t, "late", s.Get("/deadlines").Int("total_entries"), 2)
		equal(t, "pending", s.Get("/deadlines?state=pending").Int("total_entries"), 1)

		s.Must("PATCH", "/dags/stuck", `{"is_paused": false}`)
		run.Expect("success")
		s.Must("POST", run.Path+"/clear", `{"dry_run": false}`)
		run.Expect("success")
		equal(t, "alerts", fmt.Sprint(lateAlerts(t, r)), "[/all dag_run.late r queued /dag dag_run.late r queued /task task.late r none]")
		equal(t, "deliveries", s.Get("/webhookDeliveries").Int("total_entries"), 3)
		equal(t, "open", s.Get("/deadlines?state=late&state=pending").Int("total_entries"), 0)
		equal(t, "missed", s.Get("/deadlines?state=missed").Int("total_entries"), 2)
		s.Must("DELETE", run.Path, nil)
		equal(t, "missed, after the run's deletion", s.Get("/deadlines?state=missed").Int("total_entries"), 0)
	})
}

func TestARunThatIsHeldBackIsLateBeforeItExists(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		r := listen(t, nil)
		s.Upload(r.into(`
dag_id: often
schedule: {every: 1s}
max_active_runs: 1
deadline: {after: 0.1s}
on_deadline_callback: {url: RECEIVER, body: "{{ run_id }}"}
tasks: [{task_id: gate, operator: time_delta_sensor, delta: 1d, mode: reschedule}]`))
		r.await(3)
		s.Kill()
		s.Start()
		before := s.Get("/deadlines").Int("total_entries")
		harness.Eventually(t, "a further alert", func() bool { return s.Get("/deadlines").Int("total_entries") > before })
		s.Must("PATCH", "/dags/often", `{"is_paused": true}`)

		late := s.Get("/deadlines").List("deadlines")
		equal(t, "runs", s.Get("/dags/often/dagRuns").Int("total_entries"), 1)
		equal(t, "deliveries", s.Get("/webhookDeliveries").Int("total_entries"), len(late))
		runIDs := map[string]bool{}
		for n, deadline := range late {
			runID := deadline.String("dag_run_id")
			runIDs[runID] = true
			equal(t, runID+" exists", deadline["run_exists"] == true, n == 0)
			harness.Eventually(t, "the alert of "+runID, func() bool {
				return slices.ContainsFunc(r.all(), func(m message) bool { return m.Body == runID })
			})
		}
		equal(t, "late runs", len(runIDs), len(late))

		listed, err := exec.Command(harness.Binary(t), "dags", "list-late", "often", "--data-dir", s.DataDir).CombinedOutput()
		if err != nil || strings.Count(string(listed), "scheduled__") != len(late) {
			t.Errorf("list-late ended with %v, and printed:\n%s", err, listed)
		}

		// Without a schedule they will never be created, and retention takes them along with the old run.
		s.Upload(`{dag_id: often, tasks: [{task_id: gate, operator: empty}]}`)
		s.Must("POST", s.Run("often", late[0].String("dag_run_id")).Path+"/cancel", nil)
		equal(t, "missed", s.Get("/deadlines?state=missed").Int("total_entries"), len(late))
		s.Must("PATCH", "/dags/often", `{"is_paused": false}`)
		s.Trigger("often", nil).Expect("success")
		s.Trigger("often", nil).Expect("success")
		harness.Eventually(t, "retention", func() bool {
			s.Must("POST", "/db/clean", map[string]any{"clean_before_timestamp": time.Now(), "tables": []string{"dag_run"}})
			return s.Get("/deadlines?state=missed").Int("total_entries") == 0
		})
	})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
