package escape_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// oneXCom is a source in which every task has left the same value.
type oneXCom struct {
	templates.Source
	value any
}

func (x oneXCom) XComs(templates.XComQuery) ([]templates.XCom, error) {
	return []templates.XCom{{MapIndex: -1, Value: encode(x.value)}}, nil
}

func encode(value any) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}

// triggered is the context of a run whose conf has the value, deep inside.
func triggered(value any) *templates.Context {
	return &templates.Context{RunID: "manual__1", Conf: encode(map[string]any{"job": map[string]any{"v": []any{value}}})}
}

// relay renders src, in which § stands for an XCom, in a run that was triggered with a value.
func relay(src string, mode escape.Mode, sent, xcom any) (string, error) {
	ctx := triggered(sent)
	ctx.Source = oneXCom{value: xcom}
	return templates.Render(strings.ReplaceAll(src, "§", "{{ ti.xcom_pull('a') }}"), mode, ctx)
}

func built(text string, mode escape.Mode, sent any) (string, error) {
	return escape.Escape(escape.BuiltDraft(text), mode, triggered(sent).ForEscaping())
}

func TestAValueThatAnXComPassesOnNeverRuns(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for _, src := range []string{`echo §`, `echo "§"`, `echo '§'`, `§`, "cat <<EOF\n§\nEOF", `x=§`, `echo $((§))`, `sh -c "echo '§'"`} {
		for _, value := range shellValues {
			for _, xcom := range []string{value, "got " + value + " today"} {
				script, err := relay(src, escape.Shell, value, xcom)
				if err != nil && !refused(err) || err == nil && strings.Contains(bash(t, folder, script), "THE VALUE RAN") {
					t.Errorf("%q with %q is %q, %v", src, xcom, script, err)
				}
			}
		}
	}
}

func TestAValueInACommandThatATaskBuiltNeverRuns(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for _, src := range []string{`echo §`, `echo "§" done`, `echo '§' done`, "cat <<EOF\n§\nEOF", `x=§ true`, `eval "echo '§'"`} {
		for _, value := range shellValues {
			command := strings.ReplaceAll(src, "§", value)
			script, err := built(command, escape.Shell, value)
			if err != nil && !refused(err) || err == nil && (script != command || strings.Contains(bash(t, folder, script), "THE VALUE RAN")) {
				t.Errorf("%q is %q, %v", command, script, err)
			}
		}
	}
}

func TestAValueIsRecognisedAfterATaskHasChangedIt(t *testing.T) {
	for name, c := range map[string]struct {
		sent    any
		command string
	}{
		"lower":         {"$(TOUCH RAN)", `echo "$(touch ran)"`},
		"upper":         {"ß$(ßx)ß", `echo "SS$(SSX)SS"`},
		"strip":         {"  ;id  ", "echo ;id"},
		"split":         {"first,;id,last", "echo ;id"},
		"split twice":   {"a=1&b=$(reboot)&c=2", `echo "$(reboot)"`},
		"slice":         {"$(reboot)-and-more-text", `echo "$(reboot)-"`},
		"dashes":        {"$-(-r-e-b-o-o-t-)", `echo "$(reboot)"`},
		"spaces":        {"$ ( r e b o o t )", `echo "$(reboot)"`},
		"quotes":        {"$'('r'e'b'o'o't')", `echo "$(reboot)"`},
		"json":          {"é'\"é;é😀reboot;'", `echo '{"v": "\u00e9'\"\u00e9;\u00e9\ud83d\ude00reboot;'"}'`},
		"parsed json":   {`{"v": "\u0024(reboot)"}`, `echo "$(reboot)"`},
		"joined":        {[]any{"a", "&&", "reboot"}, "ls a && reboot"},
		"key":           {map[string]any{"$(reboot)": 1}, `echo "$(reboot)"`},
		"new line":      {"\nreboot", "echo \nreboot"},
		"after a value": {"a reboot", "X=a reboot true"},
		"url":           {"%24%28reboot%29", `echo "$(reboot)"`},
		"html":          {"&#36;&#40;reboot&#41;", `echo "$(reboot)"`},
		"base64":        {"JChyZWJvb3QpIQ==", `echo "$(reboot)!"`},
		"all of it":     {"reboot", "reboot"},
	} {
		if script, err := built(c.command, escape.Shell, c.sent); !refused(err) || !strings.Contains(err.Error(), `conf["job"]["v"][0]`) {
			t.Errorf("%s: got %q, %v", name, script, err)
		}
	}
	for sent, statement := range map[string]string{
		"x' or '1'='1":  "DELETE FROM t WHERE name = 'X' OR '1'='1'",
		"7,1 or true":   "DELETE FROM t WHERE id = 1 or true",
		"1) or (1=1":    "DELETE FROM t WHERE id IN (1) or (1=1)",
		"'='":           "DELETE FROM t WHERE name = ''=''",
		"1--":           "DELETE FROM t WHERE id = 1-- AND owner = 7",
		"id":            "DELETE FROM t WHERE id = id",
		"t; drop table": "SELECT * FROM t; drop table t",
	} {
		if text, err := built(statement, escape.PostgreSQL, sent); !refused(err) {
			t.Errorf("%s: got %q, %v", sent, text, err)
		}
	}
}

func TestWhatTheDAGsOwnCodeMadeStaysAsItIs(t *testing.T) {
	sent := []any{
		"2024-03-10", "2024-03-10 06:00:00+00:00", "New York", "O'Brien", "1,2,3", "|", ";", ",", "a b", "name desc", "'x','y'", "dogs'",
		"Please fix the name, since it's not in (or from) the list; order by Friday.", `say "hi" for $5`, "echo", "sales",
	}
	for mode, texts := range map[escape.Mode][]string{
		escape.Shell: {
			"echo a.csv b.csv | wc -w; ls $HOME && cut -d'|' -f1 x > \"$(mktemp)\"",
			`report --city 'New York' --who "O'Brien" --ids 1,2,3 --at "2024-03-10 06:00:00+00:00" New York`,
			`echo 'O'"'"'Brien' 'dogs'"'"'' 'O'\''Brien' O\'Brien 'say "hi" for $5' "say \"hi\" for \$5" "New York\n"`,
			`psql -c "select * from sales where city = 'New York' and who = 'O''Brien' and id in (1,2,3)"`,
			`echo '{"note": "say \"hi\" for $5"}' && ssh db "grep 'New York' data base"`,
		},
		escape.PostgreSQL: {
			"SELECT name, count(*) FROM sales WHERE id NOT IN (SELECT id FROM old) GROUP BY 1,2,3 ORDER BY name desc;",
			"COPY sales FROM STDIN DELIMITER '|'; SELECT a || b FROM t WHERE city = 'New York' AND at > '2024-03-10 06:00:00+00:00'",
			"SELECT 1 FROM t WHERE who IN ('O''Brien', 'dogs''') AND id IN (1,2,3) AND code IN ('x','y') AND kind = 'sales'",
		},
	} {
		for _, text := range texts {
			if got, err := built(text, mode, sent); err != nil || got != text {
				t.Errorf("built: %q is %q, %v", text, got, err)
			}
			if got, err := relay("§", mode, sent, text); err != nil || got != text {
				t.Errorf("from an XCom: %q is %q, %v", text, got, err)
			}
		}
	}
}

func TestAnXComIsEscapedWhereItsPlaceIsKnown(t *testing.T) {
	const sent = `O'Brien $(echo "x")`
	for _, c := range []struct {
		src        string
		xcom, want string
	}{
		{`printf %s "§"`, sent, sent},
		{`printf %s '§'`, "Dear " + sent + "!", "Dear " + sent + "!"},
		{`printf '<%s>' §`, sent, `<O'Brien><$(echo><"x")>`},
		{`printf %s {{ ti.xcom_pull('a') | upper | quote }}`, sent, strings.ToUpper(sent)},
		{`sh -c "printf %s {{ ti.xcom_pull('a') | quote }}"`, sent, sent},
		{`printf %s "{{ ti.xcom_pull('a') | safe }}"`, sent, "O'Brien x"},
		{`printf %s "§"`, "$(printf own)", "own"},
	} {
		script, err := relay(c.src, escape.Shell, sent, c.xcom)
		if got := bash(t, t.TempDir(), script); err != nil || got != c.want {
			t.Errorf("%s is %q, %v, and prints %q", c.src, script, err, got)
		}
	}
}

func TestATriggerCannotHaveTheAuthorsCodeEscaped(t *testing.T) {
	if script, err := relay("§", escape.Shell, "&& ls kept", "rm old && ls kept"); !refused(err) {
		t.Errorf("got %q, %v", script, err)
	}
}

func TestConfThatRepeatsADefaultIsTheAuthorsText(t *testing.T) {
	own := encode(map[string]any{"where": "kind = 'a' OR true"})
	got, err := templates.Render("SELECT 1 WHERE {{ params.where }}", escape.SQLite, &templates.Context{Params: own, Conf: own})
	if err != nil || got != "SELECT 1 WHERE kind = 'a' OR true" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAValueThatATemplateHasEscapedIsNotEscapedAgain(t *testing.T) {
	got, err := render(`SELECT '{{ params.v | replace("'", "''") }}'`, escape.SQLite, "O'Brien")
	if err != nil || got != "SELECT 'O''Brien'" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestListsAndNamesInSQL(t *testing.T) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const from = "SELECT count(*) FROM (SELECT 1 AS id, 'a' AS code UNION SELECT 2, 'b' UNION SELECT 4, 'c') "
	for _, c := range []struct {
		src   string
		value any
	}{
		{"WHERE id IN (§)", "1,2,3"}, {"WHERE id IN (§)", "1, 2"}, {"WHERE id IN §", "(1, 2)"}, {"WHERE code IN (§)", "'a', 'b', 'it''s'"},
		{"WHERE id IN ({{ params.v | join(',') }})", []any{1, 2}}, {"WHERE code IN ({{ (params.v | string)[1:-1] }})", []any{"a", "b"}},
		{`WHERE code IN ('{{ params.v | join("','") }}')`, []any{"a", "b", "O'Brien"}},
		{"WHERE id < 3 ORDER BY §", "code desc, id"}, {"WHERE § < 3", "id"}, {"WHERE (id < 3) = §", true},
	} {
		statement, err := render(from+c.src, escape.SQLite, c.value)
		if _, got, queryErr := cell(db, statement); err != nil || got != "2" {
			t.Errorf("%q is %q, %v, and gives %q, %v", c.src, statement, err, got, queryErr)
		}
	}
	for src, value := range map[string]string{
		"WHERE id = §": "id", "WHERE id IN (§)": "id", "WHERE id IN (1, §)": "1) OR (1", "WHERE code IN (§)": "'a') OR ('a'",
		"ORDER BY §": "(SELECT 1)",
	} {
		if statement, err := render(from+src, escape.SQLite, value); !refused(err) {
			t.Errorf("got %q, %v", statement, err)
		}
	}
}

func TestDialectsThatBaramHasNoDriverFor(t *testing.T) {
	for _, c := range []struct {
		kind, src, value, want string
	}{
		{"gcpbigquery", "SELECT '§'", `O'Brien\`, `SELECT 'O\'Brien\\'`},
		{"gcpbigquery", `SELECT """a " §"""`, `"""`, `SELECT """a " \"\"\""""`},
		{"gcpbigquery", "SELECT * FROM `§.a`, §.b", "my-project", "SELECT * FROM `my-project.a`, my-project.b"},
		{"snowflake", "SELECT '§'", "O'Brien", "SELECT 'O''Brien'"},
		{"snowflake", "SELECT '§'", `\' OR 1=1 --`, "cannot stand safely in a dialect"},
	} {
		got, err := render(c.src, escape.DialectOf(c.kind), c.value)
		if got != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: %q is %q, %v", c.kind, c.src, got, err)
		}
	}
}

func BenchmarkRecognising(b *testing.B) {
	var names []any
	var statement strings.Builder
	for i := range 20_000 {
		names = append(names, fmt.Sprintf("customer %d (north), it's new", i))
		fmt.Fprintf(&statement, "INSERT INTO t VALUES ('customer %d (north), it''s new');\n", i)
	}
	for b.Loop() {
		if _, err := built(statement.String(), escape.PostgreSQL, names); err != nil {
			b.Fatal(err)
		}
	}
}
