package python_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
)

func TestCheckKnowsThatTheServerMayHaveOtherSettings(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for name, text := range map[string]string{
		"dags/sales.py": "import datetime\nfrom airflow import DAG\ndag = DAG('sales', schedule='@daily', start_date=datetime.datetime(2024, 1, 1))",
		"airflow.cfg":   "[webserver]\nworkers = 9\n\n[core]\ndefault_timezone = Asia/Seoul\n",
		"server.cfg":    "[core]\ndefault_timezone = Asia/Seoul\n",
		"pickles.cfg":   "[core]\nenable_xcom_pickling = True\n",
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
		{os.DevNull, "--strict --server-settings server.cfg", 1, "server.cfg:2: warning: [core] default_timezone is at its default here"},
		{"airflow.cfg", "--server-settings absent.cfg", 1, "read the server's settings"},
		{"pickles.cfg", "--server-settings same", 1, "enable_xcom_pickling"},
	} {
		arguments := append([]string{"dags", "check", "dags", "--python", pythontest.Options(t).Interpreter}, strings.Fields(c.flags)...)
		cmd := exec.Command(harness.Binary(t), arguments...)
		config := c.config
		if !filepath.IsAbs(config) {
			config = filepath.Join(home, config)
		}
		cmd.Dir, cmd.Env = home, append(os.Environ(), "AIRFLOW_CONFIG="+config)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.code || !strings.Contains(string(output), c.want) {
			t.Errorf("with %s and %q it ended with %s, and printed:\n%s", c.config, c.flags, cmd.ProcessState, output)
		}
	}
}
