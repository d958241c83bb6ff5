package operators_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/testdb"
)

const globTree = `
mkdir -p in/2024/03 in/.hidden empty/deeper links 'odd[dir' pipes
touch in/a.csv in/b.csv 'in/[a' 'in/^' 'in/]' 'in/-' 'in/!' 'in/\' in/.c in/2024/03/b.json in/.hidden/d 'odd[dir/x]' 'in/space '
ln -s ../in/2024 links/year; ln -s nowhere broken; mkfifo pipes/p`

// sensedByPython says for each pattern whether glob finds a file, or a folder that has one in it.
const sensedByPython = `
import glob, json, os, sys
def found(path): return os.path.isfile(path) or any(names for _, _, names in os.walk(path))
print(json.dumps([any(map(found, glob.glob(pattern, recursive=index % 2))) for index, pattern in enumerate(json.load(sys.stdin))]))`

func TestFileSensorMatchesAsPythonsGlob(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	b.Run(b.Task(`operator: bash, cwd: `+dir+`, bash_command: `+quote("set -e"+globTree))).Succeeds(t, `""`)

	var patterns []string
	for _, pattern := range []string{
		"in/[a", "in/[*", "odd[dir/x]", "in/[^b].csv", "in/[^x].csv", "in/[]]", "in/[!]]", "in/[z-a]", "in/[!z-a]", "in/[\\]", "in/a.csv/",
		"in/*/", "in/space ", "in/a.csv ", "links", "links/year", "links/year/../a.csv", "links/**/b.json", "broken", "pipes", "pipes/p",
		"**/d", "**/.hidden/d", "in/[.]c", "in/**.json", "empty/**", "**", "missing/../in/a.csv", "in//a.csv", "in/a.csv/**",
	} {
		patterns = append(patterns, dir+"/"+pattern, dir+"/"+pattern)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"[", "[", "]", "]", "!", "^", "-", "-", "a", "c", "*", "?", "\\", ".csv"}
	for range 300 {
		pattern := dir + "/in/["
		for range random.IntN(6) {
			pattern += pieces[random.IntN(len(pieces))]
		}
		patterns = append(patterns, pattern)
	}

	input, _ := json.Marshal(patterns)
	python := exec.Command(testdb.Need(t, "python3"), "-c", sensedByPython)
	python.Stdin, python.Stderr = strings.NewReader(string(input)), os.Stderr
	output, err := python.Output()
	var want []bool
	if err != nil || json.Unmarshal(output, &want) != nil {
		t.Fatal(err, string(output))
	}
	for i, pattern := range patterns {
		recursive := []string{"false", "true"}[i%2]
		report := b.Run(b.Task(`operator: file_sensor, recursive: ` + recursive + `, filepath: ` + quote(pattern)))
		if report.Error != "" || want[i] != (report.Status == protocol.Succeeded) {
			name := strings.TrimPrefix(pattern, dir+string(filepath.Separator))
			t.Errorf("%q, recursive %s: got %s %s, but Python says %v", name, recursive, report.Status, report.Error, want[i])
		}
	}
}
