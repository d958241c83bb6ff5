package operators_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func asJSON(value any) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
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

func TestATriggersTextStaysTextThroughAnXCom(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	text := injection(t)
	const document = `
dag_id: test
tasks:
  - {task_id: a, operator: bash, bash_command: "echo \"{{ dag_run.conf['deep'][0]['text'] }}\""}
  - {task_id: b, operator: bash, bash_command: "echo \"{{ ti.xcom_pull(task_ids='a') }}\"", upstream: [a]}
  - {task_id: stored, operator: bash, bash_command: "echo \"{{ var.value.last }}\""}
  - {task_id: item, operator: bash, bash_command: "echo \"{{ mapped.env.ITEM }}\"", expand: {env: {xcom: envs}}}
  - {task_id: command, operator: bash, expand: {bash_command: {xcom: commands}}}
  - {task_id: envs, operator: empty}
  - {task_id: commands, operator: empty}`
	run := func(id string, mapIndex int) runnertest.Report {
		a := b.Assign(document, id)
		a.MapIndex, a.Run.Conf = mapIndex, asJSON(map[string]any{"deep": []any{map[string]any{"text": text}}})
		return b.Run(a)
	}
	store := func(id string, value json.RawMessage) {
		b.Stored = append(b.Stored, protocol.XCom{TaskID: id, MapIndex: -1, Key: protocol.ReturnValue, Value: value})
	}
	store("a", json.RawMessage(run("a", -1).XCom(protocol.ReturnValue)))
	store("envs", asJSON([]any{map[string]any{"ITEM": text}}))
	store("commands", asJSON([]string{"echo " + text, "echo '" + text + "'", "echo $(echo own)"}))
	b.Variables["last"] = text

	want := string(asJSON(text))
	run("b", -1).Succeeds(t, want)
	run("stored", -1).Succeeds(t, want)
	run("item", 0).Succeeds(t, want)
	run("command", 0).Fails(t, `conf["deep"][0]["text"]`)
	run("command", 1).Succeeds(t, want)
	run("command", 2).Succeeds(t, `"own"`)
}

func TestTheTextOfAnotherRunsTriggerOrOfAnEventStaysText(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	text := injection(t)
	b.Stored = []protocol.XCom{{RunID: "earlier", TaskID: "a", MapIndex: -1, Key: protocol.ReturnValue, Value: asJSON(text)}}
	const pulls = `operator: bash, bash_command: "echo \"{{ ti.xcom_pull('a', dag_id='other', include_prior_dates=True) }}\""`

	b.Runs = map[string]protocol.Run{"earlier": {Conf: asJSON(map[string]any{"text": text})}}
	b.Run(b.Task(pulls)).Succeeds(t, string(asJSON(text)))

	b.Runs = map[string]protocol.Run{"earlier": {RunType: "dataset_triggered"}}
	b.Events = []protocol.DatasetEvent{{URI: "s3://sales", Extra: asJSON(map[string]any{"text": text})}}
	b.Run(b.Task(pulls)).Succeeds(t, string(asJSON(text)))
}

func TestTheTextOfAnotherRunsTriggerStaysTextThroughASecondXCom(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	text := injection(t)
	b.Stored = []protocol.XCom{{RunID: "earlier", TaskID: "a", MapIndex: -1, Key: protocol.ReturnValue, Value: asJSON(text)}}
	const fetches = `operator: bash, bash_command: 'echo "$V"', env: {V: "{{ ti.xcom_pull('a', include_prior_dates=True) }}"}`

	b.Runs = map[string]protocol.Run{"earlier": {Conf: asJSON(map[string]any{"day": "2024-03-10"})}}
	b.Run(b.Task(fetches)).Succeeds(t, string(asJSON(text)))
	if len(b.Stored) != 1 {
		t.Errorf("a run with a plain conf is noted: %v", b.Stored)
	}

	b.Runs = map[string]protocol.Run{"earlier": {Conf: asJSON(map[string]any{"text": text})}}
	fetched := b.Run(b.Task(fetches))
	echoes := b.Task(`operator: bash, bash_command: "echo \"{{ ti.xcom_pull('fetch') }}\""`)
	result := json.RawMessage(fetched.XCom(protocol.ReturnValue))
	passedOn := protocol.XCom{RunID: echoes.Run.RunID, TaskID: "fetch", MapIndex: -1, Key: protocol.ReturnValue, Value: result}
	b.Stored = append(b.Stored, passedOn)
	b.Run(echoes).Succeeds(t, string(asJSON(text)))
}

func TestATriggersTextStaysTextInSQLFromAnXCom(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	file := filepath.Join(t.TempDir(), "people.db")
	db, err := sql.Open("sqlite", file)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("CREATE TABLE t (name); INSERT INTO t VALUES ('Kim'), ('O''Brien'), ('New York')"); err != nil {
		t.Fatal(err)
	}
	b.Connections["db"] = protocol.Connection{Type: "sqlite", Host: file}
	run := func(template, sent, xcom string) runnertest.Report {
		b.Stored = []protocol.XCom{{TaskID: "a", MapIndex: -1, Key: protocol.ReturnValue, Value: asJSON(xcom)}}
		a := b.Task("operator: sql, conn_id: db, sql: " + string(asJSON(template)))
		a.Run.Conf = asJSON(map[string]any{"n": sent})
		return b.Run(a)
	}
	const count, tautology = "SELECT count(*) FROM t WHERE name = ", "x' or '1'='1"
	run(count+"'{{ ti.xcom_pull('a') }}'", tautology, tautology).Succeeds(t, "[[0]]")
	run(count+"'{{ ti.xcom_pull('a') }}'", "O'Brien", "O'Brien").Succeeds(t, "[[1]]")
	run("{{ ti.xcom_pull('a') }}", "New York", count+"'New York'").Succeeds(t, "[[1]]")
	run("{{ ti.xcom_pull('a') }}", tautology, count+"'"+tautology+"'").Fails(t, `conf["n"]`)
}

func TestANoteThatNoFileOfTheDAGReadsIsNotBlamed(t *testing.T) {
	const document = `{dag_id: test, description: uses helpers, tasks: [{task_id: task, operator: bash, bash_command: "{{ var.value.c }}"}]}`
	for helper, isRead := range map[string]bool{
		"import json\ndef day(dag_run): return dag_run.conf['day']": false,
		"def note(dag_run): return dag_run.conf['note']":            true,
		"from shared.notes import note":                             true,
		"from installed_package import note":                        true,
	} {
		b := runnertest.New(t, runner.Options{})
		b.Uploads["dag.yaml"], b.Uploads["helpers.py"] = document, helper
		b.Uploads["shared/notes.py"] = "def note(params): return str(params)"
		b.Variables["c"] = "echo a b | wc -w"
		a := b.Assign(document, "task")
		a.Run.Conf = json.RawMessage(`{"note": "echo a b | wc -w gave 3"}`)
		if isRead {
			b.Run(a).Fails(t, `conf["note"]`)
		} else {
			b.Run(a).Succeeds(t, `"2"`)
		}
	}
}

func TestAPodsCommandIsEscapedForItsShell(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	b.Connections["none"] = protocol.Connection{Type: "kubernetes", Extra: `{"kube_config_path": "/nonexistent"}`}
	a := b.Task(`operator: kubernetes_pod, kubernetes_conn_id: none, image: busybox, cmds: [sh, -c],
  arguments: ["echo \"{{ params.v }}\" \"$1\"", sh, "{{ params.v }}"],
  pod_template_dict: {spec: {initContainers: [{name: first, command: [sh, -c, "echo {{ params.v }}"]}]}}`)
	a.Run.Conf = json.RawMessage(`{"v": "$(id)"}`)

	// The task gets no further than rendering, as there is no cluster.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(b.Run(a).Details.RenderedFields, &fields); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"arguments":         `["echo \"\\$(id)\" \"$1\"","sh","$(id)"]`,
		"pod_template_dict": `{"spec":{"initContainers":[{"command":["sh","-c","echo '$(id)'"],"name":"first"}]}}`,
	} {
		if got := string(fields[name]); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

// The expected values are those of Airflow 2.10.5.
func TestATemplateWithoutTagsLosesItsLastNewline(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	report := b.Run(b.Task(`operator: bash, bash_command: "printf '<%q>' \"$A\" \"$B\" \"$C\"\r\n", env: {A: "a\n", B: "b\n\n", C: "c\r\nd"}`))
	report.Succeeds(t, `"<a><$'b\\n'><$'c\\nd'>"`)

	b.Uploads["job.sh"] = "true\n"
	var fields struct {
		Command string `json:"bash_command"`
	}
	err := json.Unmarshal(b.Run(b.Task("operator: bash, bash_command: job.sh")).Details.RenderedFields, &fields)
	if err != nil || fields.Command != "true" {
		t.Errorf("the script is %q, %v", fields.Command, err)
	}
}

func TestATriggerCannotSetAVariableThatRunsCode(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	run := func(env map[string]any) runnertest.Report {
		a := b.Task(`operator: bash, bash_command: 'echo "$CITY"', env: "{{ dag_run.conf }}"`)
		a.Run.Conf = asJSON(env)
		return b.Run(a)
	}
	text := injection(t)
	run(map[string]any{"CITY": text, "ENV": "test"}).Succeeds(t, string(asJSON(text)))
	run(map[string]any{"BASH_ENV": text}).Fails(t, `sets "BASH_ENV"`)
	run(map[string]any{"BASH_ENV": []any{text}}).Fails(t, `sets "BASH_ENV"`)
}

func TestTheExtraOfAnInletsEventStaysText(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	text := injection(t)
	const document = `
dag_id: test
default_args: {operator: bash}
tasks:
  - {task_id: a, inlets: {name: orders, uri: "s3://lake/o"}, bash_command: "echo \"{{ inlet_events.orders[-1].extra.v }}\""}
  - task_id: both
    inlets: "s3://lake/o"
    bash_command: echo "{{ inlet_events['S3://lake/o/'] | length }} {{ ti.xcom_pull(task_ids='a') }}"
  - {task_id: relayed, bash_command: "echo \"{{ ti.xcom_pull(task_ids='a') }}\""}
  - {task_id: undeclared, bash_command: "echo {{ inlet_events.orders }}"}`
	asset := protocol.Asset{Name: "orders", URI: "s3://lake/o"}
	b.Events = []protocol.DatasetEvent{
		{Asset: asset, Extra: json.RawMessage("{}")}, {Asset: asset, Extra: asJSON(map[string]string{"v": text})},
	}
	b.Stored = []protocol.XCom{{TaskID: "a", MapIndex: -1, Key: protocol.ReturnValue, Value: asJSON(text)}}

	b.Run(b.Assign(document, "a")).Succeeds(t, string(asJSON(text)))
	b.Run(b.Assign(document, "both")).Succeeds(t, string(asJSON("2 "+text)))
	b.Run(b.Assign(document, "relayed")).Succeeds(t, string(asJSON(text)))
	b.Run(b.Assign(document, "undeclared")).Fails(t, `there is no inlet "orders"`)
}

func TestTheExtraOfAnInletsEventStaysTextInAnotherDAG(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	text := injection(t)
	b.Events = []protocol.DatasetEvent{{Asset: protocol.Asset{Name: "orders", URI: "orders"}, Extra: asJSON(map[string]string{"v": text})}}
	reader := b.Task(`operator: bash, inlets: orders, bash_command: 'echo "$V"', env: {V: "{{ inlet_events.orders[-1].extra.v }}"}`)
	b.Run(reader).Succeeds(t, string(asJSON(text)))
	b.Runs = map[string]protocol.Run{"theirs": {RunID: "theirs"}}
	b.Stored = append(b.Stored, protocol.XCom{RunID: "theirs", TaskID: "a", MapIndex: -1, Key: protocol.ReturnValue, Value: asJSON(text)})
	b.Run(b.Task(`operator: bash, bash_command: "echo \"{{ ti.xcom_pull('a', dag_id='other') }}\""`)).Succeeds(t, string(asJSON(text)))
}
