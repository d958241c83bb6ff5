package v1

import (
	"cmp"
	"context"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

var tryOrder = server.Orderings[api.TaskInstanceTry]{
	"try_number": server.By(func(t api.TaskInstanceTry) int { return t.TryNumber }),
	"state":      server.By(func(t api.TaskInstanceTry) api.TaskState { return conv.Val(t.State) }),
	"duration":   server.By(func(t api.TaskInstanceTry) float64 { return conv.Val(t.Duration) }),
	"start_date": server.ByTime(func(t api.TaskInstanceTry) *time.Time { return t.StartDate.Std() }),
	"end_date":   server.ByTime(func(t api.TaskInstanceTry) *time.Time { return t.EndDate.Std() }),
}

// GetTaskInstanceTries lists the tries of a task instance.
func (s *Server) GetTaskInstanceTries(
	ctx context.Context, r api.GetTaskInstanceTriesRequestObject,
) (api.GetTaskInstanceTriesResponseObject, error) {
	out, err := s.listTries(ctx, keyOf(r.DagID, r.DagRunID, r.TaskID, -1), s.page(r.Params.Limit, r.Params.Offset, r.Params.OrderBy))
	return api.GetTaskInstanceTries200JSONResponse(out), err
}

// GetMappedTaskInstanceTries lists the tries of one instance of a mapped task.
func (s *Server) GetMappedTaskInstanceTries(
	ctx context.Context, r api.GetMappedTaskInstanceTriesRequestObject,
) (api.GetMappedTaskInstanceTriesResponseObject, error) {
	out, err := s.listTries(ctx, keyOf(r.DagID, r.DagRunID, r.TaskID, r.MapIndex),
		s.page(r.Params.Limit, r.Params.Offset, r.Params.OrderBy))
	return api.GetMappedTaskInstanceTries200JSONResponse(out), err
}

// GetTaskInstanceTryDetails returns one try of a task instance.
func (s *Server) GetTaskInstanceTryDetails(
	ctx context.Context, r api.GetTaskInstanceTryDetailsRequestObject,
) (api.GetTaskInstanceTryDetailsResponseObject, error) {
	out, err := s.try(ctx, keyOf(r.DagID, r.DagRunID, r.TaskID, -1), r.TaskTryNumber)
	return api.GetTaskInstanceTryDetails200JSONResponse(out), err
}

// GetMappedTaskInstanceTryDetails returns one try of one instance of a mapped task.
func (s *Server) GetMappedTaskInstanceTryDetails(
	ctx context.Context, r api.GetMappedTaskInstanceTryDetailsRequestObject,
) (api.GetMappedTaskInstanceTryDetailsResponseObject, error) {
	out, err := s.try(ctx, keyOf(r.DagID, r.DagRunID, r.TaskID, r.MapIndex), r.TaskTryNumber)
	return api.GetMappedTaskInstanceTryDetails200JSONResponse(out), err
}

func (s *Server) listTries(ctx context.Context, key instanceKey, page models.Page) (api.TaskInstanceTryCollection, error) {
	row, err := s.findInstance(ctx, key)
	if err != nil {
		return api.TaskInstanceTryCollection{}, err
	}
	rows, err := s.resources.Tries(ctx, row)
	if err != nil {
		return api.TaskInstanceTryCollection{}, err
	}
	instances, err := s.instancesOf(ctx, rows...)
	tries := conv.Each(instances, tryOf)
	if err == nil {
		err = tryOrder.Sort(tries, cmp.Or(page.OrderBy, "try_number"))
	}
	return api.TaskInstanceTryCollection{TaskInstances: server.SlicePage(tries, page), TotalEntries: len(tries)}, err
}

func (s *Server) try(ctx context.Context, key instanceKey, number int) (api.TaskInstanceTry, error) {
	row, err := s.findInstance(ctx, key)
	if err == nil {
		row, err = s.resources.Try(ctx, row, number)
	}
	if err != nil {
		return api.TaskInstanceTry{}, err
	}
	instances, err := s.instancesOf(ctx, row)
	return tryOf(instances[0]), err
}

func tryOf(t api.TaskInstance) api.TaskInstanceTry {
	return api.TaskInstanceTry{
		DagID: t.DagID, DagRunID: t.DagRunID, TaskID: t.TaskID, TaskDisplayName: t.TaskDisplayName, MapIndex: t.MapIndex,
		State: t.State, TryNumber: t.TryNumber, MaxTries: t.MaxTries, Error: t.Error, DagVersion: t.DagVersion,
		StartDate: t.StartDate, EndDate: t.EndDate, Duration: t.Duration, QueuedWhen: t.QueuedWhen,
		Operator: t.Operator, Pool: t.Pool, PoolSlots: t.PoolSlots, Queue: t.Queue, PriorityWeight: t.PriorityWeight,
		Hostname: t.Hostname, Unixname: t.Unixname, Pid: t.Pid, Executor: t.Executor, ExecutorConfig: t.ExecutorConfig,
	}
}
