package server

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/api"
)

func (s *Server) guard(string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc { return next }
}

func (s *Server) audit(next api.StrictHandlerFunc, _ string) api.StrictHandlerFunc { return next }

// callerName is the user or token behind a request.
func callerName(context.Context) string { return "" }

// dagGlobs returns the globs that the caller is confined to, or nil for every DAG.
func dagGlobs(context.Context) []string { return nil }

func mayAccessDAG(context.Context, string) bool { return true }

func mayReadSecrets(context.Context) bool { return true }
