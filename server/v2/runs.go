package v2

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// GetDagRuns lists runs.
func (s *Server) GetDagRuns(ctx context.Context, r api.GetDagRunsRequestObject) (api.GetDagRunsResponseObject, error) {
	if err := s.checkDAG(ctx, r.DagID); err != nil {
		return nil, err
	}
	p := r.Params
	rows, total, err := models.ListRuns(s.cfg.Store.Read(ctx), models.RunFilter{
		Globs: server.DAGGlobs(ctx), DagIDs: conv.UnlessWildcard(r.DagID), Patterns: patterns(p.RunIDPattern),
		States: statesOf(p.State), Types: storedRunTypes(conv.Val(p.RunType)),
		Dates: models.Dates{
			RunAfter: timeRange(p.RunAfterGte, p.RunAfterGt, p.RunAfterLte, p.RunAfterLt),
			Logical:  timeRange(p.LogicalDateGte, p.LogicalDateGt, p.LogicalDateLte, p.LogicalDateLt),
			Start:    timeRange(p.StartDateGte, p.StartDateGt, p.StartDateLte, p.StartDateLt),
			End:      timeRange(p.EndDateGte, p.EndDateGt, p.EndDateLte, p.EndDateLt),
			Updated:  timeRange(p.UpdatedAtGte, p.UpdatedAtGt, p.UpdatedAtLte, p.UpdatedAtLt),
			Airflow3: true,
		},
	}, s.page(p.Limit, p.Offset, p.OrderBy))
	if err != nil {
		return nil, err
	}
	versions := s.versions()
	runs, err := conv.TryEach(rows, func(run record.Run) (api.DAGRun, error) { return runOf(ctx, versions, run) })
	if err != nil {
		return nil, err
	}
	ids := conv.Each(rows, func(run record.Run) int64 { return run.ID })
	page := server.Listing{Name: "dag_runs", Total: total, Nulls: cursorProperties}
	out, err := server.Completed(ctx, page, s.cfg.Store, models.RunConf, ids,
		func(i int, conf []byte) (any, error) {
			run := runs[i]
			run.Conf = conv.ObjectOf(string(conf))
			return run, nil
		})
	return listing{out}, err
}

// storedRunTypes returns the stored types that this API shows under the given names.
func storedRunTypes(names []string) []string {
	return slices.DeleteFunc(slices.Clone(record.RunTypes), func(stored string) bool {
		return !slices.Contains(names, record.RunTypeInAirflow3(stored))
	})
}

// GetDagRun returns a run.
func (s *Server) GetDagRun(ctx context.Context, r api.GetDagRunRequestObject) (api.GetDagRunResponseObject, error) {
	out, err := s.run(ctx, r.DagID, r.DagRunID)
	return api.GetDagRun200JSONResponse(out), err
}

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

func (s *Server) run(ctx context.Context, dagID, runID string) (api.DAGRun, error) {
	run, err := models.FindRun(s.cfg.Store.Read(ctx), dagID, runID)
	if err != nil {
		return api.DAGRun{}, err
	}
	return runOf(ctx, s.versions(), run)
}

// triggeredBy says what starts each type of run. The command line and the UI are clients of the API.
var triggeredBy = map[string]string{
	record.ManualRun: "rest_api", record.MaterializationRun: "rest_api", record.OperatorRun: "operator",
	record.ScheduledRun: "timetable", record.AssetRun: "asset", record.BackfillRun: "backfill",
}

func runOf(ctx context.Context, versions versions, run record.Run) (api.DAGRun, error) {
	version, err := versions.of(ctx, run.DagID, run.Version)
	if err != nil {
		return api.DAGRun{}, err
	}
	runType := record.RunTypeInAirflow3(run.RunType)
	out := api.DAGRun{
		DagID: run.DagID, DagDisplayName: version.DagDisplayName, DagRunID: run.RunID, DagVersions: []api.DAGVersion{version.DAGVersion},
		RunType: runType, State: string(run.State), Conf: conv.ObjectOf(run.Conf), Note: run.Note,
		TriggeredBy: conv.OrNull(triggeredBy[runType]), TriggeringUserName: conv.OrNull(run.TriggeringUser),
		RunAfter: api.At(run.RunAfter), LogicalDate: api.AtOrNil(run.LogicalDate),
		DataIntervalStart: api.AtOrNil(run.DataIntervalStart), DataIntervalEnd: api.AtOrNil(run.DataIntervalEnd),
		QueuedAt: api.AtOrNil(&run.CreatedAt), StartDate: api.AtOrNil(run.StartDate), EndDate: api.AtOrNil(run.EndDate),
	}
	if run.StartDate != nil {
		out.LastSchedulingDecision = api.AtOrNil(&run.UpdatedAt)
	}
	if run.StartDate != nil && run.EndDate != nil {
		out.Duration = new(run.EndDate.Sub(*run.StartDate).Seconds())
	}
	return out, nil
}
