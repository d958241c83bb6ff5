package v2

import (
	"context"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

// GetAssetQueuedEvents lists the queued events of an asset.
func (s *Server) GetAssetQueuedEvents(
	ctx context.Context, r api.GetAssetQueuedEventsRequestObject,
) (api.GetAssetQueuedEventsResponseObject, error) {
	out, err := s.queuedEvents(ctx, nil, &r.AssetID, r.Params.Before)
	return api.GetAssetQueuedEvents200JSONResponse(out), err
}

// GetDagAssetQueuedEvents lists the queued events of a DAG.
func (s *Server) GetDagAssetQueuedEvents(
	ctx context.Context, r api.GetDagAssetQueuedEventsRequestObject,
) (api.GetDagAssetQueuedEventsResponseObject, error) {
	out, err := s.queuedEvents(ctx, &r.DagID, nil, r.Params.Before)
	return api.GetDagAssetQueuedEvents200JSONResponse(out), err
}

// GetDagAssetQueuedEvent returns a DAG's queued event for an asset.
func (s *Server) GetDagAssetQueuedEvent(
	ctx context.Context, r api.GetDagAssetQueuedEventRequestObject,
) (api.GetDagAssetQueuedEventResponseObject, error) {
	out, err := s.queuedEvents(ctx, &r.DagID, &r.AssetID, r.Params.Before)
	if err != nil {
		return nil, err
	}
	if out.TotalEntries == 0 {
		return nil, resources.ErrNothingQueued
	}
	return api.GetDagAssetQueuedEvent200JSONResponse(out.QueuedEvents[0]), nil
}

// DeleteAssetQueuedEvents drops the queued events of an asset.
func (s *Server) DeleteAssetQueuedEvents(
	ctx context.Context, r api.DeleteAssetQueuedEventsRequestObject,
) (api.DeleteAssetQueuedEventsResponseObject, error) {
	return api.DeleteAssetQueuedEvents204Response{}, s.dropQueuedEvents(ctx, nil, &r.AssetID, r.Params.Before)
}

// DeleteDagAssetQueuedEvents drops the queued events of a DAG.
func (s *Server) DeleteDagAssetQueuedEvents(
	ctx context.Context, r api.DeleteDagAssetQueuedEventsRequestObject,
) (api.DeleteDagAssetQueuedEventsResponseObject, error) {
	return api.DeleteDagAssetQueuedEvents204Response{}, s.dropQueuedEvents(ctx, &r.DagID, nil, r.Params.Before)
}

// DeleteDagAssetQueuedEvent drops a DAG's queued event for an asset.
func (s *Server) DeleteDagAssetQueuedEvent(
	ctx context.Context, r api.DeleteDagAssetQueuedEventRequestObject,
) (api.DeleteDagAssetQueuedEventResponseObject, error) {
	return api.DeleteDagAssetQueuedEvent204Response{}, s.dropQueuedEvents(ctx, &r.DagID, &r.AssetID, r.Params.Before)
}

func (s *Server) queueOf(ctx context.Context, dagID *string, assetID *int64, before *api.Time) (resources.Queue, error) {
	queue := resources.Queue{DagID: dagID, Before: before.Std()}
	if assetID == nil {
		return queue, nil
	}
	asset, err := s.findAsset(ctx, *assetID)
	queue.URI = &asset.URI
	return queue, err
}

func (s *Server) queuedEvents(ctx context.Context, dagID *string, assetID *int64, before *api.Time) (api.QueuedEventCollection, error) {
	queue, err := s.queueOf(ctx, dagID, assetID, before)
	if err != nil {
		return api.QueuedEventCollection{}, err
	}
	rows, err := s.resources.QueuedEvents(ctx, queue)
	if err != nil {
		return api.QueuedEventCollection{}, err
	}
	versions := s.versions()
	events, err := conv.TryEach(rows, func(row models.QueuedDataset) (api.QueuedEvent, error) {
		owner, err := versions.ownerOf(ctx, row.DagID)
		return api.QueuedEvent{
			DagID: row.DagID, DagDisplayName: owner.displayName, AssetID: row.DatasetID, CreatedAt: api.At(row.CreatedAt),
		}, err
	})
	return api.QueuedEventCollection{QueuedEvents: events, TotalEntries: len(events)}, err
}

func (s *Server) dropQueuedEvents(ctx context.Context, dagID *string, assetID *int64, before *api.Time) error {
	queue, err := s.queueOf(ctx, dagID, assetID, before)
	if err != nil {
		return err
	}
	return s.resources.DropQueuedEvents(ctx, queue)
}
