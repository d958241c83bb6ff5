package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
)

// steadyLoad keeps triggering a small pipeline while a test breaks things, and afterwards checks that nothing was lost.
type steadyLoad struct {
	t      *testing.T
	ledger string // Each try adds a line as it starts.
	stop   func()

	mu           sync.Mutex
	acknowledged []string
	announced    map[string]bool
}

func startLoad(t *testing.T, servers ...*harness.Server) *steadyLoad {
	l := &steadyLoad{t: t, ledger: filepath.Join(t.TempDir(), "ledger"), announced: map[string]bool{}}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.announced[string(body)] = true
		}
	}))
	t.Cleanup(receiver.Close)
	// The background job would outlive its task if nothing ended the whole process group.
	command := fmt.Sprintf(`'sleep 600 >/dev/null 2>&1 & echo "$! {{ run_id }} {{ ti.task_id }} {{ ti.try_number }}" >> %s; sleep 0.05; kill $!; echo done'`, l.ledger)
	servers[0].Upload(fmt.Sprintf(`
dag_id: steady
max_active_runs: 4
on_success_callback: {url: %q, body: "{{ run_id }}"}
default_args: {retries: 1000, retry_delay: 0}
tasks:
- {task_id: a, operator: bash, bash_command: %[2]s}
- {task_id: b, operator: bash, bash_command: %[2]s, upstream: [a]}
- {task_id: c, operator: bash, bash_command: %[2]s, upstream: [a]}
`, receiver.URL, command))
	done := make(chan struct{})
	var clients sync.WaitGroup
	l.stop = sync.OnceFunc(func() {
		close(done)
		clients.Wait()
	})
	t.Cleanup(func() { go l.stop() })
	for i, s := range servers {
		clients.Go(func() {
			for n := 0; ; n++ {
				select {
				case <-done:
					return
				case <-time.After(time.Duration(len(servers)) * 150 * time.Millisecond):
					l.trigger(s, fmt.Sprintf("run-%d-%d", i, n))
				}
			}
		})
	}
	return l
}

func (l *steadyLoad) trigger(s *harness.Server, runID string) {
	response, err := s.Try(http.MethodPost, "/dags/steady/dagRuns", harness.Object{"dag_run_id": runID})
	if err == nil && response.Status == http.StatusOK {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.acknowledged = append(l.acknowledged, runID)
	} else if err == nil && response.Status != http.StatusServiceUnavailable {
		l.t.Errorf("a trigger got %d %s", response.Status, response.Body)
	}
}

func (l *steadyLoad) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.acknowledged)
}

// awaitProgress returns once further triggers have been acknowledged.
func (l *steadyLoad) awaitProgress(triggers int) {
	l.t.Helper()
	goal := l.count() + triggers
	harness.Eventually(l.t, "triggers to be acknowledged", func() bool { return l.count() >= goal })
}

// verify checks that every acknowledged run succeeds and is announced, no try started twice, and no process is left.
func (l *steadyLoad) verify(s *harness.Server) {
	l.t.Helper()
	l.stop()
	for _, runID := range l.acknowledged {
		run := s.Run("steady", runID)
		run.Expect("success")
		equal(l.t, run.Result("c"), "done")
		harness.Eventually(l.t, "the webhook of "+runID, func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			return l.announced[runID]
		})
	}
	ledger, err := os.ReadFile(l.ledger)
	equal(l.t, err, nil)
	tries := map[string]bool{}
	for line := range strings.Lines(string(ledger)) {
		pid, try, _ := strings.Cut(line, " ")
		if tries[try] {
			l.t.Errorf("started twice: %s", try)
		}
		tries[try] = true
		number, _ := strconv.Atoi(pid)
		harness.Eventually(l.t, "the end of process "+line, func() bool { return !isSleeping(number) })
	}
	l.t.Logf("%d runs and %d tries", len(l.acknowledged), len(tries))
}

// isSleeping reports whether a process id is that of one of the tests' long sleeps.
func isSleeping(pid int) bool {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return string(command) == "sleep\x00600\x00"
}

// gated returns a DAG whose tasks run until a file appears, and the function that makes it.
func gated(t *testing.T, fields string, taskIDs ...string) (document string, open func()) {
	gate := filepath.Join(t.TempDir(), "gate")
	document = "dag_id: gated\n" + fields + "\ntasks:\n"
	for _, id := range taskIDs {
		document += fmt.Sprintf("- {task_id: %s, operator: bash, bash_command: 'until [ -e %s ]; do sleep 0.05; done; echo through'}\n", id, gate)
	}
	return document, func() { equal(t, os.WriteFile(gate, nil, 0o600), nil) }
}
