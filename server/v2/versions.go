package v2

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server/resources"
)

// version is what Airflow 3 repeats of a DAG in each of its runs and task instances.
type version struct {
	api.DAGVersion
	document *dag.DAG
}

// versions reads that once for all the rows of an answer.
type versions struct {
	store   *models.Store
	stored  resources.Versions
	bundles map[string]string
}

func (s *Server) versions() versions {
	return versions{store: s.cfg.Store, stored: s.resources.Versions(), bundles: map[string]string{}}
}

func (v versions) of(ctx context.Context, dagID string, number int) (version, error) {
	stored, err := v.stored.Of(ctx, dagID, number)
	if err != nil {
		return version{}, err
	}
	if _, known := v.bundles[dagID]; !known {
		row, err := models.FindDAG(v.store.Read(ctx), dagID)
		if err != nil {
			return version{}, err
		}
		v.bundles[dagID] = row.Bundle
	}
	return version{document: stored.DAG, DAGVersion: api.DAGVersion{
		ID: idOf(dagID, number, stored.UploadedAt.UnixMicro()), VersionNumber: number, CreatedAt: api.At(stored.UploadedAt),
		DagID: dagID, DagDisplayName: displayName(stored.DAG), BundleName: new(v.bundles[dagID]),
	}}, nil
}

func (v version) taskDisplayName(taskID string) string {
	if task := v.document.Task(taskID); task != nil {
		return cmp.Or(task.DisplayName, taskID)
	}
	return taskID
}

func displayName(d *dag.DAG) string { return cmp.Or(d.DisplayName, d.ID) }

// idOf makes the UUID that Airflow 3 has for a row from the parts of the key that Baram has.
func idOf(key ...any) uuid.UUID { return uuid.NewSHA1(uuid.Nil, fmt.Appendln(nil, key...)) }
