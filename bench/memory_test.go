package bench

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
)

// mostMebibytes is the peak that the server must stay under.
const mostMebibytes = 512

type starter = func(flags ...string) *harness.Server

// BenchmarkMemory reports the peak of a new server's resident memory, from its start to the end of some work with large values.
func BenchmarkMemory(b *testing.B) {
	for _, c := range []struct {
		name string
		work func(b *testing.B, start starter) *harness.Server
	}{
		{"templates", func(b *testing.B, start starter) *harness.Server { return pullInTemplates(b, start()) }},
		{"templates_on_worker", pullOnWorker},
		{"python_pulls", pullInPython},
		{"api_pulls", pullThroughAPI},
		{"reduce", reduce},
		{"events", readEvents},
		{"connections", listConnections},
		{"stalled_runs", stallOnRuns},
		{"stalled_instances", stallOnInstances},
	} {
		b.Run(c.name, func(b *testing.B) {
			onEachDatabase(b, func(b *testing.B, start starter) {
				peak := mebibytes(b, c.work(b, start), "VmHWM")
				b.ReportMetric(peak, "peak-MiB")
				if peak > mostMebibytes {
					b.Errorf("the server took %.0f MiB", peak)
				}
			})
		})
	}
}

const makeLargeXCom = `
    @task
    def make():
        return "x" * (15 << 20)
`

// pullInTemplates has 16 of Go's templates read one XCom of 15 MiB at once.
func pullInTemplates(b *testing.B, s *harness.Server) *harness.Server {
	text := "dag_id: d\ntasks:\n- {task_id: make, operator: python, python_callable: 'large:make'}\n"
	for i := range 16 {
		text += fmt.Sprintf("- {task_id: t%d, operator: bash, upstream: [make], bash_command: %q}\n",
			i, "test {{ ti.xcom_pull('make') | length }} = 15728640")
	}
	upload(b, s, map[string]string{"d.yaml": text, "large.py": "def make():\n    return 'x' * (15 << 20)\n"})
	runOf(b, s, "d")()
	return s
}

func pullOnWorker(b *testing.B, start starter) *harness.Server {
	url := testbroker.Start(b, testbroker.Redis).NewURL(b)
	s := start("--executor", "queue", "--broker", url)
	for range 16 { // Each worker has a budget of its own, so it takes many to put the server's to the test.
		s.StartWorker("--broker", url, "--concurrency", "1")
	}
	return pullInTemplates(b, s)
}

func pullInPython(b *testing.B, start starter) *harness.Server {
	s := start()
	uploadPython(b, s, makeLargeXCom+`
    @task
    def read(n, ti=None):
        assert len(ti.xcom_pull("make")) == 15 << 20

    make() >> read.expand(n=list(range(16)))`)
	runOf(b, s, "d")()
	return s
}

func pullThroughAPI(b *testing.B, start starter) *harness.Server {
	s := start()
	uploadPython(b, s, makeLargeXCom+"\n    make()")
	run := s.Trigger("d", nil)
	run.Expect("success")
	var clients sync.WaitGroup
	for range 16 {
		clients.Go(func() {
			answer, err := s.Try(http.MethodGet, run.Path+"/taskInstances/make/xcomEntries/return_value", nil)
			if err != nil || len(answer.String("value")) != 15<<20 {
				b.Errorf("got %d bytes, %v", len(answer.Body), err)
			}
		})
	}
	clients.Wait()
	return s
}

// reduce has one Python task read 80 results of 4 MB.
func reduce(b *testing.B, start starter) *harness.Server {
	s := start()
	uploadPython(b, s, `
    @task
    def make(n):
        return "x" * 4_000_000

    @task
    def total(parts):
        assert sum(map(len, parts)) == 80 * 4_000_000

    total(make.expand(n=list(range(80))))`)
	runOf(b, s, "d")()
	return s
}

// readEvents has 16 templates read the 50 MB of events that triggered their run.
func readEvents(b *testing.B, start starter) *harness.Server {
	s := start()
	const count = `operator: bash, bash_command: "test {{ triggering_dataset_events.frequent | length }} = 100"`
	s.Upload("schedule: {datasets: {all: [frequent, rare]}}\n" + document("d", 16, count, independent))
	extra := harness.Object{"text": strings.Repeat("x", 500_000)}
	for range 100 {
		s.Must(http.MethodPost, "/datasets/events", harness.Object{"dataset_uri": "frequent", "extra": extra})
	}
	s.Must(http.MethodPost, "/datasets/events", harness.Object{"dataset_uri": "rare"})
	awaitTotal(b, s, "/dags/d/dagRuns?state=success&limit=1", 1)
	return s
}

// listConnections has four clients list 100 connections with extras of 1 MB.
func listConnections(b *testing.B, start starter) *harness.Server {
	s := start()
	extra := `{"text": "` + strings.Repeat("x", 1_000_000) + `"}`
	for n := range 100 {
		s.Must(http.MethodPost, "/connections", harness.Object{"connection_id": fmt.Sprint("c", n), "conn_type": "http", "extra": extra})
	}
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() { expectTotal(b, s, "/connections", 100) })
	}
	clients.Wait()
	return s
}

func stallOnRuns(b *testing.B, start starter) *harness.Server {
	s := start()
	s.Upload(document("d", 1, empty, chain))
	for range 100 {
		s.Must(http.MethodPost, "/dags/d/dagRuns?wait=200", harness.Object{"conf": harness.Object{"text": strings.Repeat("x", 1_000_000)}})
	}
	stall(b, s, "/dags/d/dagRuns?limit=100")
	return s
}

func stallOnInstances(b *testing.B, start starter) *harness.Server {
	s := start()
	s.Upload(document("d", 100, `operator: branch, follow: "{{ ' ' * 1000000 }}"`, independent))
	s.Trigger("d", nil).Wait()
	stall(b, s, "/dags/d/dagRuns/~/taskInstances?limit=100")
	return s
}

// stall has four clients ask for a page of 100 MB and stop reading. While they wait, a fifth reads all of it.
func stall(b *testing.B, s *harness.Server, path string) {
	open := func() io.Reader {
		request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, s.URL+"/api/v1"+path, nil)
		check(b, err)
		request.SetBasicAuth("admin", harness.Password)
		answer, err := http.DefaultClient.Do(request)
		check(b, err)
		b.Cleanup(func() { _ = answer.Body.Close() })
		return answer.Body
	}
	for range 4 {
		open()
	}
	size, err := io.Copy(io.Discard, open())
	if err != nil || size < 100_000_000 {
		b.Fatalf("read %d bytes, %v", size, err)
	}
}
