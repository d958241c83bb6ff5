package bench

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// workload is a DAG file in testdata, which Airflow runs too, and the same processes with no orchestrator.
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

func (w workload) upload(b *testing.B, s *harness.Server) {
	source, err := os.ReadFile("testdata/" + w.name + ".py")
	check(b, err)
	upload(b, s, map[string]string{w.name + ".py": string(source)})
}

func BenchmarkWorkload(b *testing.B) {
	for _, w := range workloads(b) {
		b.Run(w.name, func(b *testing.B) {
			onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
				s := start()
				w.upload(b, s)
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
