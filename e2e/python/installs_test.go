package python_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
)

// stalledInstaller stands in for uv. It begins a download, and fails once there is a file beside it.
const stalledInstaller = `#!/bin/sh
[ "$1" = venv ] && exec "$4" -m venv --without-pip "$5"
echo 'Downloading apache-airflow-core (5.0MiB)'
until [ -e "$0.fail" ]; do sleep 0.1; done
echo 'error: the index went away'
exit 1
`

func TestAPushShowsTheInstallThatItWaitsFor(t *testing.T) {
	t.Parallel()
	tools, folder := t.TempDir(), t.TempDir()
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(tools, "uv"), stalledInstaller)
	write(filepath.Join(folder, "etl.py"), "from airflow.sdk import DAG\ndag = DAG('etl')")
	write(filepath.Join(folder, "requirements.txt"), "apache-airflow>=3")
	s := harness.Start(t, harness.Options{
		Flags: []string{"--python", pythontest.Options(t).Interpreter}, Env: []string{"PATH=" + tools + ":" + os.Getenv("PATH")},
	})
	push := exec.CommandContext(t.Context(), harness.Binary(t), "dags", "push", folder)
	push.Env = append(push.Environ(), "BARAM_DATA_DIR="+s.DataDir)
	said, err := push.StderrPipe()
	if err == nil {
		err = push.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	lines, before := bufio.NewReader(said), ""
	for err == nil && !strings.Contains(before, "Downloading") {
		var line string
		line, err = lines.ReadString('\n')
		before += line
	}
	holds(t, before, "The server is installing Airflow and the packages of requirements.txt", "Downloading apache-airflow-core\n")

	write(filepath.Join(tools, "uv.fail"), "")
	after, _ := io.ReadAll(lines)
	holds(t, string(after), "the index went away")
	if err := push.Wait(); err == nil || len(s.Get("/installs").List("installs")) > 0 {
		t.Errorf("the push ended with %v, and the installs are %s", err, s.Get("/installs").Body)
	}
}
