package python_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
)

// escapeCases hold for both runtimes.
var escapeCases = map[string]func(*testing.T, *bench){
	"ATriggersTextInACommandThatPythonBuilds":        aTriggersTextInACommandThatPythonBuilds,
	"ATriggersTextThroughAnXComInPython":             aTriggersTextThroughAnXComInPython,
	"ATriggerCannotSetAVariableThatRunsCodeInPython": aTriggerCannotSetAVariableThatRunsCodeInPython,
	"WhichFieldsOfAnOperatorAreCode":                 whichFieldsOfAnOperatorAreCode,
	"AFieldThatOnlySoundsLikeCodeIsNeverChanged":     aFieldThatOnlySoundsLikeCodeIsNeverChanged,
	"ATriggerChoosesACommandOnlyFromAnEnum":          aTriggerChoosesACommandOnlyFromAnEnum,
	"TheExtraOfAnInletsEventStaysText":               theExtraOfAnInletsEventStaysText,
}

func TestEscaping(t *testing.T) {
	t.Parallel()
	for name, test := range escapeCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newBench(t))
		})
	}
}

// injection returns a text that makes a file if a shell runs it. The test fails if that file is there at its end.
func injection(t *testing.T) string {
	marker := filepath.Join(t.TempDir(), "ran")
	t.Cleanup(func() {
		if _, err := os.Stat(marker); err == nil {
			t.Error("the trigger's text was run")
		}
	})
	return "$(touch " + marker + ")"
}

// triggered runs a task with a conf whose key v has this value.
func (b *bench) triggered(a protocol.Assignment, value any) runnertest.Report {
	a.Run.Conf, _ = json.Marshal(map[string]any{"v": value})
	return b.RunThroughTriggers(a)
}

func aTriggersTextInACommandThatPythonBuilds(t *testing.T, b *bench) {
	assign := b.tasks(`
import shlex
@task.bash
def f_string(params): return f'echo "{params["v"].strip()}"'
@task.bash
def quotes(dag_run): return f"echo {shlex.quote(dag_run.conf['v'])} | cat"
@task.bash
def template(): return 'echo "{{ params.v }}"'
@task.bash
def trusts(command): return f"{command} | cat"
@task
def inside(**context): return BashOperator(task_id="inner", bash_command=f'echo "{context["params"]["v"]}"').execute(context)
class Late(BashOperator):
    def execute(self, context):
        self.bash_command += f' "{context["params"]["v"]}"'
        return super().execute(context)
Late(task_id="late", bash_command="echo")
f_string(), quotes(), template(), trusts("{{ params.v | safe }}"), inside()`)
	text := injection(t)
	for _, id := range []string{"f_string", "inside", "late"} {
		report := b.triggered(assign(id), " "+text)
		report.Fails(t, `conf["v"]`)
		holds(t, report.Error, "pass it through env")
		b.triggered(assign(id), "O'Brien of New York").Succeeds(t, `"O'Brien of New York"`)
	}
	for _, id := range []string{"quotes", "template"} {
		b.triggered(assign(id), "it's "+text).Succeeds(t, quoted("it's "+text))
	}
	b.triggered(assign("trusts"), "true; echo $((6 * 7))").Succeeds(t, `"42"`)

	b.Variables["private"] = "not for the trigger"
	b.triggered(assign("quotes"), "{{ var.value.private }}").Fails(t, "in the tags of a template")
}

func aTriggersTextThroughAnXComInPython(t *testing.T, b *bench) {
	assign := b.tasks(`
class Mine(BashOperator): pass
give = PythonOperator(task_id="give", python_callable=print)
commands = PythonOperator(task_id="commands", python_callable=print)
Mine(task_id="pulls", bash_command=f'echo "{give.output}"')
Mine(task_id="whole", bash_command=give.output)
Mine.partial(task_id="each").expand(bash_command=commands.output)`)
	text := injection(t)
	encoded, _ := json.Marshal([]string{"echo " + text, "echo a b | wc -w"})
	b.Stored = []protocol.XCom{
		{RunID: "earlier", TaskID: "give", MapIndex: -1, Key: protocol.ReturnValue, Value: json.RawMessage(quoted("echo " + text))},
		{TaskID: "commands", MapIndex: -1, Key: protocol.ReturnValue, Value: encoded},
	}
	b.triggered(assign("pulls"), text).Succeeds(t, quoted("echo "+text))
	b.triggered(assign("whole"), text).Fails(t, `conf["v"]`)
	each := func(index int) protocol.Assignment {
		a := assign("each")
		a.MapIndex = index
		return a
	}
	b.triggered(each(0), text).Fails(t, `conf["v"]`)
	b.triggered(each(1), text).Succeeds(t, `"2"`)

	b.Runs = map[string]protocol.Run{"earlier": {Conf: json.RawMessage(`{"v": ` + quoted(text) + `}`)}}
	b.Run(assign("whole")).Fails(t, `conf["v"] of the run "earlier"`)
}

func aTriggerCannotSetAVariableThatRunsCodeInPython(t *testing.T, b *bench) {
	assign := b.tasks(`
@task
def whole(**context): return BashOperator(task_id="inner", bash_command='echo "$CITY"', env=context["params"]["v"]).execute(context)
whole()`)
	text := injection(t)
	b.triggered(assign("whole"), map[string]any{"CITY": text}).Succeeds(t, quoted(text))
	b.triggered(assign("whole"), map[string]any{"BASH_ENV": text}).Fails(t, `sets "BASH_ENV"`)
}

// Each of these operators returns what it would run. Those of real providers are in TestProviders.
func whichFieldsOfAnOperatorAreCode(t *testing.T, b *bench) {
	b.Connections["my"] = protocol.Connection{Type: "mysql"}
	assign := b.tasks(`
dag.user_defined_macros = {"shout": str.upper}
def make(task_id, renderers={}, **fields):
    class Shows(BaseOperator):
        template_fields, template_fields_renderers = tuple(fields), renderers
        def execute(self, context): return " ".join(str(getattr(self, name)) for name in fields)
    vars(Shows(task_id=task_id)).update(fields)
make("sql", sql="select '{{ params.v }}', {{ params.v | quote }}", conn_id="my")
make("macro", sql=["select '{{ shout(params.v) }}', {{ [shout('a'), None] | quote }}"])
make("safe", sql="select '{{ shout(params.v) | safe }}'")
make("nested", {"job.query": "sql"}, job={"query": "'{{ params.v }}'", "label": "{{ params.v }}"})
make("text", message="'{{ params.v }}'", query="'{{ params.v }}'")
make("ssh", {"command": "bash"}, command="echo {{ params.v }}")
make("pod", cmds=["sh", "-c"], arguments=["echo {{ params.v }}", "{{ params.v }}"])
make("docker", entrypoint="sh -c", command='"echo {{ params.v }}"')`)
	for id, want := range map[string]string{
		"sql":    `select 'O''B', 'O''B' my`,
		"macro":  `["select 'O''B', 'A', NULL"]`,
		"safe":   `select 'O'B'`,
		"nested": `{'query': "'O''B'", 'label': "O'B"}`,
		"text":   `'O'B' 'O'B'`,
		"ssh":    `echo 'O'\''B'`,
		"pod":    `['sh', '-c'] ["echo 'O'\\''B'", "O'B"]`,
		"docker": `sh -c "echo 'O'\\''B'"`,
	} {
		report := b.triggered(assign(id), "O'B")
		if got := report.XCom(protocol.ReturnValue); got != quoted(want) {
			t.Errorf("%s gives %s, want %s: %s", id, got, quoted(want), strings.TrimSpace(report.Error))
		}
	}
}

func aFieldThatOnlySoundsLikeCodeIsNeverChanged(t *testing.T, b *bench) {
	assign := b.tasks(`
class Bot(BaseOperator):
    template_fields = ("command",)
    def __init__(self, command, **kwargs):
        super().__init__(**kwargs)
        self.command = command
    def execute(self, context): return self.command
class Chat(Bot):
    template_fields_renderers = {"command": "text"}
Bot(task_id="remind", command="/remind {{ dag_run.conf.v }}")
Bot(task_id="action", command="{{ dag_run.conf.v }}")
Bot(task_id="words", command=["{{ dag_run.conf.v }}"])
Chat(task_id="chat", command="/remind {{ dag_run.conf.v }}")`)
	b.triggered(assign("remind"), "Kim, at 5?").Succeeds(t, `"/remind Kim, at 5?"`)
	b.triggered(assign("remind"), "O'Neil & Co").Fails(t, "template_fields_renderers")
	b.triggered(assign("action"), "restart").Succeeds(t, `"restart"`)
	b.triggered(assign("words"), "restart").Succeeds(t, `["restart"]`)
	b.triggered(assign("chat"), "O'Neil").Succeeds(t, `"/remind O'Neil"`)
}

func aTriggerChoosesACommandOnlyFromAnEnum(t *testing.T, b *bench) {
	assign := b.tasks(`
from airflow.models.param import Param
dag.params["v"] = Param("true", enum=["true", "basename"])
@task.bash
def run(params): return f"cd / && {params['v']} a/b"
run()`)
	b.triggered(assign("run"), "basename").Succeeds(t, `"b"`)
	refusal := `conf["v"], which comes from the run's trigger and cannot stand safely as the name of a command`
	if b.airflow == 3 { // It checks the params again as a task starts.
		refusal = "'dirname' is not one of ['true', 'basename']"
	}
	b.triggered(assign("run"), "dirname").Fails(t, refusal)
}

// The expected values are those of Airflow 2.10.5.
func TestATemplateWithoutTagsLosesItsLastNewlineInPython(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["two.txt"] = "two\n\n"
	assign := b.tasks(`
PythonOperator(task_id="python", python_callable=lambda templates_dict: list(templates_dict.values()), templates_exts=[".txt"],
               templates_dict={"a": "a\n", "b": "b\r\nc", "file": "two.txt"})
BashOperator(task_id="native", bash_command='printf %q "$A"', env={"A": "a\n"})`)
	b.Run(assign("python")).Succeeds(t, `["a","b\nc","two\n"]`)
	b.Run(assign("native")).Succeeds(t, `"a"`)
}

func theExtraOfAnInletsEventStaysText(t *testing.T, b *bench) {
	assign := b.tasks(`
try: from airflow.datasets import Dataset
except ImportError: from airflow.sdk import Asset as Dataset
@task.bash(inlets=[Dataset("orders")])
def built(inlet_events): return f'echo "{inlet_events[0][-1].extra["v"]}"'
BashOperator(task_id="rendered", inlets=[Dataset("orders")], bash_command='echo "{{ inlet_events[0][-1].extra.v }}"')
built()`)
	text := injection(t)
	asset := protocol.Asset{Name: "orders", URI: "orders", Extra: json.RawMessage("{}")}
	extra := json.RawMessage(`{"v": ` + quoted(text) + `}`)
	b.Events = []protocol.DatasetEvent{{URI: "orders", Asset: asset, Extra: extra, Timestamp: time.Now()}}
	run := func(id string) runnertest.Report {
		a := assign(id)
		a.Fileloc = "dag.py" // The escaping reads the file, to see whether it uses inlet_events.
		return b.Run(a)
	}
	run("built").Fails(t, `extra["v"] of an event of "orders"`)
	run("rendered").Succeeds(t, quoted(text))
}
