package conformance

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// The ways in which a running task is ended from outside.

// stuck is a run whose task "a" hangs in its first try, in a child process, and succeeds in any other.
type stuck struct {
	harness.Run
	t       *testing.T
	seconds string // No other process sleeps just as long.
}

func startStuck(t *testing.T, s *harness.Server, dagID, fields string, otherTasks ...string) stuck {
	seconds := fmt.Sprint("600.", rand.Uint32())
	s.Upload(fmt.Sprintf(`
dag_id: %s
tasks:
- task_id: a
  operator: bash
  bash_command: 'if [ {{ ti.try_number }} = 1 ]; then sleep %s & echo "child $((6*7))"; wait; fi; echo try {{ ti.try_number }}'
  %s
%s`, dagID, seconds, fields, strings.Join(otherTasks, "\n")))
	return stuck{s.Trigger(dagID, nil), t, seconds}
}

func (s stuck) sleeping() bool {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.ContainsFunc(commands, func(path string) bool {
		command, _ := os.ReadFile(path) // The process may have ended since.
		return string(command) == "sleep\x00"+s.seconds+"\x00"
	})
}

// awaitHang also shows that a log can be read while its task runs.
func (s stuck) awaitHang() {
	s.t.Helper()
	s.Await("a", "running")
	harness.Eventually(s.t, "the running task's log", func() bool { return strings.Contains(s.Log("a", 1), "child 42") })
	harness.Eventually(s.t, "the task's child", s.sleeping)
}

func (s stuck) awaitGone() {
	s.t.Helper()
	harness.Eventually(s.t, "the end of the task's child", func() bool { return !s.sleeping() })
}

func timeout(t *testing.T, e Executor) {
	run := startStuck(t, e.Server, "timeout", "execution_timeout: 3s")
	run.Expect("failed")
	contains(t, run.Task("a").String("error"), "execution_timeout")
	run.awaitGone()
}

func cancel(t *testing.T, e Executor) {
	run := startStuck(t, e.Server, "cancel", "retries: 3")
	run.awaitHang()
	e.Server.Must(http.MethodPost, run.Path+"/cancel", nil)
	run.Expect("failed")
	run.awaitGone()
	equal(t, outcomes(run.Run), "map[a:failed/1]")
}

func clearing(t *testing.T, e Executor) {
	run := startStuck(t, e.Server, "clear", "")
	run.awaitHang()
	for try := 2; try <= 3; try++ { // First while it runs, and then after its success.
		e.Server.Must(http.MethodPost, run.Path+"/clear", harness.Object{"dry_run": false})
		run.Expect("success")
		equal(t, run.Result("a"), fmt.Sprint("try ", try))
		equal(t, run.sleeping(), false)
	}
	contains(t, run.Log("a", 1), "child 42")
}

func lostRunner(t *testing.T, e Executor) {
	s := e.Server
	s.Must(http.MethodPost, "/pools", harness.Object{"name": "single", "slots": 1})
	run := startStuck(t, s, "lost", "pool: single\n  priority_weight: 2\n  retries: 1\n  retry_delay: 0",
		"- {task_id: b, operator: bash, bash_command: 'true', pool: single}")
	run.awaitHang()
	equal(t, run.Task("b")["state"], "scheduled")
	e.Lose(t)
	run.Expect("success")
	equal(t, outcomes(run.Run), "map[a:success/2 b:success/1]")
	first := s.Get(run.Path + "/taskInstances/a/tries/1")
	equal(t, first.String("state"), "failed")
	equal(t, first.String("error") != "", true)
	contains(t, run.Log("a", 1), "child 42")
	equal(t, s.Get("/pools/single").Int("open_slots"), 1)
	run.awaitGone()
}
