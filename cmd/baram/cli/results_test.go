package cli

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestResultsAreAloneOnStandardOutput(t *testing.T) {
	sh, _ := beside(t)
	sh.writeDAGs()
	sh.ok("dags push dags")
	sh.fails(1, "dags trigger etl --result extrct").says(`no task "extrct"`).is("")
	sh.ok("dags list-runs etl -o json").is("[]")
	sh.ok("dags trigger etl --result extract --result load --timeout 2m").is(`{ "extract": "300", "load": null }`).says("Waiting for the run")
	sh.ok("dags wait etl --result extract -o yaml").is(`extract: "300"`)
	sh.fails(1, "dags wait etl --result extrct").says(`no task "extrct"`).is("")
	sh.fails(1, "dags trigger etl --result load", `--conf={"code": 3}`).is(`{ "load": null }`).says("failed in extract")
}

func TestDagsTestPrintsResults(t *testing.T) {
	sh := newShell(t)
	sh.write("one.yaml", `{dag_id: one, tasks: [{task_id: mode, operator: bash, bash_command: "echo {{ test_mode }}"}]}`)
	sh.ok("dags test one.yaml --result mode").is(`{ "mode": "False" }`).says("mode | False")
	sh.fails(1, "dags test one.yaml --result mod").says(`no task "mod"`).is("").hides("Waiting")
	sh.fails(2, "dags test one.yaml 2999-01-01").says("is in the future")
}

func TestYAMLHasEveryValueOfJSON(t *testing.T) {
	var text strings.Builder
	value := `{"a": "\ud83d\ude00 \/ x` + "\u0085y \uffff" + `", "1": [12345678901234567890123, 1.0, true, null, "no"], "b": {}, "c": []}`
	if err := writeYAML(&text, []byte(value)); err != nil {
		t.Fatal(err)
	}
	const want = `a: "\U0001F600 / x\Ny \uFFFF" "1": - 12345678901234567890123 - 1.0 - true - null - "no" b: {} c: []`
	if got := strings.Join(strings.Fields(text.String()), " "); got != want {
		t.Errorf("the YAML is %s, want %s", got, want)
	}
}

func TestDownloadAndPushToAnotherServer(t *testing.T) {
	sh, _ := beside(t)
	production := " --data-dir " + harness.Start(t, harness.Options{}).DataDir
	sh.writeDAGs()
	sh.ok("dags push dags")
	sh.write("dags/lib/text", "changed\n")
	sh.ok("dags push dags")
	sh.ok("dags download etl new.tar.gz").prints("version 2 of etl")
	sh.ok("dags download etl old.tar.gz --version 1").prints("version 1 of etl")
	sh.fails(1, "dags download etl none.tar.gz --version 3").says("no version 3")

	sh.fails(2, "dags push old.tar.gz new.tar.gz"+production).says("old.tar.gz is a downloaded version", "name it alone")
	sh.ok("dags validate old.tar.gz").says("warning:", "without its locked packages")
	sh.ok("dags push old.tar.gz -o plain" + production).is("etl 1 true false")
	sh.ok("dags trigger --wait etl" + production)
	sh.ok("tasks logs etl extract" + production).prints("from a helper")
	sh.ok("dags push new.tar.gz -o plain" + production).is("etl 2 true false")
}
