//go:build airflow3

package timetable_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag/load"
	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

// answer is the run that Airflow gave at a time, if any.
type answer struct {
	Now time.Time
	Run *timetable.Interval
}

func (a answer) is(run timetable.Interval, ok bool) bool {
	if a.Run == nil || !ok {
		return a.Run == nil && !ok
	}
	return run.Start.Equal(a.Run.Start) && run.End.Equal(a.Run.End)
}

type airflowCase struct {
	Document json.RawMessage
	Steps    []answer
	Manual   answer
}

func askAirflow(t *testing.T) (cases []airflowCase) {
	home := t.TempDir()
	file := filepath.Join(home, "cases.json")
	ask := exec.CommandContext(t.Context(), airflowtest.Python(t), "testdata/ask_airflow3.py", file)
	ask.Env = []string{"AIRFLOW_HOME=" + home, "PYTHONPATH=../../../sdk/python"}
	output, err := ask.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	return cases
}

func TestStockTimetablesAnswerAsAirflow3Does(t *testing.T) {
	for seed, c := range askAirflow(t) {
		document, _, err := load.Document("d.json", c.Document, load.Options{Generated: true})
		if err != nil {
			t.Fatalf("seed %d, %s: %v", seed, c.Document, err)
		}
		table, err := document.Timetable()
		if err != nil {
			t.Fatal(err)
		}
		if got := table.Manual(c.Manual.Now); !c.Manual.is(got, true) {
			t.Errorf("seed %d, %s: a manual run at %s covers %v, want %v", seed, c.Document, c.Manual.Now, got, c.Manual.Run)
		}
		var last *timetable.Interval
		for _, step := range c.Steps {
			if got, ok := table.Next(last, step.Now); !step.is(got, ok) {
				t.Errorf("seed %d, %s: at %s, %v is followed by %v (%t), want %v", seed, c.Document, step.Now, last, got, ok, step.Run)
				break
			}
			last = step.Run
		}
	}
}
