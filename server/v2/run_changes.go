package v2

import (
	"cmp"
	"context"
	"net/http"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// TriggerDagRun triggers a run.
func (s *Server) TriggerDagRun(ctx context.Context, r api.TriggerDagRunRequestObject) (api.TriggerDagRunResponseObject, error) {
	out, err := s.trigger(ctx, r.DagID, record.ManualRun, *r.Body)
	return api.TriggerDagRun200JSONResponse(out), err
}

func (s *Server) trigger(ctx context.Context, dagID, runType string, b api.Trigger) (api.DAGRun, error) {
	if err := refusePartition(b.PartitionKey); err != nil {
		return api.DAGRun{}, err
	}
	if (b.DataIntervalStart == nil) != (b.DataIntervalEnd == nil) {
		return api.DAGRun{}, server.RefuseBody("data_interval_start and data_interval_end go together; give both or neither")
	}
	conf, err := s.resources.ConfOf("conf", b.Conf)
	if err != nil {
		return api.DAGRun{}, err
	}
	made, err := scheduler.Do(ctx, s.cfg.Scheduler, core.Trigger{
		DagID: dagID, RunID: conv.Val(b.DagRunID), RunType: runType, By: server.VisitorOf(ctx).Username,
		RunAfter: b.RunAfter.Std(), LogicalDate: b.LogicalDate.Std(), NoLogicalDate: b.LogicalDate == nil,
		IntervalStart: b.DataIntervalStart.Std(), IntervalEnd: b.DataIntervalEnd.Std(), Conf: conf, Note: noteOf(b.Note),
	})
	if err != nil {
		return api.DAGRun{}, err
	}
	out, err := runOf(ctx, s.versions(), made.Run)
	// Airflow's answer has the times of the request as they were written.
	out.LogicalDate, out.RunAfter = cmp.Or(b.LogicalDate, out.LogicalDate), conv.ValOr(b.RunAfter, out.RunAfter)
	out.DataIntervalStart = cmp.Or(b.DataIntervalStart, out.DataIntervalStart)
	out.DataIntervalEnd = cmp.Or(b.DataIntervalEnd, out.DataIntervalEnd)
	return out, err
}

// noteOf turns an empty note, which takes a note away, into none.
func noteOf(sent *string) *string { return conv.OrNull(conv.Val(sent)) }

// PatchDagRun marks a run, or changes its note.
func (s *Server) PatchDagRun(ctx context.Context, r api.PatchDagRunRequestObject) (api.PatchDagRunResponseObject, error) {
	fields, err := server.PatchedFields(ctx, r.Params.UpdateMask)
	// The state comes first, so that its refusal leaves the note as it was.
	if err == nil && fields["state"] && r.Body.State != nil {
		key := core.RunKey{DagID: r.DagID, RunID: r.DagRunID}
		_, err = scheduler.Do(ctx, s.cfg.Scheduler, core.MarkRun{RunKey: key, State: record.State(*r.Body.State)})
	}
	if err == nil && fields["note"] {
		err = s.resources.SetRunNote(ctx, r.DagID, r.DagRunID, noteOf(r.Body.Note))
	}
	if err != nil {
		return nil, err
	}
	out, err := s.run(ctx, r.DagID, r.DagRunID)
	return api.PatchDagRun200JSONResponse(out), err
}

// DeleteDagRun deletes a run. As in Airflow 3, it must not be running.
func (s *Server) DeleteDagRun(ctx context.Context, r api.DeleteDagRunRequestObject) (api.DeleteDagRunResponseObject, error) {
	run, err := models.FindRun(s.cfg.Store.Read(ctx), r.DagID, r.DagRunID)
	if err != nil {
		return nil, err
	}
	if run.State == record.Running {
		return nil, server.Refuse(http.StatusConflict, "run %q is running; wait for its end, or mark it failed first", run.RunID)
	}
	_, err = scheduler.Do(ctx, s.cfg.Scheduler, core.DeleteRun{RunKey: core.RunKey{DagID: r.DagID, RunID: r.DagRunID}})
	return api.DeleteDagRun204Response{}, err
}
