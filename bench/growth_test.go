package bench

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
)

// mostGrowth is how many times the server's CPU time ten times the work may cost.
const mostGrowth = 12

var growthRounds = flag.Int("rounds", 3, "how many times BenchmarkGrowth measures each size")

// growth is a kind of work. prepare sets a server up for a size, and returns the work to measure.
type growth struct {
	name    string
	small   int
	prepare func(b *testing.B, s *harness.Server, size int) (work func())
}

// BenchmarkGrowth compares the server's CPU time for some work and for ten times as much, each on a new server.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range []growth{
		{"keys", 5000, returnKeys},
		{"events", 2000, queueEvents},
		{"mapped", 200, pullInMappedGroup("ti.xcom_pull('g.a', map_indexes=ti.map_index)")},
		{"mapped_index", 200, pullInMappedGroup("ti.xcom_pull('g.a')[ti.map_index]")},
		{"mapped_python", 200, mapOverMapped},
		{"backfill", 300, backfillInOrder},
	} {
		b.Run(g.name, func(b *testing.B) {
			onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
				var costs [2][]float64
				for range *growthRounds {
					for i, size := range []int{g.small, 10 * g.small} {
						s := start("--max-map-length", "2000")
						work := g.prepare(b, s, size)
						before := cpuSeconds(b, s)
						work()
						costs[i] = append(costs[i], cpuSeconds(b, s)-before)
						s.Stop()
					}
				}
				ratio := median(costs[1]) / median(costs[0])
				b.ReportMetric(median(costs[1]), "cpu-s")
				b.ReportMetric(ratio, "x-cpu")
				if ratio > mostGrowth {
					b.Errorf("ten times the work costs %.1f times the CPU: %.2f s against %.2f s", ratio, costs[1], costs[0])
				}
			})
		})
	}
}

func returnKeys(b *testing.B, s *harness.Server, keys int) func() {
	uploadPython(b, s, fmt.Sprintf(`
    @task
    def make() -> dict:
        return {f"key_{i}": i for i in range(%d)}

    make()`, keys))
	return func() {
		runOf(b, s, "d")()
		expectTotal(b, s, "/dags/d/dagRuns/~/taskInstances/make/xcomEntries?limit=1", keys+1)
	}
}

// queueEvents sends events of one dataset to a DAG that also waits for another, and at last one of that.
func queueEvents(b *testing.B, s *harness.Server, events int) func() {
	s.Upload("schedule: {datasets: {all: [frequent, rare]}}\n" + document("d", 1, empty, chain))
	return func() {
		for range events {
			s.Must(http.MethodPost, "/datasets/events", harness.Object{"dataset_uri": "frequent"})
		}
		s.Must(http.MethodPost, "/datasets/events", harness.Object{"dataset_uri": "rare"})
		awaitTotal(b, s, "/dags/d/dagRuns?state=success&limit=1", 1)
	}
}

// pullInMappedGroup has each instance read its neighbour's result, into a place where it must be checked for a trigger's text.
func pullInMappedGroup(pull string) func(*testing.B, *harness.Server, int) func() {
	return func(b *testing.B, s *harness.Server, instances int) func() {
		s.Upload(`
dag_id: d
task_groups: [{group_id: g, expand: {n: [` + strings.Repeat("0, ", instances) + `]}}]
tasks:
- {task_id: a, group: g, operator: bash, bash_command: "echo item {{ ti.map_index }}"}
- {task_id: all, operator: empty, upstream: [g.a]}
- task_id: b
  group: g
  operator: bash
  upstream: [g.a, all]
  bash_command: test "{{ ` + pull + ` }}" = "item {{ ti.map_index }}"
`)
		return runOf(b, s, "d")
	}
}

// mapOverMapped has each instance of a Python task take one result of another mapped task, and pull it again by its index.
func mapOverMapped(b *testing.B, s *harness.Server, instances int) func() {
	uploadPython(b, s, fmt.Sprintf(`
    @task
    def second(text, ti=None):
        assert text == ti.xcom_pull("first", map_indexes=ti.map_index) == "item"

    first = BashOperator.partial(task_id="first").expand(bash_command=["echo item"] * %d)
    second.expand(text=first.output)`, instances))
	return runOf(b, s, "d")
}

func backfillInOrder(b *testing.B, s *harness.Server, runs int) func() {
	first := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	last := first.AddDate(0, 0, runs-1)
	s.Upload(fmt.Sprintf("schedule: '@daily'\nstart_date: 2000-01-01\nend_date: %s\nmax_active_runs: %d\n", last.Format(time.DateOnly), runs) +
		document("d", 1, bashTrue+", depends_on_past: true", chain))
	return func() {
		s.Must(http.MethodPost, "/backfills", harness.Object{"dag_id": "d", "from_date": first, "to_date": last, "max_active_runs": runs})
		awaitTotal(b, s, "/backfills?state=completed", 1)
		expectTotal(b, s, "/dags/d/dagRuns?state=success&limit=1", runs)
	}
}

// awaitTotal asks seldom, since each answer counts towards the server's CPU time.
func awaitTotal(b *testing.B, s *harness.Server, path string, want int) {
	for deadline := time.Now().Add(10 * time.Minute); s.Get(path).Int("total_entries") != want; time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("%s never came to %d entries", path, want)
		}
	}
}

func expectTotal(b *testing.B, s *harness.Server, path string, want int) {
	if got := s.Get(path).Int("total_entries"); got != want {
		b.Fatalf("%s has %d entries, not %d", path, got, want)
	}
}
