package v2

import (
	"cmp"
	"context"
	"fmt"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server/conv"
)

// DeleteTaskInstance deletes a task instance of a run that has ended.
func (s *Server) DeleteTaskInstance(
	ctx context.Context, r api.DeleteTaskInstanceRequestObject,
) (api.DeleteTaskInstanceResponseObject, error) {
	key := instanceKey{r.DagID, r.DagRunID, r.TaskID, new(conv.ValOr(r.Params.MapIndex, -1))}
	task, err := s.findTask(ctx, key)
	if err != nil {
		return nil, err
	}
	return api.DeleteTaskInstance200JSONResponse(nil), s.deleteInstances(ctx, task)
}

func (s *Server) deleteInstances(ctx context.Context, target patchTarget) error {
	command := core.DeleteInstances{
		RunKey: core.RunKey{DagID: target.selection.DagID, RunID: target.selection.RunID}, Instances: map[string][]int{},
	}
	for _, row := range target.rows {
		command.Instances[row.TaskID] = append(command.Instances[row.TaskID], row.MapIndex)
	}
	_, err := scheduler.Do(ctx, s.cfg.Scheduler, command)
	return err
}

// BulkTaskInstances marks, annotates and deletes task instances. All the instances of an entity are changed together, since each
// command reads their whole run.
func (s *Server) BulkTaskInstances(ctx context.Context, r api.BulkTaskInstancesRequestObject) (api.BulkTaskInstancesResponseObject, error) {
	type entity = bulkEntity[api.InstanceEntity]
	var updated, deleted []string
	answer, err := bulk[api.InstanceEntity]{
		plural: "task instances",
		identify: func(e entity) (bulkKey, error) {
			key := bulkKey{
				dagID: cmp.Or(conv.Val(e.body.DagID), r.DagID), runID: cmp.Or(conv.Val(e.body.DagRunID), r.DagRunID),
				taskID: cmp.Or(e.name, e.body.TaskID), mapIndex: e.body.MapIndex,
			}
			key.name = key.instanceKey().String()
			return key, refuseWildcards(key.dagID, key.runID)
		},
		find: func(ctx context.Context, key bulkKey) error {
			_, err := s.findInstances(ctx, key.instanceKey())
			return err
		},
		update: bulkChange[api.InstanceEntity]{"api.patch_task_instance", func(ctx context.Context, key bulkKey, e entity) error {
			task, err := s.findTask(ctx, key.instanceKey())
			if err == nil {
				_, err = s.applyPatch(ctx, task, patchOfEntity(e))
			}
			if err == nil {
				updated = append(updated, conv.Each(task.rows, nameInBulk)...)
			}
			return err
		}},
		delete: bulkChange[api.InstanceEntity]{"api.delete_task_instance", func(ctx context.Context, key bulkKey, _ entity) error {
			task, err := s.findTask(ctx, key.instanceKey())
			if err == nil {
				err = s.deleteInstances(ctx, task)
			}
			if err == nil {
				deleted = append(deleted, conv.Each(task.rows, nameInBulk)...)
			}
			return err
		}},
	}.run(ctx)
	if err != nil {
		return nil, err
	}
	// The answer names each instance, and not each entity.
	if len(updated) > 0 {
		answer.Update.Success = updated
	}
	if len(deleted) > 0 {
		answer.Delete.Success = deleted
	}
	return api.BulkTaskInstances200JSONResponse(answer), nil
}

// patchOfEntity takes a null note for no change, as Airflow does.
func patchOfEntity(e bulkEntity[api.InstanceEntity]) instancePatch {
	b := e.body
	patch := instancePatch{setsNote: e.fields["note"] && b.Note != nil, TaskInstancePatch: api.TaskInstancePatch{
		Note: b.Note, IncludeUpstream: b.IncludeUpstream, IncludeDownstream: b.IncludeDownstream,
		IncludePast: b.IncludePast, IncludeFuture: b.IncludeFuture,
	}}
	if e.fields["new_state"] {
		patch.NewState = b.NewState
	}
	return patch
}

func (key bulkKey) instanceKey() instanceKey {
	return instanceKey{key.dagID, key.runID, key.taskID, key.mapIndex}
}

// String names a task, or one of its instances, as the answer of a bulk route does.
func (key instanceKey) String() string {
	name := key.dagID + "." + key.runID + "." + key.taskID
	if key.mapIndex != nil {
		name += fmt.Sprintf("[%d]", *key.mapIndex)
	}
	return name
}

func nameInBulk(row models.InstanceView) string {
	return instanceKey{row.DagID, row.RunID, row.TaskID, &row.MapIndex}.String()
}
