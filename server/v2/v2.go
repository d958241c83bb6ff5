// Package v2 holds the handlers of /api/v2, which is Airflow 3's REST API, and of POST /auth/token. Its contract is
// api/v2/openapi.yaml. A handler translates a request, calls package resources, the store or the scheduler, and translates the answer.
package v2

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/resources"
)

const apiRoot = "/api/v2"

// Server implements the operations of the contract.
type Server struct {
	cfg             server.Config
	resources       *resources.Service
	databaseAnswers func(context.Context) bool
}

// Mount adds /api/v2 to a server that has /api/v1.
func Mount(to *server.Server) error {
	cfg := to.Config()
	s := &Server{cfg: cfg, resources: resources.New(cfg), databaseAnswers: to.DatabaseAnswers}
	return to.Mount(server.API{
		Roots:      []string{apiRoot, "/auth"},
		Spec:       api.Spec,
		ErrorReply: errorReply,
		Register:   s.register,
	})
}

func (s *Server) register(router *echo.Echo, middleware map[string][]echo.MiddlewareFunc) {
	handlers := api.NewStrictHandler(s, []api.StrictMiddlewareFunc{server.BeforeHandler})
	api.RegisterHandlersWithOptions(router, handlers, api.RegisterHandlersOptions{OperationMiddlewares: middleware})
	router.GET(apiRoot+"/openapi.yaml", func(c echo.Context) error { return c.Blob(http.StatusOK, server.MediaYAML, api.Spec) })
}
