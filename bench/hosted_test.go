package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

// BenchmarkHosted measures Python tasks that run on Airflow 3's own task SDK.
func BenchmarkHosted(b *testing.B) {
	b.Run("chain", func(b *testing.B) {
		onEachDatabase(b, func(b *testing.B, start starter) {
			const tasks, rounds, mostMilliseconds = 40, 7, 60
			s := start("--python", airflowtest.Python(b))
			workload{name: "py_chain"}.uploadForAirflow3(b, s)
			runOf(b, s, "py_chain")()
			before := familyCPU(b, s.PID())
			each := 1000 * medians(rounds, runOf(b, s, "py_chain"))[0] / tasks
			b.ReportMetric(each, "ms/task")
			b.ReportMetric(1000*(familyCPU(b, s.PID())-before)/tasks/(rounds+1), "cpu-ms/task")
			if each > mostMilliseconds {
				b.Errorf("a task takes %.1f ms, and the target is %d", each, mostMilliseconds)
			}
		})
	})
	b.Run("memory", func(b *testing.B) {
		const tasks = 32
		b.ReportMetric(0, "ns/op")
		s := harness.Start(b, harness.Options{Flags: []string{"--python", airflowtest.Python(b), "--parallelism", strconv.Itoa(tasks)}})
		started := b.TempDir()
		upload(b, s, map[string]string{"d.py": fmt.Sprintf(`
import pathlib, time
from airflow.sdk import DAG, task

with DAG("d", max_active_tasks=%d):
    @task
    def wait(n):
        pathlib.Path(%q, str(n)).touch()
        time.sleep(600)

    wait.expand(n=list(range(%[1]d)))
`, tasks, started)})
		b.ReportMetric(familyMebibytes(b, s.PID()), "idle-MiB")
		s.Trigger("d", nil)
		harness.Eventually(b, "all the tasks to run", func() bool {
			marks, _ := os.ReadDir(started)
			return len(marks) == tasks
		})
		b.ReportMetric(familyMebibytes(b, s.PID()), "MiB")
	})
}

// family lists a process and all that descend from it.
func family(pid int) []int {
	found := []int{pid}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list) // The thread may have ended.
		for _, text := range strings.Fields(string(children)) {
			child, _ := strconv.Atoi(text)
			found = append(found, family(child)...)
		}
	}
	return found
}

// familyMebibytes sums the proportional set sizes, in which a shared page counts once.
func familyMebibytes(b *testing.B, pid int) (sum float64) {
	for _, member := range family(pid) {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", member)) // The process may have ended.
		if match := regexp.MustCompile(`Pss:\s*(\d+)`).FindSubmatch(rollup); match != nil {
			kibibytes, err := strconv.ParseFloat(string(match[1]), 64)
			check(b, err)
			sum += kibibytes / 1024
		}
	}
	return sum
}

// familyCPU is in seconds, and takes in the descendants that have ended.
func familyCPU(b *testing.B, pid int) (sum float64) {
	for _, member := range family(pid) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", member))
		if err != nil { // It has ended, and now counts for its parent.
			continue
		}
		afterName := string(stat[strings.LastIndexByte(string(stat), ')')+1:])
		for _, field := range strings.Fields(afterName)[11:15] {
			ticks, err := strconv.ParseFloat(field, 64)
			check(b, err)
			sum += ticks / 100
		}
	}
	return sum
}
