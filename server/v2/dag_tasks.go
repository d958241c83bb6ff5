package v2

import (
	"cmp"
	"context"
	"math"
	"time"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

var taskOrder = server.Orderings[api.Task]{
	"task_id":                   server.By(func(t api.Task) string { return t.TaskID }),
	"task_display_name":         server.By(func(t api.Task) string { return t.TaskDisplayName }),
	"operator_name":             server.By(func(t api.Task) string { return t.OperatorName }),
	"owner":                     server.By(func(t api.Task) string { return t.Owner }),
	"pool":                      server.By(func(t api.Task) string { return t.Pool }),
	"pool_slots":                server.By(func(t api.Task) int { return t.PoolSlots }),
	"priority_weight":           server.By(func(t api.Task) int { return t.PriorityWeight }),
	"weight_rule":               server.By(func(t api.Task) string { return t.WeightRule }),
	"queue":                     server.By(func(t api.Task) string { return t.Queue }),
	"retries":                   server.By(func(t api.Task) int { return t.Retries }),
	"retry_delay":               server.By(func(t api.Task) float64 { return secondsOf(t.RetryDelay) }),
	"retry_exponential_backoff": server.By(func(t api.Task) float64 { return t.RetryExponentialBackoff }),
	"execution_timeout":         server.By(func(t api.Task) float64 { return secondsOf(t.ExecutionTimeout) }),
	"trigger_rule":              server.By(func(t api.Task) string { return t.TriggerRule }),
	"ui_color":                  server.By(func(t api.Task) string { return conv.Val(t.UIColor) }),
	"ui_fgcolor":                server.By(func(t api.Task) string { return conv.Val(t.UIFgcolor) }),
	"depends_on_past":           server.ByFlag(func(t api.Task) bool { return t.DependsOnPast }),
	"wait_for_downstream":       server.ByFlag(func(t api.Task) bool { return t.WaitForDownstream }),
	"start_date":                server.ByTime(func(t api.Task) *time.Time { return t.StartDate.Std() }),
	"end_date":                  server.ByTime(func(t api.Task) *time.Time { return t.EndDate.Std() }),
}

// GetTasks lists the tasks of a DAG's latest version.
func (s *Server) GetTasks(ctx context.Context, r api.GetTasksRequestObject) (api.GetTasksResponseObject, error) {
	_, d, err := s.resources.LatestDAG(ctx, r.DagID)
	if err != nil {
		return nil, err
	}
	tasks := conv.Each(d.Tasks, func(t *dag.Task) api.Task { return taskOf(d, t) })
	err = taskOrder.Sort(tasks, conv.ValOr(r.Params.OrderBy, "task_id"))
	return api.GetTasks200JSONResponse{Tasks: tasks, TotalEntries: len(tasks)}, err
}

// GetTask returns a task of a DAG's latest version.
func (s *Server) GetTask(ctx context.Context, r api.GetTaskRequestObject) (api.GetTaskResponseObject, error) {
	_, d, err := s.resources.LatestDAG(ctx, r.DagID)
	if err != nil {
		return nil, err
	}
	task, err := resources.FindTask(d, r.TaskID)
	if err != nil {
		return nil, err
	}
	return api.GetTask200JSONResponse(taskOf(d, task)), nil
}

func taskOf(d *dag.DAG, t *dag.Task) api.Task {
	class := spec.OperatorClass(t)
	out := api.Task{
		TaskID: t.ID, TaskDisplayName: cmp.Or(t.DisplayName, t.ID), DocMd: conv.OrNull(t.DocMD), Owner: t.Owner,
		OperatorName: class, ClassRef: map[string]string{"module_path": resources.OperatorModule(t), "class_name": class},
		TemplateFields: resources.TemplateFields(t), Params: paramsOf(d, t), IsMapped: len(t.Sources()) > 0,
		StartDate: api.AtOrNil(cmp.Or(t.StartDate, d.StartDate)), EndDate: api.AtOrNil(cmp.Or(t.EndDate, d.EndDate)),
		TriggerRule: t.TriggerRule, DependsOnPast: t.DependsOnPast, WaitForDownstream: t.WaitForDownstream,
		DownstreamTaskIds: append([]string{}, conv.Distinct(d.Downstream(t.ID))...),
		Retries:           t.Retries, RetryDelay: timeDeltaOf(t.RetryDelay), RetryExponentialBackoff: float64(t.RetryExponentialBackoff),
		Queue: t.Queue, Pool: t.Pool, PoolSlots: t.PoolSlots, PriorityWeight: t.PriorityWeight, WeightRule: t.WeightRule,
		ExtraLinks: []string{},
	}
	if t.Python != nil {
		out.OperatorName = cmp.Or(t.Python.OperatorName, class)
	}
	if t.ExecutionTimeout != 0 {
		out.ExecutionTimeout = timeDeltaOf(t.ExecutionTimeout)
	}
	return out
}

func timeDeltaOf(d dag.Duration) *api.TimeDelta {
	days, seconds, microseconds := resources.DeltaParts(d)
	return &api.TimeDelta{Type: "TimeDelta", Days: days, Seconds: seconds, Microseconds: microseconds}
}

// secondsOf takes null for a length without end.
func secondsOf(delta *api.TimeDelta) float64 {
	if delta == nil {
		return math.Inf(1)
	}
	return float64(delta.Days*24*60*60+delta.Seconds) + float64(delta.Microseconds)/1e6
}
