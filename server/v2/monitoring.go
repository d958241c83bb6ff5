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

// GetHealth reports on the database and the scheduler. Triggers are started, and files parsed again, for as long as the scheduler
// runs and in its process, so the triggerer and the DAG processor have its heartbeat.
func (s *Server) GetHealth(ctx context.Context, _ api.GetHealthRequestObject) (api.GetHealthResponseObject, error) {
	last, healthy := s.cfg.Scheduler.Health()
	status, heartbeat := server.HealthOf(healthy), conv.OrNull(api.At(last))
	return api.GetHealth200JSONResponse{
		Metadatabase: api.DatabaseHealth{Status: server.HealthOf(s.databaseAnswers(ctx))},
		Scheduler:    api.SchedulerHealth{Status: status, LatestSchedulerHeartbeat: heartbeat},
		Triggerer:    api.TriggererHealth{Status: status, LatestTriggererHeartbeat: heartbeat},
		DagProcessor: api.ProcessorHealth{Status: status, LatestDagProcessorHeartbeat: heartbeat},
	}, nil
}
