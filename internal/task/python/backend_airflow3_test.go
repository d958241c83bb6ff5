//go:build airflow3

package python_test

import (
	"testing"

	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

func TestAirflow3AndASecretsBackendWrittenForIt(t *testing.T) {
	testBackendOnAirflow3(t, func(options *python.Options) { *options = airflowtest.Options(t) })
}
