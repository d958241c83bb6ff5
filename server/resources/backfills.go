package resources

import (
	"context"
	"net/http"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
)

// DefaultBackfillRuns is the max_active_runs of a backfill that does not set it.
const DefaultBackfillRuns = 10

// FindBackfill does not tell a token whose DAG a backfill outside its globs belongs to.
func (s *Service) FindBackfill(ctx context.Context, id int64) (record.Backfill, error) {
	row, err := models.FindBackfill(s.store.Read(ctx), id)
	if err == nil && !server.MayAccessDAG(ctx, row.DagID) {
		err = server.Refuse(http.StatusForbidden, "backfill %d is of a DAG that this token does not reach; use one that covers it", id)
	}
	return row, err
}

// SetBackfillState pauses, resumes or cancels a backfill.
func (s *Service) SetBackfillState(ctx context.Context, command core.SetBackfillState) (record.Backfill, error) {
	row, err := s.FindBackfill(ctx, command.ID)
	if err != nil {
		return row, err
	}
	models.AuditOf(ctx).Entry.DagID = &row.DagID // The request does not name it.
	return scheduler.Do(ctx, s.scheduler, command)
}
