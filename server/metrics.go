package server

import (
	"net/http"
	"net/http/pprof"

	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/server/auth"
)

// routeMetrics adds the metrics and Go's profiles. They lie outside the contract, where their tools expect them.
func (s *Server) routeMetrics() {
	if s.cfg.Metrics != nil {
		s.router.GET("/metrics", echo.WrapHandler(s.cfg.Metrics), s.require(auth.Viewer)...)
	}
	for route, handler := range map[string]http.HandlerFunc{
		"/debug/pprof/*":       pprof.Index, // It has no cmdline, which may hold a password.
		"/debug/pprof/profile": pprof.Profile,
		"/debug/pprof/trace":   pprof.Trace,
	} {
		s.router.GET(route, echo.WrapHandler(handler), s.require(auth.Admin)...)
	}
}

// require admits a role to something that tells of the whole server.
func (s *Server) require(role auth.Role) []echo.MiddlewareFunc {
	op := &operation{rule: Allow(role, CanRead, OnServer)}
	return []echo.MiddlewareFunc{begin(op), func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if _, err := s.admit(c, op.rule); err != nil {
				return refuseAccess(c, err)
			}
			return next(c)
		}
	}}
}
