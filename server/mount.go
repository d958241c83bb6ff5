package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/labstack/echo/v4"
)

// API is one version of the HTTP API. It names operations by their operationId.
type API struct {
	// Root is the path under which it is served, such as /api/v1.
	Root string
	// Spec is the OpenAPI document that requests are held to.
	Spec []byte
	// Rules says who may use each operation. One that is missing is refused to everybody.
	Rules map[string]Rule
	// Lasting operations may stay open, so their credentials are checked again while they do.
	Lasting []string
	// WildcardLists take ~ for the DAG in their path, and then filter by DAGGlobs.
	WildcardLists []string
	// RawBodies are the operations whose handlers judge the body themselves.
	RawBodies []string
	// BodyLimit returns the most bytes that the body of an operation may have.
	BodyLimit func(operation string) int64
	// Register adds the routes, each behind the middleware of its operation, and with BeforeHandler before its handler.
	Register func(router *echo.Echo, middleware map[string][]echo.MiddlewareFunc)
}

// operation is what an API says of one of its operations.
type operation struct {
	id            string
	rule          Rule
	lasts         bool
	takesWildcard bool
	rawBody       bool
}

// Mount adds an API. Call it before the server answers requests.
func (s *Server) Mount(a API) error {
	spec, err := openapi3.NewLoader().LoadFromData(a.Spec)
	if err != nil {
		return fmt.Errorf("load the contract of %s: %w", a.Root, err)
	}
	middleware := map[string][]echo.MiddlewareFunc{}
	for _, path := range spec.Paths.Map() {
		for _, described := range path.Operations() {
			id := described.OperationID
			op := &operation{
				id:            id,
				rule:          a.Rules[id],
				lasts:         slices.Contains(a.Lasting, id),
				takesWildcard: slices.Contains(a.WildcardLists, id),
				rawBody:       slices.Contains(a.RawBodies, id),
			}
			// The guard comes before the check, so that a stranger's body is never read.
			middleware[id] = []echo.MiddlewareFunc{begin(op), s.guard(op), check(path, described, a.BodyLimit(id))}
		}
	}
	a.Register(s.router, middleware)
	s.roots = append(s.roots, a.Root)
	return nil
}

func (s *Server) inAPI(path string) bool {
	return slices.ContainsFunc(s.roots, func(root string) bool { return strings.HasPrefix(path, root+"/") })
}
