// Package queue tests the queue executor with real servers, workers and brokers.
package queue

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/conformance"
	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
)

type scenario func(t *testing.T, b *testbroker.Broker)

// RabbitMQ is slow to start, so the scenarios share a broker. Those that break it come last.
func TestQueueExecutor(t *testing.T) {
	harness.Binary(t)
	for _, kind := range []string{testbroker.Redis, testbroker.RabbitMQ} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			b := testbroker.Start(t, kind)
			for _, stage := range []map[string]scenario{
				{
					"conformance": conforms, "messages": queuesKeepTheirOrder, "secrets": tlsAndPasswords, "routing": tasksGoToTheirQueues,
					"concurrency": aWorkerTakesNoMoreThanItCanStart, "lost messages": lostAndRepeatedMessagesDoNoHarm,
				},
				{
					"drain": aWorkerDrains, "server restart": workersRideOutTheServersRestart, "failover": workersGoOnThroughFailovers,
					"revoked token": aRevokedWorkerFinishesAndEnds,
				},
				{"frozen broker": theBrokerFallsSilent},
				{"broker restart": theBrokerLosesEverything},
			} {
				tests := map[string]func(*testing.T){}
				for name, test := range stage {
					tests[name] = func(t *testing.T) { test(t, b) }
				}
				harness.Together(t, tests)
			}
		})
	}
}

func conforms(t *testing.T, b *testbroker.Broker) {
	s := install(t, b, "--heartbeat-timeout", conformance.HeartbeatTimeout)
	w := s.startWorker()
	conformance.Run(t, conformance.Executor{Name: "CeleryExecutor", Server: s.Server, Lose: func(t *testing.T) {
		w.Kill()
		s := installation{Server: s.For(t), url: s.url}
		harness.Eventually(t, "the worker to be lost", func() bool { return s.worker(w)["state"] == "lost" })
		harness.Eventually(t, "its try to fail", func() bool { return len(s.worker(w).List("tasks")) == 0 })
		w.Start()
	}})
}

// installation is a server with the queue executor, and its place on a broker.
type installation struct {
	*harness.Server
	url string
}

func serverFlags(url string, flags ...string) []string {
	return append([]string{"--executor", "queue", "--broker", url}, flags...)
}

func install(t *testing.T, b *testbroker.Broker, flags ...string) installation {
	url := b.NewURL(t)
	return installation{harness.Start(t, harness.Options{Flags: serverFlags(url, flags...)}), url}
}

func (s installation) startWorker(flags ...string) *harness.Worker {
	return s.StartWorker(append([]string{"--broker", s.url}, flags...)...)
}

// worker is the worker's entry in /workers, or nil.
func (s installation) worker(w *harness.Worker) harness.Object {
	for _, entry := range s.Get("/workers").List("workers") {
		if entry["worker_id"] == w.ID {
			return entry
		}
	}
	return nil
}

// awaitQueues waits until /queues reads as the lines do.
func (s installation) awaitQueues(t *testing.T, want ...string) {
	t.Helper()
	harness.Eventually(t, fmt.Sprint("the queues ", want), func() bool {
		var got []string
		for _, q := range s.Get("/queues").List("queues") {
			got = append(got, fmt.Sprintf("%s: %v queued, %v running, %v workers", q["name"], q["queued"], q["running"], q["workers"]))
		}
		return slices.Equal(got, want)
	})
}

func (s installation) awaitReason(t *testing.T, run harness.Run, taskID, reason string) {
	t.Helper()
	harness.Eventually(t, "the reason: "+reason, func() bool {
		return slices.ContainsFunc(s.Get(run.Path+"/taskInstances/"+taskID+"/dependencies").List("dependencies"), func(d harness.Object) bool {
			return strings.Contains(d.String("reason"), reason)
		})
	})
}

// gate holds tasks until it opens, and notes each start of theirs.
type gate struct {
	t   *testing.T
	dir string
}

func newGate(t *testing.T) gate { return gate{t, t.TempDir()} }

// dag has a task for each of the queues, named t0, t1 and so on. None has a retry.
func (g gate) dag(dagID string, queues ...string) string {
	document := "dag_id: " + dagID + "\ntasks:\n"
	for i, queue := range queues {
		document += fmt.Sprintf("- {task_id: t%d, queue: %q, operator: bash, bash_command: %s}\n", i, queue,
			fmt.Sprintf(`'cd "%s"; echo {{ dag.dag_id }}/{{ run_id }}/{{ ti.task_id }} >> starts; until [ -e open ]; do sleep 0.2; done; echo through'`, g.dir))
	}
	return document
}

func defaults(tasks int) []string { return slices.Repeat([]string{"default"}, tasks) }

func (g gate) open() { must(g.t, os.WriteFile(filepath.Join(g.dir, "open"), nil, 0o600)) }

func (g gate) starts() []string {
	content, _ := os.ReadFile(filepath.Join(g.dir, "starts")) // It is missing until the first.
	return strings.Fields(string(content))
}

func (g gate) awaitStarts(count int) {
	g.t.Helper()
	harness.Eventually(g.t, fmt.Sprint(count, " starts"), func() bool { return len(g.starts()) >= count })
}

// startedOnce requires that so many tasks have started, and none of them twice.
func (g gate) startedOnce(count int) {
	g.t.Helper()
	starts := slices.Sorted(slices.Values(g.starts()))
	equal(g.t, []int{len(starts), len(slices.Compact(starts))}, []int{count, count})
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("\n got %v\nwant %v", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	equal(t, err, nil)
}
