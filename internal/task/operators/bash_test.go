package operators_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func newBench(t *testing.T) *runnertest.Bench { return runnertest.New(t, runner.Options{}) }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func TestBashResult(t *testing.T) {
	t.Setenv("INHERITED", "yes")
	t.Setenv("BARAM_SECRET_KEY", "hidden")
	b := newBench(t)
	for fields, want := range map[string]string{
		`bash_command: "echo first; echo last"`:      `"last"`,
		`bash_command: 'printf "one\n  two  "'`:      `"  two"`,
		`bash_command: "echo one; echo"`:             `""`,
		`bash_command: "echo out; echo err >&2"`:     `"err"`,
		`bash_command: "true"`:                       `""`,
		`bash_command: "false; echo $((6 * 7))"`:     `"42"`,
		`bash_command: 'printf "a\377<"'`:            `"a\\xff<"`,
		`bash_command: 'echo "[$(ls -A)]"; touch x'`: `"[]"`,
		`bash_command: pwd, cwd: /`:                  `"/"`,
		`bash_command: echo x, do_xcom_push: false`:  ``,

		`bash_command: 'echo $INHERITED$BARAM_SECRET_KEY'`:                                `"yes"`,
		`bash_command: 'echo $INHERITED $A', env: {A: b}`:                                 `"b"`,
		`bash_command: 'echo $INHERITED $A', env: {A: b}, append_env: true`:               `"yes b"`,
		`bash_command: 'echo $INHERITED', env: {INHERITED: "no"}, append_env: true`:       `"no"`,
		`bash_command: 'echo $AIRFLOW_CTX_TASK_ID $AIRFLOW_CTX_EXECUTION_DATE', env: {}`:  `"task 2024-03-10T00:00:00+00:00"`,
		`bash_command: 'printf "caf\351"', output_encoding: latin-1`:                      `"café"`,
		`bash_command: 'echo [9007199254740993,1.0]', output_processor: json`:             `[9007199254740993,1.0]`,
		`bash_command: ` + quote("#"+strings.Repeat("x", 200<<10)+"\necho long $(ls -A)"): `"long"`,
	} {
		b.Run(b.Task("operator: bash, "+fields)).Succeeds(t, want)
	}
}

func TestBashFailure(t *testing.T) {
	t.Parallel()
	b := runnertest.New(t, runner.Options{Limits: operators.Limits{XCom: 1000}})
	for fields, want := range map[string]string{
		`bash_command: "echo no luck; exit 3"`:                                 "exited with code 3 after printing: no luck",
		`bash_command: "exit 99", skip_on_exit_code: []`:                       "exited with code 99",
		`bash_command: "kill -9 $$"`:                                           "signal 9",
		`bash_command: pwd, cwd: /no/such/folder`:                              "cwd /no/such/folder is not a folder",
		`bash_command: 'echo {{ "\x00" }}'`:                                    "NUL",
		`bash_command: echo x, output_processor: json`:                         "is not JSON",
		`bash_command: echo x, output_encoding: morse`:                         `output_encoding "morse" is unknown`,
		`bash_command: "sleep 600", execution_timeout: 0.05`:                   "execution_timeout of 50ms",
		`bash_command: "head -c 100000 /dev/zero | tr '\\0' x"`:                "over the limit of 1000 bytes",
		`bash_command: echo 1, output_processor: json, multiple_outputs: true`: "not an object",
	} {
		b.Run(b.Task("operator: bash, "+fields)).Fails(t, want)
	}
}

func TestBashSkips(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Run(b.Task(`operator: bash, bash_command: exit 99`)).Is(t, protocol.Skipped)
	b.Run(b.Task(`operator: bash, bash_command: exit 8, skip_on_exit_code: [7, 8]`)).Is(t, protocol.Skipped)
}

func TestMultipleOutputs(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	report := b.Run(b.Task(`operator: bash, bash_command: 'echo {\"rows\":3}', output_processor: json, multiple_outputs: true`))
	report.Succeeds(t, `{"rows":3}`)
	if got := report.XCom("rows"); got != "3" {
		t.Errorf("rows is %s", got)
	}
}

func TestUploadedFiles(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads = map[string]string{
		"bin/tool.sh": "#!/bin/sh\necho tool\n",
		"windows.sh":  "\ufeffword=plain\r\necho $word-line\r\n",
		"wide.sh":     "\xff\xfep\x00w\x00d\x00",
		"legacy.sh":   "echo caf\xe9",
	}
	b.Run(b.Task(`operator: bash, bash_command: $BARAM_FILES/bin/tool.sh`)).Succeeds(t, `"tool"`)
	b.Run(b.Task(`operator: bash, bash_command: windows.sh`)).Succeeds(t, `"plain-line"`)
	b.Run(b.Task(`operator: bash, bash_command: wide.sh, cwd: /`)).Succeeds(t, `"/"`)
	b.Run(b.Task(`operator: bash, bash_command: legacy.sh`)).Fails(t, "legacy.sh is not UTF-8")
	b.Run(b.Task(`operator: bash, bash_command: 'find "$BARAM_FILES" -perm -200 | wc -l | xargs'`)).Succeeds(t, `"0"`)

	var scratch string
	_ = json.Unmarshal([]byte(b.Run(b.Task(`operator: bash, bash_command: 'mkdir a; touch a/b; chmod 500 a; pwd'`)).XCom(protocol.ReturnValue)), &scratch)
	if _, err := os.Stat(scratch); scratch == "" || !os.IsNotExist(err) {
		t.Errorf("the scratch folder %q is left: %v", scratch, err)
	}
}
