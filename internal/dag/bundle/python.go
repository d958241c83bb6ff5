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
//
// Each method is given every file of an upload, and the paths of the .py files to look for DAGs in: those that
// .airflowignore leaves and that, as in Airflow's safe mode, mention "airflow" and either "dag" or "asset". An error
// concerns the whole upload, and is shown to the uploader: an installer's failure, or no interpreter.
type PythonParser interface {
	// Parse runs the files as Airflow 2 or 3 would. There are no paths when only YAML tasks need Python and the upload
	// has a requirements.txt.
	Parse(ctx context.Context, files Files, paths []string, airflow int) (*PythonResult, error)
	// Declared returns the Airflow that the files say they are for, by a pin or else an import, or 0. It runs none of them.
	Declared(ctx context.Context, files Files, paths []string) (airflow int, err error)
	// TryAirflow3 runs the files on the Airflow 3 that the configured interpreter has, and installs nothing. If that has
	// none, the result is nil.
	TryAirflow3(ctx context.Context, files Files, paths []string) (*PythonResult, error)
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
	// Lines has, for each document, the line of the file that made its DAG, or 0.
	Lines    []int
	Warnings []dag.Problem
	// Errors is not empty when the file could not be loaded. A problem may name another file, such as an imported one.
	Errors []dag.Problem
	Outside
}
