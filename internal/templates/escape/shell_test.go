package escape_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/testkit/testdb"
)

// render renders src, in which § stands for a value that a trigger has set.
func render(src string, mode escape.Mode, value any) (string, error) {
	conf, _ := json.Marshal(map[string]any{"v": value})
	return templates.Render(strings.ReplaceAll(src, "§", "{{ params.v }}"), mode,
		&templates.Context{Conf: conf, Params: json.RawMessage(`{"own": "a; echo b"}`), RunID: fmt.Sprint(value)})
}

func refused(err error) bool { return err != nil && strings.Contains(err.Error(), "cannot") }

// mixtures joins a few of the pieces at random.
func mixtures(count int, pieces ...string) (values []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		var value string
		for range 2 + random.IntN(5) {
			value += pieces[random.IntN(len(pieces))]
		}
		values = append(values, value)
	}
	return values
}

// If any of these is run as code, it makes the file "ran" in the scratch folder, and nothing worse.
var shellValues = append([]string{
	"", "plain", "12", " two  words ", "서울 😀", "*", "~", "{a,b}", "#", "-v", `\`, "$PWD", "{{ 7 * 7 }} {% raw %}", "a\r\nb", "\x01'\x7f\x01",
	"; :>ran #", "$(:>ran)", "`:>ran`", "'; :>ran; '", `"; :>ran; "`, `\'; :>ran #`, `\"; :>ran #`, "\n:>ran\n", "a[$(:>ran)]", "($(:>ran))",
	"x\nEOF\n:>ran\n", "x\nEO\\\nF\n:>ran\n", "); :>ran; (", "}; :>ran; {", "-v a[$(:>ran)]", "<(:>ran)", "(:>ran)",
}, mixtures(12, "'", `"`, `\`, "`", "$", "(", ")", "\n", " ", ";", ":>ran", "$(:>ran)", "EOF", "#", "}", "\x01")...)

func bash(t *testing.T, folder, script string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testdb.Need(t, "bash"), "-c", script)
	command.Dir, command.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
	output, _ := command.Output() // A script may well fail on such a value.
	if os.Remove(filepath.Join(folder, "ran")) == nil {
		output = append(output, "THE VALUE RAN"...)
	}
	return string(output)
}

// eachValue runs every script with every value, unless rendering refuses it.
func eachValue(t *testing.T, scripts []string, check func(value, output string, err error) bool) {
	t.Parallel()
	folder := t.TempDir()
	for _, src := range scripts {
		for _, value := range shellValues {
			var output string
			script, err := render(src, escape.Shell, value)
			if err == nil {
				output = bash(t, folder, script)
			}
			if !check(value, output, err) || strings.Contains(output, "THE VALUE RAN") {
				t.Errorf("%q with %q\nis %q, %v\nand prints %q", src, value, script, err, output)
			}
		}
	}
}

func TestTheHarnessSeesCodeRun(t *testing.T) {
	script, err := render("echo {{ params.v | safe }} {{ params.own }}", escape.Shell, "$(:>ran)")
	if output := bash(t, t.TempDir(), script); err != nil || output != "a\nb\nTHE VALUE RAN" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestInQuotesAValueArrivesByteForByte(t *testing.T) {
	eachValue(t, []string{
		`printf %s '<§>'`, `printf %s "<§>"`, `printf %s $'<§>'`, `printf %s '<'{{ params.v | quote }}'>'`, `printf %s "<{{ params.v | quote }}>"`,
		`x=§; printf %s "<$x>"`, `export x="<§>"; printf %s "$x"`, `printf %s "$(printf %s "<§>")"`, `printf %s "<{{ run_id }}>"`,
		`{% macro q(v) %}'<{{ v }}>'{% endmacro %}printf %s {{ q(dag_run.conf.v) }}`, `{{ "printf %%s '<%s>'" % params.v }}`,
		"# it's §\nprintf %s \"<§>\"",
	}, func(value, output string, err error) bool { return err == nil && output == "<"+value+">" })
}

func TestInAHeredocAValueArrivesOrIsRefused(t *testing.T) {
	eachValue(t, []string{"cat <<EOF\n§\nEOF", "cat <<'EOF'\n§\nEOF", "cat <<-EOF\n\t§\n\tEOF"}, func(value, output string, err error) bool {
		return output == value+"\n" || refused(err) && strings.Contains(value, "EO")
	})
}

func TestABareValueOnlySplitsIntoWords(t *testing.T) {
	eachValue(t, []string{`printf '<%s>' first § last`}, splitsIntoWords)
}

func TestInALoopABareValueSplitsIntoWordsUnlessItIsAPattern(t *testing.T) {
	eachValue(t, []string{`for w in first § last; do printf '<%s>' "$w"; done`}, func(value, output string, err error) bool {
		if strings.Contains(value, "*") || value == "~" || value == "{a,b}" {
			return refused(err)
		}
		return splitsIntoWords(value, output, err)
	})
}

func splitsIntoWords(value, output string, err error) bool {
	words := strings.FieldsFunc("first "+value+" last", func(r rune) bool { return strings.ContainsRune(" \t\n", r) })
	return err == nil && output == "<"+strings.Join(words, "><")+">"
}

func TestNowhereDoesAValueRun(t *testing.T) {
	eachValue(t, []string{
		"§", "env A=1 § x", "bash §", "echo $§", `echo \§`, `echo "$§"`, `echo "\§"`, "echo §§", "echo §# ':>x'", "echo `echo §`", "echo \"`echo '§'`\"",
		"echo $((§))", `echo $(("§" + 1))`, "((§))", `let "x=§"`, "echo $[§]", `echo $(($(echo "§")))`, `[[ "§" -eq 1 ]]`, "[[ § ]]", "[[ x =~ § ]]", `[[ -v "§" ]]`,
		"[ § ]", `[ -v "§" ]`, `test "§" "§"`, `printf -v "§" x`, `printf "§" "§" x`, `read "§"`, `unset "§"`, `declare "§"`, `declare -i x="§"`,
		`declare -i x; x="§"`, `declare -a x="§"`, `x=(); declare x="§"`, `x[0]=1; typeset "x=§"`, `f() { local -a x; local x="§"; }; f`, `read -ra x <<<a; declare x+=§`, `mapfile x <<<a; declare x=§`, `x=(); export x="§"`,
		`x=(§)`, `x=(["§"]=1)`, `x["§"]=1`,
		"echo ${x:-§}", `echo "${x:-'§'}"`, `x=abc; echo "${x:§}" "${x/§/y}"`, `echo "${x[§]}"`, "case § in §) ;; esac", `echo x >&"§"`, `cat <<<§`, `cat <(echo §)`,
		"x=$(cat <<EOF\n§\nEOF\n)", "x=$(cat <<'EOF'\n§\nEOF\n)", "cat <<EOF\n$(echo '§')\nEOF", "cat <<EOF\nE§\nEOF", "cat <<§\nx", `trap "echo §" EXIT`,
		`bash -c {{ ("echo " ~ params.v | quote) | quote }}`, `eval echo {{ params.v | quote | quote }}`,
	}, func(_, _ string, err error) bool { return err == nil || refused(err) })
}

func TestOrdinaryValuesPassWhereOthersAreRefused(t *testing.T) {
	for _, c := range []struct {
		src   string
		value any
		want  string
	}{
		{"echo $((§ + 1))", 41, "42"},
		{"[[ § -gt 1 ]] && echo more", "2", "more"},
		{"echo ${x:-§}", "a/b.csv", "a/b.csv"},
		{"echo `echo §`", "two words", "two words"},
		{"printf '<%s>' {{ params.v | quote }}", []any{"a b", "", 1}, "<a b><><1>"},
		{"printf '<%s>' {{ params.v | tojson | quote }}", map[string]any{"k": `a "b"`}, `<{"k": "a \"b\""}>`},
		{"printf '<%s>' {{ params.own | quote }}", nil, "<a; echo b>"},
	} {
		script, err := render(c.src, escape.Shell, c.value)
		if output := strings.TrimSpace(bash(t, t.TempDir(), script)); err != nil || output != c.want {
			t.Errorf("%s is %q, %v, and prints %q", c.src, script, err, output)
		}
	}
}

func TestARefusalNamesThePlaceAndTheRemedyButNotTheValue(t *testing.T) {
	for src, want := range map[string]string{
		"true\necho $((§))": "line 2, column 9: this value comes from the run's trigger and cannot stand safely in arithmetic, unless it is an integer; convert it with | int",
		"sudo -u etl §":     "as the name of a command",
		"echo '§":           "does not parse",
		`echo {{ params.v.replace('3', '\x00') }}`: "NUL",
	} {
		if _, err := render(src, escape.Shell, "s3cret"); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", src, err)
		}
	}
}

// shape lists what a shell would run or expand in a script.
func shape(script string) (string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return "", err
	}
	var kinds strings.Builder
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.Stmt, *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp, *syntax.ArithmExp, *syntax.Redirect:
			fmt.Fprintf(&kinds, "%T ", node)
		}
		return true
	})
	return kinds.String(), nil
}

// Wherever a value is accepted, the script has the commands and expansions that it has with a plain word. A parser is
// the judge, since what a fuzzer makes up must not be run.
func FuzzShell(f *testing.F) {
	for i, src := range []string{`echo § "§" '§' $'§' # §`, "cat <<EOF\n§\nEOF", "x=$(echo `echo §` ${y:-§})", "[[ § == a ]] && x=(§)"} {
		f.Add(src, shellValues[15+3*i])
	}
	f.Fuzz(func(t *testing.T, src, value string) {
		if templates.IsTemplate(src) {
			return
		}
		script, err := render(src, escape.Shell, value)
		tame, tameErr := render(src, escape.Shell, "word")
		want, parseErr := shape(tame)
		if err != nil || tameErr != nil || parseErr != nil {
			return
		}
		// A script that no longer parses runs nothing new, as when a name has become a number.
		if got, err := shape(script); err == nil && got != want {
			t.Fatalf("%q has %s\n%q has %s", script, got, tame, want)
		}
	})
}
