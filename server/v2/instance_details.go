package v2

import (
	"context"
	"slices"
	"strings"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server/conv"
)

// GetTaskInstanceDependencies says what holds a task instance back.
func (s *Server) GetTaskInstanceDependencies(
	ctx context.Context,
	r api.GetTaskInstanceDependenciesRequestObject,
) (api.GetTaskInstanceDependenciesResponseObject, error) {
	out, err := s.dependencies(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex})
	return api.GetTaskInstanceDependencies200JSONResponse(out), err
}

// GetTaskInstanceDependenciesByMapIndex says what holds one instance of a mapped task back.
func (s *Server) GetTaskInstanceDependenciesByMapIndex(
	ctx context.Context,
	r api.GetTaskInstanceDependenciesByMapIndexRequestObject,
) (api.GetTaskInstanceDependenciesByMapIndexResponseObject, error) {
	out, err := s.dependencies(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, &r.MapIndex})
	return api.GetTaskInstanceDependenciesByMapIndex200JSONResponse(out), err
}

func (s *Server) dependencies(ctx context.Context, key instanceKey) (api.Dependencies, error) {
	row, err := s.findInstance(ctx, key)
	if err != nil {
		return api.Dependencies{}, err
	}
	reasons, err := s.resources.Explain(ctx, row)
	dependencies := conv.Each(reasons, func(r core.Reason) api.Dependency { return api.Dependency{Name: r.Name, Reason: r.Text} })
	slices.SortStableFunc(dependencies, func(a, b api.Dependency) int { return strings.Compare(a.Name, b.Name) })
	return api.Dependencies{Dependencies: dependencies}, err
}

// GetExtraLinks returns the links of a task instance's operator. As in Airflow, every try that exists has those of the latest.
func (s *Server) GetExtraLinks(ctx context.Context, r api.GetExtraLinksRequestObject) (api.GetExtraLinksResponseObject, error) {
	row, err := s.findInstance(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex})
	if err == nil && r.Params.TryNumber != nil {
		_, err = s.resources.Try(ctx, row, *r.Params.TryNumber)
	}
	if err != nil {
		return nil, err
	}
	links, err := s.resources.ExtraLinks(ctx, row)
	return api.GetExtraLinks200JSONResponse{ExtraLinks: links, TotalEntries: len(links)}, err
}
