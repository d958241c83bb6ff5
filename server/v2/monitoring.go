package v2

import (
	"context"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// airflowVersion is the release whose API this is. Tools read it to choose what to call.
const airflowVersion = "3.3.2+baram"

// GetVersion reports the version.
func (s *Server) GetVersion(context.Context, api.GetVersionRequestObject) (api.GetVersionResponseObject, error) {
	return api.GetVersion200JSONResponse{Version: airflowVersion, GitVersion: conv.OrNull(s.cfg.Commit)}, nil
}

// GetHealth reports on the database and the scheduler.
func (s *Server) GetHealth(ctx context.Context, _ api.GetHealthRequestObject) (api.GetHealthResponseObject, error) {
	heartbeat, healthy := s.cfg.Scheduler.Health()
	return api.GetHealth200JSONResponse{
		Metadatabase: api.DatabaseHealth{Status: server.HealthOf(s.databaseAnswers(ctx))},
		Scheduler:    api.SchedulerHealth{Status: server.HealthOf(healthy), LatestSchedulerHeartbeat: conv.OrNull(api.At(heartbeat))},
	}, nil
}
