package operators_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
)

// decision puts what a failed try asks of the scheduler into words.
func decision(report runnertest.Report) string {
	switch {
	case report.Status != protocol.Failed:
		return string(report.Status)
	case report.NoRetry:
		return "fail"
	case report.RetryDelay != nil:
		return "retry in " + report.RetryDelay.String()
	}
	return "retry"
}

func TestARetryPolicyDecidesByTheCause(t *testing.T) {
	t.Parallel()
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }))
	defer busy.Close()
	const policy = `retry_policy: {default: %s, rules: [
  {exit_code: [2, 3], error: lock, retry_delay: 0},
  {exit_code: 3, action: fail, reason: bad input},
  {status_code: 429, retry_delay: 5m},
  {error: "^timed out"}]}, `
	b := newBench(t)
	b.Connections["http_default"] = protocol.Connection{Type: "http", Host: busy.URL}
	for _, c := range []struct{ otherwise, task, want, inError string }{
		{"fail", `operator: bash, bash_command: "echo deadlock; exit 3"`, "retry in 0s", "deadlock"},
		{"retry", `operator: bash, bash_command: "exit 3"`, "fail", "code 3 (retry policy: bad input)"},
		{"retry", `operator: bash, bash_command: "exit 2"`, "retry", "code 2"},
		{"fail", `operator: bash, bash_command: "exit 2"`, "fail", "(retry policy: not to be retried)"},
		{"fail", `operator: bash, bash_command: "exit 99"`, string(protocol.Skipped), ""},
		{"fail", `operator: bash, bash_command: "sleep 60", execution_timeout: 0.05`, "retry", "timed out"},
		{"fail", `operator: http, endpoint: /orders`, "retry in 5m0s", "429"},
		// What fails a task for good stays so, whichever rule it would match.
		{"retry", `operator: bash_sensor, bash_command: "echo lock; exit 2", retry_exit_code: 1`, "fail", "code 2"},
	} {
		report := b.Run(b.Task(fmt.Sprintf(policy, c.otherwise) + c.task))
		if got := decision(report); got != c.want || !strings.Contains(report.Error, c.inError) {
			t.Errorf("%s: got %q with the error %q, want %q with %q", c.task, got, report.Error, c.want, c.inError)
		}
	}
}
