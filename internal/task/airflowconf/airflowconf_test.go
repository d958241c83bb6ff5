package airflowconf

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAVariableComesBeforeTheFile(t *testing.T) {
	home := t.TempDir()
	content := "\uFEFF[core]\r\n# default_timezone = utc\r\nDefault_Timezone: Asia/Seoul \r\nexecutor = a%%b\r\n[ui]\r\ndefault_timezone = utc\r\n"
	if err := os.WriteFile(filepath.Join(home, "airflow.cfg"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	expect := func(key, want string) {
		t.Helper()
		got, err := Get("core", key)
		if got != want || err != nil {
			t.Errorf("%s is %q (%v), want %q", key, got, err, want)
		}
	}
	t.Setenv("AIRFLOW_CONFIG", "")
	t.Setenv("AIRFLOW_HOME", filepath.Join(home, "absent"))
	expect("default_timezone", "")

	t.Setenv("AIRFLOW_HOME", home)
	expect("default_timezone", "Asia/Seoul")
	expect("executor", "a%b")

	t.Setenv("AIRFLOW__CORE__DEFAULT_TIMEZONE", "Europe/Oslo")
	expect("default_timezone", "Europe/Oslo")
}
