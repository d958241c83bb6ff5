//go:build airflow3

package python_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/testkit/airflowtest"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func newHostedBench(t *testing.T, change ...func(*python.Options)) *bench {
	b := newBench(t, append([]func(*python.Options){func(o *python.Options) { *o = airflowtest.Options(t) }}, change...)...)
	b.airflow, b.parser.Timeout = 3, 10*time.Minute // The first import of a package compiles it.
	return b
}

func TestAirflow3HasNoMessageThatGoesUnnoticed(t *testing.T) {
	t.Parallel()
	walkSchema(t, airflowtest.Python(t))
}

func TestAirflow3Escaping(t *testing.T) {
	t.Parallel()
	cases := maps.Clone(escapeCases)
	cases["SQLThatGoesStraightToATrigger"] = sqlThatGoesStraightToATrigger
	takeTurns(t, cases)
}

func TestAirflow3AndWhatHoldsOnBothRuntimes(t *testing.T) {
	t.Parallel()
	takeTurns(t, runtimeCases)
}

// takeTurns runs cases on one interpreter, which takes seconds to start.
func takeTurns(t *testing.T, cases map[string]func(*testing.T, *bench)) {
	shared := newHostedBench(t)
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			b := *shared
			b.t, b.Stored, b.Runs = t, nil, nil
			test(t, &b)
		})
	}
}

func sqlThatGoesStraightToATrigger(t *testing.T, b *bench) {
	b.Uploads = map[string]string{"plugins/echo.py": `
from airflow.triggers.base import BaseTrigger, TriggerEvent
class Echo(BaseTrigger):
    def __init__(self, sql): self.sql = sql
    def serialize(self): return "echo.Echo", {"sql": self.sql}
    async def run(self): yield TriggerEvent(self.sql)`}
	assign := b.tasks(`
from airflow.triggers.base import StartTriggerArgs
class Query(BaseOperator):
    template_fields, template_fields_renderers, start_from_trigger = ("sql",), {"sql": "sql"}, True
    def __init__(self, sql, **kwargs):
        super().__init__(**kwargs)
        self.sql = sql
        self.start_trigger_args = StartTriggerArgs(trigger_cls="echo.Echo", trigger_kwargs={"sql": sql}, next_method="done")
    def done(self, context, event): return event
Query(task_id="query", sql="select '{{ dag_run.conf.v }}'")`)
	b.triggered(assign("query"), "O'Neil").Succeeds(t, `"select 'O''Neil'"`)
}

func TestAirflow3StartsAheadAndEndsWhenIdle(t *testing.T) {
	// An interpreter loads the machine's local settings as it starts, so these tell of each.
	home := t.TempDir()
	started := filepath.Join(home, "started")
	settings := fmt.Sprintf("import os\nwith open(%q, 'a') as file: print(os.getpid(), file=file)", started)
	if err := os.WriteFile(filepath.Join(home, "airflow_local_settings.py"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", home)
	b := newHostedBench(t)
	d := b.dag(`from airflow.sdk import DAG, task
from airflow.providers.standard.operators.empty import EmptyOperator
with DAG("test"):
    EmptyOperator(task_id="native") >> task(lambda: 1, task_id="hosted")()`)
	interpreters := func() []string {
		pids, _ := os.ReadFile(started)
		return strings.Fields(string(pids))
	}
	// restart has a new runtime run a task, and waits for the interpreter that this makes it start.
	restart := func(idle time.Duration, act func(*bench)) (pid int) {
		before := len(interpreters())
		again := newHostedBench(t, func(o *python.Options) { o.IdleTime = idle })
		again.Uploads = b.Uploads
		act(again)
		eventually(t, "an interpreter to start", func() bool { return len(interpreters()) > before })
		pid, _ = strconv.Atoi(interpreters()[before])
		return pid
	}
	restart(time.Hour, func(b *bench) { b.Run(b.Assign(string(dag.Encode(d)), "native")).Is(t, protocol.Succeeded) })
	restart(time.Hour, func(b *bench) {
		e, err := b.runtime.Airflow3(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		d := &dag.DAG{Airflow: 3, Schedule: dag.Schedule{Every: dag.Span{Length: time.Hour}}}
		b.runtime.ExpectNextRun(e, d, time.Now().Add(-time.Hour+time.Second))
	})
	pid := restart(time.Millisecond, func(b *bench) { b.Run(b.Assign(string(dag.Encode(d)), "hosted")).Succeeds(t, "1") })
	eventually(t, "the idle interpreter to end", func() bool { return !runnertest.Alive(pid) })
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
