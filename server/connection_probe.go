package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/operators"
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
)

const connectionTestTimeout = 20 * time.Second

// TestConnection tries a connection from the server.
func (s *Server) TestConnection(ctx context.Context, request api.TestConnectionRequestObject) (api.TestConnectionResponseObject, error) {
	conn, err := s.connectionToTry(ctx, request.Body)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, connectionTestTimeout, fmt.Errorf("there was no answer within %s", connectionTestTimeout))
	defer cancel()
	result := api.TestConnection200JSONResponse{Status: true, Message: "Connection successfully tested"}
	if err := operators.TestConnection(ctx, conn); err != nil {
		result = api.TestConnection200JSONResponse{Message: err.Error()}
	}
	return result, nil
}

// connectionToTry takes an id alone for the connection that a task would get. The API never shows a stored connection's
// secrets, so a fuller request with its id gets them back: the password if it sends none, and each masked field of the extra.
func (s *Server) connectionToTry(ctx context.Context, body *api.ConnectionInput) (protocol.Connection, error) {
	conn := readConnection(body)
	if conn.ID != "" && conn == (protocol.Connection{ID: conn.ID}) {
		return s.cfg.Vault.Connection(ctx, conn.ID)
	}
	stored, err := s.cfg.Vault.StoredConnection(ctx, conn.ID)
	if err != nil && !errors.Is(err, models.ErrNotFound) {
		return conn, err
	}
	patch(body.Password == nil, &conn.Password, stored.Password)
	conn.Extra = unmaskExtra(conn.Extra, stored.Extra)
	return conn, nil
}
