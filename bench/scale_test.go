package bench

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

func BenchmarkIdle(b *testing.B) {
	onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
		var s *harness.Server
		b.ReportMetric(seconds(func() { s = start() }), "first-start-s")
		var starts []float64
		for range 5 {
			s.Stop()
			starts = append(starts, seconds(s.Start))
		}
		b.ReportMetric(median(starts), "start-s")
		s.Get("/dags")
		b.ReportMetric(idleCPU(b, s), "cpu-%")
		b.ReportMetric(mebibytes(b, s, "VmRSS"), "MiB")
		b.ReportMetric(mebibytes(b, s, "RssAnon"), "private-MiB")
	})
}

// BenchmarkLargeDAG uploads and runs a DAG of 1,000 empty tasks and one of 10,000, each on a new server.
func BenchmarkLargeDAG(b *testing.B) {
	for _, shape := range []struct {
		name  string
		write func(tasks int) string
	}{
		{"chain", func(n int) string { return document("d", n, empty, chain) }},
		{"fan", func(n int) string {
			return document("d", n, empty, func(task int) []int { return []int{min(task-1, 0)} })
		}},
		{"layered", func(n int) string {
			return document("d", n, empty, func(task int) []int { return []int{task - 100, (task/100-1)*100 + (task+1)%100} })
		}},
		{"mapped", func(n int) string {
			return "{dag_id: d, tasks: [{task_id: a, operator: empty, expand: {params: [" + strings.Repeat("{}, ", n) + "]}}]}"
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
				var times, memory [2][]float64
				for range 3 {
					for i, tasks := range []int{1000, 10_000} {
						s, text := start(), shape.write(tasks)
						s.Upload(document("warm", 1, empty, chain))
						times[i] = append(times[i], seconds(func() {
							s.Upload(text)
							runOf(b, s, "d")()
						}))
						memory[i] = append(memory[i], mebibytes(b, s, "VmHWM"))
						s.Stop()
					}
				}
				b.ReportMetric(median(times[1]), "s")
				b.ReportMetric(median(times[1])/median(times[0]), "x-time")
				b.ReportMetric(median(memory[1]), "peak-MiB")
				b.ReportMetric(median(memory[1])/median(memory[0]), "x-memory")
			})
		})
	}
}

// BenchmarkHistory compares a server that has run 1,000,000 tasks with one that has run enough to fill a page.
func BenchmarkHistory(b *testing.B) {
	onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
		servers := []*harness.Server{start(), start()}
		for i, runs := range []int{100, 10_000} {
			servers[i].Upload(document("d", 100, empty, chain), document("chain", 100, bashTrue, chain))
			for range runs {
				servers[i].Trigger("d", nil)
			}
		}
		get := func(path string) func(*harness.Server) func() {
			return func(s *harness.Server) func() { return func() { s.Get(path) } }
		}
		for name, work := range map[string]func(*harness.Server) func(){
			"runs":    get("/dags/d/dagRuns?order_by=-execution_date"),
			"tasks":   get("/dags/d/dagRuns/~/taskInstances?state=failed"),
			"grid":    get("/dags/d/grid?limit=25"),
			"trigger": func(s *harness.Server) func() { return runOf(b, s, "d") },
			"chain":   func(s *harness.Server) func() { return runOf(b, s, "chain") },
		} {
			times := medians(15, work(servers[0]), work(servers[1]))
			b.ReportMetric(times[1]/times[0], "x-"+name)
		}
	})
}

func BenchmarkManyDAGs(b *testing.B) {
	onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
		s := start()
		upload := func(prefix, schedule string) {
			documents := make([]string, 1000)
			for i := range documents {
				documents[i] = fmt.Sprintf("{dag_id: %s%d, %s, tasks: [{task_id: a, %s}]}", prefix, i, schedule, bashTrue)
			}
			s.Upload(documents...)
		}
		for i := range 10 {
			upload(fmt.Sprint("idle", i, "_"), "schedule: '@daily', start_date: 2100-01-01")
		}
		s.Stop()
		b.ReportMetric(seconds(s.Start), "start-s")
		b.ReportMetric(idleCPU(b, s), "cpu-%")
		b.ReportMetric(mebibytes(b, s, "VmRSS"), "MiB")

		due := time.Now().Add(10 * time.Second).Truncate(time.Second)
		upload("due", "schedule: '@once', start_date: "+due.UTC().Format(time.RFC3339))
		time.Sleep(time.Until(due))
		harness.Eventually(b, "the runs", func() bool { return s.Get("/dags/~/dagRuns?limit=1").Int("total_entries") == 1000 })
		b.ReportMetric(time.Since(due).Seconds(), "1000-due-s")
	})
}

func BenchmarkWaitingSensors(b *testing.B) {
	onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
		calm, busy := start(), start()
		for _, s := range []*harness.Server{calm, busy} {
			s.Upload(document("chain", 100, bashTrue, chain),
				document("sensors", 100, "operator: date_time_sensor, target_time: '2100-01-01T00:00:00Z'", independent))
		}
		for range 100 {
			busy.Trigger("sensors", nil)
		}
		busy.Upload("max_active_runs: 100\n" +
			document("sensors", 100, "operator: date_time_sensor, target_time: '2100-01-01T00:00:00Z'", independent))
		harness.Eventually(b, "the sensors", func() bool {
			time.Sleep(time.Second)
			return busy.Get("/dags/sensors/dagRuns/~/taskInstances?state=up_for_reschedule&limit=1").Int("total_entries") == 10_000
		})
		times := medians(9, runOf(b, calm, "chain"), runOf(b, busy, "chain"))
		b.ReportMetric(times[1]/times[0], "x-chain")
		b.ReportMetric(mebibytes(b, busy, "VmRSS")-mebibytes(b, calm, "VmRSS"), "more-MiB")
	})
}

func BenchmarkLoudTask(b *testing.B) {
	onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
		s := start()
		s.Upload(document("chain", 100, bashTrue, chain),
			document("loud", 1, "operator: bash, bash_command: 'yes a line of a log, as long as most of them are, or a little longer | head -c 1G'", chain))
		quiet, before := medians(5, runOf(b, s, "chain"))[0], mebibytes(b, s, "VmHWM")
		var beside []float64
		b.ReportMetric(seconds(func() {
			for run := s.Trigger("loud", nil); s.Get(run.Path).String("state") == "running"; {
				beside = append(beside, seconds(runOf(b, s, "chain")))
			}
		}), "s")
		b.ReportMetric(median(beside)/quiet, "x-chain")
		b.ReportMetric(mebibytes(b, s, "VmHWM")-before, "more-peak-MiB")
	})
}

// BenchmarkFailover times from the leader's end until another replica has acknowledged a trigger.
func BenchmarkFailover(b *testing.B) {
	postgres := testdb.StartPostgres(b)
	b.ReportMetric(0, "ns/op")
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "frozen": syscall.SIGSTOP, "stopped": syscall.SIGTERM} {
		servers := harness.Replicas(b, postgres.NewDatabase(b), 2)
		servers[1].Upload(document("d", 1, empty, chain))
		b.ReportMetric(seconds(func() {
			servers[0].Signal(signal)
			harness.LeaderFirst(b, servers[1:])
			servers[1].Must(http.MethodPost, "/dags/d/dagRuns", nil)
		}), name+"-s")
		servers[0].Kill()
		servers[1].Kill()
	}
}
