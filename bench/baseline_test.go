package bench

import (
	"flag"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

var baseline = flag.String("baseline", "", "the path of another build, for BenchmarkBaseline")

// BenchmarkBaseline has this build and another take turns at the same work, so that a drift of the machine touches both.
func BenchmarkBaseline(b *testing.B) {
	if *baseline == "" {
		b.Skip("BASELINE names no other build")
	}
	for _, w := range workloads(b) {
		b.Run(w.name, func(b *testing.B) {
			compareBuilds(b, 15, func(b *testing.B, s *harness.Server) func() {
				w.uploadForAirflow2(b, s)
				return runOf(b, s, w.name)
			})
		})
	}
	b.Run("throughput", func(b *testing.B) { compareBuilds(b, 7, manyRuns) })
}

// compareBuilds times the work that prepare returns for a server of each build.
func compareBuilds(b *testing.B, rounds int, prepare func(*testing.B, *harness.Server) func()) {
	onEachDatabase(b, func(b *testing.B, start func(...string) *harness.Server) {
		own := start()
		other := harness.New(b, harness.Options{})
		other.Command = []string{*baseline}
		if own.Options.Database.URL != "" {
			other.Options.Database.URL = testdb.StartPostgres(b).NewDatabase(b)
		}
		other.Start()

		ownWork, otherWork := prepare(b, own), prepare(b, other)
		ownBefore, otherBefore := cpuSeconds(b, own), cpuSeconds(b, other)
		times := medians(rounds, ownWork, otherWork)
		b.ReportMetric(times[0], "s")
		b.ReportMetric(times[0]/times[1], "x-baseline")
		b.ReportMetric((cpuSeconds(b, own)-ownBefore)/(cpuSeconds(b, other)-otherBefore), "x-baseline-CPU")
	})
}
