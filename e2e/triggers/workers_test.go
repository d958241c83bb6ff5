package triggers_test

import (
	"fmt"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
)

func TestWaitsOfAWorker(t *testing.T) { testWaitsOfAWorker(t, airflow2(t)) }

func testWaitsOfAWorker(t *testing.T, r runtime) {
	t.Parallel()
	broker := testbroker.Start(t, testbroker.Redis).NewURL(t)
	s := r.start(t, harness.Options{Flags: []string{"--executor", "queue", "--broker", broker}})
	worker := s.NewWorker("--broker", broker, "--python", r.python, "--kill-grace", "1s", "--shutdown-grace", "2s")
	worker.Command = []string{
		"env", "NOTES=" + s.notes, fmt.Sprint("AIRFLOW_OF_TEST=", r.airflow), "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT=600", harness.Binary(t),
	}
	worker.Start()
	deferred, pokes := s.Trigger("moved", nil), s.Trigger("pokes", nil)
	s.awaitStart("moved.a", 1)
	for _, name := range []string{"pokes.resting", "pokes.poking"} {
		harness.Eventually(t, "a poke of "+name, func() bool { return len(s.noted(name+".pokes")) > 0 })
	}

	// The trigger needs no worker, and its task then waits for one.
	worker.Stop()
	s.touch("pokes.go", "moved.a.go")
	deferred.Await("a", "queued")
	s.hasNoted("moved.a.resumed", "")

	worker.Start()
	deferred.Expect("success")
	pokes.Expect("success")
	s.endedInFirstTry(deferred, map[string]string{"a": "success"})
	s.endedInFirstTry(pokes, map[string]string{"resting": "success", "poking": "success"})
	s.hasNoted("moved.a.resumed", "1")
	s.hasNoted("pokes.failures", "")
	s.lacks(deferred.Log("a", 1), password, token)
}
