// Package airflowtest gives tests a real Airflow 3. Those that use it have the build tag airflow3, and Airflow3 in their
// names: see make test-airflow3. requirements.txt pins the environment, and its first lines say how to renew it.
package airflowtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/testkit/pythontest"
)

// Python returns the interpreter in BARAM_TEST_AIRFLOW3, or else that of the pinned environment.
func Python(t testing.TB) string {
	t.Helper()
	if named := os.Getenv("BARAM_TEST_AIRFLOW3"); named != "" {
		return named
	}
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		program := filepath.Join(dir, ".tools", "airflow3", "bin", "python")
		if _, err := os.Stat(program); err == nil {
			return program
		}
	}
	t.Fatal("there is no .tools/airflow3: `make test-airflow3` installs it")
	return ""
}

// Options are pythontest's, with that interpreter.
func Options(t testing.TB) python.Options {
	t.Helper()
	options := pythontest.Options(t)
	options.Interpreter = Python(t)
	return options
}
