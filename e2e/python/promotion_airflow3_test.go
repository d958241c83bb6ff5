//go:build airflow3

package python_test

import (
	"net/http"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

func TestAirflow3VersionStaysSoOnAnotherServer(t *testing.T) {
	t.Parallel()
	options := harness.Options{Flags: []string{"--python", airflowtest.Python(t)}}
	staging, production := harness.Start(t, options), harness.Start(t, options)
	upload(t, staging, "airflow=3", file(`
import decimal, pendulum
task(task_id="work")(lambda: (decimal.Decimal("1.5"), {7}, pendulum.datetime(2024, 1, 2, tz="Asia/Seoul")))()`))
	promote(t, staging, production, "etl", 1)
	holds(t, production.Get("/dags/etl/details").Body, `"airflow":3`)
	run := production.Must(http.MethodPost, "/dags/etl/dagRuns?wait=120&result=work", nil)
	holds(t, run.Body, `"results":{"work":[1.5,[7],"2024-01-02T00:00:00+09:00"]}`)
}
