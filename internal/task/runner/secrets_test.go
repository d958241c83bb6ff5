package runner_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func TestASecretThatATaskReturnsIsMaskedInTheTasksAfterIt(t *testing.T) {
	const document = `
dag_id: test
tasks:
  - {task_id: get, operator: bash, bash_command: "echo {{ var.value.api_token }} {{ conn.db.password }}"}
  - {task_id: pass, operator: bash, bash_command: "echo {{ ti.xcom_pull('get') }} on"}
  - {task_id: use, operator: bash, bash_command: "echo {{ ti.xcom_pull('pass') }}; echo done"}`
	b := runnertest.New(t, runner.Options{})
	b.Variables["api_token"] = "token-4711"
	b.Connections["db"] = protocol.Connection{Password: "hunter2"}
	var last runnertest.Report
	for _, id := range []string{"get", "pass", "use"} {
		last = b.Run(b.Assign(document, id))
		shown := last.Log + string(last.Details.RenderedFields)
		if !strings.Contains(last.Log, "*** ***") || strings.Contains(shown, "4711") || strings.Contains(shown, "hunter2") {
			t.Errorf("%s shows:\n%s", id, shown)
		}
		for _, x := range last.XComs {
			b.Stored = append(b.Stored, protocol.XCom{TaskID: id, MapIndex: -1, Key: x.Key, Value: x.Value})
		}
	}
	if len(last.XComs) != 1 {
		t.Errorf("a task that returns no secret leaves %v", last.XComs)
	}
}
