//go:build airflow3

package python_test

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

const preamble3 = `from airflow.sdk import DAG
from airflow.sdk import task
from airflow.sdk import BaseHook
from airflow.sdk import Variable
`

func TestAirflow3FilesAreParsedAgain(t *testing.T) {
	t.Parallel()
	flags := []string{"--python", airflowtest.Python(t), "--install-packages=false"}
	t.Run("when a lookup changes", func(t *testing.T) {
		s := harness.Start(t, harness.Options{Flags: append(flags, "--reparse-interval", "1h")})
		expectReparses(t, s, preamble3)
	})
	t.Run("every interval", func(t *testing.T) {
		folder := t.TempDir()
		s := harness.Start(t, harness.Options{Flags: append(flags, "--reparse-interval", "1s", "--dags-folder", folder)})
		expectReparsesByInterval(t, s, folder, preamble3)
	})
}
