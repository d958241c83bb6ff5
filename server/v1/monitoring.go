package v1

import (
	"context"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// airflowVersion is the release whose API the server speaks. Tools read it to choose what to call.
const airflowVersion = "2.10.5+baram"

// GetVersion reports the version.
func (s *Server) GetVersion(context.Context, api.GetVersionRequestObject) (api.GetVersionResponseObject, error) {
	return api.GetVersion200JSONResponse{Version: airflowVersion, BaramVersion: s.cfg.Version, GitVersion: conv.OrNull(s.cfg.Commit)}, nil
}

// GetHealth reports on the database and the scheduler. The triggerer and the DAG processor are no processes of their own,
// and are null in this API.
func (s *Server) GetHealth(ctx context.Context, _ api.GetHealthRequestObject) (api.GetHealthResponseObject, error) {
	heartbeat, healthy := s.cfg.Scheduler.Health()
	return api.GetHealth200JSONResponse{
		Metadatabase: api.MetadatabaseStatus{Status: server.HealthOf(s.databaseAnswers(ctx))},
		Scheduler:    api.SchedulerStatus{Status: server.HealthOf(healthy), LatestSchedulerHeartbeat: conv.OrNull(api.At(heartbeat))},
	}, nil
}

// GetPlugins lists nothing, as Baram loads no Airflow plugins.
func (s *Server) GetPlugins(context.Context, api.GetPluginsRequestObject) (api.GetPluginsResponseObject, error) {
	return api.GetPlugins200JSONResponse{Plugins: []api.Plugin{}}, nil
}

// GetProviders lists nothing, as the operators are built in.
func (s *Server) GetProviders(context.Context, api.GetProvidersRequestObject) (api.GetProvidersResponseObject, error) {
	return api.GetProviders200JSONResponse{Providers: []api.Provider{}}, nil
}
