package v1

import (
	"context"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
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
	queue := resources.Queue{URI: &r.URI, Before: r.Params.Before.Std()}
	return api.DeleteDatasetQueuedEvents204Response{}, s.resources.DropQueuedEvents(ctx, queue)
}

// DeleteDagDatasetQueuedEvents drops the queued events of a DAG.
func (s *Server) DeleteDagDatasetQueuedEvents(
	ctx context.Context, r api.DeleteDagDatasetQueuedEventsRequestObject,
) (api.DeleteDagDatasetQueuedEventsResponseObject, error) {
	queue := resources.Queue{DagID: &r.DagID, Before: r.Params.Before.Std()}
	return api.DeleteDagDatasetQueuedEvents204Response{}, s.resources.DropQueuedEvents(ctx, queue)
}

// DeleteDagDatasetQueuedEvent drops a DAG's queued event for a dataset.
func (s *Server) DeleteDagDatasetQueuedEvent(
	ctx context.Context, r api.DeleteDagDatasetQueuedEventRequestObject,
) (api.DeleteDagDatasetQueuedEventResponseObject, error) {
	queue := resources.Queue{DagID: &r.DagID, URI: &r.URI, Before: r.Params.Before.Std()}
	return api.DeleteDagDatasetQueuedEvent204Response{}, s.resources.DropQueuedEvents(ctx, queue)
}

// queuedEvents returns one event for each DAG and dataset. As in Airflow, finding none is a 404.
func (s *Server) queuedEvents(ctx context.Context, dagID, uri *string, before *api.Time) ([]api.QueuedEvent, error) {
	rows, err := s.resources.QueuedEvents(ctx, resources.Queue{DagID: dagID, URI: uri, Before: before.Std()})
	if err == nil && len(rows) == 0 {
		err = resources.ErrNothingQueued
	}
	return conv.Each(rows, func(row models.QueuedDataset) api.QueuedEvent {
		return api.QueuedEvent{DagID: row.DagID, URI: row.URI, CreatedAt: api.At(row.CreatedAt)}
	}), err
}
