package v2

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"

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

// CreateTokenCli is CreateToken under the path that airflowctl uses.
func (s *Server) CreateTokenCli(ctx context.Context, r api.CreateTokenCliRequestObject) (api.CreateTokenCliResponseObject, error) {
	session, _, err := s.cfg.Auth.Login(ctx, r.Body.Username, r.Body.Password, server.VisitorOf(ctx).Address)
	return api.CreateTokenCli201JSONResponse{AccessToken: session}, err
}

// Login sends a browser to a page of the UI, any of which asks for a password if it needs one.
func (s *Server) Login(_ context.Context, r api.LoginRequestObject) (api.LoginResponseObject, error) {
	page, ok := s.ownPage(conv.Val(r.Params.Next))
	if !ok {
		return nil, server.Refuse(http.StatusBadRequest, "next is no page of this server; give a path under %s/", s.cfg.PathPrefix)
	}
	return api.Login307Response{Headers: api.Login307ResponseHeaders{Location: page}}, nil
}

// Logout ends the caller's session.
func (s *Server) Logout(ctx context.Context, _ api.LogoutRequestObject) (api.LogoutResponseObject, error) {
	err := s.cfg.Auth.Logout(ctx, server.VisitorOf(ctx).Principal)
	return api.Logout307Response{Headers: api.Logout307ResponseHeaders{Location: s.cfg.PathPrefix + "/"}}, err
}

// ownPage returns an address of this server as a path from the root, so that a redirect to it cannot leave the server.
func (s *Server) ownPage(address string) (string, bool) {
	root := &url.URL{Path: s.cfg.PathPrefix + "/"}
	page, err := root.Parse(address)
	if err != nil || strings.Contains(page.Path, `\`) || strings.HasPrefix(page.Path, "//") { // A browser reads both as a host.
		return "", false
	}
	if page.Scheme != "" || page.Host != "" {
		own, err := url.Parse(s.cfg.Runner.BaseURL)
		if err != nil || page.Scheme != own.Scheme || page.Host != own.Host {
			return "", false
		}
	}
	local := url.URL{Path: cmp.Or(page.Path, "/"), RawPath: page.RawPath, RawQuery: page.RawQuery, Fragment: page.Fragment}
	return local.String(), strings.HasPrefix(path.Clean(local.Path)+"/", root.Path)
}
