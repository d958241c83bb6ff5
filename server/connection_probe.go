package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/operators"
	"github.com/baram-dev/baram/models"
)

const connectionTestTimeout = 20 * time.Second

// TestConnection tries a connection from the server. The API never shows a stored connection's secrets, so a request
// with its id gets them back: the password if it sends none, and each masked field of the extra.
func (s *Server) TestConnection(ctx context.Context, request api.TestConnectionRequestObject) (api.TestConnectionResponseObject, error) {
	conn := readConnection(request.Body)
	stored, err := s.cfg.Vault.StoredConnection(ctx, conn.ID)
	if err != nil && !errors.Is(err, models.ErrNotFound) {
		return nil, err
	}
	patch(request.Body.Password == nil, &conn.Password, stored.Password)
	conn.Extra = unmaskExtra(conn.Extra, stored.Extra)

	ctx, cancel := context.WithTimeoutCause(ctx, connectionTestTimeout, fmt.Errorf("there was no answer within %s", connectionTestTimeout))
	defer cancel()
	result := api.TestConnection200JSONResponse{Status: true, Message: "Connection successfully tested"}
	if err := operators.TestConnection(ctx, conn); err != nil {
		result = api.TestConnection200JSONResponse{Message: err.Error()}
	}
	return result, nil
}
