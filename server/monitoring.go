package server

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/api"
)

// airflowVersion is the release whose API the server speaks. Tools read it to choose what to call.
const airflowVersion = "2.10.5+baram"

// GetVersion reports the version.
func (s *Server) GetVersion(context.Context, api.GetVersionRequestObject) (api.GetVersionResponseObject, error) {
	return api.GetVersion200JSONResponse{Version: airflowVersion, BaramVersion: s.cfg.Version, GitVersion: orNull(s.cfg.Commit)}, nil
}

func (s *Server) ready(c echo.Context) error {
	if err := s.cfg.Store.Ping(c.Request().Context()); err != nil {
		return refuse(http.StatusServiceUnavailable, "the database does not answer")
	}
	return c.String(http.StatusOK, "ok\n")
}

// GetPlugins lists nothing, as Baram loads no Airflow plugins.
func (s *Server) GetPlugins(context.Context, api.GetPluginsRequestObject) (api.GetPluginsResponseObject, error) {
	return api.GetPlugins200JSONResponse{Plugins: []api.Plugin{}}, nil
}

// GetProviders lists nothing, as the operators are built in.
func (s *Server) GetProviders(context.Context, api.GetProvidersRequestObject) (api.GetProvidersResponseObject, error) {
	return api.GetProviders200JSONResponse{Providers: []api.Provider{}}, nil
}
