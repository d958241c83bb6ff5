// Package pythontest gives tests a Python to run on.
package pythontest

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/testkit/testdb"
)

// Options name the interpreter in BARAM_TEST_PYTHON, or else python3. What it lacks is installed once for all tests,
// in the user's cache folder.
func Options(t testing.TB) python.Options {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return python.Options{
		Interpreter:     testdb.Need(t, cmp.Or(os.Getenv("BARAM_TEST_PYTHON"), "python3")),
		Dir:             filepath.Join(cache, "baram-test-python"),
		InstallPackages: true,
	}
}
