//go:build airflow2

package python_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// Every scenario must give Airflow's result as it is, and again with no task in Go. Local settings keep a file's tasks in
// Python, even if they are empty.
func TestRealAirflow2ScenariosInGoAndInPython(t *testing.T) {
	scenarios := loadScenarios(t, airflow2Scenarios, teamScenarios, commonScenarios)
	localSettings := t.TempDir()
	if err := os.WriteFile(filepath.Join(localSettings, "airflow_local_settings.py"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for way, path := range map[string]string{"go": "", "python": localSettings} {
		t.Run(way, func(t *testing.T) {
			env := append(environmentOf(scenarios), "PYTHONPATH="+path)
			s := start(t, harness.Options{Flags: []string{"--parallelism", "6"}, Env: env})
			t.Run("play", func(t *testing.T) { playScenarios(t, s, scenarios, 2) })

			natives := countNatives(s)
			if (natives > 0) != (way == "go") {
				t.Errorf("%d tasks are native", natives)
			}
			t.Logf("%d tasks are native", natives)
		})
	}
}

// teamScenarios were written and recorded without a look at Baram.
const teamScenarios = "testdata/scenarios/teams"

// countNatives leaves out the empty tasks, which Airflow does not run either.
func countNatives(s *harness.Server) (natives int) {
	for offset := 0; ; offset += 100 {
		dags := s.Get(fmt.Sprint("/dags?limit=100&offset=", offset)).List("dags")
		if len(dags) == 0 {
			return natives
		}
		for _, d := range dags {
			for _, task := range s.Get("/dags/" + d.String("dag_id") + "/tasks").List("tasks") {
				if task["runtime"] == "go" && !strings.HasPrefix(task.String("runtime_reason"), "It does nothing") {
					natives++
				}
			}
		}
	}
}
