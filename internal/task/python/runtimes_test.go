package python_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
)

// runtimeCases hold for the files of both Airflows.
var runtimeCases = map[string]func(*testing.T, *bench){
	"ATryThatIsCutShortLeavesNoProgram":      aTryThatIsCutShortLeavesNoProgram,
	"AListThatHasChangedFailsItsMappedTasks": aListThatHasChangedFailsItsMappedTasks,
	"XComsOfEitherRuntimeAreRead":            xcomsOfEitherRuntimeAreRead,
}

func TestWhatHoldsOnBothRuntimes(t *testing.T) {
	t.Parallel()
	for name, test := range runtimeCases {
		t.Run(name, func(t *testing.T) { test(t, newBench(t)) })
	}
}

func aTryThatIsCutShortLeavesNoProgram(t *testing.T, b *bench) {
	dir := t.TempDir()
	assign := b.tasks(`
import pathlib, signal, subprocess
def start(name):
    pathlib.Path("` + dir + `", name).write_text(str(subprocess.Popen(["sleep", "600"]).pid))
@task(execution_timeout=datetime.timedelta(seconds=5))
def slow():
    start("slow")
    time.sleep(600)
@task
def killed():
    start("killed")
    os.kill(os.getpid(), signal.SIGKILL)
slow(), killed()`)
	for _, name := range []string{"killed", "slow"} {
		b.Run(assign(name)).Is(t, protocol.Failed)
		text, _ := os.ReadFile(filepath.Join(dir, name))
		pid, err := strconv.Atoi(string(text))
		if err != nil || runnertest.Alive(pid) {
			t.Errorf("the program of the task %s, %q, still runs", name, text)
		}
	}
}

func aListThatHasChangedFailsItsMappedTasks(t *testing.T, b *bench) {
	list := filepath.Join(t.TempDir(), "tables")
	write := func(text string) {
		if err := os.WriteFile(list, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("a b")
	assign := b.tasks(`
tables = open("` + list + `").read().split()
@task
def load(table):
    return table
@task_group
def each(table):
    load(table)
load.expand(table=tables), each.expand(table=tables)`)
	second := func(id string) runnertest.Report {
		a := assign(id)
		a.MapIndex, a.ExpandedCount = 1, 2
		return b.Run(a)
	}
	second("load").Succeeds(t, `"b"`)
	second("each.load").Succeeds(t, `"b"`)
	write("new a b")
	second("load").Fails(t, "lists of [3] items, which had [2] when this run's version was made")
	second("each.load").Fails(t, "clear this task once the DAG has a newer version")
}

func xcomsOfEitherRuntimeAreRead(t *testing.T, b *bench) {
	tagged := func(class string, version int, data string) string {
		return `{"__classname__": "` + class + `", "__version__": ` + strconv.Itoa(version) + `, "__data__": ` + data + `}`
	}
	berlin := tagged("builtins.tuple", 1, `["Europe/Berlin", "pendulum.tz.timezone.Timezone", 1, true]`)
	assign := b.tasks(`
@task
def read(ti=None):
    return str(ti.xcom_pull(task_ids="a")["v"])
read()`)
	for value, want := range map[string]string{
		tagged("datetime.datetime", 1, `{"iso": "2024-03-10T01:02:03.000004", "tz": null}`):                    "2024-03-10 01:02:03.000004",
		tagged("datetime.datetime", 1, `{"iso": "2024-03-10T01:02:03+05:30", "tz": null}`):                     "2024-03-10 01:02:03+05:30",
		tagged("datetime.datetime", 1, `{"iso": "2024-03-10T01:02:03+00:00", "tz": null}`):                     "2024-03-10 01:02:03+00:00",
		tagged("pendulum.datetime.DateTime", 1, `{"iso": "2024-07-10T01:02:03+02:00", "tz": "Europe/Berlin"}`): "2024-07-10 01:02:03+02:00",
		tagged("datetime.datetime", 2, `{"timestamp": 1710028800.5, "tz": `+berlin+`}`):                        "2024-03-10 01:00:00.500000+01:00",
		tagged("decimal.Decimal", 1, "1.1"):                                                                    "1.1",
	} {
		b.Stored = []protocol.XCom{{TaskID: "a", MapIndex: -1, Key: protocol.ReturnValue, Value: []byte(`{"v": ` + value + `}`)}}
		b.Run(assign("read")).Succeeds(t, strconv.Quote(want))
	}
}
