package retention

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/executors/local"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/load"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/testkit/testdb"
)

// harness is a cleaner beside a real scheduler. The tasks are empty ones, which need no runner.
type harness struct {
	Cleaner
	t    testing.TB
	stop func()
}

func eachCleaner(t *testing.T, test func(t *testing.T, h *harness)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		logger := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
		h := &harness{Cleaner: Cleaner{Store: store, Logger: logger}, t: t}
		h.start()
		test(t, h)
	})
}

func (h *harness) background(work func(ctx context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(h.t.Context())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	stop = func() { cancel(); running.Wait() }
	h.t.Cleanup(stop)
	return stop
}

func (h *harness) start() {
	h.Scheduler = scheduler.New(scheduler.Config{Store: h.Store, Local: local.New(nil, 1), Logger: h.Logger, Node: "only"})
	h.stop = h.background(h.Scheduler.Run)
	<-h.Scheduler.Ready()
}

func (h *harness) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func do[R any](h *harness, command core.Command[R]) R {
	h.t.Helper()
	answer, err := scheduler.Do(h.t.Context(), h.Scheduler, command)
	h.check(err)
	return answer
}

// upload adds a version of the DAG "a".
func (h *harness) upload(keys string, paused bool) {
	h.t.Helper()
	loaded, _, err := load.Document("a.yaml", []byte("{dag_id: a, tasks: [{task_id: t, operator: empty}], "+keys+"}"), load.Options{})
	h.check(err)
	document := dag.Encode(loaded)
	h.check(h.Store.PutBlobs(h.t.Context(), document))
	do(h, core.Upload{Bundle: "default", Paused: &paused, DAGs: []core.UploadedDAG{{DagID: "a", Document: record.Hash(document)}}})
}

func (h *harness) count(table, condition string, args ...any) (rows int64) {
	h.t.Helper()
	h.check(h.Store.Read(h.t.Context()).Table(table).Where(condition, args...).Count(&rows).Error)
	return rows
}

func (h *harness) until(want int64, table, condition string, args ...any) {
	h.t.Helper()
	for deadline := time.Now().Add(time.Minute); h.count(table, condition, args...) != want; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("%s has %d rows where %s, want %d", table, h.count(table, condition, args...), condition, want)
		}
	}
}

func (h *harness) cleans(dryRun bool, table Table, want int64) {
	h.t.Helper()
	counts, err := h.Clean(h.t.Context(), time.Now(), dryRun, table)
	h.check(err)
	if counts[0] != (Count{table, want}) {
		h.t.Fatalf("got %v, want %d", counts, want)
	}
}

// finished triggers runs with the ids 0, 1, …, and waits for them.
func (h *harness) finished(runs int) {
	h.t.Helper()
	for i := range runs {
		do(h, core.Trigger{DagID: "a", RunID: fmt.Sprint(i)})
	}
	h.until(int64(runs), "dag_runs", "state = 'success'")
}

const daily2020 = "schedule: '@daily', catchup: true, start_date: 2020-01-01, end_date: "

func TestACatchUpIsNotRepeated(t *testing.T) {
	eachCleaner(t, func(t *testing.T, h *harness) {
		h.upload(daily2020+"2020-04-29", false)
		h.until(120, "dag_runs", "state = 'success'")
		h.cleans(true, "dag_run", 119)
		h.cleans(false, "dag_run", 119)
		h.until(1, "task_instances", "1 = 1")

		// The schedule goes in order, so by the new last day it would have repeated any earlier one.
		h.stop()
		h.start()
		h.upload(daily2020+"2020-04-30", false)
		h.until(1, "dag_runs", "state = 'success' AND version = 2")
		h.until(1, "dag_runs", "run_id LIKE '%2020-04-30%'")
		h.until(2, "dag_runs", "1 = 1")

		h.cleans(false, "dag_version", 0)
		h.cleans(false, "dag_run", 1)
		h.cleans(false, "dag_version", 1)
	})
}

func TestADryRunCountsWhatDeletedRunsWouldFree(t *testing.T) {
	eachCleaner(t, func(t *testing.T, h *harness) {
		for version := 1; version <= 3; version++ {
			h.upload(fmt.Sprintf("schedule: {datasets: ['test://x']}, description: v%d", version), false)
			do(h, core.AddDatasetEvent{URI: "test://x"})
			h.until(int64(version), "dag_runs", "state = 'success'")
		}
		h.upload("description: v4", false)
		before := time.Now()
		foretold, err := h.Clean(t.Context(), before, true)
		h.check(err)
		deleted, err := h.Clean(t.Context(), before, false)
		h.check(err)
		if !slices.Equal(foretold, deleted) {
			t.Errorf("the dry run counted %v, and the clean %v", foretold, deleted)
		}
		// The newest run stays, with its version and its event.
		for _, want := range []Count{{"dag_run", 2}, {"dag_version", 2}, {"dataset_event", 2}} {
			if !slices.Contains(foretold, want) {
				t.Errorf("the dry run counted %v, want %v", foretold, want)
			}
		}
	})
}

func TestDatesThatRanAheadOfTheScheduleAreNotRunAgain(t *testing.T) {
	eachCleaner(t, func(t *testing.T, h *harness) {
		h.upload(daily2020+"2020-01-05", true)
		for day := 2; day <= 4; day++ {
			key := core.RunKey{DagID: "a", RunID: fmt.Sprint(day)}
			do(h, core.Trigger{DagID: "a", RunID: key.RunID, LogicalDate: new(time.Date(2020, 1, day, 0, 0, 0, 0, time.UTC))})
			do(h, core.MarkRun{RunKey: key, State: record.Success})
		}
		h.cleans(false, "dag_run", 0)
		do(h, core.SetPaused{DagIDs: []string{"a"}})
		h.until(5, "dag_runs", "state = 'success'")
		h.until(2, "dag_runs", "run_type = 'scheduled'")
		h.cleans(false, "dag_run", 4)
	})
}

func clearOf(runID int) core.Clear {
	return core.Clear{Selection: core.Selection{DagID: "a", RunID: fmt.Sprint(runID)}, ResetRuns: true}
}

func TestARunThatIsClearedAfterItWasFoundStays(t *testing.T) {
	eachCleaner(t, func(t *testing.T, h *harness) {
		h.upload("catchup: false", false)
		h.finished(6)
		stale := core.DeleteOldRuns{DagID: "a", Before: models.Now(), IDs: []int64{1, 2, 3, 4, 5}}
		do(h, clearOf(0))
		h.until(6, "dag_runs", "state = 'success'")
		do(h, core.SetPaused{DagIDs: []string{"a"}, Paused: true})
		do(h, clearOf(4))

		// Run 0 has ended anew, 4 is queued, and 3 is its past.
		if deleted := do(h, stale); deleted != 2 || h.count("dag_runs", "run_id IN ('0', '3', '4', '5')") != 4 {
			t.Fatalf("deleted %d", deleted)
		}
		do(h, core.SetPaused{DagIDs: []string{"a"}})
		h.until(4, "dag_runs", "state = 'success'")
	})
}

func TestCleaningRacesWithClearing(t *testing.T) {
	eachCleaner(t, func(t *testing.T, h *harness) {
		const runs = 40
		h.upload("catchup: false", false)
		h.finished(runs + 1)
		before, cleared := time.Now(), []string{fmt.Sprint(runs)}
		for i := range runs {
			var cleaning sync.WaitGroup
			cleaning.Go(func() {
				if _, err := scheduler.Do(t.Context(), h.Scheduler, core.DeleteOldRuns{DagID: "a", Before: before, IDs: []int64{int64(i + 1)}}); err != nil {
					t.Error(err)
				}
			})
			time.Sleep(time.Duration(i%4) * 20 * time.Microsecond) // So that each comes first in turn, within one batch too.
			_, err := scheduler.Do(t.Context(), h.Scheduler, clearOf(i))
			cleaning.Wait()
			if err == nil {
				cleared = append(cleared, fmt.Sprint(i))
			} else if !errors.Is(err, refusal.ErrNotFound) {
				t.Fatal(err)
			}
		}
		t.Logf("%d of %d clears came first", len(cleared)-1, runs)
		h.until(int64(len(cleared)), "dag_runs", "state = 'success' AND run_id IN ?", cleared)
		h.until(int64(len(cleared)), "task_instances", "state = 'success'")
	})
}

func TestEachSettingGovernsItsOwn(t *testing.T) {
	eachCleaner(t, func(t *testing.T, h *harness) {
		h.upload("catchup: false", false)
		h.finished(1)
		const day = 24 * time.Hour
		for _, days := range []time.Duration{5, 50, 500} {
			id, then := fmt.Sprint(days), models.Now().Add(-days*day)
			h.check(h.Store.AppendLog(t.Context(), models.LogChunk{AttemptID: id, Round: 1, Content: []byte("x")}))
			h.check(h.Store.Write(t.Context(), func(tx *gorm.DB) error {
				return errors.Join(tx.Create(&record.EventLog{CreatedAt: then}).Error, tx.Create(&record.Delivery{ID: id, FinishedAt: &then}).Error,
					tx.Create(&record.Attempt{ID: id, RunPK: 1, EndDate: &then}).Error)
			}))
		}
		swept := make(chan struct{})
		h.Environments = func(_ time.Time, dryRun bool) int { // The last step.
			if !dryRun {
				close(swept)
			}
			return 0
		}
		h.background(func(ctx context.Context) { h.Run(ctx, Policy{History: 100 * day, TaskLogs: 10 * day}) })
		<-swept
		h.until(3, "event_logs", "1 = 1")
		h.until(2, "deliveries", "1 = 1")
		h.cleans(true, TaskLog, 1)
	})
}
