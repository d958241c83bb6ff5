package upgrade

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

var recordStopped = flag.Bool("record-stopped", false, "write the dumps of stopped runs; TEST_BINARY must be release 0.1.0")

// stoppable has a first task that only its second try gets through.
const stoppable = `
tasks:
  - {task_id: extract, operator: bash, bash_command: "[ {{ ti.try_number }} -gt 1 ] || sleep 600"}
  - {task_id: load, operator: bash, bash_command: echo loaded, upstream: extract}
`

// branching fails by itself, after it has skipped a task as it should.
const branching = `
dag_id: branching
tasks:
  - {task_id: optional, operator: bash, bash_command: exit 99}
  - {task_id: flaky, operator: bash, bash_command: "[ {{ ti.try_number }} -gt 1 ]"}
`

// Release 0.1.0 stored a task that a stop had ended as an ordinary skip, and a migration tells the two apart.
func TestRunsThatTheFirstReleaseStoppedCanBeFinished(t *testing.T) {
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		folder := filepath.Join("testdata", "0.1.0", "stopped", filepath.Base(t.Name()))
		if *recordStopped {
			recordStoppedRuns(t, database, folder)
			return
		}
		restore(t, database, folder)
		s := harness.Start(t, harness.Options{Database: database})
		s.Upload("dag_id: timed_out" + stoppable)
		for dagID, want := range map[string]int{"cancelled": 2, "marked": 2, "timed_out": 2, "branching": 1} {
			run := s.Run(dagID, "old")
			run.Expect("failed")
			cleared := s.Must(http.MethodPost, "/dags/"+dagID+"/clearTaskInstances", `{"dry_run": false}`).List("task_instances")
			if len(cleared) != want {
				t.Errorf("%s: a default clear took %v, want %d tasks", dagID, cleared, want)
			}
			run.Expect("success")
			if dagID != "branching" && run.Result("load") != "loaded" {
				t.Errorf("%s: the run is green, and load has not run", dagID)
			}
		}
	})
}

func recordStoppedRuns(t *testing.T, database testdb.Database, folder string) {
	s := harness.Start(t, harness.Options{Database: database})
	s.Upload("dag_id: cancelled"+stoppable, "dag_id: marked"+stoppable, "dag_id: timed_out\ndagrun_timeout: 2s"+stoppable, branching)
	runs := map[string]harness.Run{}
	for _, dagID := range []string{"cancelled", "marked", "timed_out", "branching"} {
		runs[dagID] = s.Trigger(dagID, `{"dag_run_id": "old"}`)
	}
	runs["cancelled"].Await("extract", "running")
	s.Must(http.MethodPost, runs["cancelled"].Path+"/cancel", nil)
	runs["marked"].Await("extract", "running")
	s.Must(http.MethodPatch, runs["marked"].Path, `{"state": "failed"}`)
	for _, run := range runs {
		run.Expect("failed")
	}
	s.Stop()
	check(t, os.MkdirAll(folder, 0o750))
	dump(t, database, folder)
}
