package python_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
)

func TestCheckNamesACircleThroughATriggerThatRunsInPython(t *testing.T) {
	t.Parallel()
	for _, task := range []string{
		`Again(task_id="again", trigger_dag_id="etl")`,
		`Again.partial(task_id="again").expand(trigger_dag_id=["other", "etl"])`,
		`Again.partial(task_id="again").expand_kwargs([{"trigger_dag_id": "etl"}])`,
	} {
		path := filepath.Join(t.TempDir(), "etl.py")
		source := file(`
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
class Again(TriggerDagRunOperator): ...
` + task)["etl.py"]
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command(harness.Binary(t), "dags", "check", path, "--python", pythontest.Options(t).Interpreter).CombinedOutput()
		if err != nil {
			t.Error(err)
		}
		holds(t, string(output), "warning: the DAG etl is in a circle", "it triggers etl;")
	}
}
