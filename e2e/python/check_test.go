package python_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
)

func TestCheckKnowsThatTheServerMayHaveOtherSettings(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	cache := cacheWithTestsPackages(t)
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "AIRFLOW") })
	for name, text := range map[string]string{
		"dags/sales.py":       "import datetime\nfrom airflow import DAG\ndag = DAG('sales', schedule='@daily', start_date=datetime.datetime(2024, 1, 1))",
		"airflow.cfg":         "[webserver]\nworkers = 9\n\n[core]\ndefault_timezone = Asia/Seoul\n",
		"airflow/airflow.cfg": "[core]\ndefault_timezone = Asia/Seoul\n",
		"utc.cfg":             "[core]\ndefault_timezone = UTC\n",
		"server.cfg":          "[core]\ndefault_timezone = Asia/Seoul\n",
		"pickles.cfg":         "[core]\nenable_xcom_pickling = True\n",
	} {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		config, flags string
		code          int
		want          string
	}{
		{"airflow.cfg", "", 0, "airflow.cfg:5: warning: [core] default_timezone is Asia/Seoul here, and will be at its default on the server"},
		{"airflow.cfg", "--strict", 1, "1 file may give another result than in Airflow"},
		{"airflow.cfg", "--strict --server-settings same", 0, "1 run, 0 differ"},
		{"airflow.cfg", "--strict --server-settings server.cfg", 0, "1 run, 0 differ"},
		{"utc.cfg", "--strict --server-settings server.cfg", 1, "server.cfg:2: warning: [core] default_timezone is at its default here"},
		{"airflow.cfg", "--server-settings absent.cfg", 1, "read the server's settings"},
		{"utc.cfg", "--strict", 0, "1 run, 0 differ"},
		{"", "--strict", 1, "airflow/airflow.cfg:2: warning: [core] default_timezone"},
		{"", "--strict --server-settings server.cfg", 0, "1 run, 0 differ"},
		{"", "--server-settings same", 1, "only if AIRFLOW_HOME names it"},
		{"pickles.cfg", "--server-settings same", 1, "enable_xcom_pickling"},
	} {
		arguments := append([]string{"dags", "check", "dags", "--python", pythontest.Options(t).Interpreter}, strings.Fields(c.flags)...)
		cmd := exec.Command(harness.Binary(t), arguments...)
		cmd.Dir = home
		cmd.Env = append(slices.Clone(env), "HOME="+home, "XDG_CACHE_HOME="+cache)
		if c.config != "" {
			cmd.Env = append(cmd.Env, "AIRFLOW_CONFIG="+filepath.Join(home, c.config))
		}
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.code || !strings.Contains(string(output), c.want) {
			t.Errorf("with %s and %q it ended with %s, and printed:\n%s", c.config, c.flags, cmd.ProcessState, output)
		}
	}
}

// cacheWithTestsPackages returns a user's cache folder in which the command finds what the tests have installed.
func cacheWithTestsPackages(t *testing.T) string {
	cache, shared := t.TempDir(), pythontest.Options(t).Dir
	err := errors.Join(
		os.MkdirAll(shared, 0o700),
		os.Mkdir(filepath.Join(cache, "baram"), 0o700),
		os.Symlink(shared, filepath.Join(cache, "baram", "python")),
	)
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

func TestDagsTestWaitsForTheRunsCallbacks(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	source := `import pathlib, time
from airflow import DAG
from airflow.operators.empty import EmptyOperator
def note(context):
    time.sleep(0.5)
    pathlib.Path("` + folder + `/called").write_text(context["reason"])
with DAG("once", schedule=None, on_success_callback=note):
    EmptyOperator(task_id="a")`
	if err := os.WriteFile(filepath.Join(folder, "once.py"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(harness.Binary(t), "dags", "test", folder, "--python", pythontest.Options(t).Interpreter)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	holds(t, read(t, filepath.Join(folder, "called")), "success")
}
