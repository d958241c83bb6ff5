package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

const pollingTrigger = `
import asyncio, os
from airflow.triggers.base import BaseTrigger, TriggerEvent

class Polls(BaseTrigger):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def serialize(self):
        return "polling.Polls", {"folder": self.folder}

    async def run(self):
        open(f"{self.folder}/started/{self.task_instance.map_index}", "w").close()
        while not os.path.exists(f"{self.folder}/go"):
            await asyncio.sleep(5)
        yield TriggerEvent(True)
`

const deferringDAG = `
%s
from polling import Polls

class Defers(BaseOperator):
    def __init__(self, n, **kwargs):
        super().__init__(**kwargs)

    def execute(self, context):
        self.defer(trigger=Polls(%q), method_name="resume")

    def resume(self, context, event):
        pass

with DAG("d", schedule=None):
    Defers.partial(task_id="wait").expand(n=list(range(%d)))
`

// BenchmarkDeferred measures thousands of tasks that wait on a trigger which polls every five seconds.
func BenchmarkDeferred(b *testing.B) {
	const tasks, rounds, mostMebibytes, mostSlowdown = 5000, 31, 400, 1.2
	runtimes := []struct{ name, imports, python string }{
		{"airflow2", "from airflow import DAG\nfrom airflow.models import BaseOperator", "python3"},
		{"airflow3", "from airflow.sdk import DAG, BaseOperator", airflowtest.Python(b)},
	}
	for _, runtime := range runtimes {
		b.Run(runtime.name, func(b *testing.B) {
			onEachDatabase(b, func(b *testing.B, start starter) {
				folder := b.TempDir()
				check(b, os.Mkdir(filepath.Join(folder, "started"), 0o700))
				s := start("--python", runtime.python)
				s.Upload(document("chain", 100, bashTrue, chain))
				upload(b, s, map[string]string{"d.py": fmt.Sprintf(deferringDAG, runtime.imports, folder, tasks), "polling.py": pollingTrigger})

				alone := medians(rounds, runOf(b, s, "chain"))[0]
				b.ReportMetric(seconds(func() {
					s.Trigger("d", nil)
					awaitStarts(b, folder, tasks)
				}), "defer-s")
				time.Sleep(5 * time.Second) // For the last tasks' processes to end.
				memory := familyMebibytes(b, s.PID())
				before := familyCPU(b, s.PID())
				time.Sleep(10 * time.Second)
				b.ReportMetric(10*(familyCPU(b, s.PID())-before), "%cpu")

				slowdown := medians(rounds, runOf(b, s, "chain"))[0] / alone
				memory = max(memory, familyMebibytes(b, s.PID()))
				b.ReportMetric(memory, "MiB")
				b.ReportMetric(slowdown, "x-chain")

				check(b, os.RemoveAll(filepath.Join(folder, "started")))
				check(b, os.Mkdir(filepath.Join(folder, "started"), 0o700))
				b.ReportMetric(seconds(func() {
					s.Stop()
					s.Start()
					awaitStarts(b, folder, tasks)
				}), "restart-s")
				if memory > mostMebibytes || slowdown > mostSlowdown {
					b.Errorf("they take %.0f MiB, and slow the chain %.2f times; the targets are %d and %.1f",
						memory, slowdown, mostMebibytes, mostSlowdown)
				}
			})
		})
	}
}

func awaitStarts(b *testing.B, folder string, count int) {
	for seen := 0; seen < count; {
		harness.Eventually(b, "more triggers to start", func() bool {
			time.Sleep(time.Second)
			marks, _ := os.ReadDir(filepath.Join(folder, "started"))
			hasGrown := len(marks) > seen
			seen = len(marks)
			return hasGrown
		})
	}
}
