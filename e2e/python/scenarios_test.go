// Package python_test runs Airflow's DAG files on a real server.
package python_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/pythontest"
	"github.com/baram-dev/baram/testkit/testdb"
)

// start starts a server that shares the tests' installed packages.
func start(t testing.TB, options harness.Options) *harness.Server {
	t.Helper()
	python := pythontest.Options(t)
	options.Flags = append(options.Flags, "--python", python.Interpreter)
	s := harness.New(t, options)
	if err := os.MkdirAll(python.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(python.Dir, filepath.Join(s.DataDir, "python")); err != nil {
		t.Fatal(err)
	}
	s.Start()
	return s
}

func upload(t testing.TB, s *harness.Server, query string, files map[string]string) harness.Response {
	t.Helper()
	response := s.TryUpload(query, files)
	if response.Status != http.StatusOK {
		t.Fatalf("upload: %d %s", response.Status, response.Body)
	}
	return response
}

// scenario is described in testdata/scenarios/README.md.
type scenario struct {
	Trigger struct {
		DagID       string          `json:"dag_id"`
		LogicalDate string          `json:"logical_date"`
		Conf        json.RawMessage `json:"conf"`
	}
	Variables map[string]string
	Expect    map[string]struct {
		State string
		Tasks map[string]struct {
			State     string
			TryNumber *int `json:"try_number"`
			XCom      map[string]json.RawMessage
		}
	}
	dags []string
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		// Some tasks have a timeout of one second, so only a few run at once.
		s := start(t, harness.Options{Database: database, Flags: []string{"--parallelism", "6"}})
		playScenarios(t, s, 2)
	})
}

// playScenarios runs them all as files for Airflow 2 or 3.
func playScenarios(t *testing.T, s *harness.Server, airflow int) {
	names, _ := filepath.Glob("testdata/scenarios/*.json")
	if len(names) != 40 {
		t.Fatalf("found %d scenarios", len(names))
	}
	scenarios := map[string]*scenario{}
	for _, name := range names {
		name = strings.TrimSuffix(name, ".json")
		scenarios[filepath.Base(name)] = begin(t, s, name, airflow)
	}
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		t.Run(name, func(t *testing.T) { scenarios[name].check(t, s) })
	}
}

var (
	sdkImport = regexp.MustCompile(`(?m)^from airflow\.sdk import .*\n`)
	// airflow2Imports has Airflow 2's spelling of what the scenarios take from airflow.sdk.
	airflow2Imports = map[string]string{
		"Asset":                   "datasets import Dataset as Asset",
		"DAG":                     "models import DAG",
		"Param":                   "models import Param",
		"PokeReturnValue":         "sensors.base import PokeReturnValue",
		"Variable as SdkVariable": "models import Variable as SdkVariable",
		"dag":                     "decorators import dag",
		"get_current_context":     "operators.python import get_current_context",
		"task":                    "decorators import task",
		"task_group":              "decorators import task_group",
	}
)

func withAirflow2Imports(source string) string {
	return sdkImport.ReplaceAllStringFunc(source, func(line string) (lines string) {
		_, names, _ := strings.Cut(strings.TrimSpace(line), " import ")
		for name := range strings.SplitSeq(names, ", ") {
			lines += "from airflow." + airflow2Imports[name] + "\n"
		}
		return lines
	})
}

func read(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func begin(t *testing.T, s *harness.Server, name string, airflow int) *scenario {
	c := &scenario{}
	if err := json.Unmarshal([]byte(read(t, name+".json")), c); err != nil {
		t.Fatal(err)
	}
	source := read(t, name+".py")
	if airflow == 2 {
		source = withAirflow2Imports(source)
	} else { // Airflow 3.1 still had this module.
		source = strings.ReplaceAll(source, "from airflow.datasets import Dataset", "from airflow.sdk import Asset as Dataset")
	}
	reply := upload(t, s, fmt.Sprint("paused=false&airflow=", airflow), map[string]string{filepath.Base(name) + ".py": source})
	for _, d := range reply.List("dags") {
		c.dags = append(c.dags, d.String("dag_id"))
	}
	for key, value := range c.Variables {
		s.Must(http.MethodPost, "/variables", harness.Object{"key": key, "value": value})
	}
	s.Trigger(c.Trigger.DagID, harness.Object{"logical_date": c.Trigger.LogicalDate, "conf": c.Trigger.Conf})
	return c
}

func (c *scenario) check(t *testing.T, s *harness.Server) {
	runs := map[string][]harness.Object{}
	harness.Eventually(t, "every run to end", func() bool {
		// A run that ends during one pass may have started another, in a DAG that the pass has already seen.
		for range 2 {
			for _, id := range c.dags {
				runs[id] = s.Get("/dags/" + id + "/dagRuns").List("dag_runs")
				if slices.ContainsFunc(runs[id], func(run harness.Object) bool { return run["state"] != "success" && run["state"] != "failed" }) {
					return false
				}
			}
		}
		return true
	})
	for _, id := range c.dags {
		if _, expected := c.Expect[id]; !expected && len(runs[id]) > 0 {
			t.Errorf("%s has a run", id)
		}
	}
	for id, want := range c.Expect {
		if len(runs[id]) != 1 {
			t.Fatalf("%s has %d runs", id, len(runs[id]))
		}
		if state := runs[id][0].String("state"); state != want.State {
			t.Errorf("the run of %s is %s, want %s", id, state, want.State)
		}
		run := s.Run(id, runs[id][0].String("dag_run_id"))
		got := run.Tasks()
		if len(got) != len(want.Tasks) {
			t.Errorf("%s has %d task instances, want %d", id, len(got), len(want.Tasks))
		}
		for _, task := range got {
			name, index := task.String("task_id"), task.Int("map_index")
			path := run.Path + "/taskInstances/" + name
			if index >= 0 {
				name += fmt.Sprintf("[%d]", index)
			}
			expected, try := want.Tasks[name], task.Int("try_number")
			if task["state"] != expected.State || expected.TryNumber != nil && try != *expected.TryNumber {
				log := s.Do(http.MethodGet, fmt.Sprintf("%s/logs/%d?map_index=%d", path, try, index), nil, "Accept", "text/plain")
				t.Errorf("%s is %v after try %d, want %s\n%s", name, task["state"], try, encode(expected), log.Body)
			}
			for key, value := range expected.XCom {
				var entry struct{ Value json.RawMessage }
				reply := s.Do(http.MethodGet, fmt.Sprintf("%s/xcomEntries/%s?stringify=false&map_index=%d", path, url.PathEscape(key), index), nil)
				if json.Unmarshal([]byte(reply.Body), &entry) != nil || !reflect.DeepEqual(exactly(entry.Value), exactly(value)) {
					t.Errorf("the XCom %s of %s is %s, want %s", key, name, reply.Body, value)
				}
			}
		}
	}
}

// exactly decodes JSON without rounding its numbers.
func exactly(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	return value
}

func encode(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}
