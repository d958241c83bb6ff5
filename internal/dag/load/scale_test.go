package load

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
)

// shapes give the upstream tasks of task i.
var shapes = map[string]func(i int) []int{
	"chain":  func(i int) []int { return []int{i - 1} },
	"fanout": func(int) []int { return []int{0} },
	"layered": func(i int) []int {
		const width = 10
		above := i/width*width - width
		return []int{above + i%width, above + (i+1)%width, above + (i+2)%width}
	},
}

func shaped(shape string, size int) []byte {
	src := []byte("dag_id: big\ndefault_args: {retries: 1}\ntasks:\n")
	for i := range size {
		var upstream []string
		for _, parent := range shapes[shape](i) {
			if parent >= 0 && parent != i {
				upstream = append(upstream, fmt.Sprintf("t%05d", parent))
			}
		}
		src = fmt.Appendf(src, "  - {task_id: t%05d, operator: bash, bash_command: 'echo %05[1]d {{ ds }}', upstream: [%s]}\n", i, strings.Join(upstream, ", "))
	}
	return src
}

// Memory is counted and not timed, so it can be a test. BenchmarkLoad has the time.
func TestTenTimesTheTasksAllocateAtMostTwelveTimesAsMuch(t *testing.T) {
	spec.Get()
	allocated := func(src []byte) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		load(t, src)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for shape := range shapes {
		if ratio := allocated(shaped(shape, 10_000)) / allocated(shaped(shape, 1000)); ratio > 12 {
			t.Errorf("%s: %.1f times as much", shape, ratio)
		}
	}
}

func TestTheLimitOnTasks(t *testing.T) {
	tasks := func(count int) []byte {
		src := []byte("dag_id: big\ndefault_args: {operator: empty}\ntasks:\n")
		for i := range count {
			src = fmt.Appendf(src, "- task_id: t%d\n", i)
		}
		return src
	}
	equal(t, "tasks", len(load(t, tasks(defaultMaxTasks)).Tasks), 50_000)
	_, _, err := Document("d.yaml", tasks(defaultMaxTasks+1), Options{})
	equal(t, "error", fmt.Sprint(err), "d.yaml:4:1: the DAG has 50001 tasks, and the limit is 50000: split it, or map one task over a list")
}

func TestADocumentFarPastTheLimitsIsNotParsed(t *testing.T) {
	for want, src := range map[string]string{
		"about 850000 tasks, and the limit is 50000": "dag_id: d\ntasks:\n" + strings.Repeat("- {task_id: t, operator: empty}\n", 850_000),
		"more than 2000000 lines or values":          "dag_id: d\ntasks: []\nparams: {a: [" + strings.Repeat("1,", 15_000_000) + "]}",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := Document("d.yaml", []byte(src), Options{})
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; !strings.Contains(fmt.Sprint(err), want) || spent > 4*uint64(len(src)) {
			t.Errorf("got %v, for %d MiB", err, spent>>20)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, shape := range []string{"chain", "fanout", "layered"} {
		for _, size := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(shape, "/", size), func(b *testing.B) {
				src := shaped(shape, size)
				b.ReportAllocs()
				for b.Loop() {
					dag.Encode(load(b, src))
				}
			})
		}
	}
}
