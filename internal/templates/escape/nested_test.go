package escape_test

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/testkit/testdb"
)

// ssh stands in for the program of that name, which gives a shell its arguments after the destination, joined with spaces.
const ssh = `ssh() { shift 3; if [ $# = 0 ]; then bash; else bash -c "$*"; fi; }; `

func TestThroughASecondShellAValueArrivesByteForByte(t *testing.T) {
	eachValue(t, []string{
		`sh -c "printf %s '<§>'"`, `env A=1 bash -ec 'printf %s "<§>"'`, `eval printf %s "'<§>'"`, ssh + `ssh -p 22 host "printf %s '<§>'"`,
		`bash -c "bash -c \"printf %s '<§>'\""`, `bash -c "printf %s \<{{ params.v | quote }}\>"`, `trap "printf %s '<§>'" EXIT`,
		`eval printf "'<%s>'" {{ params.v | quote | quote }}`, `bash -c {{ ("printf '<%s>' " ~ params.v | quote) | quote }}`,
		`bash <<<"printf %s '<§>'"`, `echo "printf %s '<§>'" | bash`, `find . -maxdepth 0 -exec bash -c "printf %s '<§>'" \;`,
	}, func(value, output string, err error) bool { return err == nil && output == "<"+value+">" })
}

func TestNoSecondInterpreterRunsAValue(t *testing.T) {
	eachValue(t, []string{
		`sh -c "§"`, `sh -c "echo §"`, `eval echo §`, `eval "$(echo 'echo §')"`, `bash -c 'echo $((§))'`,
		`c="echo '§'"; eval "$c"`, `v="§"; sh -c "echo $v"`,
		"bash <<EOF\necho '§'\nEOF", "cat <<'EOF' | sh\necho §\nEOF", ssh + "ssh -p 22 host <<EOF\necho \"§\"\nEOF",
		`echo -e "echo '§'" | bash`,
		`printf 'echo %s' "§" | bash`, `awk 'BEGIN { print "§" }'`,
	}, func(_, _ string, err error) bool { return err == nil || refused(err) })
}

func TestPythonAndAnSQLClientGetTheValue(t *testing.T) {
	t.Parallel()
	testdb.Need(t, "python3")
	testdb.Need(t, "sqlite3")
	folder := t.TempDir()
	for _, src := range []string{
		`python3 -Sc "print('<§>')"`, "python3 -S - <<EOF\nprint(\"\"\"<§>\"\"\")\nEOF", `sqlite3 :memory: "select '<§>'"`,
		"sqlite3 <<EOF\nselect '<§>';\nEOF",
	} {
		for _, value := range []string{"New York", "x' or '1'='1", `\"""'); $(:>ran) #`, "a\nb"} {
			script, err := render(src, escape.Shell, value)
			if output := bash(t, folder, script); err != nil || output != "<"+value+">\n" {
				t.Errorf("%q is %q, %v, and prints %q", src, script, err, output)
			}
		}
	}
}

func TestWhichArgumentsAreCode(t *testing.T) {
	for src, want := range map[string]string{
		`psql -h db -tAc "select '§'"`:                      `psql -h db -tAc "select 'O''Brien'"`,
		`psql --command="select '§'" -v who="§"`:            `psql --command="select 'O''Brien'" -v who="O'Brien"`,
		`mysql -e"select '§'"`:                              `mysql -e"select 'O''Brien'"`,
		`docker exec db psql -c "select '§'"`:               `docker exec db psql -c "select 'O''Brien'"`,
		`docker run --name mysql -e "WHO=§" image`:          `docker run --name mysql -e "WHO=O'Brien" image`,
		`bq query --nouse_legacy_sql "select '§'"`:          `bq query --nouse_legacy_sql "select 'O\\'Brien'"`,
		"ssh db psql <<EOF\nselect '§'\nEOF":                "ssh db psql <<EOF\nselect 'O''Brien'\nEOF",
		`python3 job.py -c "§"`:                             `python3 job.py -c "O'Brien"`,
		`sh -c 'echo "$1"' sh "§"`:                          `sh -c 'echo "$1"' sh "O'Brien"`,
		`awk -v who="§" '{ print who }'`:                    `awk -v who="O'Brien" '{ print who }'`,
		`q="select '§'"; psql -c "$q"`:                      "refused",
		`python3 -c "print(f'§')"`:                          "refused",
		`perl -e "print §"`:                                 "refused",
		`ssh {{ '-oProxyCommand=' ~ params.v | length }} x`: `ssh -oProxyCommand=7 x`,
		`ssh § uptime`:                                      "refused",
	} {
		got, err := render(src, escape.Shell, "O'Brien")
		if refused(err) {
			got = "refused"
		}
		if got != want {
			t.Errorf("%s is %s, %v", src, got, err)
		}
	}
}

func TestAPlainNameMayChooseAmongTheAuthorsScripts(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "load_sales.sh"), []byte("echo loaded"), 0o600); err != nil {
		t.Fatal(err)
	}
	script, err := render("bash load_§.sh", escape.Shell, "sales")
	if output := bash(t, folder, script); err != nil || output != "loaded\n" {
		t.Errorf("got %q, %v", output, err)
	}
	for src, value := range map[string]string{"bash jobs/§.sh": "../x", "/usr/bin/§": "id"} {
		if script, err := render(src, escape.Shell, value); !refused(err) {
			t.Errorf("got %q, %v", script, err)
		}
	}
}

func TestTheArgumentsOfAProgram(t *testing.T) {
	const value = `it's "$(:>ran)"`
	ctx := &templates.Context{Conf: encode(map[string]any{"v": value})}
	escaped := func(sources ...string) ([]string, error) {
		drafts := make([]escape.Draft, len(sources))
		for i, src := range sources {
			draft, err := templates.NewDraft(strings.ReplaceAll(src, "§", "{{ params.v }}"), ctx)
			if err != nil {
				t.Fatal(err)
			}
			drafts[i] = draft
		}
		return escape.Arguments(drafts, false, ctx.ForEscaping())
	}
	words, err := escaped("sh", "-c", `printf '<%s>' "§" "$1"`, "sh", "§")
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir = t.TempDir()
	if output, err := command.Output(); err != nil || string(output) != "<"+value+"><"+value+">" {
		t.Errorf("%q prints %q, %v", words, output, err)
	}
	if words, err := escaped("§", "x"); !refused(err) {
		t.Errorf("got %q, %v", words, err)
	}
}

func TestInAStatementThatSQLRunsAValueStaysAValue(t *testing.T) {
	t.Parallel()
	for name, src := range map[string]string{
		"postgres": `DO $b$ BEGIN EXECUTE 'SELECT set_config(''test.v'', ''<§>'', false)'; END $b$ ¦ SELECT current_setting('test.v')`,
		"mysql":    `PREPARE s FROM 'SELECT ''<§>''' ¦ EXECUTE s`,
	} {
		db, err := sql.Open(dialects[name].open(t))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		db.SetMaxOpenConns(1)
		for _, value := range sqlValues {
			statement, err := render(src, dialects[name].mode, value)
			if _, got, queryErr := cell(db, statement); err != nil || got != "<"+value+">" {
				t.Errorf("%q is %q, %v, and gives %q, %v", value, statement, err, got, queryErr)
			}
		}
	}
	if statement, err := render(`EXECUTE 'DELETE FROM t WHERE id = ' || '§'`, escape.PostgreSQL, "1 OR true"); !refused(err) {
		t.Errorf("got %q, %v", statement, err)
	}
}
