package server

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"time"

	"github.com/labstack/echo/v4"
)

// plainID is what a client's or a proxy's request id must look like to be kept.
var plainID = regexp.MustCompile(`^[\w.:=-]{1,128}$`)

// trace gives a request its id, and logs its answer. Successes are logged only at the debug level, since probes and
// workers make many.
func (s *Server) trace(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		began, id := time.Now(), c.Request().Header.Get(echo.HeaderXRequestID)
		if !plainID.MatchString(id) {
			id = rand.Text()[:16]
		}
		c.Response().Header().Set(echo.HeaderXRequestID, id)
		if err := next(c); err != nil {
			s.writeError(err, c)
		}
		ctx, level, status := c.Request().Context(), slog.LevelDebug, c.Response().Status
		if status >= http.StatusBadRequest {
			level = slog.LevelInfo
		}
		if s.cfg.Logger.Enabled(ctx, level) {
			s.requestLog(c).Log(ctx, level, "request", "status", status, "duration", time.Since(began), "address", c.RealIP())
		}
		return nil
	}
}

// requestLog leaves out the query, where a careless client may put a secret.
func (s *Server) requestLog(c echo.Context) *slog.Logger {
	const maxPath = 1024
	r := c.Request()
	path := r.URL.EscapedPath()
	return s.cfg.Logger.With("request_id", c.Response().Header().Get(echo.HeaderXRequestID), "method", r.Method, "path",
		path[:min(len(path), maxPath)])
}
