//go:build airflow3

package hosted_test

import (
	"net/http"

	"github.com/baram-dev/baram/e2e/harness"
)

// A cron line or a timedelta names the time at which a run is due, and not the end of an interval.
func dueDates(s site) {
	for _, dagID := range []string{"by_cron", "by_delta"} {
		for _, day := range []string{"2024-03-10", "2024-03-11"} {
			run := s.Run(dagID, "scheduled__"+day+"T00:00:00+00:00")
			harness.Eventually(s.t, run.Path, func() bool { return s.Do(http.MethodGet, run.Path, nil).Status == http.StatusOK })
			run.Expect("success")
			s.returns(run, map[string]string{"dates": `["` + day + `", "` + day + `", true]`})
		}
	}
}

func namesAndRules(s site) {
	run := s.Trigger("model", nil)
	run.Expect("failed")
	if s.minor >= 2 { // Airflow 3.1.0 itself lacks one of the names that it lists.
		s.returns(run, map[string]string{"lacking_names": `[]`})
	}
	s.states(run, map[string]string{"after_one_success": "success", "after_none": "upstream_failed"})
}

// The tasks' own delay is a day, so only the policy's can bring a second try.
func retryPolicy(s site) {
	run := s.Trigger("policy", nil)
	run.Await("KeyError", "failed")
	run.Await("ConnectionError", "failed")
	run.Await("ValueError", "up_for_retry")
	for id, tries := range map[string]int{"KeyError": 1, "ConnectionError": 2} {
		if got := run.Task(id).Int("try_number"); got != tries {
			s.t.Errorf("%s had %d tries, want %d", id, got, tries)
		}
	}
	s.holds(run.Log("ConnectionError", 1), "The task failed: ConnectionError: no (retry policy: it comes back at once)")
}

func schedulersListener(s site) {
	reply := s.TryUpload("bundle=listening", map[string]string{
		"dags/listened.py": "from airflow.sdk import DAG\ndag = DAG('listened')",
		"plugins/alerts.py": `
from airflow.listeners import hookimpl
from airflow.plugins_manager import AirflowPlugin

class Alerts:
    @hookimpl
    def on_dag_run_failed(self, dag_run, msg): ...

class Plugin(AirflowPlugin):
    name, listeners = "alerts", [Alerts()]`,
	})
	if reply.Status != http.StatusBadRequest {
		s.t.Errorf("the upload got the status %d", reply.Status)
	}
	s.holds(reply.Body, "plugins/alerts.py: Baram calls listeners only for task instances, and not on_dag_run_failed")
}
