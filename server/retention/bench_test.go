package retention

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/testkit/testdb"
)

// BenchmarkClean deletes the older half of a history of 10-task runs, and times the triggers that come meanwhile.
func BenchmarkClean(b *testing.B) {
	for _, runs := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(runs, " runs"), func(b *testing.B) {
			h := &harness{Cleaner: Cleaner{Store: testdb.SQLite(b), Logger: slog.New(slog.DiscardHandler)}, t: b}
			h.start()
			h.upload("catchup: false", false)
			h.stop()
			minute := func(n int) time.Time { return time.Date(2020, 1, 1, 0, n, 0, 0, time.UTC) }
			h.check(h.Store.Write(b.Context(), func(tx *gorm.DB) (err error) {
				for n := 1; n <= runs && err == nil; n++ {
					err = addRun(tx, int64(n), minute(n))
				}
				return err
			}))
			h.start()

			began, done := time.Now(), make(chan error)
			go func() {
				_, err := h.Clean(b.Context(), minute(runs/2+1), false)
				done <- err
			}()
			var waits []float64
			for cleaning := true; cleaning; {
				sent := time.Now()
				do(h, core.Trigger{DagID: "a"})
				waits = append(waits, time.Since(sent).Seconds()*1000)
				select {
				case err := <-done:
					h.check(err)
					cleaning = false
				case <-time.After(10 * time.Millisecond):
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(runs/2*10)/time.Since(began).Seconds(), "instances/s")
			slices.Sort(waits)
			b.ReportMetric(waits[len(waits)/2], "median-trigger-ms")
			b.ReportMetric(waits[len(waits)-1], "worst-trigger-ms")
			h.until(0, "dag_runs", "id <= ?", runs/2)
		})
	}
}

func addRun(tx *gorm.DB, id int64, at time.Time) error {
	var instances []record.TaskInstance
	var attempts []record.Attempt
	var xcoms []record.XCom
	for i := range 10 {
		task := fmt.Sprint("t", i)
		instances = append(instances, record.TaskInstance{RunPK: id, TaskID: task, MapIndex: -1, State: record.Success})
		attempts = append(attempts, record.Attempt{ID: record.Hash(fmt.Append(nil, id, task))[:26], RunPK: id, TaskID: task, Version: 1, EndDate: &at})
		xcoms = append(xcoms, record.XCom{RunPK: id, TaskID: task, MapIndex: -1, Key: "return_value", Value: "1"})
	}
	run := record.Run{ID: id, DagID: "a", RunID: fmt.Sprint(id), Version: 1, State: record.Success, RunAfter: at, LogicalDate: &at, EndDate: &at}
	return errors.Join(tx.Create(&run).Error, tx.Create(instances).Error, tx.Create(attempts).Error, tx.Create(xcoms).Error)
}
