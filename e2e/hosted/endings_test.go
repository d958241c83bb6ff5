//go:build airflow3

package hosted_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func endings(s site) {
	run := s.Trigger("endings", nil)
	run.Expect("failed")
	s.calledBack("endings", map[string]string{
		"second_time":  "execute 1, retry 1 KeyError, execute 2, success 2",
		"for_good":     "execute 1, failure 1 AirflowFailException",
		"skips":        "execute 1, skipped 1",
		"exits":        "execute 1, failure 1 SystemExit",
		"slow":         "execute 1, failure 1 AirflowTaskTimeout",
		"deaf":         "execute 1, failure 1 AirflowException",
		"not_a_number": "execute 1, failure 1 AirflowRuntimeError",
		"heard":        "running, execute 1, success 1, success",
	})
	// The server's callback for a retry runs beside the next try.
	if noted := s.noted("endings.killed"); strings.Count(noted, "AirflowException") != 2 {
		s.t.Errorf("the killed task noted %q", noted)
	}
	s.holds(s.noted("endings.killed"), "retry 1", "failure 2")
	s.holds(s.noted("endings"), "task_failure ")

	for id, text := range map[string]string{
		"second_time":  "ValueError: the cause\n\nThat exception was the cause of this one:\n\nTraceback",
		"for_good":     "The task failed: AirflowFailException: no use",
		"killed":       "The task failed: the Python process was ended by signal 9",
		"deaf":         "The task failed: timed out",
		"not_a_number": "JSON cannot hold the number NaN",
	} {
		s.holds(run.Log(id, 1), text)
	}
	var mails string
	for len(s.inbox) > 0 { // Each was sent before its task or its callback ended.
		mails += string((<-s.inbox).Data)
	}
	if strings.Count(mails, "To: team@example.com") != 1 || strings.Count(mails, "To: lost@example.com") != 1 {
		s.t.Errorf("the mails are:\n%s\nThe log is:\n%s", mails, run.Log("for_good", 1))
	}

	s.Trigger("succeeds", harness.Object{"conf": harness.Object{"n": 1}}).Expect("success")
	s.calledBack("succeeds", map[string]string{"": "success last {'n': 1}"})
}

// A task that is marked ends with all that it has started, and its callback runs once.
func marks(s site) {
	run := s.Trigger("marked", nil)
	for _, id := range []string{"stubborn", "willing"} {
		run.Await(id, "running")
		harness.Eventually(s.t, id+" to start its command", func() bool { return strings.Contains(run.Log(id, 1), "- started\n") })
		s.Must(http.MethodPatch, run.Path+"/taskInstances/"+id, harness.Object{"new_state": "failed", "dry_run": false})
	}
	run.Expect("failed")
	for _, id := range []string{"stubborn", "willing"} {
		harness.Eventually(s.t, id+" to end", func() bool { return strings.Contains(run.Log(id, 1), "The task failed") })
	}
	const once = "execute 1, failure 1 AirflowException"
	s.calledBack("marked", map[string]string{"stubborn": once, "willing": once})
	pid, err := strconv.Atoi(s.noted("stubborn.pid"))
	if err != nil || runnertest.Alive(pid) {
		s.t.Errorf("the command %d still runs: %v", pid, err)
	}
}

func TestAirflow3CallsBackOnceAcrossACrash(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{}, "tasks", "endings.py")
	run := s.Trigger("crashing", nil)
	harness.Eventually(t, "both tasks to hang", func() bool {
		return s.noted("crashing.lost") != "" && strings.Contains(s.noted("crashing.calling_back"), "failure")
	})
	s.Kill()
	s.Start()
	run.Expect("failed")
	s.calledBack("crashing", map[string]string{
		"lost": "execute 1, failure 1 AirflowException", "calling_back": "execute 1, failure 1 ZeroDivisionError",
	})
}
