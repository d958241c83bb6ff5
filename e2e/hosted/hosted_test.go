//go:build airflow3

// Package hosted_test runs Airflow 3 files on the real binary and Airflow's own task SDK.
package hosted_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
	"github.com/baram-dev/baram/testkit/mailtest"
)

// site is a server with an upload from testdata. Its tasks write their notes to a folder.
type site struct {
	*harness.Server
	t      *testing.T
	notes  string
	python string
	// minor is that of Airflow's release. BARAM_TEST_AIRFLOW3 may name an older one than the pinned.
	minor int
	inbox <-chan mailtest.Received
}

// since holds the first minor release of Airflow 3 that can load a file, for those that 3.1 cannot.
var since = map[string]int{"dags/policy.py": 3}

func start(t *testing.T, options harness.Options, project string, only ...string) site {
	t.Helper()
	notes := t.TempDir()
	options.Flags = append(options.Flags, "--python", airflowtest.Python(t), "--kill-grace", "2s")
	options.Env = append(options.Env, "NOTES="+notes, "AIRFLOW__CORE__ALLOWED_DESERIALIZATION_CLASSES=airflow.* unusual_prefix_*",
		"AIRFLOW__CORE__TASK_SUCCESS_OVERTIME=600", "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT=600")
	// Airflow 3.1 finds its mail server in the settings, and later releases in the connection.
	smtp, inbox := mailtest.Start(t, mailtest.Plain)
	options.Env = append(options.Env, "AIRFLOW__SMTP__SMTP_HOST="+smtp.Host, fmt.Sprint("AIRFLOW__SMTP__SMTP_PORT=", smtp.Port),
		"AIRFLOW__SMTP__SMTP_STARTTLS=False")
	s := site{harness.Start(t, options), t, notes, airflowtest.Python(t), airflowtest.Minor(t), inbox}
	s.Must(http.MethodPost, "/connections", harness.Object{
		"connection_id": "smtp_default", "conn_type": "smtp", "host": smtp.Host, "port": smtp.Port, "login": smtp.Login,
		"password": smtp.Password, "extra": smtp.Extra,
	})
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "colour", "value": "green"})

	files := map[string]string{}
	folder := os.DirFS(filepath.Join("testdata", project))
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		isLeftOut := len(only) > 0 && strings.HasPrefix(path, "dags/") && !slices.Contains(only, filepath.Base(path))
		if err != nil || entry.IsDir() || isLeftOut || since[path] > s.minor {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if reply := s.TryUpload("airflow=3", files); reply.Status != http.StatusOK {
		t.Fatalf("upload: %s", reply.Body)
	}
	return s
}

// part runs a subtest on the same server, beside the others.
func (s site) part(name string, test func(site)) {
	s.t.Run(name, func(t *testing.T) {
		t.Parallel()
		own := s
		own.Server, own.t = s.For(t), t
		test(own)
	})
}

// returns checks what tasks have returned, as JSON.
func (s site) returns(run harness.Run, want map[string]string) {
	s.t.Helper()
	for id, text := range want {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			s.t.Fatal(err)
		}
		got, _ := json.Marshal(s.Do(http.MethodGet, run.Path+"/taskInstances/"+id+"/xcomEntries/return_value?stringify=false", nil).Object["value"])
		if expected, _ := json.Marshal(value); string(got) != string(expected) {
			s.t.Errorf("%s returned %s, want %s; its log is:\n%s", id, got, expected, run.Log(id, 1))
		}
	}
}

// states checks the states of tasks. Those of a mapped task's instances are joined by spaces.
func (s site) states(run harness.Run, want map[string]string) {
	s.t.Helper()
	got := map[string][]string{}
	for _, task := range run.Tasks() {
		id := task.String("task_id")
		got[id] = append(got[id], task.String("state"))
	}
	for id, state := range want {
		if strings.Join(got[id], " ") != state {
			log := s.Do(http.MethodGet, run.Path+"/taskInstances/"+id+"/logs/1", nil, "Accept", "text/plain").Body
			s.t.Errorf("%s is %v, want %s; its log is:\n%s", id, got[id], state, log)
		}
	}
}

func (s site) holds(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (s site) lacks(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// noted returns the lines of a file of notes, joined by commas.
func (s site) noted(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.notes, name))
	return strings.ReplaceAll(strings.TrimSpace(string(content)), "\n", ", ")
}

// calledBack waits for the callbacks that the server owes to a DAG whose run has ended, and checks the notes.
func (s site) calledBack(dagID string, want map[string]string) {
	s.t.Helper()
	harness.Eventually(s.t, "the callbacks", func() bool {
		return s.Get("/webhookDeliveries?state=pending&dag_id="+dagID).Int("total_entries") == 0
	})
	for name, lines := range want {
		if got := s.noted(strings.TrimSuffix(dagID+"."+name, ".")); got != lines {
			s.t.Errorf("%q noted %q, want %q; the deliveries are %s", name, got, lines, s.Get("/webhookDeliveries?dag_id="+dagID).Body)
		}
	}
}
