package server

import (
	"cmp"
	"context"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

// CheckInWorker notes that a worker is alive, and tells it which of its launches to stop. A task's own heartbeat would
// tell it too, but those are seconds apart, since each goes through the scheduler.
func (s *Server) CheckInWorker(ctx context.Context, r api.CheckInWorkerRequestObject) (api.CheckInWorkerResponseObject, error) {
	b := r.Body
	worker := models.Worker{
		ID: b.WorkerID, Hostname: b.Hostname, Version: b.Version, Queues: b.Queues, Concurrency: b.Concurrency, State: string(b.State),
	}
	// A worker is lost as soon as its tasks are, but not before it has missed a few check-ins.
	if err := s.cfg.Store.SeeWorker(ctx, worker, max(6*s.cfg.Runner.HeartbeatInterval, 4*time.Second)); err != nil {
		return nil, err
	}
	attempts, err := s.cfg.Store.AttemptStates(ctx, each(b.Launches, func(l api.WorkerLaunch) string { return l.AttemptID }))
	answer := api.CheckInWorker200JSONResponse{Stop: []api.WorkerLaunch{}}
	for _, launch := range b.Launches {
		if a := attempts[launch.AttemptID]; a.Round != launch.Round || a.State != record.Running {
			launch.Reason = new(cmp.Or(a.Error, protocol.ErrOver.Error()))
			answer.Stop = append(answer.Stop, launch)
		}
	}
	return answer, err
}

// GetWorkers lists the workers, with what each runs.
func (s *Server) GetWorkers(ctx context.Context, r api.GetWorkersRequestObject) (api.GetWorkersResponseObject, error) {
	workers, err := s.cfg.Store.Workers(ctx)
	if err != nil {
		return nil, err
	}
	launches, err := s.cfg.Store.RemoteLaunches(ctx, executors.QueueName, dagGlobs(ctx))
	byWorker := groupBy(launches, func(l models.RemoteLaunch) string { return l.Runner })
	page := each(slicePage(workers, s.page(r.Params.Limit, r.Params.Offset, nil)), func(w models.Worker) api.Worker {
		return api.Worker{
			WorkerID: w.ID, Hostname: w.Hostname, Version: w.Version, Queues: w.Queues, Concurrency: w.Concurrency,
			State: api.WorkerState(w.State), StartedAt: api.At(w.StartedAt), LastSeenAt: api.At(w.SeenAt), Tasks: each(byWorker[w.ID], workerTaskOf),
		}
	})
	return api.GetWorkers200JSONResponse{Workers: page, TotalEntries: len(workers)}, err
}

func workerTaskOf(l models.RemoteLaunch) api.WorkerTask {
	return api.WorkerTask{
		DagID: l.DagID, DagRunID: l.RunID, TaskID: l.TaskID, MapIndex: l.MapIndex, TryNumber: l.TryNumber, Queue: l.Queue,
		StartDate: api.At(valOr(l.StartDate, l.QueuedAt)),
	}
}

// GetQueues lists the queues that have a worker or a task.
func (s *Server) GetQueues(ctx context.Context, r api.GetQueuesRequestObject) (api.GetQueuesResponseObject, error) {
	workers, err := s.cfg.Store.WorkersByQueue(ctx)
	if err != nil {
		return nil, err
	}
	launches, err := s.cfg.Store.RemoteLaunches(ctx, executors.QueueName, dagGlobs(ctx))
	byQueue := groupBy(launches, func(l models.RemoteLaunch) string { return l.Queue })
	names := distinct(append(sortedKeys(workers), sortedKeys(byQueue)...))
	page := each(slicePage(names, s.page(r.Params.Limit, r.Params.Offset, nil)), func(name string) api.Queue {
		queue := api.Queue{Name: name, Workers: workers[name]}
		for _, launch := range byQueue[name] {
			if launch.State != record.Queued {
				queue.Running++
			} else if queue.Queued++; queue.Queued == 1 {
				queue.OldestQueuedAt = api.AtOrNil(&launch.QueuedAt)
			}
		}
		return queue
	})
	return api.GetQueues200JSONResponse{Queues: page, TotalEntries: len(names)}, err
}
