// Package conformance is the suite that every executor passes: the same DAGs, with the same outcomes. Its tasks share no
// folder or port with the test, so they may run in pods, but their processes must be visible in this machine's /proc.
package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// HeartbeatTimeout is the --heartbeat-timeout for the server: soon over, yet safe on a busy machine.
const HeartbeatTimeout = "12s"

// Executor is one under test.
type Executor struct {
	// Name is what the API calls it, as in CeleryExecutor.
	Name string
	// Server has it as its default, with room for six tasks at once. They need bash and python3.
	Server *harness.Server
	// Lose kills, without warning, the runner of the only running task. When it returns, tasks can run again.
	Lose func(t *testing.T)
}

// Run runs the suite as subtests.
func Run(t *testing.T, e Executor) {
	on := func(scenario func(*testing.T, Executor)) func(*testing.T) {
		return func(t *testing.T) {
			own := e
			own.Server = e.Server.For(t)
			scenario(t, own)
		}
	}
	harness.Together(t, map[string]func(*testing.T){
		"results": on(results), "logs": on(logs), "XComs": on(xcoms), "connections": on(connections), "Python": on(python),
		"reschedule": on(reschedule), "timeout": on(timeout), "cancel": on(cancel), "clear": on(clearing),
	})
	t.Run("lost runner", on(lostRunner))
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%.5000s", part, text)
	}
}

// outcomes gives each task's state and number of tries, as in "success/1".
func outcomes(run harness.Run) map[string]string {
	byTask := map[string]string{}
	for _, task := range run.Tasks() {
		byTask[task.String("task_id")] = fmt.Sprintf("%v/%d", task["state"], task.Int("try_number"))
	}
	return byTask
}
