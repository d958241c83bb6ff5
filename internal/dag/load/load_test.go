package load

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
)

var testOptions = Options{Files: map[string][]byte{
	"dags/sql/copy.sql": []byte("insert into t select {{ mapped.region | quote }}"),
	"broken.sql":        []byte("select 1\nwhere {{ ds"),
}}

func load(t testing.TB, src []byte) *dag.DAG {
	t.Helper()
	d, warnings, err := Document("dags/dag.yaml", src, testOptions)
	if err != nil || len(warnings) > 0 {
		t.Fatalf("errors: %v\nwarnings: %v", err, warnings)
	}
	return d
}

func everything(t testing.TB) []byte {
	t.Helper()
	src, err := os.ReadFile("testdata/everything.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func upstreams(d *dag.DAG) map[string]string {
	edges := map[string]string{}
	for _, task := range d.Tasks {
		edges[task.ID] = strings.Join(task.Upstream, " ")
	}
	return edges
}

func TestLoadCompilesEveryKindOfField(t *testing.T) {
	d := load(t, everything(t))
	equal(t, "tags", d.Tags, []string{"sales", "daily"})
	equal(t, "schedule", []any{d.Schedule.Cron, d.Catchup, d.DagrunTimeout}, []any{"0 6 * * *", true, dag.Duration(36 * time.Hour)})
	equal(t, "start_date is midnight in Seoul", d.StartDate.Format(time.RFC3339), "2025-12-31T15:00:00Z")
	equal(t, "params", string(d.Params),
		`{"table":"orders","limit":12345678901234567890,"ratio":1.0,"zip":"01234","day":"2026-01-31","debug":true}`)
	equal(t, "edges", upstreams(d), map[string]string{
		"wait": "", "regions": "", "load.create": "wait", "load.each.copy": "load.create regions", "load.each.count": "load.each.copy",
		"load.drop": "load.create load.each.count", "report": "regions load.each.count",
	})

	wait, regions, count := d.Task("wait"), d.Task("regions"), d.Task("load.each.count")
	equal(t, "null cancels a default", wait.ExecutionTimeout, dag.Duration(0))
	equal(t, "defaults", []any{regions.Operator, regions.Retries, regions.RetryDelay}, []any{"bash", 2, dag.Duration(90 * time.Second)})
	equal(t, "a default goes only to its operators", []string{string(regions.Args["conn_id"]), string(count.Args["conn_id"])}, []string{"", `"warehouse"`})
	equal(t, "text stays as written", string(regions.Args["env"]), `{"VERSION":"1.10","VERBOSE":"true"}`)
	equal(t, "one becomes a list", string(regions.Args["skip_on_exit_code"]), "[3]")
	equal(t, "rules", []string{count.TriggerRule, d.Task("load.drop").TriggerRule}, []string{"none_failed_min_one_success", "all_done_setup_success"})
	equal(t, "mapped items", d.Task("report").Expand[0].Source.Items, []json.RawMessage{[]byte(`"true"`), []byte(`"echo done"`)})
}

func TestACompiledDocumentLoadsAsItself(t *testing.T) {
	document := dag.Encode(load(t, everything(t)))
	equal(t, "loaded again", load(t, document), load(t, everything(t)))
	equal(t, "decoded", decode(t, string(document)), load(t, everything(t)))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	src := everything(t)
	want := string(dag.Encode(load(t, src)))
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(want), "", "\t"); err != nil {
		t.Fatal(err)
	}
	escaped := strings.NewReplacer("📈", `\ud83d\udcc8`, "s3://", `s3:\/\/`).Replace(indented.String())
	for kind, clean := range map[string][]byte{"YAML": src, "JSON": []byte(escaped)} {
		windows := bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)
		if err != nil {
			t.Fatal(err)
		}
		for name, variant := range map[string][]byte{"BOM": append([]byte("\ufeff"), clean...), "CRLF": windows, "UTF-16": wide} {
			equal(t, kind+" with "+name, string(dag.Encode(load(t, variant))), want)
		}
	}
	equal(t, "stray separators", string(dag.Encode(load(t, fmt.Appendf(nil, "---\n%s---\n", src)))), want)
}

func TestEdgesOfNestedGroups(t *testing.T) {
	d := load(t, []byte(`
dag_id: d
default_args: {operator: empty}
task_groups:
  - {group_id: outer, upstream: [start]}
  - {group_id: second, parent: outer, upstream: [first], prefix_group_id: false}
  - {group_id: first, parent: outer}
tasks:
  - {task_id: start}
  - {task_id: a, group: first}
  - {task_id: outer.first.b, group: outer.first}
  - {task_id: c, group: second}
  - {task_id: end, upstream: [outer, c]}
`))
	equal(t, "edges", upstreams(d), map[string]string{
		"start": "", "outer.first.a": "start", "outer.first.b": "start", "c": "outer.first.a outer.first.b", "end": "c",
	})
	equal(t, "loaded again", load(t, dag.Encode(d)), d)
}

func TestSchedulesAndDates(t *testing.T) {
	for written, want := range map[string]string{
		`schedule: None`:                                    ``,
		`schedule: ~`:                                       ``,
		`schedule: "@daily"`:                                `,"schedule":"@daily"`,
		`schedule: {every: 90}`:                             `,"schedule":{"every":"1m30s"}`,
		`schedule: [a, b]`:                                  `,"schedule":{"datasets":{"all":["a","b"]}}`,
		`schedule: {datasets: {any: [a, [b, c]]}}`:          `,"schedule":{"datasets":{"any":["a",{"all":["b","c"]}]}}`,
		`start_date: 2026-1-2 6:30`:                         `,"start_date":"2026-01-02T06:30:00Z"`,
		`start_date: 2026-01-02T06:30:00.5+09`:              `,"start_date":"2026-01-01T21:30:00.5Z"`,
		`default_args: {start_date: 2026-01-02}`:            `,"start_date":"2026-01-02T00:00:00Z"`,
		"timezone: -03:30\nstart_date: 2026-01-02":          `,"timezone":"-03:30","start_date":"2026-01-02T03:30:00Z"`,
		"timezone: Asia/Seoul\nend_date: 2026-01-02T00:00Z": `,"timezone":"Asia/Seoul","end_date":"2026-01-02T00:00:00Z"`,
	} {
		d := load(t, []byte("dag_id: d\ntasks: []\n"+written))
		equal(t, written, string(dag.Encode(d)), `{"dag_id":"d"`+want+`,"tasks":[]}`)
	}
}

func TestAPythonTaskMapsFreely(t *testing.T) {
	d := load(t, []byte(`{"dag_id": "d", "tasks": [{"task_id": "t", "operator": "python", "retry_delay": 1.5,
		"python_task": {"file": "d.py", "class": "S3Copy"}, "expand": {"bucket": [1, null]}}]}`))
	equal(t, "mapped name", d.Task("t").Expand[0].Name, "bucket")
}

func TestMaskCallbacks(t *testing.T) {
	d := load(t, everything(t))
	masked, err := dag.MaskCallbacks(d)
	equal(t, "error", err, nil)
	equal(t, "secrets in the copy", bytes.Count(dag.Encode(masked), []byte("s3cret")), 0)
	equal(t, "secrets in the original", bytes.Count(dag.Encode(d), []byte("s3cret")), 2)
}

func TestMaskSource(t *testing.T) {
	const tasks = "tasks: [{task_id: t, operator: empty}]\n"
	for src, want := range map[string]string{
		"# Mine\r\non_failure_callback: {url: 'https://a/s3cret', headers: {Key: s3cret}}\r\n": "# Mine\r\non_failure_callback: {url: '***', headers: {Key: ***}}\r\n",
		"x-hook: &hook\n  url: https://a/s3cret\ndefault_args: {on_retry_callback: [*hook]}\n": "x-hook: &hook\n  url: ***\ndefault_args: {on_retry_callback: [*hook]}\n",
		"on_success_callback: [{url: 'https://a'}, {url: 'https://a/s3cret'}]\n":               "on_success_callback: [{url: '***'}, {url: '***'}]\n",
		"params: {url: 'https://open'}\n":                                                      "params: {url: 'https://open'}\n",
		"on_failure_callback: {url: \"https:\\/\\/a\\/s3cret\"}\n":                             "",
		"on_failure_callback:\n  url: >-\n    https://a/s3cret\n":                              "",
	} {
		masked, ok := MaskSource([]byte(src + tasks))
		equal(t, src, []any{strings.TrimSuffix(string(masked), tasks), ok}, []any{want, want != ""})
	}
}

func TestJSONSchemaAgreesWithTheLoader(t *testing.T) {
	schema, err := dag.CompileParam(spec.JSONSchema())
	if err != nil {
		t.Fatal(err)
	}
	err = schema.Check(dag.Encode(load(t, everything(t))))
	equal(t, "a compiled document", err, nil)
	for task, valid := range map[string]bool{
		`{task_id: t, operator: bash, bash_command: x, env: {N: 1}, retry_delay: 5m, upstream: a}`: true,
		`{task_id: t, operator: trigger_dag_run, trigger_dag_id: d, conf: "{{ params }}"}`:         true,
		`{task_id: t, operator: bash, bash_comand: x}`:                                             false,
		`{task_id: t, operator: bash, sql: x}`:                                                     false,
		`{task_id: t, operator: bsh}`:                                                              false,
		`{task_id: t, operator: empty, retries: -1}`:                                               false,
	} {
		var document any
		if err := yaml.Unmarshal([]byte("{dag_id: d, schedule: null, x-a: 1, tasks: ["+task+"]}"), &document); err != nil {
			t.Fatal(err)
		}
		written, err := json.Marshal(document)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, task, schema.Check(written) == nil, valid)
	}
}
