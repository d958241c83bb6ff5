package v2

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

// ClearDagRun clears a run. It answers with the run, or in a dry run with the task instances.
func (s *Server) ClearDagRun(ctx context.Context, r api.ClearDagRunRequestObject) (api.ClearDagRunResponseObject, error) {
	b := r.Body
	if err := refuseUnbuilt(conv.Val(b.OnlyNew), "only_new", "adds new tasks only together with a clear"); err != nil {
		return nil, err
	}
	command := core.Clear{
		Selection:  core.Selection{DagID: r.DagID, RunID: r.DagRunID},
		OnlyFailed: conv.Val(b.OnlyFailed), ResetRuns: true,
		KeepVersion: keepsVersion(b.RunOnLatestVersion), DryRun: conv.ValOr(b.DryRun, true),
	}
	affected, err := scheduler.Do(resources.UnlessDry(ctx, command.DryRun), s.cfg.Scheduler, command)
	if err != nil {
		return nil, err
	}
	if command.DryRun {
		out, err := s.listAffected(ctx, r.DagID, affected)
		out.Nulls = nil // This list has no cursors in Airflow either.
		return out, err
	}
	if b.Note != nil {
		if err := s.resources.SetRunNote(ctx, r.DagID, r.DagRunID, noteOf(b.Note)); err != nil {
			return nil, err
		}
	}
	run, err := s.run(ctx, r.DagID, r.DagRunID)
	if err != nil {
		return nil, err
	}
	var out api.ClearedRun
	err = out.FromDAGRun(run)
	return api.ClearDagRun200JSONResponse(out), err
}

// PostClearTaskInstances clears task instances so that they run again.
func (s *Server) PostClearTaskInstances(
	ctx context.Context, r api.PostClearTaskInstancesRequestObject,
) (api.PostClearTaskInstancesResponseObject, error) {
	command, err := clearOf(r.DagID, r.Body)
	if err != nil {
		return nil, err
	}
	affected, err := scheduler.Do(resources.UnlessDry(ctx, command.DryRun), s.cfg.Scheduler, command)
	if err != nil {
		return nil, err
	}
	if r.Body.Note != nil && !command.DryRun {
		rows, err := s.findAffected(ctx, r.DagID, affected)
		if err == nil {
			err = s.resources.SetInstanceNotes(ctx, noteOf(r.Body.Note), rows...)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.listAffected(ctx, r.DagID, affected)
}

func clearOf(dagID string, b *api.TaskInstanceClear) (core.Clear, error) {
	if err := refuseUnbuilt(conv.Val(b.PreventRunningTask), "prevent_running_task", "restarts a running task that is cleared"); err != nil {
		return core.Clear{}, err
	}
	if conv.Val(b.OnlyFailed) && conv.Val(b.OnlyRunning) {
		return core.Clear{}, server.RefuseBody("only_failed excludes only_running; send one of them")
	}
	taskIDs, mapIndexes, err := chosenTasks(conv.Val(b.TaskIds))
	if err != nil {
		return core.Clear{}, err
	}
	selection := core.Selection{
		DagID: dagID, RunID: conv.Val(b.DagRunID), From: b.StartDate.Std(), To: b.EndDate.Std(),
		Past: conv.Val(b.IncludePast), Future: conv.Val(b.IncludeFuture),
		TaskIDs: taskIDs, MapIndexes: mapIndexes, Upstream: conv.Val(b.IncludeUpstream), Downstream: conv.Val(b.IncludeDownstream),
	}
	return core.Clear{
		Selection: selection, OnlyFailed: conv.ValOr(b.OnlyFailed, true), OnlyRunning: conv.Val(b.OnlyRunning),
		ResetRuns: conv.ValOr(b.ResetDagRuns, true), KeepVersion: keepsVersion(b.RunOnLatestVersion), DryRun: conv.ValOr(b.DryRun, true),
	}, resources.CheckRuns(selection, b.DagRunID)
}

// keepsVersion is false unless it is asked for. With a folder of DAGs, which has no versions, Airflow runs the latest code after a clear.
func keepsVersion(runOnLatest *bool) bool { return !conv.ValOr(runOnLatest, true) }

// chosenTasks reads a list of task ids, and of pairs of an id and a map index. A selection has one set of indexes for all its tasks.
func chosenTasks(choices []api.TaskChoice) (taskIDs []string, mapIndexes []int, err error) {
	indexes := map[string][]int{}
	var whole []string
	for _, choice := range choices {
		id, index, ok := readChoice(choice)
		switch {
		case !ok:
			return nil, nil, server.RefuseBody(`each of task_ids must be an id, or an id and a map index as in ["load", 2]`)
		case index == nil:
			whole = append(whole, id)
		default:
			indexes[id] = append(indexes[id], *index)
		}
	}
	for _, id := range whole {
		indexes[id] = nil
	}
	taskIDs = slices.Sorted(maps.Keys(indexes))
	for i, id := range taskIDs {
		own := conv.Distinct(indexes[id])
		if i > 0 && !slices.Equal(own, mapIndexes) {
			return nil, nil, server.Refuse(http.StatusNotImplemented,
				"task_ids gives %q other map indexes than %q, which is not supported; clear them in separate requests", id, taskIDs[0])
		}
		mapIndexes = own
	}
	return taskIDs, mapIndexes, nil
}

func readChoice(choice api.TaskChoice) (id string, index *int, ok bool) {
	if json.Unmarshal(choice, &id) == nil {
		return id, nil, id != ""
	}
	pair := []any{&id, &index}
	err := json.Unmarshal(choice, &pair)
	return id, index, err == nil && len(pair) == 2 && id != "" && index != nil
}

// listAffected answers with the task instances that a command has named, as they are now.
func (s *Server) listAffected(ctx context.Context, dagID string, affected []core.Affected) (listing, error) {
	rows, err := s.findAffected(ctx, dagID, affected)
	if err != nil {
		return listing{}, err
	}
	return s.instanceListing(ctx, rows, len(rows))
}

// findAffected leaves out the instances that a dry run would only add.
func (s *Server) findAffected(ctx context.Context, dagID string, affected []core.Affected) ([]models.InstanceView, error) {
	type name struct {
		runID, taskID string
		mapIndex      int
	}
	named := map[name]bool{}
	for _, a := range affected {
		named[name{a.RunID, a.TaskID, a.MapIndex}] = true
	}
	runIDs := conv.Distinct(conv.Each(affected, func(a core.Affected) string { return a.RunID }))
	var found []models.InstanceView
	for _, runID := range runIDs { // One run at a time, since all of its instances are read.
		filter := models.InstanceFilter{DagIDs: []string{dagID}, RunIDs: []string{runID}}
		rows, _, err := models.ListInstances(s.cfg.Store.Read(ctx), filter, everything)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if named[name{runID, row.TaskID, row.MapIndex}] {
				found = append(found, row)
			}
		}
	}
	return found, nil
}
