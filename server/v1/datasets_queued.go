package v1

import (
	"context"
	"net/http"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
)

// GetDatasetQueuedEvents lists the queued events of a dataset.
func (s *Server) GetDatasetQueuedEvents(
	ctx context.Context, r api.GetDatasetQueuedEventsRequestObject,
) (api.GetDatasetQueuedEventsResponseObject, error) {
	events, err := s.queuedEvents(ctx, nil, &r.URI, r.Params.Before)
	return api.GetDatasetQueuedEvents200JSONResponse{QueuedEvents: events, TotalEntries: len(events)}, err
}

// GetDagDatasetQueuedEvents lists the queued events of a DAG.
func (s *Server) GetDagDatasetQueuedEvents(
	ctx context.Context, r api.GetDagDatasetQueuedEventsRequestObject,
) (api.GetDagDatasetQueuedEventsResponseObject, error) {
	events, err := s.queuedEvents(ctx, &r.DagID, nil, r.Params.Before)
	return api.GetDagDatasetQueuedEvents200JSONResponse{QueuedEvents: events, TotalEntries: len(events)}, err
}

// GetDagDatasetQueuedEvent returns a DAG's queued event for a dataset.
func (s *Server) GetDagDatasetQueuedEvent(
	ctx context.Context, r api.GetDagDatasetQueuedEventRequestObject,
) (api.GetDagDatasetQueuedEventResponseObject, error) {
	events, err := s.queuedEvents(ctx, &r.DagID, &r.URI, r.Params.Before)
	if err != nil {
		return nil, err
	}
	return api.GetDagDatasetQueuedEvent200JSONResponse(events[0]), nil
}

// DeleteDatasetQueuedEvents drops the queued events of a dataset.
func (s *Server) DeleteDatasetQueuedEvents(
	ctx context.Context, r api.DeleteDatasetQueuedEventsRequestObject,
) (api.DeleteDatasetQueuedEventsResponseObject, error) {
	return api.DeleteDatasetQueuedEvents204Response{}, s.dropQueuedEvents(ctx, nil, &r.URI, r.Params.Before)
}

// DeleteDagDatasetQueuedEvents drops the queued events of a DAG.
func (s *Server) DeleteDagDatasetQueuedEvents(
	ctx context.Context, r api.DeleteDagDatasetQueuedEventsRequestObject,
) (api.DeleteDagDatasetQueuedEventsResponseObject, error) {
	return api.DeleteDagDatasetQueuedEvents204Response{}, s.dropQueuedEvents(ctx, &r.DagID, nil, r.Params.Before)
}

// DeleteDagDatasetQueuedEvent drops a DAG's queued event for a dataset.
func (s *Server) DeleteDagDatasetQueuedEvent(
	ctx context.Context, r api.DeleteDagDatasetQueuedEventRequestObject,
) (api.DeleteDagDatasetQueuedEventResponseObject, error) {
	return api.DeleteDagDatasetQueuedEvent204Response{}, s.dropQueuedEvents(ctx, &r.DagID, &r.URI, r.Params.Before)
}

// queuedEvents returns one event for each DAG and dataset. As in Airflow, finding none is a 404.
func (s *Server) queuedEvents(ctx context.Context, dagID, uri *string, before *api.Time) ([]api.QueuedEvent, error) {
	rows, err := models.ListQueuedDatasets(s.cfg.Store.Read(ctx), server.DAGGlobs(ctx), dagID, uri, before.Std())
	if err == nil && len(rows) == 0 {
		err = server.Refuse(http.StatusNotFound, "no such event is queued; an event leaves the queue when it starts a run")
	}
	return each(rows, func(row models.QueuedDataset) api.QueuedEvent {
		return api.QueuedEvent{DagID: row.DagID, URI: row.URI, CreatedAt: api.At(row.CreatedAt)}
	}), err
}

// dropQueuedEvents names the DAGs that the caller sees, so that a token drops no event of another.
func (s *Server) dropQueuedEvents(ctx context.Context, dagID, uri *string, before *api.Time) error {
	events, err := s.queuedEvents(ctx, dagID, uri, before)
	if err == nil {
		_, err = scheduler.Do(ctx, s.cfg.Scheduler, core.DeleteQueuedEvents{
			DagIDs: distinct(each(events, func(e api.QueuedEvent) string { return e.DagID })), URI: val(uri), Before: before.Std(),
		})
	}
	return err
}
