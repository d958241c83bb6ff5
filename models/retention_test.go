package models_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

// history fills a store with the past. Days count from a year ago, and the purge is of all before day 100.
type history struct {
	models.Purge
	t    *testing.T
	runs int64
}

var dayZero = models.Now().AddDate(-1, 0, 0)

func day(n int) time.Time { return dayZero.AddDate(0, 0, n) }

func eachHistory(t *testing.T, test func(t *testing.T, h *history)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		test(t, &history{Purge: models.Purge{Store: store, Before: day(100)}, t: t})
	})
}

func (h *history) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *history) create(rows ...any) {
	h.t.Helper()
	h.check(h.Store.Write(h.t.Context(), func(tx *gorm.DB) (err error) {
		for _, row := range rows {
			err = errors.Join(err, tx.CreateInBatches(row, 16).Error)
		}
		return err
	}))
}

// run adds a run whose id is its day, and which ended on that day unless it is unfinished.
func (h *history) run(dagID string, n int, state record.State) *record.Run {
	h.t.Helper()
	h.runs++
	run := &record.Run{ID: h.runs, DagID: dagID, RunID: fmt.Sprint(n), Version: 1, State: state, RunAfter: day(n), LogicalDate: new(day(n))}
	if state.Final() {
		run.EndDate = new(day(n))
	}
	h.create(run)
	return run
}

func (h *history) left(table, column, want string) {
	h.t.Helper()
	var values []string
	h.check(h.Store.Read(h.t.Context()).Table(table).Order(column).Pluck(column, &values).Error)
	if got := strings.Join(values, " "); got != want {
		h.t.Errorf("%s has %q, want %q", table, got, want)
	}
}

// removes checks that a dry run foretells the count and changes nothing, and that a repeat finds nothing more.
func (h *history) removes(want int64, purge func(models.Purge, context.Context) (int64, error)) {
	h.t.Helper()
	dry := h.Purge
	dry.DryRun = true
	for i, p := range []models.Purge{dry, h.Purge, h.Purge} {
		got, err := purge(p, h.t.Context())
		h.check(err)
		if wanted := []int64{want, want, 0}[i]; got != wanted {
			h.t.Errorf("pass %d removed %d, want %d", i, got, wanted)
		}
	}
}

// oldRuns returns the days of the runs that may go, and the sizes of their batches.
func (h *history) oldRuns(dagID string) (days string, batches []int) {
	h.t.Helper()
	db := h.Store.Read(h.t.Context())
	for after := (*models.OldRun)(nil); ; {
		batch, err := models.OldRuns(db, dagID, h.Before, after)
		h.check(err)
		if len(batch) == 0 {
			return strings.TrimSpace(days), batches
		}
		for _, run := range batch {
			days += fmt.Sprint(" ", run.EffectiveDate.Sub(dayZero).Hours()/24)
		}
		batches, after = append(batches, len(batch)), &batch[len(batch)-1]
	}
}

func TestWhichRunsAreOld(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		states := map[rune]record.State{'s': record.Success, 'f': record.Failed, 'q': record.Queued, 'r': record.Running}
		for name, c := range map[string]struct {
			runs, want string // One letter for each day from 1.
			next       *time.Time
			more       func(third *record.Run) any
		}{
			"the newest stays":          {runs: "sfsfs", want: "1 2 3 4"},
			"the last success stays":    {runs: "ssfff", want: "1 3 4"},
			"an only run stays":         {runs: "s"},
			"depends_on_past reads one": {runs: "ssfqss", want: "1 2"},
			"cleared and running":       {runs: "rsss"},
			"ahead of the schedule":     {runs: "sssss", want: "1 2", next: new(day(4))},
			"within a paused backfill": {runs: "sssss", want: "1", more: func(run *record.Run) any {
				return &record.Backfill{DagID: run.DagID, FromDate: day(3), ToDate: day(9), State: record.BackfillPaused}
			}},
			"within a finished backfill": {runs: "sssss", want: "1 2 3 4", more: func(run *record.Run) any {
				return &record.Backfill{DagID: run.DagID, FromDate: day(3), ToDate: day(9), State: record.BackfillCompleted}
			}},
			"a task is still stopping": {runs: "sssss", want: "1 2 4", more: func(run *record.Run) any {
				return &record.Attempt{ID: "a", RunPK: run.ID, Live: true}
			}},
			"a webhook is pending": {runs: "sssss", want: "1 2 4", more: func(run *record.Run) any {
				return &record.Delivery{ID: "d", DagID: run.DagID, RunID: run.RunID, State: record.DeliveryPending}
			}},
			"runs without a logical date": {runs: "sss", want: "1 2 4 4", more: func(run *record.Run) any {
				return []record.Run{
					{ID: 2000, DagID: run.DagID, RunID: "a", State: record.Success, RunAfter: day(4), EndDate: new(day(4))},
					{ID: 2001, DagID: run.DagID, RunID: "b", State: record.Success, RunAfter: day(4), EndDate: new(day(4))},
					{ID: 2002, DagID: run.DagID, RunID: "c", State: record.Success, RunAfter: day(5), EndDate: new(day(5))},
				}
			}},
			"old dates that ran lately": {runs: "sss", want: "1 2 3", more: func(run *record.Run) any {
				return []record.Run{
					{ID: 1000, DagID: run.DagID, RunID: "4", State: record.Success, RunAfter: day(4), LogicalDate: new(day(4)), EndDate: new(day(100))},
					{ID: 1001, DagID: run.DagID, RunID: "5", State: record.Success, RunAfter: day(5), LogicalDate: new(day(5)), EndDate: new(day(5))},
				}
			}},
		} {
			h.create(&record.DAG{DagID: name, NextIntervalStart: c.next})
			for i, letter := range c.runs {
				if run := h.run(name, i+1, states[letter]); i == 2 && c.more != nil {
					h.create(c.more(run))
				}
			}
			if got, _ := h.oldRuns(name); got != c.want {
				t.Errorf("%s: the old runs are %q, want %q", name, got, c.want)
			}
		}
	})
}

func TestBatchesOfRunsAreSmall(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.Before = day(300)
		h.create(&record.DAG{DagID: "a"})
		for n := 1; n <= 111; n++ {
			h.run("a", n, record.Success)
		}
		wide := make([]record.TaskInstance, 1000)
		for i := range wide {
			wide[i] = record.TaskInstance{RunPK: 3, TaskID: "t", MapIndex: i + 1}
		}
		h.create(wide)
		if _, batches := h.oldRuns("a"); fmt.Sprint(batches) != "[3 100 7]" {
			t.Errorf("the batches are %v", batches)
		}
	})
}

func TestPurgeOfRecords(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		entries := make([]record.EventLog, 1100)
		for i := range entries {
			entries[i] = record.EventLog{Event: "old", CreatedAt: day(99)}
		}
		entries[700] = record.EventLog{Event: "new", CreatedAt: day(100)}
		h.create(entries, []record.Delivery{
			{ID: "delivered", State: record.DeliveryDelivered, CreatedAt: day(1), FinishedAt: new(day(1))},
			{ID: "failed", State: record.DeliveryFailed, CreatedAt: day(1), FinishedAt: new(day(2))},
			{ID: "pending", State: record.DeliveryPending, CreatedAt: day(1)},
			{ID: "redelivered", State: record.DeliveryDelivered, CreatedAt: day(1), FinishedAt: new(day(200))},
		})
		h.removes(1099, models.Purge.AuditLog)
		h.left("event_logs", "event", "new")
		h.removes(2, models.Purge.Deliveries)
		h.left("deliveries", "id", "pending redelivered")

		h.create(&record.DAG{DagID: "a"}, &record.Dataset{ID: 1, URI: "s3://x"})
		for id, event := range map[int64]struct {
			name string
			day  int
		}{1: {"unused", 1}, 2: {"queued", 1}, 3: {"consumed", 1}, 4: {"new", 200}} {
			h.create(&record.DatasetEvent{ID: id, DatasetID: 1, Extra: event.name, CreatedAt: day(event.day)})
		}
		h.create(&record.QueuedEvent{DagID: "a", EventID: 2}, &record.ConsumedEvent{RunPK: h.run("a", 1, record.Success).ID, EventID: 3})
		h.removes(1, models.Purge.DatasetEvents)
		h.left("dataset_events", "extra", "consumed new queued")
	})
}

func TestPurgeOfBackfillsAndTokens(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.create(&record.DAG{DagID: "a"})
		for id, end := range map[int64]*time.Time{1: new(day(1)), 2: new(day(200)), 3: nil} {
			h.create(&record.Backfill{ID: id, DagID: "a", FromDate: day(0), ToDate: day(0), UpdatedAt: day(0), CompletedAt: end},
				&record.BackfillInterval{BackfillID: id, IntervalStart: day(0), IntervalEnd: day(1)})
		}
		h.removes(1, models.Purge.Backfills)
		h.left("backfill_intervals", "backfill_id", "2 3")

		h.create(&models.User{ID: 1, ChangedAt: day(0)})
		for id, expiry := range map[string]*time.Time{"old": new(day(1)), "recent": new(day(200)), "lasting": nil} {
			h.create(&models.Token{ID: id, UserID: 1, DAGs: []string{}, CreatedAt: day(0), ExpiresAt: expiry})
		}
		h.removes(1, models.Purge.Tokens)
		h.left("tokens", "id", "lasting recent")
	})
}

func TestPurgeOfLogsAndXComsKeepsTheRuns(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.create(&record.DAG{DagID: "a"})
		runs := []*record.Run{h.run("a", 1, record.Failed), h.run("a", 2, record.Running), h.run("a", 200, record.Success)}
		for _, run := range runs {
			h.create(&record.XCom{RunPK: run.ID, TaskID: "t", Key: "k", Value: run.RunID, WrittenAt: run.Date()},
				&record.Attempt{ID: run.RunID, RunPK: run.ID, EndDate: run.EndDate, Live: run.EndDate == nil})
			for seq := range 2 {
				h.check(h.Store.AppendLog(t.Context(), models.LogChunk{AttemptID: run.RunID, Round: 1, Seq: seq, Content: []byte("x")}))
			}
		}
		h.removes(1, models.Purge.XComs)
		h.left("xcoms", "value", "2 200")
		h.removes(1, models.Purge.TaskLogs)
		for i, want := range []int{0, 2, 2} {
			if chunks, err := h.Store.ReadLog(t.Context(), runs[i].RunID, 0, 0, 9); err != nil || len(chunks) != want {
				t.Errorf("run %s has %d chunks: %v", runs[i].RunID, len(chunks), err)
			}
		}
		h.left("attempts", "id", "1 2 200")
	})
}

func TestPurgeOfVersions(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.create(&record.DAG{DagID: "a", Version: 7}, &record.DAG{DagID: "b", Version: 1}, &record.DAGVersion{DagID: "b", Version: 1, UploadedAt: day(1)})
		// Version 6 is old, but was the latest until lately.
		for i, uploaded := range []int{1, 2, 3, 4, 5, 6, 200} {
			h.create(&record.DAGVersion{DagID: "a", Version: i + 1, UploadedAt: day(uploaded)})
		}
		h.create(&record.Attempt{ID: "x", RunPK: h.run("a", 1, record.Success).ID, Version: 2},
			&record.Delivery{ID: "d", DagID: "a", Version: 3, State: record.DeliveryPending},
			&record.Attempt{ID: "y", RunPK: h.run("b", 1, record.Success).ID, Version: 4})
		h.removes(2, models.Purge.Versions)
		h.left("dag_versions", "version", "1 1 2 3 6 7")
	})
}

func TestPurgeOfFilesSparesUploadsUnderWay(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		ctx := t.Context()
		put := func(names ...string) string {
			files := map[string][]byte{}
			for _, name := range names {
				files[name] = []byte(name)
			}
			fileset, err := h.Store.PutFiles(ctx, files)
			h.check(err)
			return fileset
		}
		used := put("helper", "shared")
		put("gone", "shared", "touched")
		put("again")
		h.check(h.Store.PutBlobs(ctx, []byte("document"), []byte("source"), []byte("orphan")))
		h.create(&record.DAG{DagID: "a"},
			&record.DAGVersion{DagID: "a", Version: 1, Fileset: used, Document: record.Hash([]byte("document")), Source: record.Hash([]byte("source"))})
		h.check(h.Store.Write(ctx, func(tx *gorm.DB) error { return tx.Exec("UPDATE blobs SET stored_at = ?", day(1)).Error }))

		put("again")
		put("touched")
		h.Before = models.Now()
		h.removes(2, models.Purge.Files)
		h.left("files", "path", "again helper shared touched")
		h.left("blobs", "content", "again document helper shared source touched")
	})
}
