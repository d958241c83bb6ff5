package v2

import (
	"context"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/server"
)

// CreateTokenCli is CreateToken under the path that airflowctl uses.
func (s *Server) CreateTokenCli(ctx context.Context, r api.CreateTokenCliRequestObject) (api.CreateTokenCliResponseObject, error) {
	session, _, err := s.cfg.Auth.Login(ctx, r.Body.Username, r.Body.Password, server.VisitorOf(ctx).Address)
	return api.CreateTokenCli201JSONResponse{AccessToken: session}, err
}
