package uploads

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

// compilerFor returns the compiler for the files of a bundle. With an airflow of 0 it works out which they are for.
func (s *Service) compilerFor(bundleName string, airflow int) bundle.Compiler {
	compiler := s.Compiler
	compiler.Airflow = airflow
	if compiler.Python != nil {
		compiler.Python = stampingParser{compiler.Python, s.Store}
	}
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
		if !isPython(version.Fileloc) {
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

// holdUnchanged leaves out, and adds to failed, the files of the synced folder that would move to another Airflow although
// nobody has changed them or asked for it. That happens when a neighbour gains an import, and after an upgrade from 0.1.0.
func (s *Service) holdUnchanged(
	ctx context.Context, dags []bundle.DAG, airflow int, latest map[string]models.LatestVersion, failed map[string]dag.Problems,
) ([]bundle.DAG, error) {
	if s.FolderAirflow != 0 {
		return dags, nil
	}
	var unchanged []models.LatestVersion
	for _, d := range dags {
		if last := latest[d.ID]; last.IsActive && last.Source == record.Hash(d.Source) {
			unchanged = append(unchanged, last)
		}
	}
	before, err := s.airflowsOf(ctx, unchanged)
	if err != nil {
		return nil, err
	}
	held := map[string]bool{}
	for _, d := range dags {
		if had, isKnown := before[d.ID]; isKnown && had != airflow && !held[d.File] {
			held[d.File] = true
			failed[d.File] = append(failed[d.File], dag.Problem{File: d.File, Message: fmt.Sprintf(
				"the folder is now for Airflow %d, but the stored DAG %q has the dates of Airflow %d, and goes on as it is: "+
					"set dags_folder_airflow to say which is meant", airflow, d.ID, had)})
		}
	}
	return slices.DeleteFunc(dags, func(d bundle.DAG) bool { return held[d.File] }), nil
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
