//go:build airflow3

package clients

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// `make test-airflow3` installs this environment.
var airflow3Clients = harness.Root(".tools/clients3/bin/python")

func TestAirflow3Client(t *testing.T) {
	p := newProject(t, withABrokenFile(t))
	p.run(airflow3Clients, "-m", "pytest", "-q", "--tb=short", harness.Root("clients/compat/test_airflow3_client.py"))
}

func TestAirflow3CommandLine(t *testing.T) {
	p := newProject(t, harness.Options{})
	p.run(airflow3Clients, "-m", "pytest", "-q", "--tb=short", harness.Root("clients/compat/test_airflowctl.py"))
}
