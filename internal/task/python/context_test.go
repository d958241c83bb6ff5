package python_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestTheContextAndItsObjects(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
from airflow.models import DagRun, TaskInstance, XCom
from airflow.operators.python import get_current_context
from airflow.utils.session import create_session
def case(function): task(function)()
@case
def unlisted(**kwargs):
    context = get_current_context()
    return ["task_reschedule_count" in kwargs, context["task_reschedule_count"], context.get("task_reschedule_count")]
@case
def one_item(ti): return len(ti.xcom_pull("large")[2])
@case
def stored(ti): return [repr(ti.xcom_pull("old", key=key)) for key in ("set", "time", "price")]
@case
def writes_a_run(): DagRun.find("test", "other")[0].state = "failed"
@case
def writes_a_note(ti): ti.note = "seen"
@case
def sets_a_state(ti): ti.set_state("skipped")
@case
def pushes_for_another(dag, run_id): TaskInstance(dag.get_task("stored"), run_id=run_id).xcom_push("key", 1)
@case
def queries():
    with create_session() as session: session.query(DagRun)
@case
def names_a_column(): DagRun.dag_id
BashOperator(task_id="note", bash_command="echo {{ dag_run.note }}")
BashOperator(task_id="quoted_note", bash_command="echo {{ dag_run.note | quote }}")`)

	b.Run(assign("unlisted")).Succeeds(t, "[false,0,0]")

	large := json.RawMessage(quoted(strings.Repeat("x", 300<<10)))
	for i := range 20 {
		b.Stored = append(b.Stored, protocol.XCom{TaskID: "large", MapIndex: i, Key: protocol.ReturnValue, Value: large})
	}
	// Each of the others would fail the task if it were read.
	for i := 3; i < 20; i++ {
		b.Stored[i].Value = json.RawMessage("not JSON")
	}
	b.Run(assign("one_item")).Succeeds(t, fmt.Sprint(300<<10))

	// These are in the forms of release 0.1.0.
	for key, tagged := range map[string]string{
		"set":   `"builtins.set", "__data__": [[1, 2]]`,
		"time":  `"datetime.datetime", "__data__": {"iso": "2024-01-02T00:00:00+09:00", "tz": "Asia/Seoul"}`,
		"price": `"decimal.Decimal", "__data__": "1.10"`,
	} {
		value := json.RawMessage(`{"__version__": 1, "__classname__": ` + tagged + "}")
		b.Stored = append(b.Stored, protocol.XCom{TaskID: "old", MapIndex: -1, Key: key, Value: value})
	}
	b.Run(assign("stored")).Succeeds(t, `["{(1, 2)}","datetime.datetime(2024, 1, 2, 0, 0, tzinfo=Timezone('Asia/Seoul'))","Decimal('1.10')"]`)

	other := assign("stored").Run
	other.RunID = "other"
	b.Runs = map[string]protocol.Run{"other": other}
	for id, name := range map[string]string{
		"writes_a_run":       "setting DagRun.state",
		"writes_a_note":      "setting TaskInstance.note",
		"sets_a_state":       "TaskInstance.set_state",
		"pushes_for_another": "XCom.set, for any task instance but the one that is running,",
		"queries":            "Session.query",
		"names_a_column":     "DagRun.dag_id",
	} {
		b.Run(assign(id)).Fails(t, name+" reaches into Airflow's database")
	}

	text := injection(t)
	plain, safe := assign("note"), assign("quoted_note")
	plain.Run.Note, safe.Run.Note = &text, &text
	b.Run(plain).Fails(t, "the note of a run or a task instance is in a command")
	b.Run(safe).Succeeds(t, quoted(text))
}
