package python_test

import (
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestCallbacksRunInTheTasksProcess(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
class Load(BaseOperator):
    template_fields = ("day",)
    def __init__(self, error=None, **kwargs):
        super().__init__(**kwargs)
        self.day, self.error = "{{ ds }}", error
    def execute(self, context):
        self.rows = 7
        if self.error:
            raise self.error
        return "done"
def note(event):
    def callback(context):
        task, ti = context["task"], context["ti"]
        print(event, "saw", ti.state, task.day, task.rows, repr(context.get("exception")), ti.xcom_pull(), ti.duration > 0)
    return [lambda context: 1 / 0, callback]
dag.default_args = {f"on_{event}_callback": note(event) for event in ("success", "failure", "retry", "skipped")}
Load(task_id="good")
Load(task_id="bad", error=KeyError("row"), retries=1)
Load(task_id="fatal", error=AirflowFailException("no"), retries=1)
Load(task_id="skips", error=AirflowSkipException())
Load.partial(task_id="mapped").expand(error=[ValueError("item")])`)
	run := func(id string, try, mapIndex int) string {
		b.Stored = nil
		a := assign(id)
		a.TryNumber, a.MaxTries, a.MapIndex, a.StartDate = try, 1, mapIndex, time.Now()
		var seen []string
		for line := range strings.Lines(b.Run(a).Log) {
			if strings.Contains(line, " saw ") {
				seen = append(seen, strings.TrimSpace(line))
			}
		}
		return strings.Join(seen, "; ")
	}
	for _, c := range []struct {
		id            string
		try, mapIndex int
		want          string
	}{
		{"good", 1, -1, "success saw success 2024-03-10 7 None done True"},
		{"bad", 1, -1, "retry saw up_for_retry 2024-03-10 7 KeyError('row') None True"},
		{"bad", 2, -1, "failure saw failed 2024-03-10 7 KeyError('row') None True"},
		{"fatal", 1, -1, "failure saw failed 2024-03-10 7 AirflowFailException('no') None True"},
		{"skips", 1, -1, "skipped saw skipped 2024-03-10 7 None None True; success saw skipped 2024-03-10 7 None None True"},
		{"mapped", 2, 0, "failure saw failed 2024-03-10 7 ValueError('item') None True"},
	} {
		if got := run(c.id, c.try, c.mapIndex); got != c.want {
			t.Errorf("try %d of %s: got %q, want %q", c.try, c.id, got, c.want)
		}
	}
}

func TestAStoppedTryLeavesItsCallbacksToTheServer(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	a := b.tasks(`
PythonOperator(task_id="task", python_callable=lambda: [print("asleep"), time.sleep(600)],
               on_failure_callback=lambda context: print("called back"))`)("task")
	launch, wait := b.Start(a)
	b.AwaitLine(a.Ref, "asleep")
	launch.Stop("the run was cancelled")
	report := wait()
	report.Fails(t, "the run was cancelled")
	if strings.Contains(report.Log, "called back") {
		t.Errorf("the log is:\n%s", report.Log)
	}
}

func TestATimeoutReachesTheTasksCode(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
dag.default_args = {"execution_timeout": datetime.timedelta(seconds=1)}
@task(execution_timeout=datetime.timedelta(seconds=5))  # The alarm must find it within its try.
def partial():
    try:
        while True:
            Variable.get("asked_all_the_time", None)
    except AirflowTaskTimeout:
        return Variable.get("absent", "in step")
@task
def deaf():
    while True:
        try:
            time.sleep(600)
        except BaseException:
            pass
class Remote(BaseOperator):
    def execute(self, context): time.sleep(600)
    def on_kill(self): Variable.set("cancelled", "yes")
partial(), deaf(), Remote(task_id="remote")
BashOperator(task_id="bash", bash_command="sleep 600", on_failure_callback=lambda c: print("saw", type(c["exception"]).__name__))`)
	b.Run(assign("partial")).Succeeds(t, `"in step"`)
	b.Run(assign("deaf")).Fails(t, "execution_timeout of 1s")
	b.Run(assign("remote")).Fails(t, "AirflowTaskTimeout")
	holds(t, b.Variables["cancelled"], "yes")
	holds(t, b.Run(assign("bash")).Log, "saw AirflowTaskTimeout")
}

func TestASensorsHooksRunOnceInPokeMode(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	report := b.Run(b.tasks(`
from airflow.sensors.filesystem import FileSensor
FileSensor(task_id="task", filepath="/no/such/file", poke_interval=0.01, timeout=0.1, pre_execute=lambda context: print("hook"))`)("task"))
	report.Fails(t, "timed out")
	if strings.Count(report.Log, "hook\n") != 1 {
		t.Errorf("the log is:\n%s", report.Log)
	}
}

func TestEachTryOfAPokingSensorHasItsWholeTimeout(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.OnObserve = func(protocol.Watch) ([]protocol.Observed, error) { return []protocol.Observed{{State: "running"}}, nil }
	assign := b.tasks(`
from airflow.sensors.external_task import ExternalTaskSensor
for mode in ("poke", "reschedule"):
    wait = {"external_dag_id": "other", "mode": mode, "timeout": 5000, "poke_interval": 3600}
    ExternalTaskSensor(task_id=f"go_{mode}", **wait)
    ExternalTaskSensor(task_id=f"python_{mode}", execution_date_fn=lambda date, context: context["logical_date"], **wait)`)
	start := time.Now().Truncate(time.Second)
	first := start.Add(-time.Hour)
	for id, since := range map[string]time.Time{"go_poke": start, "python_poke": start, "go_reschedule": first, "python_reschedule": first} {
		a := assign(id)
		a.StartDate, a.FirstStartDate, a.Fileloc = start, first, "dag.py"
		// Airflow's last poke is the first one after the timeout.
		if report := b.Run(a); report.Wait == nil || !report.Wait.Until.Equal(since.Add(2*time.Hour)) {
			t.Errorf("%s should wait until %s; the log is:\n%s", id, since.Add(2*time.Hour), report.Log)
		}
	}
}

func TestTriggersThatStartOrEndATask(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["triggers.py"] = `
from airflow.triggers.base import *
class Gives(BaseTrigger):
    def __init__(self, event): self.event = event
    def serialize(self): return "triggers.Gives", {"event": self.event}
    async def run(self): yield {"plain": TriggerEvent(3), "success": TaskSuccessEvent(xcoms={"rows": 4}), "skip": TaskSkippedEvent()}[self.event]`
	assign := b.tasks(`
from airflow.sensors.base import BaseSensorOperator
from airflow.triggers.base import StartTriggerArgs
class Waits(BaseSensorOperator):
    start_from_trigger = True
    def __init__(self, event, **kwargs):
        super().__init__(task_id=event, **kwargs)
        self.start_trigger_args = StartTriggerArgs("triggers.Gives", "resume", {"event": event})
    def resume(self, context, event): return event
for event in ("plain", "success", "skip", "raises", "raises_softly"):
    Waits(event=event, soft_fail=event.endswith("softly"))`)
	b.RunThroughTriggers(assign("plain")).Succeeds(t, "3")
	report := b.RunThroughTriggers(assign("success"))
	report.Succeeds(t, "")
	holds(t, report.XCom("rows"), "4")
	b.RunThroughTriggers(assign("skip")).Is(t, protocol.Skipped)
	b.RunThroughTriggers(assign("raises")).Fails(t, "KeyError: 'raises'")
	b.RunThroughTriggers(assign("raises_softly")).Is(t, protocol.Skipped)
}

func TestClusterPoliciesApply(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const policies = `
from airflow.exceptions import AirflowClusterPolicySkipDag, AirflowClusterPolicyViolation
def dag_policy(dag):
    if "draft" in dag.tags: raise AirflowClusterPolicySkipDag("not here")
    if "untidy" in dag.tags: raise AirflowClusterPolicyViolation("it needs an owner")
def task_policy(task):
    task.retries, task.env = 4, {"TEAM": "data"}
def get_airflow_context_vars(context):
    return {"cluster": "main"}
`
	b.Uploads["config/airflow_local_settings.py"] = policies
	d := b.dag(inDAG(`BashOperator(task_id="a", bash_command="echo $TEAM $AIRFLOW_CTX_CLUSTER")`) + `draft = DAG("draft", tags=["draft"])`)
	if d.ID != "test" || d.Task("a").Retries != 4 {
		t.Errorf("got %s", dag.Encode(d))
	}
	b.Run(b.Assign(string(dag.Encode(d)), "a")).Succeeds(t, `"data main"`)
	holds(t, b.compile(inDAG(`dag.tags = ["untidy"]`)).Err().Error(), "dag.py:8: DAG 'test': a cluster policy refuses it", "it needs an owner")

	b.Uploads["config/airflow_local_settings.py"] = "\ndef task_instance_mutation_hook(task_instance): pass"
	holds(t, b.compile(inDAG("pass")).Err().Error(), "config/airflow_local_settings.py:2: the cluster policy task_instance_mutation_hook")
}

func TestATaskMayAddAnOutlet(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	report := b.Run(b.tasks(`
from airflow.datasets import Dataset
PythonOperator(task_id="a", python_callable=lambda task: task.outlets.append(Dataset("s3://lake/late")))`)("a"))
	if len(report.Outlets) != 1 || report.Outlets[0].URI != "s3://lake/late" {
		t.Errorf("got the outlets %v; the log is:\n%s", report.Outlets, report.Log)
	}
}

func TestAStoredVersionKeepsItsSpellingOfAURI(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	document := string(dag.Encode(b.dag(inDAG(`
from airflow.datasets import Dataset
ORDERS = Dataset("s3://me@lake/orders")
PythonOperator(task_id="a", python_callable=lambda outlet_events: outlet_events[ORDERS].extra.update(n=1), outlets=[ORDERS])`))))
	for _, uri := range []string{"s3://lake/orders", "s3://me@lake/orders"} { // Release 0.1.0 stored the second.
		report := b.Run(b.Assign(strings.Replace(document, "s3://lake/orders", uri, 1), "a"))
		if len(report.OutletEvents) != 1 || report.OutletEvents[0].URI != uri {
			t.Errorf("the outlet %s has the events %s; the log is:\n%s", uri, report.OutletEvents, report.Log)
		}
	}
}

func TestATaskMayGiveUpItsRetries(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	report := b.Run(b.tasks(`PythonOperator(task_id="a", python_callable=lambda task: [setattr(task, "retries", 0), 1 / 0], retries=2)`)("a"))
	if !report.NoRetry {
		t.Errorf("it may be retried; the log is:\n%s", report.Log)
	}
}

func TestAFileSensorsRelativePathStartsAtTheRoot(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
from airflow.sensors.filesystem import FileSensor
FileSensor(task_id="go", filepath="etc/passwd", timeout=0)
FileSensor(task_id="python", filepath="etc/passwd", timeout=0, on_success_callback=id)`)
	b.Run(assign("go")).Succeeds(t, "")
	b.Run(assign("python")).Succeeds(t, "")
}

func TestNeitherAMalformedURINorASettingShowsItsSecret(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	assign := b.tasks(`
from airflow.configuration import conf
from airflow.models import Connection
secret = "hunter2" * 2
@task
def uri():
    Connection("db", uri=f"postgres://me:{secret}#1@host/db")
@task
def setting():
    conf.set("secrets", "backend_kwargs", '{"url": "https://vault.test", "token": "%s"}' % secret)
    raise ValueError(conf.get("secrets", "backend_kwargs"))
uri(), setting()`)
	for id, want := range map[string]string{"uri": "the URI of the connection db is malformed", "setting": "vault.test"} {
		report := b.Run(assign(id))
		report.Fails(t, want)
		if strings.Contains(report.Log, "hunter2") {
			t.Errorf("the log is:\n%s", report.Log)
		}
	}
}

func TestListenersHearOfTasks(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const plugin = `
from airflow.listeners import hookimpl
from airflow.plugins_manager import AirflowPlugin
class Audit:
    @hookimpl
    def on_task_instance_running(self, task_instance): print("heard", task_instance.task_id, "start")
    @hookimpl
    def on_task_instance_failed(self, previous_state, error, session): print("heard", previous_state, error)
class Plugin(AirflowPlugin):
    name, listeners = "audit", [Audit()]
`
	b.Uploads["plugins/audit.py"] = plugin
	holds(t, b.Run(b.tasks(`BashOperator(task_id="a", bash_command="exit 3")`)("a")).Log, "heard a start", "heard running Bash command failed")

	b.Uploads["plugins/audit.py"] = strings.Replace(plugin, "on_task_instance_running", "on_dag_run_failed", 1)
	holds(t, b.compile(inDAG("pass")).Err().Error(), "plugins/audit.py:5: the listener on_dag_run_failed is not supported")
}
