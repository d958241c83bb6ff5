package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

// problem is a refusal that already has its HTTP status.
type problem struct {
	status   int
	detail   string
	findings []api.Finding
}

func (p *problem) Error() string { return p.detail }

// Refuse makes an error whose text goes to the client. It names the cause and the remedy.
func Refuse(status int, format string, args ...any) error {
	return &problem{status: status, detail: fmt.Sprintf(format, args...)}
}

// RefuseFiles makes a 400 that lists what is wrong with the files of a request.
func RefuseFiles(detail string, findings []api.Finding) error {
	return &problem{status: http.StatusBadRequest, detail: detail, findings: findings}
}

// IsRefused reports whether an error comes from Refuse.
func IsRefused(err error) bool {
	_, ok := errors.AsType[*problem](err)
	return ok
}

// statusError is an error of a service that chooses its own status, as the runner's protocol does.
type statusError interface {
	error
	HTTPStatus() int
}

var statusOfKind = map[error]int{
	refusal.ErrInvalid:       http.StatusBadRequest,
	refusal.ErrNotFound:      http.StatusNotFound,
	refusal.ErrExists:        http.StatusConflict,
	refusal.ErrConflict:      http.StatusConflict,
	refusal.ErrPrecondition:  http.StatusPreconditionFailed,
	refusal.ErrUnprocessable: http.StatusUnprocessableEntity,
	refusal.ErrTooLarge:      http.StatusRequestEntityTooLarge,
	refusal.ErrUnavailable:   http.StatusServiceUnavailable,
}

// problemOf returns nil for an error that is not meant for the client.
func problemOf(err error, c echo.Context) *problem {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &problem{status: http.StatusRequestEntityTooLarge,
			detail: fmt.Sprintf("the body is larger than the %d bytes that this operation takes; send less, or raise the server's limit",
				large.Limit)}
	}
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if chosen, ok := errors.AsType[statusError](err); ok {
		return &problem{status: chosen.HTTPStatus(), detail: chosen.Error()}
	}
	if refusal, ok := errors.AsType[*refusal.Error](err); ok && statusOfKind[refusal.Kind] != 0 {
		return &problem{status: statusOfKind[refusal.Kind], detail: refusal.Message}
	}
	routing, ok := errors.AsType[*echo.HTTPError](err)
	if !ok {
		return nil
	}
	p := &problem{status: routing.Code, detail: fmt.Sprint(routing.Message)}
	switch routing.Code {
	case http.StatusNotFound:
		p.detail = fmt.Sprintf("nothing is served at %.200q; the API is under %s, and /docs lists it", c.Request().URL.Path, apiRoot)
	case http.StatusMethodNotAllowed:
		p.detail = fmt.Sprintf("this path does not take %.16s; it takes %s", c.Request().Method, c.Response().Header().Get("Allow"))
	}
	return p
}

// writeError is the one place where an error becomes an answer. Clients get the remedy, and the log gets the cause.
func (s *Server) writeError(err error, c echo.Context) {
	r := c.Request()
	if r.Context().Err() != nil && (c.Response().Committed || errors.Is(err, context.Canceled)) {
		if !c.Response().Committed { // The client has left, or the server is stopping.
			c.Response().WriteHeader(http.StatusServiceUnavailable)
		}
		return
	}
	p := problemOf(err, c)
	if p == nil && models.IsOutage(err) {
		s.requestLog(c).Warn("the database is not answering", "error", err)
		p = &problem{status: http.StatusServiceUnavailable, detail: "the database is not answering; try again"}
	}
	if p == nil {
		s.requestLog(c).Error("request failed", "error", err)
		p = &problem{status: http.StatusInternalServerError,
			detail: "the server failed; its log has the cause under the request id " + c.Response().Header().Get(echo.HeaderXRequestID)}
	}
	if c.Response().Committed {
		return
	}
	body := api.Error{Type: "about:blank", Title: http.StatusText(p.status), Status: p.status, Detail: p.detail}
	if len(p.findings) > 0 {
		body.Errors = &p.findings
	}
	if p.status == http.StatusServiceUnavailable {
		c.Response().Header().Set("Retry-After", "1")
	}
	c.Response().Header().Set("Content-Type", "application/problem+json")
	c.Response().WriteHeader(p.status)
	encoder := json.NewEncoder(c.Response())
	encoder.SetEscapeHTML(false) // People read these in a terminal.
	_ = encoder.Encode(body)     // It fails only if the client has left.
}

func recoverPanics(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return next(c)
	}
}
