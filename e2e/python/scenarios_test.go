// Package python_test runs Airflow's DAG files on a real server.
package python_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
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

// The scenarios of the first folder run on both Airflows.
const commonScenarios, airflow2Scenarios = "testdata/scenarios", "testdata/scenarios/airflow2"

var otherScenarios = flag.String("scenarios", "", "a `folder` of Airflow 2 scenarios that TestScenarios plays in place of its own")

// scenario is described in testdata/scenarios/README.md.
type scenario struct {
	Trigger struct {
		DagID       string          `json:"dag_id"`
		LogicalDate string          `json:"logical_date"`
		Conf        json.RawMessage `json:"conf"`
	}
	Variables      map[string]string
	Environment    map[string]string
	Expect         map[string]recordedRun
	ExpectAirflow3 map[string]recordedRun `json:"expect_airflow3"`

	name, source string
}

type recordedRun struct {
	State string
	Tasks map[string]struct {
		State     string
		TryNumber *int `json:"try_number"`
		XCom      map[string]json.RawMessage
	}
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		var scenarios []scenario
		isSQLite := database.URL == ""
		switch {
		case *otherScenarios != "":
			scenarios = loadScenarios(t, *otherScenarios)
		case isSQLite: // Airflow 2's own scenarios wait the longest, so they start first.
			scenarios = loadScenarios(t, airflow2Scenarios, commonScenarios)
		default:
			scenarios = loadScenarios(t, commonScenarios)
		}
		// Some tasks have a timeout of one second, so only a few run at once.
		s := start(t, harness.Options{Database: database, Flags: []string{"--parallelism", "6"}, Env: environmentOf(scenarios)})
		playScenarios(t, s, scenarios, 2)
	})
}

func loadScenarios(t *testing.T, folders ...string) []scenario {
	var scenarios []scenario
	for _, folder := range folders {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.json"))
		if len(paths) == 0 {
			t.Fatalf("%s has no scenarios", folder)
		}
		for _, path := range paths {
			stem := strings.TrimSuffix(path, ".json")
			c := scenario{name: filepath.Base(stem), source: read(t, stem+".py")}
			if err := json.Unmarshal([]byte(read(t, path)), &c); err != nil || len(c.Expect) == 0 {
				t.Fatalf("%s is not recorded (%v); run scripts/record-scenarios on it", path, err)
			}
			scenarios = append(scenarios, c)
		}
	}
	return scenarios
}

func read(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// environmentOf returns what the scenarios need in the server's environment.
func environmentOf(scenarios []scenario) []string {
	var env []string
	for _, c := range scenarios {
		for name, value := range c.Environment {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// playScenarios runs each scenario in a test of its own, as a file for Airflow 2 or 3.
func playScenarios(t *testing.T, s *harness.Server, scenarios []scenario, airflow int) {
	for _, c := range scenarios {
		if airflow == 3 {
			c = c.forAirflow3()
		}
		t.Run(c.name, func(t *testing.T) {
			s := s.For(t)
			dagIDs := c.begin(t, s, airflow)
			t.Parallel() // This returns once every scenario has begun.
			c.check(t, s, dagIDs)
		})
	}
}

// forAirflow3 replaces the one import that Airflow 3 lacks, and takes Airflow 3's result where that is another.
func (c scenario) forAirflow3() scenario {
	c.source = strings.ReplaceAll(c.source, "from airflow.datasets import Dataset", "from airflow.sdk import Asset as Dataset")
	if c.ExpectAirflow3 != nil {
		c.Expect = c.ExpectAirflow3
	}
	return c
}

// begin uploads the scenario and triggers its run. It returns the ids of its DAGs.
func (c scenario) begin(t *testing.T, s *harness.Server, airflow int) []string {
	for key, value := range c.Variables {
		s.Must(http.MethodPost, "/variables", harness.Object{"key": key, "value": value})
	}
	reply := upload(t, s, fmt.Sprint("paused=false&airflow=", airflow), map[string]string{c.name + ".py": c.source})
	var dagIDs []string
	for _, d := range reply.List("dags") {
		dagIDs = append(dagIDs, d.String("dag_id"))
	}
	s.Trigger(c.Trigger.DagID, harness.Object{"logical_date": c.Trigger.LogicalDate, "conf": c.Trigger.Conf})
	return dagIDs
}

func (c scenario) check(t *testing.T, s *harness.Server, dagIDs []string) {
	var runs map[string]harness.Object
	harness.Eventually(t, "every run to end", func() bool {
		// A run that ends during one pass may have started another, in a DAG that the pass has already seen.
		first, firstEnded := runsOf(s, dagIDs)
		second, secondEnded := runsOf(s, dagIDs)
		runs = second
		return firstEnded && secondEnded && len(first) == len(second)
	})
	got, want := slices.Sorted(maps.Keys(runs)), slices.Sorted(maps.Keys(c.Expect))
	if !slices.Equal(got, want) {
		t.Errorf("the runs are %v, want %v", got, want)
	}
	for _, name := range want {
		run, found := runs[name]
		if !found {
			continue
		}
		recorded := c.Expect[name]
		if run["state"] != recorded.State {
			t.Errorf("the run of %s is %s, want %s", name, run["state"], recorded.State)
		}
		recorded.checkTasks(t, s, s.Run(run.String("dag_id"), run.String("dag_run_id")))
	}
}

// runsOf returns the DAGs' runs under the names that a recording gives them, and whether all have ended.
func runsOf(s *harness.Server, dagIDs []string) (runs map[string]harness.Object, ended bool) {
	runs, ended = map[string]harness.Object{}, true
	for _, id := range dagIDs {
		list := s.Get("/dags/" + id + "/dagRuns?order_by=execution_date").List("dag_runs")
		for i, run := range list {
			name := id
			if len(list) > 1 {
				name += fmt.Sprintf("[%d]", i)
			}
			runs[name] = run
			ended = ended && (run["state"] == "success" || run["state"] == "failed")
		}
	}
	return runs, ended
}

func (want recordedRun) checkTasks(t *testing.T, s *harness.Server, run harness.Run) {
	got := run.Tasks()
	if len(got) != len(want.Tasks) {
		t.Errorf("%s has %d task instances, want %d", run.Path, len(got), len(want.Tasks))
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
