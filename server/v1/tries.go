package v1

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
)

var tryOrder = server.Orderings[api.TaskInstanceTry]{
	"try_number": server.By(func(t api.TaskInstanceTry) int { return t.TryNumber }),
	"state":      server.By(func(t api.TaskInstanceTry) api.TaskState { return val(t.State) }),
	"duration":   server.By(func(t api.TaskInstanceTry) float64 { return val(t.Duration) }),
	"start_date": server.ByTime(func(t api.TaskInstanceTry) *api.Time { return t.StartDate }),
	"end_date":   server.ByTime(func(t api.TaskInstanceTry) *api.Time { return t.EndDate }),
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
	tries, err := s.tries(ctx, key)
	if err == nil {
		err = tryOrder.Sort(tries, cmp.Or(page.OrderBy, "try_number"))
	}
	from := min(page.Offset, len(tries))
	return api.TaskInstanceTryCollection{TaskInstances: tries[from:min(from+page.Limit, len(tries))], TotalEntries: len(tries)}, err
}

func (s *Server) try(ctx context.Context, key instanceKey, number int) (api.TaskInstanceTry, error) {
	tries, err := s.tries(ctx, key)
	if i := slices.IndexFunc(tries, func(t api.TaskInstanceTry) bool { return t.TryNumber == number }); i >= 0 {
		return tries[i], nil
	}
	return api.TaskInstanceTry{}, cmp.Or(err, server.Refuse(http.StatusNotFound, "task %q has no try %d in this run", key.taskID, number))
}

// tries returns one try for each attempt. As in Airflow, an instance that has none stands for a try itself.
func (s *Server) tries(ctx context.Context, key instanceKey) ([]api.TaskInstanceTry, error) {
	row, err := s.findInstance(ctx, key)
	if err != nil {
		return nil, err
	}
	attempts, err := models.ListTries(s.cfg.Store.Read(ctx), row.TaskInstance)
	if err != nil {
		return nil, err
	}
	document, err := s.cfg.Store.VersionDocument(ctx, row.DagID, row.RunVersion)
	if err != nil {
		return nil, err
	}
	tries := each(attempts, func(a record.Attempt) api.TaskInstanceTry {
		then := row
		then.Latest, then.State, then.TryNumber = a, a.State, a.TryNumber
		then.StartDate, then.EndDate, then.Duration = a.StartDate, a.EndDate, nil
		if a.StartDate != nil && a.EndDate != nil {
			then.Duration = new(a.EndDate.Sub(*a.StartDate).Seconds())
		}
		return tryOf(instanceOf(then, document))
	})
	if len(attempts) == 0 || attempts[len(attempts)-1].TryNumber < row.TryNumber {
		tries = append(tries, tryOf(instanceOf(row, document)))
	}
	return tries, nil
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
