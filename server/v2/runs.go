package v2

import (
	"context"
	"slices"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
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
