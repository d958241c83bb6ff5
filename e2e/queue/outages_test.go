package queue

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
	"github.com/baram-dev/baram/testkit/testdb"
)

func theBrokerLosesEverything(t *testing.T, b *testbroker.Broker) {
	s, g := install(t, b), newGate(t)
	busy, idle := s.startWorker("--concurrency", "2"), s.startWorker("--queues", "other")
	s.Upload(g.dag("d", defaults(8)...), g.dag("late", "other"))
	run := s.Trigger("d", nil)
	g.awaitStarts(2)
	awaitAtLeast(t, connect(t, s.url), "default", 6)

	b.Kill()
	late := s.Trigger("late", nil)
	s.awaitReason(t, late, "t0", "cannot reach the broker")
	harness.Eventually(t, "a disconnected worker", func() bool { return s.worker(idle)["state"] == "disconnected" })
	g.open()
	harness.Eventually(t, "running tasks to end without a broker", func() bool { return len(s.worker(busy).List("tasks")) == 0 })

	b.StartEmpty(t)
	run.Expect("success")
	late.Expect("success")
	g.startedOnce(9)
	s.awaitQueues(t, "default: 0 queued, 0 running, 1 workers", "other: 0 queued, 0 running, 1 workers")
}

// A frozen broker keeps its connections open, as one behind a cut cable seems to.
func theBrokerFallsSilent(t *testing.T, b *testbroker.Broker) {
	s, g := install(t, b), newGate(t)
	staying, leaving := s.startWorker(), s.startWorker()
	g.open()
	s.Upload(g.dag("d", defaults(4)...))
	s.Trigger("d", nil).Expect("success")

	b.Signal(syscall.SIGSTOP)
	defer b.Signal(syscall.SIGCONT)
	run := s.Trigger("d", nil)
	leaving.Stop()
	s.awaitReason(t, run, "t0", "cannot reach the broker")
	harness.Eventually(t, "a disconnected worker", func() bool { return s.worker(staying)["state"] == "disconnected" })
	b.Signal(syscall.SIGCONT)
	run.Expect("success")
	g.startedOnce(8)
}

func workersRideOutTheServersRestart(t *testing.T, b *testbroker.Broker) {
	s := install(t, b)
	w := s.startWorker("--concurrency", "2")
	for _, stop := range []func(){s.Kill, s.Stop} {
		g := newGate(t)
		s.Upload(g.dag("d", defaults(5)...))
		run := s.Trigger("d", nil)
		g.awaitStarts(2)
		stop()
		g.open()
		w.AwaitOutput("cannot reach the server")
		s.Start()
		run.Expect("success")
		g.startedOnce(5)
		for _, task := range run.Tasks() {
			equal(t, run.Result(task.String("task_id")), "through")
		}
	}
}

// balancer passes requests on to the replica that a test has put in it.
type balancer struct{ atomic.Pointer[harness.Server] }

// start serves HTTPS, under the same certificate as the brokers have.
func (b *balancer) start(t *testing.T) string {
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			target, _ := url.Parse(b.Load().URL)
			r.SetURL(target)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func workersGoOnThroughFailovers(t *testing.T, b *testbroker.Broker) {
	address, postgres := b.NewURL(t), testdb.StartPostgres(t)
	servers := harness.Replicas(t, postgres.NewDatabase(t), 2, serverFlags(address)...)
	var front balancer
	front.Store(servers[0])
	through := []string{"--broker", address, "--server", front.start(t), "--server-ca", b.CertFile, "--concurrency", "3"}
	workers := []*harness.Worker{servers[0].StartWorker(through...), servers[0].StartWorker(through...)}

	// No task has a retry, so the runs succeed only if no try is lost.
	const tasks = 40
	long, short := newGate(t), newGate(t)
	short.open()
	servers[0].Upload(long.dag("long", defaults(2)...), short.dag("short", defaults(tasks)...))
	held := servers[0].Trigger("long", nil)
	long.awaitStarts(2)
	for i, fault := range []struct{ strike, heal func(*harness.Server) }{
		{(*harness.Server).Kill, (*harness.Server).Start},
		{func(s *harness.Server) { s.Signal(syscall.SIGSTOP) }, func(s *harness.Server) { s.Signal(syscall.SIGCONT) }},
	} {
		old, next := servers[0], servers[1]
		run := next.Trigger("short", nil)
		short.awaitStarts(i*tasks + 5)
		fault.strike(old)
		front.Store(next)
		harness.LeaderFirst(t, servers[1:])
		fault.heal(old)
		run.Expect("success")
		servers = []*harness.Server{next, old}
	}

	// The workers must not take the database's outage for a refusal of their tokens.
	run := servers[0].Trigger("short", nil)
	short.awaitStarts(2*tasks + 5)
	postgres.Crash(t)
	long.open()
	for _, w := range workers {
		harness.Eventually(t, "a worker to notice", func() bool {
			return strings.Count(w.Output(), "cannot reach the server") > strings.Count(w.Output(), "the server is back")
		})
	}
	postgres.Start(t)
	for _, s := range servers {
		harness.Eventually(t, "the API", func() bool { return s.Do(http.MethodGet, "/dags", nil).Status == http.StatusOK })
	}
	run.Expect("success")
	held.Expect("success")
	long.startedOnce(2)
	short.startedOnce(3 * tasks)
}
