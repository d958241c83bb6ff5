//go:build airflow3

package airflow3_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

const scenarioFolder = "testdata/scenarios"

// scenario is described in the README of scenarioFolder.
type scenario struct {
	Plugins []string
	Runs    map[string]int
	Steps   []json.RawMessage
	Replies []json.RawMessage
	Expect  map[string][]recordedRun
}

type step struct {
	Call, Until string
	Body, Has   json.RawMessage
	Status      int
	Show        []string
	Save        map[string]string
}

type recordedRun struct {
	RunType           string                  `json:"run_type"`
	State             string                  `json:"state"`
	LogicalDate       *string                 `json:"logical_date"`
	DataIntervalStart *string                 `json:"data_interval_start"`
	DataIntervalEnd   *string                 `json:"data_interval_end"`
	Tasks             map[string]recordedTask `json:"tasks"`

	path string
}

type recordedTask struct {
	State   *string         `json:"state"`
	Returns json.RawMessage `json:"returns,omitempty"`

	logPath string
}

func TestAirflow3Scenarios(t *testing.T) {
	t.Parallel()
	scenarios, files := readScenarios(t)
	server := harness.Start(t, harness.Options{
		Flags: []string{"--python", airflowtest.Python(t)},
		Env:   []string{"AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT=600"},
	})
	if reply := server.TryUpload("airflow=3&paused=true", files); reply.Status != http.StatusOK {
		t.Fatalf("upload: %s", reply.Body)
	}
	c := logIn(t, server)

	plays := map[string]func(*testing.T){}
	for name, s := range scenarios {
		plays["play/"+name] = func(t *testing.T) { s.play(c.in(t)) }
	}
	harness.Together(t, plays)
	// The runs are read last of all, so that one too many has had the most time to appear.
	for name, s := range scenarios {
		t.Run("runs/"+name, func(t *testing.T) { s.checkRuns(c.in(t)) })
	}
}

// readScenarios returns them by name, and the files of one upload that has them all.
func readScenarios(t *testing.T) (scenarios map[string]scenario, files map[string]string) {
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(scenarioFolder, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	paths, _ := filepath.Glob(scenarioFolder + "/*.py")
	if len(paths) == 0 {
		t.Fatal("there are no scenarios")
	}
	scenarios, files = map[string]scenario{}, map[string]string{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".py")
		var s scenario
		if err := json.Unmarshal([]byte(read(name+".json")), &s); err != nil || len(s.Expect) != len(s.Runs) {
			t.Fatalf("%s is not recorded (%v); run scripts/record-scenarios on it", name, err)
		}
		scenarios[name], files["dags/"+name+".py"] = s, read(name+".py")
		for _, plugin := range s.Plugins {
			files["plugins/"+plugin] = read("plugins/" + plugin)
		}
	}
	return scenarios, files
}

func (s scenario) play(c client) {
	for dagID := range s.Runs {
		c.call("PATCH /dags/"+dagID, `{"is_paused": false}`).want(http.StatusOK)
	}
	saved, replies := map[string]string{}, s.Replies
	for _, template := range s.Steps {
		var step step
		if err := json.Unmarshal(fill(template, saved), &step); err != nil {
			c.t.Fatal(err)
		}
		if step.Until != "" {
			c.until(step.Until, string(step.Has))
			continue
		}
		reply := c.call(step.Call, string(step.Body)).want(cmp.Or(step.Status, http.StatusOK))
		for name, path := range step.Save {
			saved[name] = reply.at(path)
		}
		if step.Show != nil {
			reply.has(string(replies[0]))
			replies = replies[1:]
		}
	}
	for dagID, count := range s.Runs {
		c.until("/dags/"+dagID+"/dagRuns?state=success&state=failed", fmt.Sprintf(`{"total_entries": %d}`, count))
	}
}

// fill puts saved values, which are JSON, in the place of their names in braces.
func fill(template []byte, saved map[string]string) []byte {
	text := string(template)
	for name, value := range saved {
		text = strings.ReplaceAll(text, `"{`+name+`}"`, value)
		text = strings.ReplaceAll(text, "{"+name+"}", url.PathEscape(fmt.Sprint(decode([]byte(value)))))
	}
	return []byte(text)
}

func (s scenario) checkRuns(c client) {
	for dagID, expected := range s.Expect {
		runs := readRuns(c, dagID)
		if len(runs) != len(expected) {
			c.t.Fatalf("%s has %d runs, want %d: %s", dagID, len(runs), len(expected), canonical(runs))
		}
		for i, run := range runs {
			if canonical(run) != canonical(expected[i]) {
				c.t.Errorf("%s is\n%s, want\n%s%s", run.path, canonical(run), canonical(expected[i]), logsOfDifferences(c, run, expected[i]))
			}
		}
	}
}

func canonical(value any) string { return encode(decode([]byte(encode(value)))) }

func logsOfDifferences(c client, run, expected recordedRun) (logs string) {
	for name, task := range run.Tasks {
		if canonical(task) != canonical(expected.Tasks[name]) {
			logs += "\nThe log of " + name + ":\n" + c.server.Do(http.MethodGet, task.logPath, nil, "Accept", "text/plain").Body
		}
	}
	return logs
}

func readRuns(c client, dagID string) (runs []recordedRun) {
	path := "/dags/" + dagID + "/dagRuns"
	for _, run := range c.get(path + "?order_by=id&limit=1000").want(http.StatusOK).List("dag_runs") {
		withOffset := func(name string) *string {
			if run[name] == nil {
				return nil
			}
			return new(strings.Replace(run.String(name), "Z", "+00:00", 1))
		}
		runPath := path + "/" + url.PathEscape(run.String("dag_run_id"))
		runs = append(runs, recordedRun{
			RunType: run.String("run_type"), State: run.String("state"), LogicalDate: withOffset("logical_date"),
			DataIntervalStart: withOffset("data_interval_start"), DataIntervalEnd: withOffset("data_interval_end"),
			Tasks: readTasks(c, runPath), path: runPath,
		})
	}
	afterAllDates := new("none")
	slices.SortStableFunc(runs, func(a, b recordedRun) int {
		return strings.Compare(*cmp.Or(a.LogicalDate, afterAllDates), *cmp.Or(b.LogicalDate, afterAllDates))
	})
	return runs
}

func readTasks(c client, runPath string) map[string]recordedTask {
	tasks := map[string]recordedTask{}
	for _, instance := range c.get(runPath + "/taskInstances?limit=1000").want(http.StatusOK).List("task_instances") {
		name, index := instance.String("task_id"), instance.Int("map_index")
		path := runPath + "/taskInstances/" + name
		task := recordedTask{logPath: fmt.Sprintf("%s/logs/%d?map_index=%d", path, instance.Int("try_number"), index)}
		if instance["state"] != nil {
			task.State = new(instance.String("state"))
		}
		if strings.HasPrefix(name, "say") {
			entry := c.get(fmt.Sprintf("%s/xcomEntries/return_value?map_index=%d", path, index))
			if entry.Status != http.StatusNotFound {
				task.Returns = json.RawMessage(entry.want(http.StatusOK).at("value"))
			}
		}
		if index >= 0 {
			name += fmt.Sprintf("[%d]", index)
		}
		tasks[name] = task
	}
	return tasks
}
