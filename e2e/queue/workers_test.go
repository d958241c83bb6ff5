package queue

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
)

func tasksGoToTheirQueues(t *testing.T, b *testbroker.Broker) {
	s, g := install(t, b), newGate(t)
	s.Upload(g.dag("d", "default", "high_cpu", "gpu 바람") + "- {task_id: here, operator: bash, bash_command: 'true', executor: local}")
	run := s.Trigger("d", nil)
	run.Await("here", "success")
	s.awaitQueues(t, "default: 1 queued, 0 running, 0 workers", "gpu 바람: 1 queued, 0 running, 0 workers", "high_cpu: 1 queued, 0 running, 0 workers")

	w := s.startWorker("--queues", "high_cpu,default,high_cpu", "--concurrency", "3")
	s.awaitQueues(t, "default: 0 queued, 1 running, 1 workers", "gpu 바람: 1 queued, 0 running, 0 workers", "high_cpu: 0 queued, 1 running, 1 workers")
	s.awaitReason(t, run, "t2", `No worker takes tasks from the queue "gpu 바람"`)
	equal(t, s.Get("/queues").List("queues")[1]["oldest_queued_at"], run.Task("t2")["queued_when"])
	hostname, _ := os.Hostname()
	entry := s.worker(w)
	equal(t, []any{entry["state"], entry["hostname"], entry["queues"], entry["concurrency"]}, []any{"running", hostname, "[default high_cpu]", 3})
	tasks := map[string]any{}
	for _, task := range entry.List("tasks") {
		tasks[task.String("task_id")] = []any{task["dag_id"], task["dag_run_id"] == run.ID, task["queue"], task["try_number"]}
	}
	equal(t, tasks, "map[t0:[d true default 1] t1:[d true high_cpu 1]]")

	other := s.startWorker("--queues", "gpu 바람")
	g.open()
	run.Expect("success")
	g.startedOnce(3)
	other.Stop()
	s.awaitQueues(t, "default: 0 queued, 0 running, 1 workers", "high_cpu: 0 queued, 0 running, 1 workers")
	equal(t, s.Get("/workers").Int("total_entries"), 1)
}

func aWorkerTakesNoMoreThanItCanStart(t *testing.T, b *testbroker.Broker) {
	s, g := install(t, b), newGate(t)
	first := s.startWorker("--queues", "a,b", "--concurrency", "1")
	s.Upload(g.dag("d", "a", "a", "a", "b", "b"), g.dag("late", "a"))
	run := s.Trigger("d", nil)
	g.awaitStarts(1)
	// It can only fill up if the first holds nothing back.
	second := s.startWorker("--queues", "a,b", "--concurrency", "4")
	g.awaitStarts(5)
	late := s.Trigger("late", nil)
	s.awaitReason(t, late, "t0", "for a worker to have room")
	equal(t, []int{len(s.worker(first).List("tasks")), len(s.worker(second).List("tasks"))}, []int{1, 4})
	awaitAtLeast(t, connect(t, s.url), "a", 1)
	g.open()
	run.Expect("success")
	late.Expect("success")
	g.startedOnce(6)
}

func aWorkerDrains(t *testing.T, b *testbroker.Broker) {
	s, g := install(t, b), newGate(t)
	s.Upload(g.dag("d", "default"))
	stopped := func(signals int, flags ...string) (*harness.Worker, harness.Run) {
		w, run := s.startWorker(flags...), s.Trigger("d", nil)
		run.Await("t0", "running")
		w.Signal(syscall.SIGTERM)
		w.AwaitOutput("waiting for running tasks")
		if signals == 2 {
			w.Signal(syscall.SIGTERM)
		}
		return w, run
	}
	for signals, flags := range map[int][]string{1: {"--shutdown-grace", "1s"}, 2: nil} {
		w, run := stopped(signals, flags...)
		w.AwaitExit()
		run.Expect("failed")
		equal(t, run.Task("t0")["error"], "the worker was shut down while the task ran")
	}

	w, run := stopped(1)
	harness.Eventually(t, "the worker to drain", func() bool { return s.worker(w)["state"] == "draining" })
	next := s.Trigger("d", nil)
	s.awaitReason(t, next, "t0", "No worker")
	g.open()
	w.AwaitExit()
	run.Expect("success")
	equal(t, next.Task("t0")["state"], "queued")
	equal(t, s.Get("/workers").Int("total_entries"), 0)
}

func aRevokedWorkerFinishesAndEnds(t *testing.T, b *testbroker.Broker) {
	s, g := install(t, b), newGate(t)
	s.Upload(g.dag("d", "default"))
	w, run := s.startWorker(), s.Trigger("d", nil)
	run.Await("t0", "running")
	s.Must(http.MethodDelete, "/tokens/"+w.TokenID, nil)
	w.AwaitOutput("waiting for running tasks")
	g.open()
	run.Expect("success")
	equal(t, w.ExitCode(), 1)
	w.AwaitOutput("revoked")
}

func tlsAndPasswords(t *testing.T, b *testbroker.Broker) {
	plain := b.NewURL(t)
	secure, wrong := b.WithTLS(plain), strings.Replace(plain, "br0ker", "an0ther", 1)
	s := installation{harness.Start(t, harness.Options{Flags: serverFlags(wrong)}), secure}
	var front balancer
	front.Store(s.Server)
	var outputs []string
	for _, c := range [][]string{
		{"check the broker's URL, password and certificate", "--broker", wrong},
		{"the user's rights", "--broker", strings.Replace(plain, "baram:", testbroker.Guest+":", 1)},
		{"certificate signed by unknown authority", "--broker", secure},
		{"begin it with rediss:// or amqps://", "--broker", plain, "--broker-ca", b.CertFile},
		{"percent-encode", "--broker", strings.Replace(plain, url.QueryEscape(testbroker.Password), testbroker.Password+"%", 1)},
		{"check in with the server", "--broker", plain, "--token", "nonsense"},
		{"certificate signed by unknown authority", "--broker", plain, "--server", front.start(t)},
	} {
		w := s.NewWorker(c[1:]...)
		if err := w.TryStart(); !strings.Contains(fmt.Sprint(err), c[0]) {
			t.Errorf("a worker with %s: %v", c[1:], err)
		}
		outputs = append(outputs, w.Output())
	}

	// A server stays up, since it has an API to serve.
	s.Upload("{dag_id: d, tasks: [{task_id: a, operator: bash, bash_command: echo sealed}]}")
	run := s.Trigger("d", nil)
	s.awaitReason(t, run, "a", "cannot reach the broker")
	s.AwaitOutput("check the broker's URL, password and certificate")
	s.Stop()
	s.Options.Flags = serverFlags(secure, "--broker-ca", b.CertFile)
	s.Start()
	w := s.startWorker("--broker-ca", b.CertFile)
	run.Expect("success")
	for _, output := range append(outputs, s.Output(), w.Output(), s.Get("/config").Body) {
		if strings.Contains(output, "br0ker") || strings.Contains(output, "an0ther") {
			t.Errorf("a password shows in:\n%s", output)
		}
	}
}
