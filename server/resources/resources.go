// Package resources holds what every version of the API does alike with DAGs, runs, tasks, XComs, assets and variables. It knows no
// wire format: a version's handlers translate a request, call here, and translate the rows that come back.
package resources

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/vault"
)

// Service acts for the caller whose request its context belongs to.
type Service struct {
	store     *models.Store
	vault     *vault.Vault
	scheduler *scheduler.Scheduler
	limits    server.Limits
}

// New takes the configuration of a server, with its defaults filled in.
func New(cfg server.Config) *Service {
	return &Service{store: cfg.Store, vault: cfg.Vault, scheduler: cfg.Scheduler, limits: cfg.Limits}
}

// ConfOf returns the text of a JSON object as it was sent, and "" for null or none.
func (s *Service) ConfOf(name string, object json.RawMessage) (string, error) {
	if limit := s.limits.ConfBytes; int64(len(object)) > limit {
		return "", server.Refuse(http.StatusRequestEntityTooLarge,
			"%s has %d bytes, and may have %d; store the data elsewhere and pass its address", name, len(object), limit)
	}
	if string(object) == "null" {
		return "", nil
	}
	return string(object), nil
}

// UnlessDry keeps a dry run out of the audit log. The middleware sees only those that are asked for in the query.
func UnlessDry(ctx context.Context, dry bool) context.Context {
	if dry {
		return models.WithAudit(ctx, nil)
	}
	return ctx
}
