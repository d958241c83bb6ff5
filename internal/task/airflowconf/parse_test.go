package airflowconf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func getFrom(t *testing.T, content string) (string, error) {
	path := filepath.Join(t.TempDir(), "airflow.cfg")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AIRFLOW_CONFIG", path)
	return Get("core", "user")
}

func TestAFileIsReadAsAirflowReadsIt(t *testing.T) {
	t.Setenv("TEAM", "sales")
	for content, want := range map[string]string{
		"[core]\ruser = etl\r":                             "etl",
		"[core]\n  a = 1\n  user: etl \n\n":                "etl",
		"[core]\nlist =\n  [1, 2]\nuser = etl":             "etl",
		"[core]\nuser = etl\nnote = x\n  user = other":     "etl",
		"[core]\nuser = a,\n; why\n  b":                    "a,\nb",
		"[DEFAULT]\nuser = etl\n[core]":                    "etl",
		"[core]\nbase = etl\nuser = %(base)s_%%(base)s_5%": "etl_%(base)s_5%",
		"[core]\nuser = ${TEAM}_$TEAM$NO_SUCH_VARIABLE":    "sales_sales$NO_SUCH_VARIABLE",
	} {
		got, err := getFrom(t, content)
		if got != want || err != nil {
			t.Errorf("%q gave %q, %v, want %q", content, got, err, want)
		}
	}
}

func TestAFileThatAirflowRefusesIsAnError(t *testing.T) {
	for content, want := range map[string]string{
		"\xff\xfe[\x00c\x00":  "not UTF-8",
		"user = etl":          "line 1 comes before any [section]",
		"[core]\nuser etl":    "line 2 is neither",
		"[a]\nb = 1\n[core\n": "line 3 is neither",
	} {
		_, err := getFrom(t, content)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}
