package v2

import (
	"context"

	api "github.com/baram-dev/baram/api/v2"
)

// GetPlugins lists nothing. The server loads no plugin: only the processes that parse and run Python files do.
func (s *Server) GetPlugins(context.Context, api.GetPluginsRequestObject) (api.GetPluginsResponseObject, error) {
	return api.GetPlugins200JSONResponse{Plugins: []map[string]any{}}, nil
}

// ImportErrors lists the plugins that the server failed to load, which are none.
func (s *Server) ImportErrors(context.Context, api.ImportErrorsRequestObject) (api.ImportErrorsResponseObject, error) {
	return api.ImportErrors200JSONResponse{ImportErrors: []map[string]any{}}, nil
}

// GetProviders lists nothing, as the server's operators are built in.
func (s *Server) GetProviders(context.Context, api.GetProvidersRequestObject) (api.GetProvidersResponseObject, error) {
	return api.GetProviders200JSONResponse{Providers: []map[string]any{}}, nil
}
