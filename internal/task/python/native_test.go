package python_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestWhatNeedsNoPythonBecomesNative(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["job.sh"] = "echo {{ ds }}\n"
	d := b.dag(inDAG(`
from airflow.utils.log.secrets_masker import mask_secret
from airflow.operators.dummy_operator import DummyOperator
from airflow.operators.latest_only import LatestOnlyOperator
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sensors.bash import BashSensor
from airflow.sensors.date_time import DateTimeSensorAsync
from airflow.sensors.external_task import ExternalTaskSensor
from airflow.sensors.filesystem import FileSensor
from airflow.sensors.time_delta import TimeDeltaSensor
dag.user_defined_macros = {"ds_nodash": "mine"}
DummyOperator(task_id="empty")
LatestOnlyOperator(task_id="latest_only")
TriggerDagRunOperator(task_id="trigger_dag_run", trigger_dag_id="other", conf={"day": "{{ ds }}"})
BashSensor(task_id="bash_sensor", bash_command="true")
DateTimeSensorAsync(task_id="date_time_sensor", target_time=pendulum.datetime(2024, 1, 1))
ExternalTaskSensor(task_id="external_task_sensor", external_dag_id="other", execution_delta=datetime.timedelta(hours=-1))
FileSensor(task_id="file_sensor", filepath="/in/*.csv", mode="reschedule")
TimeDeltaSensor(task_id="time_delta_sensor", delta=datetime.timedelta(hours=1))
first = BashOperator(task_id="bash", bash_command="echo {{ ds }}\n", env={"A": "{{ task.task_id }}"})

class Mine(BashOperator): pass
Mine(task_id="python-subclass", bash_command="true")
BashOperator(task_id="python-script", bash_command="job.sh")
BashOperator(task_id="python-macro", bash_command="echo {{ ds_nodash }}")
BashOperator(task_id="python-object", bash_command="echo {{ dag.folder }}")
BashOperator(task_id="python-include", bash_command="{% include 'job.sh' %}")
BashOperator(task_id="python-xcomarg", bash_command="true", env={"A": first.output})
BashOperator(task_id="python-path", bash_command=f"cat {__file__} ")
mask_secret("hunter2-hunter2")
BashOperator(task_id="python-secret", bash_command="login hunter2-hunter2")
BashOperator(task_id="python-callback", bash_command="true", on_failure_callback=print)
BashOperator(task_id="python-method", bash_command="true").post_execute = print
BashOperator(task_id="python-fields", bash_command="true").template_fields = ()
BashOperator(task_id="python-param", bash_command="true", params={"n": Param()})
BashOperator(task_id="python-locale", bash_command="echo {{ logical_date.format('MMMM', locale='fr') }}")
BashOperator(task_id="python-run", bash_command="echo {{ ti.xcom_pull('bash', run_id='other') }}")
BashOperator(task_id="python-pull", bash_command="echo {{ ti.xcom_pull('python-subclass') }}")
BashOperator(task_id="bash-pull", bash_command="echo {{ ti.xcom_pull('bash') }}")
BashSensor(task_id="python-soft", bash_command="true", soft_fail=True, execution_timeout=datetime.timedelta(hours=1))
class Idle(DummyOperator):
    def execute(self, context): raise ValueError("Airflow never runs this")
Idle(task_id="empty-subclass", on_failure_callback=print)
BashOperator(task_id="python-hook", bash_command="true", on_execute_callback=print)
ExternalTaskSensor(task_id="python-function", external_dag_id="other", execution_date_fn=lambda date: date)`))
	for _, task := range d.Tasks {
		if want, _, _ := strings.Cut(task.ID, "-"); task.Operator != want {
			t.Errorf("%s has the operator %s", task.ID, task.Operator)
		}
	}
	document := string(dag.Encode(d))
	holds(t, document, `"bash_command":"echo {{ ds }}\n"`)
	if strings.Contains(document, "hunter2") {
		t.Errorf("the document holds a password: %s", document)
	}
}

func TestWhatAFileDoesAsItLoadsKeepsItsTasksInPython(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for body, want := range map[string]string{
		"Variable.get('target', None)":                "line 9 of dag.py reads the variable target",
		"os.environ['MODE'] = 'night'":                "line 9 of dag.py changes the environment",
		"datetime.datetime.now()":                     "line 9 of dag.py reads the clock",
		"BashOperator.get_env = lambda *_: {}":        "its file changes BashOperator.get_env",
		"dag.get_template_env = dag.get_template_env": "its DAG has methods of its own",
		"dag.render_template_as_native_obj = True":    "its DAG changes how templates are rendered",
	} {
		task := b.dag(inDAG(body + "\nBashOperator(task_id='a', bash_command='true')")).Task("a")
		if task.Python == nil {
			t.Errorf("after %s the task is native", body)
			continue
		}
		holds(t, task.Python.Reason, want)
	}
}

// Each form that portable.py lets through is here, since nothing else shows that its list is sound.
func TestGoRendersWhatItTakesAsPythonDoes(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Variables["name"], b.Variables["limits"] = "orders", `{"rows": 1.0, "tags": ["a", null]}`
	b.Connections["db"] = protocol.Connection{ID: "db", Type: "postgres", Host: "db.test", Port: 5432}
	b.Stored = []protocol.XCom{{TaskID: "source", MapIndex: -1, Key: protocol.ReturnValue, Value: json.RawMessage(`"it's 7"`)}}
	expressions := []string{
		"ds ~ ds_nodash ~ yesterday_ds ~ yesterday_ds_nodash ~ tomorrow_ds ~ tomorrow_ds_nodash",
		"[ts, ts_nodash, ts_nodash_with_tz, run_id, task_instance_key_str[:4]]",
		"[dag.dag_id, task.dag_id, task.owner, dag_run.dag_id, dag_run.run_id, ti.dag_id, ti.run_id, task_instance.try_number]",
		"logical_date", "data_interval_end - macros.timedelta(days=1, hours=-2)", "execution_date.isoformat()",
		"[data_interval_start | ds, logical_date | ds_nodash, logical_date | ts, logical_date | ts_nodash_with_tz]",
		"(logical_date + macros.timedelta(weeks=4)).strftime('%Y/%m/%d %H:%M:%S')", "[logical_date.year, logical_date.day]",
		"macros.ds_add(ds, -40)", "ds[:7] | replace('-', '') | int", "params", "params.table | upper | trim | length",
		"dag_run.conf", "dag_run.conf | tojson", "dag_run.conf.get('absent', 'none')", "dag_run.conf['ids'] | join(',')",
		"dag_run.conf.absent | default(3) | string | lower", "dag_run.conf.ids[-1] if dag_run.conf.ids is defined else 0",
		"not dag_run.conf.flag or ds >= '2024' and 1 in dag_run.conf.ids", "dag_run.conf.absent", "params.table | quote | safe",
		"var.value.name", "var.value.get('absent', none) is none", "var.value.get('absent')", "var.value.absent", "var.json.limits",
		"var.json.limits.tags", "var.json.get('absent', [1])", "[conn.db.host, conn.db.port]", "conn.db.login", "conn.absent.host",
		"ti.xcom_pull('source')", "ti.xcom_pull(task_ids='source', key='absent')",
	}
	body := `dag.params["table"] = "order lines"
BashOperator(task_id="source", bash_command="true")`
	for i, expression := range expressions {
		// No trigger's text is escaped in env, so the two renderings are seen as they are.
		body += fmt.Sprintf(`
for name, hook in [("go", None), ("python", id)]:
    BashOperator(task_id=f"{name}%d", bash_command='echo "$V"', env={"V": %q}, on_execute_callback=hook)`, i, "{{ "+expression+" }}")
	}
	d := b.dag(inDAG(body))
	document := string(dag.Encode(d))
	for i, expression := range expressions {
		var outcomes []string
		for _, runtime := range []string{"go", "python"} {
			a := b.Assign(document, fmt.Sprint(runtime, i))
			a.Run.Conf = json.RawMessage(`{"ids": [1, 2.5, "é"], "flag": true, "nested": {"b": null, "a": "<x>"}}`)
			report := b.Run(a)
			outcomes = append(outcomes, fmt.Sprint(report.Status, " ", report.XCom(protocol.ReturnValue)))
		}
		if task := d.Task(fmt.Sprint("go", i)); task.Python != nil || outcomes[0] != outcomes[1] {
			t.Errorf("%s gives %s in Go (%s), and %s in Python", expression, outcomes[0], task.Operator, outcomes[1])
		}
	}
}
