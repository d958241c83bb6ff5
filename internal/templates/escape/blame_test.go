package escape_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// withCode is the context of a run of a DAG whose files hold this code.
func withCode(code string, conf map[string]any) *templates.Context {
	read := func() (escape.DAGCode, error) { return escape.DAGCode{Text: code, Complete: true}, nil }
	return &templates.Context{RunID: "manual__1", Conf: encode(conf), DAGCode: read}
}

func TestATriggerCannotNameTheCommandThatATaskBuilds(t *testing.T) {
	for command, sent := range map[string]any{
		"touch ran":                      []any{"touch", "ran"},
		"cd /tmp && touch ran":           "touch",
		"A=1 sudo -u etl touch ran":      "touch",
		"nohup job":                      "nohup",
		"if true; then touch ran; fi":    []any{"touch", "then", "fi"},
		"echo $(touch ran)":              "TOUCH",
		"'touch' ran":                    "touch",
		"touch -m ran":                   "touch,ran",
		"touch -c ran":                   "touch ran",
		"/usr/bin/touch ran":             "touch",
		"/tmp/x/bin/job":                 "/tmp/x",
		"bash /tmp/x.sh":                 "/tmp/x.sh",
		"bash jobs/../../x.sh":           "../../x",
		`ssh db "touch ran"`:             "touch",
		"bash <<EOF\ntouch ran\nEOF":     "touch",
		"echo 'touch ran' | sh":          "touch",
		"touch ran\nfi":                  []any{"touch", "fi"},
		"find . | xargs sh -c 'rm -v a'": "rm",
	} {
		if script, err := built(command, escape.Shell, sent); !refused(err) || !strings.Contains(err.Error(), `conf["job"]["v"][0]`) {
			t.Errorf("built: %q is %q, %v", command, script, err)
		}
		if script, err := relay("true; §", escape.Shell, sent, command); !refused(err) {
			t.Errorf("from an XCom: %q is %q, %v", command, script, err)
		}
	}
}

func TestTheAuthorsOwnCommandIsNotBlamedOnAWordOfTheTrigger(t *testing.T) {
	const code = `return f"test -f a && dbt run --target {conf['v']}; /opt/jobs/sales; rm -rf b; bash jobs/{conf['v']}.sh"`
	escaped := func(command string, sent any) (string, error) {
		return escape.Escape(escape.BuiltDraft(command), escape.Shell, withCode(code, map[string]any{"v": sent}).ForEscaping())
	}
	for _, sent := range []string{"test", "dbt", "sales"} {
		command := fmt.Sprintf("test -f a && dbt run --target %s; /opt/jobs/sales; bash jobs/%[1]s.sh", sent)
		if got, err := escaped(command, sent); err != nil || got != command {
			t.Errorf("%q is %q, %v", command, got, err)
		}
	}
	if got, err := escaped("dbt run", "please start dbt again"); err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := escaped("rm -rf c", []any{"rm", "-rf", "c"}); !refused(err) {
		t.Errorf("a trigger that copies the author's command gets %q, %v", got, err)
	}
	if got, err := relay("dbt run §", escape.Shell, "dbt", "--select dbt"); err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAPatternIsNotQuotedSilently(t *testing.T) {
	for _, c := range [][2]string{
		{"rm -f §", "/data/*.tmp"}, {"cd /data && rm -f §", "*.tmp"}, {"rm -f /data/§", "part?"}, {"rm -f §", "part[12]"},
		{"job §", "a.csv part?.csv"}, {"for f in §; do job $f; done", "*.csv"}, {"files=(§)", "*"}, {"rm -f §", "~/a"}, {"dir=§", "~/a"},
		{"job > §", "~/a"}, {"rm -f §", "$HOME/a"}, {"mkdir §", "{a,b}"}, {"job §", "{1..3}"}, {"echo § | xargs rm -f", "*.tmp"},
		{`ssh db "rm -f §"`, "*.tmp"}, {"[[ $f == § ]]", "*.csv"}, {"case $f in §) job;; esac", "*.csv"},
	} {
		_, err := templates.Render(strings.ReplaceAll(c[0], "§", "{{ params.v }}"), escape.Shell, withCode("", map[string]any{"v": c[1]}))
		if !refused(err) || !strings.Contains(err.Error(), "a shell would expand") || !strings.Contains(err.Error(), `conf["v"]`) {
			t.Errorf("conf: %s with %s: %v", c[0], c[1], err)
		}
		if script, err := relay(c[0], escape.Shell, c[1], c[1]); !refused(err) {
			t.Errorf("XCom: %s with %s is %q, %v", c[0], c[1], script, err)
		}
	}
	for _, c := range [][3]string{
		{"echo §", "a*b", "echo 'a*b'"}, {"echo § | mail kim", "what?", "echo 'what?' | mail kim"}, {"job §", "what?", "job 'what?'"},
		{"printf %s §", "~ {a,b}", "printf %s '~' '{a,b}'"}, {"job §", "[1,2]", "job '[1,2]'"}, {"job §", "~5", "job '~5'"},
		{"job §", `{"a":1,"b":2}`, `job '{"a":1,"b":2}'`}, {"curl §", "https://a.example/b?c=1", "curl 'https://a.example/b?c=1'"},
		{"gsutil ls gs://lake/§", "*.csv", "gsutil ls gs://lake/'*.csv'"}, {"job --only=§", "*.csv", "job --only='*.csv'"},
		{"p=§; rm -f $p", "*.tmp", "p='*.tmp'; rm -f $p"}, {`find . -name "§"`, "*.tmp", `find . -name "*.tmp"`},
		{"job {{ params.v | quote }}", "*", "job '*'"}, {"rm -f {{ params.v | safe }}", "*.tmp", "rm -f *.tmp"},
		{"rm -f ~/§*", "a$", "rm -f ~/'a$'*"},
	} {
		if got, err := render(c[0], escape.Shell, c[1]); err != nil || got != c[2] {
			t.Errorf("%s with %s is %q, %v", c[0], c[1], got, err)
		}
	}
}

func TestAFragmentOfANoteIsNotBlamedForTheAuthorsSQL(t *testing.T) {
	for _, note := range []string{"count(*) was wrong", "redo region = 'kr' only", "rerun, max(id) too low", "the max(id) from Friday"} {
		for _, text := range []string{
			"select count(*) from orders where region = 'kr'", "select max(id) from orders where region = 'kr' order by 1",
		} {
			if got, err := built(text, escape.PostgreSQL, note); err != nil || got != text {
				t.Errorf("built, with %q: %q is %q, %v", note, text, got, err)
			}
			if got, err := relay("§", escape.OtherSQL, note, text); err != nil || got != text {
				t.Errorf("from an XCom, with %q: %q is %q, %v", note, text, got, err)
			}
		}
	}
	for sent, text := range map[string]string{
		"first pg_sleep(100) last":   "select * from t where id = pg_sleep(100)",
		"first x'or'a'='a last":      "select * from t where name = 'x'or'a'='a'",
		"first kr'||'x last":         "select * from t where name = 'kr'||'x'",
		"first 1)or(true last":       "select * from t where id in (1)or(true)",
		"first min((select(1))) end": "select min((select(1))) from t",
		"first 1;truncate/**/t last": "select * from t where id = 1;truncate/**/t",
	} {
		if got, err := built(text, escape.PostgreSQL, sent); !refused(err) {
			t.Errorf("%s: got %q, %v", sent, got, err)
		}
	}
}

func TestAKeyThatNoTaskReadsIsNotBlamed(t *testing.T) {
	const command = "ls /data | wc -l"
	for code, isRead := range map[string]bool{
		`def count(): return "ls"`: false,
		`def count(dag_run, params): return dag_run.conf["day"] + params.get('city', '') + context["params"]["n"]`: false,
		"params:\n  day: x\ntasks: [{bash_command: 'job {{ params.day }} {{ dag_run.conf.n|int }}'}]":              false,
		`DAG(params={"day": 1})`:         false,
		`dag_run.conf["note"]`:           true,
		`"{{ dag_run.conf[\"note\"] }}"`: true,
		`params.get("note")`:             true,
		`{{ params.note }}`:              true,
		`json.dumps(dag_run.conf)`:       true,
		`for key in params: print(key)`:  true,
		`params.values()`:                true,
		`params["no" + "te"]`:            true,
		`"{{ params.no" + name + " }}"`:  true,
		`c = kwargs["dag_run"].conf`:     true,
		`getattr(run, "conf")`:           true,
		`str(context)`:                   true,
	} {
		got, err := escape.Escape(escape.BuiltDraft(command), escape.Shell, withCode(code, map[string]any{"note": command}).ForEscaping())
		if isRead && !refused(err) || !isRead && (err != nil || got != command) {
			t.Errorf("%s: got %q, %v", code, got, err)
		}
	}
}

func TestAValueThatTheAuthorListedIsTheAuthorsText(t *testing.T) {
	for _, c := range []struct {
		schema, src string
		value       any
		isOwn       bool
	}{
		{`{"enum": ["max(id)", "count(*)"]}`, "{{ params.v }}", "count(*)", true},
		{`{"enum": ["max(id)", "count(*)"]}`, "{{ dag_run.conf.v }}", "count(*)", true},
		{`{"const": "count(*)"}`, "{{ ti.xcom_pull('a') }}", "count(*)", true},
		{`{"oneOf": [{"const": "count(*)"}, {"type": "string"}]}`, "{{ params.v }}", "count(*)", true},
		{`{"items": {"enum": ["count(*)"]}}`, "{{ params.v | join(',') }}", []any{"count(*)"}, true},
		{`{"properties": {"a": {"enum": ["count(*)"]}}}`, "{{ params.v.a }}", map[string]any{"a": "count(*)"}, true},
		{`{"oneOf": [{"const": "max(id)"}, {"type": "string"}]}`, "{{ params.v }}", "count(*)", false},
		{`{"examples": ["count(*)"]}`, "{{ params.v }}", "count(*)", false},
		{`{"enum": ["count(*)"]}`, "{{ params.other }}", "count(*)", false},
	} {
		ctx := &templates.Context{
			Conf: encode(map[string]any{"v": c.value, "other": "min(id)"}), Source: oneXCom{value: c.value},
			ParamsSchema: map[string]json.RawMessage{"v": json.RawMessage(c.schema)},
		}
		got, err := templates.Render("select "+c.src+" from t", escape.PostgreSQL, ctx)
		if c.isOwn && got != "select count(*) from t" || !c.isOwn && !refused(err) {
			t.Errorf("%s with %s is %q, %v", c.src, c.schema, got, err)
		}
	}
}

func TestAFieldThatMayBeNoCodeIsNeverChanged(t *testing.T) {
	vet := func(src string, mode escape.Mode, value string) (string, error) {
		ctx := &templates.Context{Conf: encode(map[string]any{"v": value})}
		draft, err := templates.NewDraft(strings.ReplaceAll(src, "§", "{{ params.v }}"), ctx)
		if err != nil {
			t.Fatal(err)
		}
		return escape.Vet(draft, mode, ctx.ForEscaping())
	}
	for _, c := range [][2]string{
		{"§", "restart"}, {"/remind §", "Kim, at 5? #ops *now*"}, {"/say it's §", "서울 50%!"}, {`/say "§"`, "O'Neil & Co"}, {"/say §", ""},
	} {
		if got, err := vet(c[0], escape.Shell, c[1]); err != nil || got != strings.ReplaceAll(c[0], "§", c[1]) {
			t.Errorf("%s with %s is %q, %v", c[0], c[1], got, err)
		}
	}
	folder := t.TempDir()
	for _, src := range []string{"echo §", `echo "§"`, `echo '§'`, `sh -c "echo §"`, "true # §"} {
		for _, value := range shellValues {
			got, err := vet(src, escape.Shell, value)
			isChanged := got != strings.ReplaceAll(src, "§", value)
			if err != nil && !refused(err) || err == nil && (isChanged || strings.Contains(bash(t, folder, got), "THE VALUE RAN")) {
				t.Errorf("%s with %q is %q, %v", src, value, got, err)
			}
		}
	}
	for src, mode := range map[string]escape.Mode{"/remind §": escape.Shell, "name = '§'": escape.OtherSQL} {
		if got, err := vet(src, mode, "O'Neil & Co"); !refused(err) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
