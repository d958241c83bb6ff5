package uploads

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

// compilerFor returns the compiler for the files of a bundle. With an airflow of 0 it works out which they are for.
func (s *Service) compilerFor(bundleName string, airflow int) bundle.Compiler {
	compiler := s.Compiler
	compiler.Airflow = airflow
	compiler.Before = func(ctx context.Context, dagIDs, files []string) (map[string]int, error) {
		named, err := models.FindLatestVersions(s.Store.Read(ctx), dagIDs...)
		if err != nil {
			return nil, err
		}
		fromFiles, err := models.FindVersionsFromFiles(s.Store.Read(ctx), bundleName, files)
		if err != nil {
			return nil, err
		}
		return s.airflowsOf(ctx, slices.AppendSeq(fromFiles, maps.Values(named)))
	}
	return compiler
}

// airflowsOf returns, by id, which Airflow the Python DAGs among versions are for.
func (s *Service) airflowsOf(ctx context.Context, versions []models.LatestVersion) (map[string]int, error) {
	airflows := map[string]int{}
	for _, version := range versions {
		if path.Ext(version.Fileloc) != ".py" {
			continue
		}
		document, err := s.Store.Document(ctx, version.Document)
		if err != nil {
			return nil, err
		}
		airflows[version.DagID] = bundle.AirflowOf(document, version.Fileloc)
	}
	return airflows, nil
}

// checkStaysUnscheduled guards a version that 0.1.0 stored. That release gave a file that mentions airflow.sdk no daily default,
// and parsing it again, which is for Airflow 2, would give it one.
func checkStaysUnscheduled(stored *dag.DAG, compiled *bundle.Result) error {
	for _, d := range compiled.DAGs {
		if d.ID == stored.ID && stored.Airflow == 0 && stored.Schedule.IsZero() && !d.Schedule.Every.IsZero() &&
			bytes.Contains(d.Source, []byte("airflow.sdk")) {
			return refusal.New(refusal.ErrConflict,
				"DAG %q has no schedule, and parsing it again as an Airflow 2 file would give it one; push %s again", d.ID, d.File)
		}
	}
	return nil
}
