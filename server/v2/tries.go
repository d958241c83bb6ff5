package v2

import (
	"context"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server/conv"
)

// GetTaskInstanceTries lists the tries of a task instance.
func (s *Server) GetTaskInstanceTries(
	ctx context.Context, r api.GetTaskInstanceTriesRequestObject,
) (api.GetTaskInstanceTriesResponseObject, error) {
	out, err := s.tries(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex})
	return api.GetTaskInstanceTries200JSONResponse(out), err
}

// GetMappedTaskInstanceTries lists the tries of one instance of a mapped task.
func (s *Server) GetMappedTaskInstanceTries(
	ctx context.Context, r api.GetMappedTaskInstanceTriesRequestObject,
) (api.GetMappedTaskInstanceTriesResponseObject, error) {
	out, err := s.tries(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, &r.MapIndex})
	return api.GetMappedTaskInstanceTries200JSONResponse(out), err
}

// GetTaskInstanceTryDetails returns one try of a task instance.
func (s *Server) GetTaskInstanceTryDetails(
	ctx context.Context, r api.GetTaskInstanceTryDetailsRequestObject,
) (api.GetTaskInstanceTryDetailsResponseObject, error) {
	out, err := s.try(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex}, r.TaskTryNumber)
	return api.GetTaskInstanceTryDetails200JSONResponse(out), err
}

// GetMappedTaskInstanceTryDetails returns one try of one instance of a mapped task.
func (s *Server) GetMappedTaskInstanceTryDetails(
	ctx context.Context, r api.GetMappedTaskInstanceTryDetailsRequestObject,
) (api.GetMappedTaskInstanceTryDetailsResponseObject, error) {
	out, err := s.try(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, &r.MapIndex}, r.TaskTryNumber)
	return api.GetMappedTaskInstanceTryDetails200JSONResponse(out), err
}

func (s *Server) tries(ctx context.Context, key instanceKey) (api.TryCollection, error) {
	row, err := s.findInstance(ctx, key)
	if err != nil {
		return api.TryCollection{}, err
	}
	rows, err := s.resources.Tries(ctx, row)
	if err != nil {
		return api.TryCollection{}, err
	}
	versions := s.versions()
	tries, err := conv.TryEach(rows, func(row models.InstanceView) (api.Try, error) { return tryOf(ctx, versions, row) })
	return api.TryCollection{TaskInstances: tries, TotalEntries: len(tries)}, err
}

func (s *Server) try(ctx context.Context, key instanceKey, number int) (api.Try, error) {
	row, err := s.findInstance(ctx, key)
	if err == nil {
		row, err = s.resources.Try(ctx, row, number)
	}
	if err != nil {
		return api.Try{}, err
	}
	return tryOf(ctx, s.versions(), row)
}
