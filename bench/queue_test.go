package bench

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
)

// BenchmarkQueue runs the 500-task fan-out on one worker, with as many slots as the local executor has.
func BenchmarkQueue(b *testing.B) {
	fan := workload{name: "fan"}
	for _, kind := range []string{testbroker.Redis, testbroker.RabbitMQ} {
		b.Run(kind, func(b *testing.B) {
			broker := testbroker.Start(b, kind)
			onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
				url := broker.NewURL(b)
				queued, local := start("--executor", "queue", "--broker", url), start()
				queued.StartWorker("--broker", url, "--concurrency", "32")
				fan.uploadForAirflow2(b, queued)
				fan.uploadForAirflow2(b, local)
				times := medians(7, runOf(b, queued, fan.name), runOf(b, local, fan.name))
				b.ReportMetric(times[0], "s")
				b.ReportMetric(times[1], "local-s")
				b.ReportMetric(times[0]/times[1], "x-local")
			})
		})
	}
}
