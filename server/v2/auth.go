package v2

import (
	"cmp"
	"context"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// CreateToken exchanges a password for a session.
func (s *Server) CreateToken(ctx context.Context, r api.CreateTokenRequestObject) (api.CreateTokenResponseObject, error) {
	sent := conv.Val(cmp.Or(r.JSONBody, r.FormdataBody))
	session, _, err := s.cfg.Auth.Login(ctx, sent.Username, sent.Password, server.VisitorOf(ctx).Address)
	return api.CreateToken201JSONResponse{AccessToken: session}, err
}
