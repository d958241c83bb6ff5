//go:build airflow3

package hosted_test

import (
	"net/http"

	"github.com/baram-dev/baram/e2e/harness"
)

const clearStateOnSuccess = "AIRFLOW__STATE_STORE__CLEAR_ON_SUCCESS=True"

// Each instance has a state of its own. With clearStateOnSuccess, one that is cleared after its success needs two tries again.
func taskState(s site) {
	run := s.Trigger("state", nil)
	run.Expect("success")
	s.holds(s.Get(run.Path+"/taskInstances/gather/xcomEntries/return_value?stringify=false").Body, `[[{"id":9007199254740993},2],[{"id":"b"},2]]`)

	s.Must(http.MethodPost, run.Path+"/clear", harness.Object{"dry_run": false})
	run.Expect("success")
	s.holds(s.Get(run.Path+"/taskInstances/gather/xcomEntries/return_value?stringify=false").Body, `{"id":"b"},4]`)
}
