package secrets_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestOnKillChangesVariables(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{Flags: []string{"--kill-grace", "2m"}})
	upload(t, s, "stopped.py")
	run := s.Trigger("stopped", nil)
	run.Await("job", "running")
	harness.Eventually(t, "the job's start", func() bool { return strings.Contains(run.Log("job", 1), "the job has started") })
	s.Must(http.MethodPatch, run.Path, harness.Object{"state": "failed"})
	harness.Eventually(t, "on_kill's last change", func() bool {
		return s.Do(http.MethodGet, "/variables/stored", nil).Status == http.StatusNotFound
	})
	holds(t, s.Get("/variables/cancelled").String("value"), "database")
}
