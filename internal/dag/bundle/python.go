// Package bundle turns an upload or a folder into compiled DAGs. It needs no database: package uploads stores what it
// finds.
package bundle

import (
	"context"
	"encoding/json"

	"github.com/baram-dev/baram/internal/dag"
)

// Files holds the contents of an upload by path. Paths are clean and relative, with forward slashes.
type Files map[string][]byte

// PythonParser runs Python DAG files and returns the documents that they define.
type PythonParser interface {
	// Parse is given every file of an upload, and the paths of the .py files to look for DAGs in: those that
	// .airflowignore leaves and that, as in Airflow's safe mode, mention "airflow" and either "dag" or "asset". There
	// are none when only YAML tasks need Python and the upload has a requirements.txt.
	//
	// An error concerns the whole upload, and is shown to the uploader: an installer's failure, or no interpreter.
	Parse(ctx context.Context, files Files, paths []string) (*PythonResult, error)
}

// PythonResult is what parsing found.
type PythonResult struct {
	// Files has one entry for each path that was asked for.
	Files map[string]PythonFile
	// Extra holds files to store with the upload, such as the resolved requirements.
	Extra Files
}

// PythonFile is what one file gave.
type PythonFile struct {
	// Documents go through load.Document. A helper module has none.
	Documents []json.RawMessage
	Warnings  []dag.Problem
	// Errors is not empty when the file could not be loaded. A problem may name another file, such as an imported one.
	Errors []dag.Problem
}
