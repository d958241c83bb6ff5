package bench

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// workload is an Airflow 3 file in testdata, which Airflow runs too, and the same processes with no orchestrator.
type workload struct {
	name  string
	count int
	xargs []string
}

func workloads(b *testing.B) []workload {
	// The interpreter itself, since a version manager's shim would add to the floor.
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	check(b, err)
	return []workload{
		{"chain", 100, []string{"-P1", "bash", "-c", "true"}},
		{"fan", 500, []string{"-P32", "bash", "-c", "true"}},
		{"py_chain", 40, []string{"-P1", string(python), "-c", "f = lambda n: n if n < 2 else f(n - 1) + f(n - 2); f(10)"}},
	}
}

func (w workload) floor(b *testing.B) func() {
	return func() {
		cmd := exec.Command("xargs", append([]string{"-n1"}, w.xargs...)...)
		cmd.Stdin = strings.NewReader(strings.Repeat("x\n", w.count))
		check(b, cmd.Run())
	}
}

// airflow2Imports turns a file in testdata into the same DAG for Airflow 2.
var airflow2Imports = strings.NewReplacer(
	"from airflow.sdk import DAG, chain", "from airflow import DAG\nfrom airflow.models.baseoperator import chain",
	"from airflow.sdk import DAG", "from airflow import DAG",
	"airflow.providers.standard.operators", "airflow.operators",
)

func (w workload) source(b *testing.B) string {
	source, err := os.ReadFile("testdata/" + w.name + ".py")
	check(b, err)
	return string(source)
}

func (w workload) uploadForAirflow2(b *testing.B, s *harness.Server) {
	upload(b, s, map[string]string{w.name + ".py": airflow2Imports.Replace(w.source(b))})
}

// uploadForAirflow3 needs a server whose interpreter has Airflow 3.
func (w workload) uploadForAirflow3(b *testing.B, s *harness.Server) {
	upload(b, s, map[string]string{w.name + ".py": w.source(b)})
}

// BenchmarkWorkload measures the runtime for Airflow 2 files. BenchmarkHosted has the other.
func BenchmarkWorkload(b *testing.B) {
	for _, w := range workloads(b) {
		b.Run(w.name, func(b *testing.B) {
			onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
				s := start()
				w.uploadForAirflow2(b, s)
				times := medians(7, runOf(b, s, w.name), w.floor(b))
				b.ReportMetric(times[0], "s")
				b.ReportMetric(times[1], "floor-s")
				b.ReportMetric(times[0]/times[1], "x-floor")
			})
		})
	}
}

const throughputRuns, throughputTasks = 1000, 10

// manyRuns uploads a chain of empty tasks, and returns the work of running it from 16 clients.
func manyRuns(b *testing.B, s *harness.Server) func() {
	const clients = 16
	s.Upload(document("d", throughputTasks, empty, chain))
	return func() {
		var all sync.WaitGroup
		for client := range clients {
			all.Go(func() {
				for run := client; run < throughputRuns; run += clients {
					runOf(b, s, "d")()
				}
			})
		}
		all.Wait()
	}
}

func BenchmarkThroughput(b *testing.B) {
	onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
		took := medians(3, manyRuns(b, start()))
		b.ReportMetric(throughputRuns*throughputTasks/took[0], "tasks/s")
	})
}
