package v2

import (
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
	"github.com/baram-dev/baram/server/resources"
)

// PatchTaskInstance marks the instances of a task, or changes their note.
func (s *Server) PatchTaskInstance(ctx context.Context, r api.PatchTaskInstanceRequestObject) (api.PatchTaskInstanceResponseObject, error) {
	return s.patchInstances(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex}, r.Params.UpdateMask, r.Body)
}

// PatchTaskInstanceByMapIndex marks one instance of a mapped task, or changes its note.
func (s *Server) PatchTaskInstanceByMapIndex(
	ctx context.Context, r api.PatchTaskInstanceByMapIndexRequestObject,
) (api.PatchTaskInstanceByMapIndexResponseObject, error) {
	return s.patchInstances(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, &r.MapIndex}, r.Params.UpdateMask, r.Body)
}

// PatchTaskInstanceDryRun lists what PatchTaskInstance would mark.
func (s *Server) PatchTaskInstanceDryRun(
	ctx context.Context, r api.PatchTaskInstanceDryRunRequestObject,
) (api.PatchTaskInstanceDryRunResponseObject, error) {
	return s.previewPatch(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex}, r.Params.UpdateMask, r.Body)
}

// PatchTaskInstanceDryRunByMapIndex lists what PatchTaskInstanceByMapIndex would mark.
func (s *Server) PatchTaskInstanceDryRunByMapIndex(
	ctx context.Context, r api.PatchTaskInstanceDryRunByMapIndexRequestObject,
) (api.PatchTaskInstanceDryRunByMapIndexResponseObject, error) {
	return s.previewPatch(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, &r.MapIndex}, r.Params.UpdateMask, r.Body)
}

func (s *Server) previewPatch(ctx context.Context, key instanceKey, mask *[]string, b *api.TaskInstancePatch) (listing, error) {
	fields, err := server.PatchedFields(ctx, mask)
	if err != nil {
		return listing{}, err
	}
	rows, err := s.findInstances(ctx, key)
	if err != nil {
		return listing{}, err
	}
	if !fields["new_state"] {
		return s.instanceListing(ctx, rows, len(rows))
	}
	marked, err := s.wouldMark(ctx, markOf(key, b))
	if err != nil {
		return listing{}, err
	}
	return s.listAffected(ctx, key.dagID, marked)
}

func (s *Server) patchInstances(ctx context.Context, key instanceKey, mask *[]string, b *api.TaskInstancePatch) (listing, error) {
	fields, err := server.PatchedFields(ctx, mask)
	if err != nil {
		return listing{}, err
	}
	rows, err := s.findInstances(ctx, key)
	// The state comes first, so that its refusal leaves the note as it was.
	if err == nil && fields["new_state"] {
		err = s.mark(ctx, markOf(key, b))
	}
	// As in Airflow, a null takes the note away only if the mask names it.
	if err == nil && fields["note"] && (b.Note != nil || mask != nil) {
		err = s.resources.SetInstanceNotes(ctx, noteOf(b.Note), rows...)
	}
	if err != nil {
		return listing{}, err
	}
	return s.listInstances(ctx, key.filter(), everything)
}

// mark refuses a mark that would change nothing. It finds that out beforehand, since a command that is applied leaves an audit entry.
func (s *Server) mark(ctx context.Context, command core.MarkTasks) error {
	marked, err := s.wouldMark(ctx, command)
	if err != nil {
		return err
	}
	if len(marked) == 0 {
		return server.Refuse(http.StatusConflict, "task %q is already in the state %s", command.TaskIDs[0], command.State)
	}
	_, err = scheduler.Do(ctx, s.cfg.Scheduler, command)
	return err
}

func (s *Server) wouldMark(ctx context.Context, command core.MarkTasks) ([]core.Affected, error) {
	command.DryRun = true
	affected, err := scheduler.Do(resources.UnlessDry(ctx, true), s.cfg.Scheduler, command)
	return slices.DeleteFunc(affected, func(a core.Affected) bool { return a.Action != core.Marked }), err
}

func markOf(key instanceKey, b *api.TaskInstancePatch) core.MarkTasks {
	return core.MarkTasks{State: record.State(*b.NewState), Selection: core.Selection{
		DagID: key.dagID, RunID: key.runID, TaskIDs: []string{key.taskID}, MapIndexes: key.filter().MapIndexes,
		Past: conv.Val(b.IncludePast), Future: conv.Val(b.IncludeFuture),
		Upstream: conv.Val(b.IncludeUpstream), Downstream: conv.Val(b.IncludeDownstream),
	}}
}

// filter selects every instance of the task unless the key has an index.
func (key instanceKey) filter() models.InstanceFilter {
	filter := models.InstanceFilter{DagIDs: []string{key.dagID}, RunIDs: []string{key.runID}, TaskIDs: []string{key.taskID}}
	if key.mapIndex != nil {
		filter.MapIndexes = []int{*key.mapIndex}
	}
	return filter
}

// findInstances returns the instances of a key's filter, or a refusal that says which part of the key is wrong.
func (s *Server) findInstances(ctx context.Context, key instanceKey) ([]models.InstanceView, error) {
	rows, _, err := models.ListInstances(s.cfg.Store.Read(ctx), key.filter(), everything)
	if err == nil && len(rows) == 0 {
		_, err = s.findInstance(ctx, key)
	}
	return rows, err
}
