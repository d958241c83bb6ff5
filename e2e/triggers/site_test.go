// Package triggers_test runs deferred tasks on the real binary. Each test is played for Airflow 2 here, and for Airflow 3 in
// airflow3_test.go.
package triggers_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
)

const (
	password = "password-of-the-database"
	token    = "token-of-a-variable"
)

// runtime is the Airflow that the files of testdata are loaded for.
type runtime struct {
	airflow int
	python  string
}

func airflow2(t *testing.T) runtime { return runtime{2, pythontest.Options(t).Interpreter} }

// site is a server that has the files of testdata. Their triggers write notes to a folder, and look there for what to do.
type site struct {
	*harness.Server
	runtime
	t     *testing.T
	notes string
}

// prepare returns a site whose server has yet to start.
func (r runtime) prepare(t *testing.T, options harness.Options, notes string) site {
	options.Flags = append(options.Flags, "--python", r.python, "--kill-grace", "1s")
	options.Env = append(options.Env, "NOTES="+notes, fmt.Sprint("AIRFLOW_OF_TEST=", r.airflow), "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT=600")
	s := site{harness.New(t, options), r, t, notes}
	packages := pythontest.Options(t).Dir
	s.check(os.MkdirAll(packages, 0o700))
	s.check(os.Symlink(packages, filepath.Join(s.DataDir, "python")))
	return s
}

func (r runtime) start(t *testing.T, options harness.Options) site {
	s := r.prepare(t, options, t.TempDir())
	s.Start()
	s.upload()
	return s
}

func (s site) upload() {
	s.Must(http.MethodPost, "/connections", harness.Object{"connection_id": "db", "conn_type": "postgres", "password": password})
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "api_token", "value": token})
	s.uploadWith(nil)
}

// uploadWith uploads testdata, with some files added or replaced.
func (s site) uploadWith(changed map[string]string) {
	files := map[string]string{}
	folder := os.DirFS("testdata")
	s.check(fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = string(content)
		return err
	}))
	maps.Copy(files, changed)
	if reply := s.TryUpload(fmt.Sprint("paused=false&airflow=", s.airflow), files); reply.Status != http.StatusOK {
		s.t.Fatalf("upload: %s", reply.Body)
	}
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

func (s site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s site) touch(names ...string) {
	for _, name := range names {
		s.check(os.WriteFile(filepath.Join(s.notes, name), nil, 0o600))
	}
}

func (s site) noted(name string) []string {
	content, _ := os.ReadFile(filepath.Join(s.notes, name))
	return strings.Fields(string(content))
}

func (s site) hasNoted(name, want string) {
	s.t.Helper()
	if got := strings.Join(s.noted(name), " "); got != want {
		s.t.Errorf("%s has %q, want %q", name, got, want)
	}
}

// awaitStart waits until the trigger of DAG.TASK has started so many times, and returns the process of the last.
func (s site) awaitStart(name string, times int) (pid int) {
	s.t.Helper()
	harness.Eventually(s.t, fmt.Sprint("start ", times, " of ", name), func() bool { return len(s.noted(name+".starts")) >= times })
	starts := s.noted(name + ".starts")
	pid, err := strconv.Atoi(starts[len(starts)-1])
	s.check(err)
	return pid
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

// endedInFirstTry checks the states of tasks.
func (s site) endedInFirstTry(run harness.Run, states map[string]string) {
	s.t.Helper()
	for id, state := range states {
		if task := run.Task(id); task["state"] != state || task.Int("try_number") != 1 {
			s.t.Errorf("%s is %v in try %v, want %s in try 1; its log is:\n%s", id, task["state"], task["try_number"], state, run.Log(id, 1))
		}
	}
}
