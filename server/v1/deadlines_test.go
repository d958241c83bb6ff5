package v1

import (
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models/record"
)

func TestListingWhatIsLate(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("sales", oneEmptyTask)
		h.deploy("payroll", oneEmptyTask)
		day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
		rows := []record.Deadline{
			{ID: "a", DagID: "sales", RunID: "r1", TaskID: "only", State: record.DeadlineLate, DueAt: day(2), AlertedAt: new(day(2))},
			{ID: "b", DagID: "payroll", RunID: "r2", Name: "noon", State: record.DeadlineLate, DueAt: day(1), AlertedAt: new(day(1))},
			{ID: "c", DagID: "sales", RunID: "r0", State: record.DeadlineMissed, DueAt: day(1), AlertedAt: new(day(1)), EndedAt: new(day(3))},
			{ID: "d", DagID: "sales", RunID: "r3", State: record.DeadlinePending, DueAt: day(4)},
		}
		for n := range rows {
			rows[n].RunAfter, rows[n].CountsFrom = day(1), day(1)
		}
		if err := h.cfg.Store.Write(t.Context(), func(tx *gorm.DB) error { return tx.Create(rows).Error }); err != nil {
			t.Fatal(err)
		}

		h.lists("/deadlines", "deadlines.*.deadline_id",
			"", "b a", "order_by=-due_at", "a b", "limit=1&offset=1", "a", "dag_id=sales", "a", "dag_run_id=r2", "b", "task_id=only", "a",
			"state=missed&state=pending", "c d", "due_at_gte=2026-01-02T00:00:00Z", "a", "due_at_lte=2026-01-01T00:00:00Z", "b")
		h.get("/deadlines?limit=1").want(200).has("total_entries", "2", "deadlines.0.name", "noon", "deadlines.0.run_exists", "false")
		h.everyOrder("/deadlines")
		h.get("/deadlines?state=tardy").want(400, "state")
		h.asToken("Viewer", "sal*").get("/deadlines").want(200).has("deadlines.*.deadline_id", "a", "total_entries", "1")

		h.delete("/dags/sales").want(204)
		h.lists("/deadlines", "deadlines.*.deadline_id", "state=late&state=missed&state=pending", "b")
	})
}
