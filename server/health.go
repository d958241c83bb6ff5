package server

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// DatabaseAnswers reports whether the database answers within a probe's time.
func (s *Server) DatabaseAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second) // A probe should hear no, rather than nothing.
	defer cancel()
	return s.cfg.Store.Ping(ctx) == nil
}

// HealthOf is Airflow's word for how a component is.
func HealthOf(healthy bool) *string {
	if healthy {
		return new("healthy")
	}
	return new("unhealthy")
}

// alive says what is known to be wrong, without asking the database. Its status is 200 all the same: a probe that failed
// would restart the server, which cures no outage and kills the running tasks.
func (s *Server) alive(c echo.Context) error {
	if trouble := s.cfg.Store.Trouble(); trouble != nil {
		return c.String(http.StatusOK, trouble.Error()+"\n")
	}
	last, healthy := s.cfg.Scheduler.Health()
	if !healthy && !last.IsZero() {
		return c.String(http.StatusOK, "the scheduler has not run since "+last.Format(time.RFC3339)+"\n")
	}
	return c.String(http.StatusOK, "ok\n")
}

func (s *Server) ready(c echo.Context) error {
	select {
	case <-s.cfg.Hub.closed:
		return Refuse(http.StatusServiceUnavailable, "the server is stopping")
	default:
	}
	if !s.DatabaseAnswers(c.Request().Context()) {
		return Refuse(http.StatusServiceUnavailable, "the database does not answer")
	}
	if _, healthy := s.cfg.Scheduler.Health(); !healthy {
		return Refuse(http.StatusServiceUnavailable, "the scheduler is not running")
	}
	return c.String(http.StatusOK, "ok\n")
}
