package upgrade

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
	"github.com/baram-dev/baram/testkit/testdb"
)

var recordImitated = flag.Bool("record-imitated", false, "write the dump of Airflow 3 files; TEST_BINARY must be release 0.1.0")

// imitated uses what only Airflow 3 has, and what 0.1.0 did otherwise than Airflow 3.
const imitated = `
import pendulum
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Asset, AssetWatcher, Variable, asset, get_current_context, task

with DAG("daily", schedule="@daily", start_date=pendulum.datetime(2024, 1, 1), end_date=pendulum.datetime(2024, 1, 1), catchup=True):
    @task(outlets=[Asset("orders")])
    def extract():
        context = get_current_context()
        return f"{context['ds']} {context['data_interval_end'].day} {Variable.get('absent', default='none')}"

    extract() >> BashOperator(task_id="load", bash_command="echo {{ ti.xcom_pull(task_ids='extract') }}")

@asset(schedule=[Asset.ref(name="orders")])
def report(self, context):
    return [self.name, len(context["triggering_asset_events"])]
`

// mentions had no schedule in 0.1.0, because its text mentions airflow.sdk. Airflow 2 runs it daily.
const mentions = `
import pendulum
from airflow import DAG  # Later: airflow.sdk.
dag = DAG("mentions", start_date=pendulum.datetime(2024, 1, 1))
`

// Release 0.1.0 ran Airflow 3 files on its own SDK, with Airflow 2's dates. They need no Airflow until they are pushed again.
func TestAirflowFilesThatTheFirstReleaseImitatedRunAsTheyDid(t *testing.T) {
	t.Parallel()
	database := testdb.Database{DataDir: t.TempDir()}
	folder := filepath.Join("testdata", "0.1.0", "imitated")
	options := harness.Options{Database: database, Flags: []string{"--python", pythontest.Options(t).Interpreter}}
	if *recordImitated {
		s := harness.Start(t, options)
		reply := s.TryUpload("paused=true", map[string]string{"imitated.py": imitated, "mentions.py": mentions})
		if reply.Status != http.StatusOK {
			t.Fatal(reply.Body)
		}
		s.Stop()
		check(t, os.MkdirAll(folder, 0o750))
		dump(t, database, folder)
		return
	}
	restore(t, database, folder)
	s := harness.Start(t, options)
	for _, dagID := range []string{"report", "daily"} {
		s.Must(http.MethodPatch, "/dags/"+dagID, `{"is_paused": false}`)
	}
	awaitRuns(t, s, "daily", 1)
	awaitRuns(t, s, "report", 1)
	daily := s.Run("daily", "scheduled__2024-01-01T00:00:00+00:00")
	report := s.Run("report", s.Get("/dags/report/dagRuns").List("dag_runs")[0].String("dag_run_id"))
	if got := fmt.Sprintf("%v, %v", daily.Result("load"), report.Result("report")); got != "2024-01-01 2 none, [report 1]" {
		t.Errorf("got %s", got)
	}

	// Only a push may give them other dates.
	for _, dagID := range []string{"daily", "mentions"} {
		before := s.Get("/dags/" + dagID + "/details")
		reply := s.Do(http.MethodPut, "/parseDagFile/"+before.String("file_token"), nil)
		if before.Int("airflow") != 2 || !strings.Contains(reply.String("detail"), "push") {
			t.Errorf("%s is for Airflow %d, and parsing it again gives %s", dagID, before.Int("airflow"), reply.Body)
		}
	}
}
