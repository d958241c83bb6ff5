package triggers_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

const changingFile = `
from either import DAG  # Airflow's
from scripted import Defers

for name, ids in %s.items():
    with DAG(name, schedule=None):
        for task_id in ids:
            Defers(task_id=task_id)
`

func TestDeferredTasksThroughChanges(t *testing.T) { testChanges(t, airflow2(t)) }

func testChanges(t *testing.T, r runtime) {
	t.Parallel()
	s := r.start(t, harness.Options{})
	declare := func(dags string) {
		s.uploadWith(map[string]string{"dags/changing.py": fmt.Sprintf(changingFile, dags)})
	}
	declare(`{"edited": ["kept", "dropped"], "loses_run": ["a"], "deleted": ["a"]}`)
	edited, doomed := s.Trigger("edited", nil), s.Trigger("loses_run", nil)
	s.Trigger("deleted", nil)
	for _, name := range []string{"edited.kept", "edited.dropped", "loses_run.a", "deleted.a"} {
		s.awaitStart(name, 1)
	}
	isKilled := func(name string) {
		t.Helper()
		harness.Eventually(t, "the end of "+name, func() bool { return slices.Contains(s.noted(name+".ends"), "cleaned") })
		s.hasNoted(name+".ends", "killed cleaned")
		s.hasNoted(name+".resumed", "")
	}

	s.Must(http.MethodDelete, doomed.Path, nil)
	isKilled("loses_run.a")
	s.Must(http.MethodDelete, "/dags/deleted", nil)
	isKilled("deleted.a")

	// A run keeps its version, also for a trigger that starts again.
	declare(`{"edited": ["kept"]}`)
	s.Stop()
	s.Start()
	s.awaitStart("edited.dropped", 2)
	s.touch("edited.kept.go", "edited.dropped.go")
	edited.Expect("success")
	s.endedInFirstTry(edited, map[string]string{"kept": "success", "dropped": "success"})
	s.hasNoted("edited.kept.resumed", "1")
	s.hasNoted("edited.dropped.resumed", "1")
}
