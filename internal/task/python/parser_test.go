package python_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/python"
)

func TestErrorsNameTheirPlaceAndCause(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["lib/broken.py"] = "x = 1\ny = x / 0\n"
	b.Variables["api_token"] = "hunter2-hunter2"
	for body, want := range map[string]string{
		"import no_such_module": "dag.py:9: ModuleNotFoundError: No module named 'no_such_module'",
		"import lib.broken":     "lib/broken.py:2: ZeroDivisionError",
		"def f(:":               "dag.py:9:11: SyntaxError",
		"from airflow.providers.microsoft.psrp.hooks.psrp import PsrpHook":           "add apache-airflow-providers-microsoft-psrp to requirements.txt",
		"from airflow.www.app import create_app":                                     "'airflow.www.app': Baram does not have this part of Airflow",
		"from airflow.utils.helpers import nothing":                                  "'nothing' from 'airflow.utils.helpers': Baram does not have",
		"from airflow.utils.session import create_session\ncreate_session().query()": "dag.py:10: UnsupportedError: Session.query reaches into Airflow's database",
		"from airflow.models import DagRun\nDagRun.find(dag_id='x')":                 "DagRun.find reaches into Airflow's database",
		"Variable.get('absent')":                                                     "Variable absent does not exist",
		"raise ValueError(Variable.get('api_token'))":                                "ValueError: ***",
		"BashOperator(task_id='a', bash_command='', retrys=1)":                       "takes no argument named retrys",
		"a = BashOperator(task_id='a', bash_command='ls'); a >> a":                   "form a cycle",
		"dag.get_last_dagrun()":                                                      "DAG.get_last_dagrun reaches into Airflow's database",
		"sys.exit(3)":                                                                "dag.py:9: SystemExit: the code called exit(3)",
		"print('bye'); os._exit(4)":                                                  "exited with code 4 without a result, after printing: bye",
		"os.kill(os.getpid(), 11)":                                                   "was ended by signal 11",
		"def f(): f()\nf()":                                                          "RecursionError",
		"raise ValueError('\\udc80!')":                                               "ValueError: ?!",
	} {
		holds(t, fmt.Sprint(b.compile(inDAG(body)).Err()), want)
	}
}

func TestOneFileOverALimitLeavesTheOthers(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.dag(inDAG("pass")) // The interpreter's start is not to count.
	b.parser.Timeout, b.parser.Memory = 3*time.Second, 256<<20
	b.Uploads["slow.py"] = inDAG("time.sleep(600)")
	b.Uploads["greedy.py"] = inDAG("data = bytes(1 << 30)")
	result := b.compile(inDAG("pass"))
	holds(t, result.Failed["slow.py"].Error(), "slow.py:9: parsing took longer than the limit of 3s")
	if runtime.GOOS == "linux" {
		holds(t, result.Failed["greedy.py"].Error(), "greedy.py:9: parsing needs more than the limit of 256 MiB")
		if len(result.DAGs) != 1 || result.DAGs[0].File != "dag.py" {
			t.Errorf("got the DAGs %v", result.DAGs)
		}
	}
}

func TestAnUnusableInterpreterIsNamed(t *testing.T) {
	t.Parallel()
	for program, want := range map[string]string{
		"no-such-python": `there is no interpreter "no-such-python"`,
		"true":           "true is not a Python interpreter",
		"false":          "false does not work as a Python interpreter",
	} {
		b := newBench(t, func(o *python.Options) { o.Interpreter = program })
		holds(t, fmt.Sprint(b.compile(inDAG("pass")).Err()), want)
	}
}

func TestTheDocument(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	source := "\ufeff" + strings.ReplaceAll(preamble+`
from airflow.datasets import Dataset
from airflow.timetables.trigger import CronTriggerTimetable
with DAG("a", schedule=CronTriggerTimetable("0 6 * * *", timezone="Asia/Seoul"), catchup=True, tags={"y", "x", "z"},
         default_args={"start_date": datetime.datetime(2024, 1, 1), "retries": 2, "email": "a@example.com, b@example.com",
                       "no_such_key": 1, "on_retry_callback": print},
         params={"n": Param(3, type="integer"), "here": __file__, "what": object()}, on_failure_callback=print):
    BashOperator(task_id="서울", bash_command="true", outlets=[Dataset("s3://x")], retry_delay=datetime.timedelta(seconds=90))
`, "\n", "\r\n")
	document := string(dag.Encode(b.dag(source)))
	holds(t, document, `"schedule":{"at":"0 6 * * *"}`, `"timezone":"Asia/Seoul"`, `"catchup":true`, `"tags":["x","y","z"]`,
		`"params":{"n":3,"here":"$BARAM_FILES/dag.py"`, `"params_schema":{"n":{"type":"integer"}}`, `"task_id":"서울"`,
		`"on_failure_callback":[{"python":"dag.py"}]`, `"on_retry_callback":[{"python":"dag.py"}]`, `"retries":2`,
		`"retry_delay":"1m30s"`, `"email":["a@example.com","b@example.com"]`, `"outlets":["s3://x/"]`)
	if again := string(dag.Encode(newBench(t).dag(source))); again != document {
		t.Errorf("a second parse gives\n%s\nand the first\n%s", again, document)
	}
}

func TestExecutorConfigTakesTheDocumentsForm(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	file := inDAG(`BashOperator(task_id="a", bash_command="true", executor_config={
    "pod_override": {"spec": {"priorityClassName": "low"}}, "pod_template_file": "big.yaml",
    "KubernetesExecutor": {"image": "etl:2", "limit_cpu": 2, "labels": {"team": "data"}, "cmds": ["x"],
        "envs": {"KEY": Variable.get("api_token")}, "volumes": [{"name": "v"}], "volume_mounts": [{"name": "v", "mountPath": "/v"}],
        "configmaps": ["c"], "image_pull_secrets": "a,b"}})`)
	b.Variables["api_token"] = "hunter2-hunter2"
	refusals := []string{"pod_template_file is not read", "cmds in KubernetesExecutor is not supported", "env.KEY holds a secret"}
	holds(t, dag.Problems(b.compile(file).Warnings).Error(), refusals...)
	holds(t, string(b.dag(file).Task("a").ExecutorConfig), refusals...)
	holds(t, string(b.dag(file).Task("a").ExecutorConfig), `"image":"etl:2"`, `"resources":{"limits":{"cpu":"2"}}`, `"env":{"KEY":"***"}`,
		`"metadata":{"labels":{"team":"data"}}`, `"priorityClassName":"low"`, `"volumes":[{"name":"v"}]`, `"mountPath":"/v"`,
		`"envFrom":[{"configMapRef":{"name":"c"}}]`, `"imagePullSecrets":[{"name":"a"},{"name":"b"}]`)
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["plugins/broken.py"] = "# An AirflowPlugin with macros\n1 / 0"
	b.Uploads["lib/late.py"] = "from airflow.www.app import create_app"
	result := b.compile(preamble + `
def later():
    with create_session() as session: session.query(Variable).all()
    from airflow.providers.zendesk.hooks.zendesk import ZendeskHook
Variable.set("written", Variable.get("read", "x"))
with DAG("test", start_date=pendulum.datetime(2024, 1, 1), sla_miss_callback=print, default_args={"sla": 5}):
    for name in "abc":
        PythonOperator(task_id=name, python_callable=later)
    BashOperator(task_id="cli", bash_command="cd /; airflow dags trigger other", sla=None)
def last():
    import lib.late
    context["ti"].set_state("failed")
    dag_run.get_task_instance("a").set_state("failed")
    subprocess.run(["airflow", "dags", "pause", name])
`)
	holds(t, dag.Problems(result.Warnings).Error(), "dag.py:10: Session.query reaches into Airflow's database",
		"dag.py:11: airflow.providers.zendesk.hooks.zendesk is missing: add apache-airflow-providers-zendesk",
		"dag.py:15: DAG 'test': sla is not a timedelta, in task 'a' and 2 more",
		"dag.py:16: DAG 'test': the command `airflow` does not reach Baram", "dag.py:19: TaskInstance.set_state reaches into",
		"dag.py:20: set_state reaches into", "dag.py:21: the command `airflow`", "plugins/broken.py:2: a plugin does not load",
		"lib/late.py:1: Baram does not have airflow.www.app")
	if result.Err() != nil || len(b.Variables) > 0 {
		t.Errorf("got %v and the variables %v", result.Err(), b.Variables)
	}
}

func TestArgumentsThatWouldChangeAResultAreRefused(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for want, source := range map[string]string{
		"allowed_run_types is not supported":          preamble + `dag = DAG("test", schedule=None, allowed_run_types=["scheduled"])`,
		"retry_policy, in task 'a', is not supported": inDAG(`BashOperator(task_id="a", bash_command="true", retry_policy=object())`),
	} {
		holds(t, fmt.Sprint(b.compile(source).Err()), want)
	}
}

func TestAProjectsLayout(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads = map[string]string{
		"dags/team/first.py":      preamble + "import common.names, tools, include.more\ndag = DAG(common.names.FIRST + tools.X + include.more.X)",
		"dags/team/second.py":     preamble + "from team.first import dag\nfrom common.factory import make\nmake('second')",
		"dags/common/names.py":    "FIRST = 'first'",
		"dags/common/factory.py":  "from airflow import DAG\ndef make(name):\n    with DAG(name): pass",
		"plugins/tools.py":        "X = '-plugin'",
		"plugins/airflow_page.py": "import airflow.www  # a dag page",
		"include/more.py":         "X = '-include'",
		"tests/test_dags.py":      "import airflow, no_such_module  # loads each dag",
		"old/retired.py":          inDAG("pass"),
	}
	result := b.compile("")
	var found []string
	for _, d := range result.DAGs {
		found = append(found, d.ID+" "+d.File)
	}
	if got := strings.Join(found, ", "); result.Err() != nil || got != "first-plugin-include dags/team/first.py, second dags/team/second.py" {
		t.Errorf("got %s and %v", got, result.Err())
	}
	if got := fmt.Sprint(result.Warnings); len(result.Warnings) != 1 || !strings.Contains(got, "old/retired.py: this is not loaded") {
		t.Errorf("got the warnings %s", got)
	}
}
