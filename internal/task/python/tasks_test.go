package python_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/testkit/mailtest"
)

func TestTriesShareNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const body = `
import helper, random
@task
def count():
    helper.calls.append(os.environ.setdefault("SEEN", "no"))
    os.environ["SEEN"] = "yes"
    print(random.random())
    return [helper.NAME, helper.calls, os.listdir()]
count()`
	var logs []string
	for _, name := range []string{"old", "old", "new", "old"} {
		b.Uploads["helper.py"] = "calls = []\nNAME = " + quoted(name)
		report := b.Run(b.tasks(body)("count"))
		report.Succeeds(t, `["`+name+`",["no"],[]]`)
		logs = append(logs, strings.Split(report.Log, "\n")[1])
	}
	if len(slices.Compact(logs)) != 4 {
		t.Errorf("two tries drew the same random number: %v", logs)
	}
}

func TestLibrariesAreImportedOnce(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	a := b.tasks(`PythonOperator(task_id="task", python_callable=lambda: "wave" in sys.modules)`)("task")
	again := func() protocol.Assignment { a.Round++; return a }
	b.Run(again()).Succeeds(t, "false")

	// What a file imports after changing the environment may depend on the change.
	b.dag(inDAG("os.environ['MODE'] = 'x'\nimport wave"))
	b.Run(again()).Succeeds(t, "false")
	b.dag(inDAG("import wave"))
	b.Run(again()).Succeeds(t, "true")
}

func TestHowATaskEnds(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Connections["db"] = protocol.Connection{ID: "db", Type: "postgres", Password: "hunter2-hunter2"}
	assign := b.tasks(`
from airflow.hooks.base import BaseHook
import multiprocessing
def throw(error): raise error
def square(n): return n * n + int(Variable.get("absent", 0))
def pool():
    with multiprocessing.get_context("fork").Pool(3) as workers: return sum(workers.map(square, range(30)))
async def waits(): return "awaited"
for name, function in {
    "secret": lambda: throw(ValueError(BaseHook.get_connection("db").password)),
    "fatal": lambda: throw(AirflowFailException("for good")),
    "skip": lambda: throw(AirflowSkipException("nothing to do")),
    "exit": lambda: sys.exit(0),
    "exit_2": lambda: sys.exit(2),
    "killed": lambda: os.kill(os.getpid(), 9),
    "large": lambda: "x" * (17 << 20),
    "object": lambda: object(),
    "pool": pool,
    "async": waits,
    "print": lambda: print("바람", end=""),
}.items():
    PythonOperator(task_id=name, python_callable=function, show_return_value_in_logs=False,
                   on_skipped_callback=lambda context: print("skipped", context["ti"].task_id))`)
	report := b.Run(assign("secret"))
	report.Fails(t, "ValueError: ***")
	holds(t, report.Log, `dag.py", line 11, in throw`)
	if strings.Contains(report.Log, "hunter2") || strings.Contains(report.Log, "running.py") || report.NoRetry {
		t.Errorf("got %+v", report)
	}
	report = b.Run(assign("fatal"))
	if !report.NoRetry {
		t.Errorf("got %+v", report)
	}
	report = b.Run(assign("skip"))
	report.Is(t, protocol.Skipped)
	holds(t, report.Log, "skipped skip", "nothing to do")
	b.Run(assign("exit")).Succeeds(t, "")
	b.Run(assign("exit_2")).Fails(t, "exit(2)")
	b.Run(assign("killed")).Fails(t, "signal 9")
	b.Run(assign("large")).Fails(t, "over the limit of 16 MiB")
	b.Run(assign("object")).Fails(t, "cannot hold a value of type builtins.object")
	b.Run(assign("pool")).Succeeds(t, "8555")
	b.Run(assign("async")).Succeeds(t, `"awaited"`)
	holds(t, b.Run(assign("print")).Log, "바람\n")
}

func awaitGone(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("process %d is still there", pid)
		}
	}
}

func TestAStoppedTaskCleansUp(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Variables["job"] = "job-7"
	a := b.tasks(`
import subprocess
class Remote(BaseOperator):
    def execute(self, context):
        print(subprocess.Popen(["sleep", "600"]).pid, "started", sep="\n")
        time.sleep(600)
    def on_kill(self):
        print("cancelled", Variable.get("job"))
Remote(task_id="task")`)("task")
	launch, wait := b.Start(a)
	b.AwaitLine(a.Ref, "started")
	launch.Stop("the run was cancelled")
	report := wait()
	report.Fails(t, "the run was cancelled")
	holds(t, report.Log, "cancelled job-7")
	child, err := strconv.Atoi(strings.Split(report.Log, "\n")[1])
	if err != nil {
		t.Fatal(err)
	}
	awaitGone(t, child)
}

const parentTasks = `
PythonOperator(task_id="parent", python_callable=os.getppid)
PythonOperator(task_id="sleep", python_callable=lambda: [print("asleep"), time.sleep(600)])`

func (b *bench) parent(a protocol.Assignment) int {
	b.t.Helper()
	report := b.Run(a)
	pid, err := strconv.Atoi(report.XCom(protocol.ReturnValue))
	if err != nil {
		b.t.Fatal(report.Log)
	}
	return pid
}

func TestAnIdleInterpreterGoesAway(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(o *python.Options) { o.IdleTime = 50 * time.Millisecond })
	assign := b.tasks(parentTasks)
	awaitGone(t, b.parent(assign("parent")))
	awaitGone(t, b.parent(assign("parent")))
}

func TestALostInterpreterIsReplaced(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(parentTasks)
	first, sleeper := b.parent(assign("parent")), assign("sleep")
	if again := b.parent(assign("parent")); again != first {
		t.Fatalf("two tries were forked from %d and %d", first, again)
	}
	_, wait := b.Start(sleeper)
	b.AwaitLine(sleeper.Ref, "asleep")
	if err := syscall.Kill(first, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	report := wait()
	report.Fails(t, "the Python interpreter has stopped")
	awaitGone(t, report.Details.PID)
	b.parent(assign("parent"))
}

func TestXComsKeepTheirTypes(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
import dataclasses, decimal
@dataclasses.dataclass
class Order:
    price: decimal.Decimal
VALUE = (Order(decimal.Decimal("1.10")), {1, 2}, pendulum.datetime(2024, 1, 1, tz="Asia/Seoul"), {"__classname__": "os.system"})
@task
def give(): return VALUE
@task
def take(value): return value == VALUE
@task
def pair(): return 1, 2
take(give())
take.override(task_id="each").expand(value=pair())`)
	value := b.Run(assign("give")).XCom(protocol.ReturnValue)
	b.Stored = []protocol.XCom{{TaskID: "give", MapIndex: -1, Key: protocol.ReturnValue, Value: json.RawMessage(value)}}
	b.Run(assign("take")).Succeeds(t, "true")
	b.Run(assign("pair")).Succeeds(t, "[1,2]")
}

func TestATriggersTextStaysTextInPythonsBash(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
class Mine(BashOperator): pass
Mine(task_id="quoted", bash_command="printf %s \"{{ dag_run.conf['text'] }}\"")
Mine(task_id="param", bash_command="printf %s '{{ params.text }}'")
Mine(task_id="env", bash_command='printf %s "$A"', env={"A": "{{ params.text }}"})
dag.user_defined_macros = {"same": lambda text: text}
Mine(task_id="macro", bash_command="echo {{ same(params.text) }}")`)
	marker := filepath.Join(t.TempDir(), "ran")
	text := `a'b"; touch ` + marker + `; $(touch ` + marker + `) {{ ds }}`
	run := func(id string) protocol.Assignment {
		a := assign(id)
		a.Run.Conf = json.RawMessage(`{"text":` + quoted(text) + `}`)
		return a
	}
	for _, id := range []string{"quoted", "param", "env", "macro"} {
		b.Run(run(id)).Succeeds(t, quoted(text))
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the text was run")
	}
}

func TestDeferredOperators(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
import asyncio
from airflow.triggers.base import BaseTrigger, TriggerEvent
from airflow.triggers.temporal import TimeDeltaTrigger
class Soon(BaseTrigger):
    delay = 0
    def serialize(self):
        return f"{__name__}.{type(self).__name__}", {}
    async def run(self):
        await asyncio.sleep(self.delay)
        yield TriggerEvent({"rows": 3})
class Never(Soon):
    delay = 600
class Defers(BaseOperator):
    def __init__(self, trigger, timeout=None, **kwargs):
        super().__init__(**kwargs)
        self.trigger, self.timeout = trigger, timeout
    def execute(self, context):
        self.defer(trigger=self.trigger(), method_name="resume", kwargs={"n": (2,)}, timeout=self.timeout)
    def resume(self, context, event, n):
        return [n == (2,) and 2, event if isinstance(event, dict) else type(event).__name__]
Defers(task_id="soon", trigger=Soon)
Defers(task_id="never", trigger=Never, timeout=datetime.timedelta(milliseconds=10))
Defers(task_id="bare", trigger=BaseTrigger)
Defers(task_id="past", trigger=lambda: TimeDeltaTrigger(datetime.timedelta()))
Defers(task_id="timer", trigger=lambda: TimeDeltaTrigger(datetime.timedelta(hours=1)))`)
	b.RunThroughTriggers(assign("soon")).Succeeds(t, `[2,{"rows":3}]`)
	b.RunThroughTriggers(assign("never")).Fails(t, "the trigger Never did not fire")
	b.Run(assign("bare")).Fails(t, "the trigger BaseTrigger runs in another process, so it needs a serialize method")

	a := assign("timer")
	report := b.Run(a)
	report.Is(t, protocol.Waiting)
	if left := time.Until(report.Wait.Until); left < 50*time.Minute || left > time.Hour {
		t.Errorf("it waits for %s", left)
	}
	a.Round, a.Memo = 2, report.Wait.Memo
	b.Run(a).Is(t, protocol.Waiting) // It is woken too early.

	a = assign("past")
	a.Memo = b.Run(a).Wait.Memo
	a.Round = 2
	b.Run(a).Succeeds(t, `[2,"DateTime"]`)
}

func TestOtherDAGsFromPython(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	state, triggers := "running", 0
	b.OnTrigger = func(r protocol.TriggerRequest) (protocol.Run, error) {
		triggers++
		return protocol.Run{DagID: r.DagID, RunID: "run-" + string(r.Conf)}, nil
	}
	b.OnObserve = func(protocol.Watch) ([]protocol.Observed, error) { return []protocol.Observed{{State: state}}, nil }
	assign := b.tasks(`
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sensors.external_task import ExternalTaskSensor
TriggerDagRunOperator(task_id="trigger", trigger_dag_id="other", conf='{"day": "{{ ds }}"}', wait_for_completion=True)
ExternalTaskSensor(task_id="sense", external_dag_id="other", failed_states=["failed"],
                   execution_date_fn=lambda date: [date.subtract(days=n) for n in (1, 2)])`)
	trigger, sense := assign("trigger"), assign("sense")
	first, sensed := b.Run(trigger), b.Run(sense)
	first.Is(t, protocol.Waiting)
	sensed.Is(t, protocol.Waiting)
	holds(t, first.Wait.Watch.RunID, "2024-03-10")
	holds(t, fmt.Sprint(sensed.Wait.Watch.LogicalDates), "2024-03-09", "2024-03-08")

	state, trigger.Round, trigger.Memo, sense.Round = "success", 2, first.Wait.Memo, 2
	b.Run(trigger).Succeeds(t, "")
	b.Run(sense).Succeeds(t, "")
	state, sense.Round = "failed", 3
	if triggers != 1 {
		t.Errorf("it triggered %d runs", triggers)
	}
	b.Run(sense).Fails(t, "among failed_states")
}

func TestTemplateFilesPluginMacrosAndMail(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	conn, inbox := mailtest.Start(t, mailtest.StartTLS)
	b.Connections["smtp_default"] = conn
	b.Uploads["html/body.html"] = "\ufeff<p>{{ macros.house.shout('due') }} {{ ds }} {{ ti.log_url }}</p>"
	b.Uploads["plugins/house.py"] = "from airflow.plugins_manager import AirflowPlugin\ndef shout(text): return text.upper()\n" +
		"class House(AirflowPlugin):\n    name, macros = 'house', [shout]"
	report := b.Run(b.tasks(`
from airflow.operators.email import EmailOperator
dag.template_searchpath = ["/opt/airflow/dags/html"]
EmailOperator(task_id="mail", to="a@example.com", subject="Hi", html_content="body.html", files=[__file__])`)("mail"))
	report.Is(t, protocol.Succeeded)
	holds(t, string(report.Details.RenderedFields), "DUE 2024-03-10 http://baram.test/dags/test/grid?dag_run_id=manual__1&task_id=mail&try_number=1")
	holds(t, string((<-inbox).Data), "<p>DUE 2024-03-10", `filename="dag.py"`)
}

func TestAFunctionInAnotherInterpreter(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
@task.external_python(python=sys.executable)
def add(a, b, ds=None):
    text = """
first"""
    return [a + b, ds, text.split()]
@task.external_python(python=sys.executable)
def fail():
    raise KeyError("there")
add(1, b=2), fail()`)
	b.Run(assign("add")).Succeeds(t, `[3,"2024-03-10",["first"]]`)
	b.Run(assign("fail")).Fails(t, "KeyError: 'there'")
}

func TestAFileThatNoLongerHasItsTask(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Variables["table"] = "orders"
	a := b.tasks(`PythonOperator(task_id=Variable.get("table"), python_callable=print)`)("orders")
	b.Variables["table"] = "refunds"
	b.Run(a).Fails(t, "dag.py no longer defines the task orders")
}

func TestFunctionsInDocuments(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["lib/etl.py"] = `
from airflow.sensors.base import PokeReturnValue
def load(n, day, params, ti): return {"n": n, "day": day, "table": params["table"], "task": ti.task_id}
def echo(value): return value
def ready(ds): return PokeReturnValue(True, ds)`
	const document = `
dag_id: test
params: {table: orders}
tasks:
  - {task_id: load, operator: python, python_callable: "lib.etl:load", op_args: [9007199254740993], op_kwargs: {day: "{{ ds }}"}, multiple_outputs: true}
  - {task_id: typo, operator: python, python_callable: "lib.etl:lode"}
  - {task_id: branch, operator: branch_python, python_callable: "lib.etl:echo", op_args: [left]}
  - {task_id: gate, operator: short_circuit, python_callable: "lib.etl:echo", op_args: [false]}
  - {task_id: ready, operator: python_sensor, python_callable: "lib.etl:ready"}
  - {task_id: waits, operator: python_sensor, python_callable: "lib.etl:echo", op_args: [0], mode: reschedule}
  - {task_id: soft, operator: python_sensor, python_callable: "lib.etl:echo", op_args: [0], timeout: 0.01, soft_fail: true}
  - {task_id: left, operator: empty, upstream: [branch, gate]}
  - {task_id: right, operator: empty, upstream: [branch]}
  - {task_id: last, operator: empty, upstream: [left]}`
	report := b.Run(b.Assign(document, "load"))
	report.Succeeds(t, `{"n":9007199254740993,"day":"2024-03-10","table":"orders","task":"load"}`)
	holds(t, report.XCom("table"), `"orders"`)
	b.Run(b.Assign(document, "typo")).Fails(t, "has no attribute 'lode'")
	for id, want := range map[string][]string{"branch": {"right"}, "gate": {"left", "last"}} {
		if report := b.Run(b.Assign(document, id)); !slices.Equal(report.Skip, want) {
			t.Errorf("%s skips %v; the log is:\n%s", id, report.Skip, report.Log)
		}
	}
	b.Run(b.Assign(document, "ready")).Succeeds(t, `"2024-03-10"`)
	b.Run(b.Assign(document, "waits")).Is(t, protocol.Waiting)
	b.Run(b.Assign(document, "soft")).Is(t, protocol.Skipped)
}

// BenchmarkTry is one try of a small task in a DAG of 40, without the scheduler.
func BenchmarkTry(t *testing.B) {
	b := newBench(t)
	a := b.tasks(`
from airflow.models.baseoperator import chain
def fibo(n): return n if n < 2 else fibo(n - 1) + fibo(n - 2)
chain(*[PythonOperator(task_id=f"t{i}", python_callable=fibo, op_args=[10]) for i in range(40)])`)("t20")
	for t.Loop() {
		a.Round++
		b.Run(a).Succeeds(t, "55")
	}
}
