package secrets_test

import (
	"net/http"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestAProgramOfATaskImportsAirflow(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{})
	s.Must(http.MethodPatch, "/connections/warehouse", harness.Object{
		"connection_id": "warehouse", "conn_type": "http", "password": "read-by-a-program",
	})
	upload(t, s, "programs.py", "helper.py")
	run := s.Trigger("programs", nil)
	run.Expect("success")
	for _, taskID := range []string{"own_variables", "in_python"} {
		returns(t, run, taskID, "database")
		holds(t, run.Log(taskID, 1), "secret: ***\n")
	}
	returns(t, run, "elsewhere", "database")
	holds(t, s.Get("/variables/from_program").String("value"), "helped")

	run = s.Trigger("command_line", nil)
	run.Expect("failed")
	holds(t, run.Log("command", 1), "cannot run Airflow's command line")
	holds(t, run.Log("of_no_task", 1), "its task has ended")
}
