package python_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// folderBackend keeps each value in a file, and stores the file's name: as JSON, or for one key as bare bytes.
const folderBackend = `
import os, pathlib, pickle
from airflow.models.xcom import BaseXCom
FOLDER = pathlib.Path(os.environ["XCOM_FOLDER"])
class Folder(BaseXCom):
    @staticmethod
    def serialize_value(value, *, key=None, task_id=None, map_index=None):
        name = f"{task_id}.{map_index}.{key}"
        (FOLDER / name).write_bytes(pickle.dumps(value))
        return name.encode() if key == "raw" else BaseXCom.serialize_value(name)
    @staticmethod
    def deserialize_value(result):
        name = result.value.decode() if result.value.endswith(b"raw") else BaseXCom.deserialize_value(result)
        return pickle.loads((FOLDER / name).read_bytes())
    @staticmethod
    def purge(xcom, session):
        (FOLDER / xcom.value).unlink()
`

func TestAnXComBackendServesEveryPushAndPull(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := start(t, harness.Options{Env: []string{"AIRFLOW__CORE__XCOM_BACKEND=backends.Folder", "XCOM_FOLDER=" + folder}})
	files := file(`
from airflow.models import XCom
from airflow.operators.bash import BashOperator
@task(retries=1, retry_delay=0)
def numbers(ti):
    if ti.try_number == 1:
        ti.xcom_push("of_failed_try", 1)
        raise ValueError
    ti.xcom_push("raw", b"\xff")
    return [1j, 2j, 3j]
@task
def double(number): return number * 2
@task
def total(values, ti, run_id):
    found = [sum(values), values[1], ti.xcom_pull("numbers", key="raw"), ti.xcom_pull("bash")]
    assert found == [24j, 8j, b"\xff", "3j"], found
    assert XCom.get_one(dag_id="etl", run_id=run_id, task_id="double", map_index=0) == 2j
first = numbers()
bash = BashOperator(task_id="bash", bash_command="echo {{ ti.xcom_pull('numbers')[2] }}")
first >> bash >> total(double.override(task_id="again").expand(number=double.expand(number=first)))
BashOperator(task_id="plain", bash_command="echo word")`)
	files["backends.py"] = folderBackend
	upload(t, s, "", files)
	run := s.Trigger("etl", nil)
	run.Expect("success")
	holds(t, fmt.Sprint(run.Result("numbers"), " ", run.Result("plain")), "numbers.-1.return_value plain.-1.return_value")
	if _, err := os.Stat(filepath.Join(folder, "numbers.-1.of_failed_try")); !os.IsNotExist(err) {
		t.Errorf("the value of the failed try has not been purged: %v", err)
	}
}

func TestLookingUpOtherRuns(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{})
	s.Upload(`{dag_id: source, tasks: [{task_id: a, operator: empty}, {task_id: b, operator: empty}]}`)
	marker := filepath.Join(t.TempDir(), "ran")
	text := "$(touch " + marker + ")"
	for i := 1; i <= 3; i++ {
		conf := harness.Object{"v": text + strconv.Itoa(i)}
		s.Trigger("source", harness.Object{"logical_date": fmt.Sprintf("2024-01-0%dT00:00:00Z", i), "conf": conf}).Expect("success")
	}
	upload(t, s, "", file(`
from airflow.models import DagRun
from airflow.operators.bash import BashOperator
from baram_sdk import queries
queries._PAGE = 2
task(task_id=f"saw_{len(DagRun.find('source'))}")(lambda: None)()
@task
def pages():
    instances = DAG("source", schedule=None).get_task_instances(DagRun.find("source")[0].execution_date)
    return " ".join(f"{ti.execution_date.day}{ti.task_id}" for ti in instances)
@task
def relay(): return DagRun.find("source")[1].conf["v"]
dag.user_defined_macros = {"last": lambda: DagRun.find("source")[-1].conf["v"]}
BashOperator(task_id="direct", bash_command='echo "{{ last() }}"')
pages(), relay() >> BashOperator(task_id="relayed", bash_command='''echo "{{ ti.xcom_pull('relay') }}"''')`))
	run := s.Trigger("etl", nil)
	run.Expect("success")
	holds(t, run.Task("saw_3").String("state"), "success")
	for id, want := range map[string]string{"pages": "1a 1b 2a 2b 3a 3b", "relayed": text + "2", "direct": text + "3"} {
		if got := run.Result(id); got != want {
			t.Errorf("%s gives %v, want %s", id, got, want)
		}
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the text of another run's trigger was run")
	}
}
