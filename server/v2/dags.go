package v2

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/internal/templates/pytime"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

// GetDags lists DAGs.
func (s *Server) GetDags(ctx context.Context, r api.GetDagsRequestObject) (api.GetDagsResponseObject, error) {
	p := r.Params
	rows, total, err := models.ListDAGs(s.cfg.Store.Read(ctx), models.DAGFilter{
		Globs: server.DAGGlobs(ctx), Tags: conv.Val(p.Tags), AllTags: conv.Val(p.TagsMatchMode) == "all",
		Patterns: patterns(p.DagIDPattern), Bundle: p.BundleName, Paused: p.Paused, OnlyActive: conv.ValOr(p.ExcludeStale, true),
		LastRunState: (*record.State)(p.LastDagRunState),
	}, s.page(p.Limit, p.Offset, p.OrderBy))
	if err != nil {
		return nil, err
	}
	dags, err := conv.TryEach(rows, func(row models.DAGView) (api.DAG, error) { return s.dagOf(ctx, row) })
	return api.GetDags200JSONResponse{Dags: dags, TotalEntries: total}, err
}

// GetDag returns a DAG.
func (s *Server) GetDag(ctx context.Context, r api.GetDagRequestObject) (api.GetDagResponseObject, error) {
	out, err := s.dag(ctx, r.DagID)
	return api.GetDag200JSONResponse(out), err
}

// PatchDag pauses or unpauses a DAG.
func (s *Server) PatchDag(ctx context.Context, r api.PatchDagRequestObject) (api.PatchDagResponseObject, error) {
	if err := s.resources.SetPaused(ctx, r.Params.UpdateMask, r.Body.IsPaused, r.DagID); err != nil {
		return nil, err
	}
	out, err := s.dag(ctx, r.DagID)
	return api.PatchDag200JSONResponse(out), err
}

// DeleteDag deletes a DAG and all its history.
func (s *Server) DeleteDag(ctx context.Context, r api.DeleteDagRequestObject) (api.DeleteDagResponseObject, error) {
	_, err := scheduler.Do(ctx, s.cfg.Scheduler, core.DeleteDAG{DagID: r.DagID})
	return api.DeleteDag204Response{}, err
}

func (s *Server) dag(ctx context.Context, dagID string) (api.DAG, error) {
	row, err := models.FindDAGView(s.cfg.Store.Read(ctx), dagID)
	if err != nil {
		return api.DAG{}, err
	}
	return s.dagOf(ctx, row)
}

// checkDAG refuses a DAG that does not exist, where Airflow 2 gave an empty list.
func (s *Server) checkDAG(ctx context.Context, idOrWildcard string) error {
	if idOrWildcard == "~" {
		return nil
	}
	_, err := models.FindDAG(s.cfg.Store.Read(ctx), idOrWildcard)
	return err
}

func (s *Server) dagOf(ctx context.Context, row models.DAGView) (api.DAG, error) {
	d, err := s.cfg.Store.Document(ctx, row.Document)
	if err != nil {
		return api.DAG{}, err
	}
	periodic := isPeriodic(d.Schedule)
	out := api.DAG{
		DagID: row.DagID, DagDisplayName: displayName(d), Description: conv.OrNull(d.Description),
		Owners:   append([]string{}, conv.Distinct(d.Owners())...),
		IsPaused: row.IsPaused, IsStale: !row.IsActive, HasImportErrors: row.HasImportErrors,
		LastParsedTime: api.AtOrNil(&row.LastParsedAt),
		BundleName:     &row.Bundle, Fileloc: row.Fileloc, RelativeFileloc: &row.Fileloc, FileToken: resources.FileToken(row.DagID),

		TimetableSummary: conv.OrNull(summaryOf(d.Schedule)), TimetableDescription: new(d.DescribeSchedule()),
		TimetablePeriodic: periodic, IsBackfillable: periodic && d.AllowsRun(record.BackfillRun),

		MaxActiveTasks:              conv.ValOr(d.MaxActiveTasks, s.cfg.Scheduler.MaxActiveTasks()),
		MaxActiveRuns:               conv.ValOr(d.MaxActiveRuns, s.cfg.Scheduler.MaxActiveRuns()),
		MaxConsecutiveFailedDagRuns: d.MaxConsecutiveFailedDagRuns,
		HasTaskConcurrencyLimits:    resources.HasTaskLimits(d),

		NextDagrunLogicalDate: api.AtOrNil(row.NextIntervalStart), NextDagrunRunAfter: api.AtOrNil(row.NextRunAfter),
		NextDagrunDataIntervalStart: api.AtOrNil(row.NextIntervalStart), NextDagrunDataIntervalEnd: api.AtOrNil(row.NextIntervalEnd),
	}
	out.Tags = conv.Each(conv.Distinct(d.Tags), func(name string) api.Tag {
		return api.Tag{Name: name, DagID: out.DagID, DagDisplayName: out.DagDisplayName}
	})
	if len(d.AllowedRunTypes) > 0 {
		out.AllowedRunTypes = &d.AllowedRunTypes
	}
	return out, nil
}

func isPeriodic(schedule dag.Schedule) bool {
	return timesOf(schedule) != "" && !timetable.IsPreset(schedule.Cron, "@once") && !timetable.IsPreset(schedule.Cron, "@continuous")
}

// summaryOf is the short form of a schedule in Airflow 3's words, or "" for none.
func summaryOf(schedule dag.Schedule) string {
	times := timesOf(schedule)
	switch {
	case schedule.Datasets == nil:
		return times
	case times == "":
		return "Asset"
	}
	return "Asset or " + times
}

func timesOf(schedule dag.Schedule) string {
	switch {
	case schedule.Every.Months != 0:
		return schedule.Every.String()
	case !schedule.Every.IsZero():
		return pytime.FormatDelta(schedule.Every.Length)
	case schedule.Class != nil:
		return schedule.Class.Name
	case schedule.Events != nil:
		return cmp.Or(schedule.Description, fmt.Sprintf("%d events", len(schedule.Events)))
	case schedule.Cron != "":
		return timetable.Expand(schedule.Cron)
	}
	return strings.Join(conv.Each(schedule.At, timetable.Expand), ", ")
}
