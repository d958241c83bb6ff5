package operators_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
)

const guardedScript = `main() { echo ran; }
if [[ "${BASH_SOURCE[0]}" == "$0" ]]; then main; fi
`

func TestAScriptRunsFromAFile(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	b.Uploads = map[string]string{
		"job.sh":    guardedScript,
		"single.sh": `if pgrep -f ` + dir + `/job >/dev/null; then echo busy; else echo alone; fi`,
		"beside.sh": `cat "$(dirname "$0")/settings"`,
	}
	if err := os.WriteFile(filepath.Join(dir, "settings"), []byte("found"), 0o600); err != nil {
		t.Fatal(err)
	}
	b.Run(b.Task(`operator: bash, bash_command: job.sh`)).Succeeds(t, `"ran"`)
	mapped := b.Task(`operator: bash, expand: {bash_command: [job.sh]}`)
	mapped.MapIndex = 0
	b.Run(mapped).Succeeds(t, `"ran"`)
	b.Run(b.Task(`operator: bash, bash_command: single.sh`)).Succeeds(t, `"alone"`)
	b.Run(b.Task(`operator: bash, bash_command: beside.sh, cwd: `+dir)).Succeeds(t, `"found"`)
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("cwd holds %v", left)
	}
	// Not even root can write there.
	b.Run(b.Task(`operator: bash, bash_command: job.sh, cwd: /dev/fd`)).Succeeds(t, `"ran"`)
}

func TestABashSensorRunsFromAFileInANewFolder(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	b.Run(b.Task(`operator: bash_sensor, bash_command: "! pgrep -f `+dir+`/job"`)).Succeeds(t, "")

	command := `[ -e seen ] && exit 9; touch seen; echo >> ` + dir + `/pokes; [ $(wc -l < ` + dir + `/pokes) = 2 ]`
	b.Run(b.Task(`operator: bash_sensor, mode: poke, poke_interval: 0.01, retry_exit_code: 1, bash_command: `+quote(command))).Succeeds(t, "")
}

func TestOutputIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	command := `seq 1000 | tee >(sleep 1.5; gzip >out.gz) >/dev/null`
	b.Run(b.Task(`operator: bash, cwd: `+dir+`, bash_command: `+quote(command))).Succeeds(t, `""`)
	b.Run(b.Task(`operator: bash, cwd: `+dir+`, bash_command: gzip -dc out.gz | tail -1`)).Succeeds(t, `"1000"`)

	b.Run(b.Task(`operator: bash, bash_command: "(sleep 0.1; echo late; exit 1) & echo early"`)).Succeeds(t, `"late"`)
	b.Run(b.Task(`operator: bash, bash_command: "sleep 600 &", execution_timeout: 0.2`)).Fails(t, "execution_timeout")
}

func TestAJobThatHasLetGoOfTheOutputRunsOn(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	command := `(for i in $(seq 6000); do [ -e go ] && break; sleep 0.01; done; touch done) >/dev/null 2>&1 &`
	b.Run(b.Task(`operator: bash, cwd: `+dir+`, bash_command: `+quote(command))).Succeeds(t, `""`)
	awaitJob := `touch go; until [ -e done ]; do sleep 0.01; done`
	b.Run(b.Task(`operator: bash, execution_timeout: 20, cwd: `+dir+`, bash_command: `+quote(awaitJob))).Succeeds(t, `""`)
}

// The expected texts are those of Python's bytes.decode(name, "backslashreplace").rstrip().
func TestOutputEncodingsArePythons(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, c := range []struct{ name, bytes, want string }{
		{"cp949", `\xb9\xd9\xb6\xf7\x8c\x63`, "바람똠"},
		{"cp949", `a\xb9`, `a\xb9`},
		{"EUC-KR", `\xb9\xd9`, "바"},
		{"utf_8", `caf\xc3\xa9 \xff\xef\xbf\xbd`, "café \\xff\uFFFD"},
		{"utf-8-sig", `\xef\xbb\xbfa`, "a"},
		{"latin-1", `\x80\xe9`, "\u0080é"},
		{"ISO 8859-9", `\x80\xf0`, "\u0080ğ"},
		{"cp1252", `\x80\x81`, `€\x81`},
		{"ascii", `a\xe9 \x1f`, `a\xe9`},
		{"cp437", `\x82`, "é"},
		{"cp932", `\x95\x97\x81\x60`, "風～"},
		{"shift_jis", `\x95\x97\x81\x60`, "風〜"},
		{"gb18030", `\xb7\xe7\x94\x39\xfc\x36`, "风😀"},
	} {
		report := b.Run(b.Task(`operator: bash, output_encoding: ` + c.name + `, bash_command: ` + quote("printf '"+c.bytes+"'")))
		report.Succeeds(t, quote(c.want))
	}
	report := b.Run(b.Task(`operator: bash, output_encoding: cp949, bash_command: 'printf "\xb9"; sleep 0.05; printf "\xd9\nend"'`))
	report.Is(t, protocol.Succeeded)
	if !strings.Contains(report.Log, "\n바\n") {
		t.Errorf("a character that came in two writes is not in the log:\n%s", report.Log)
	}
}
