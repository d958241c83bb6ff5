package timetable

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"
)

type airflowInterval struct {
	Start time.Time `json:"data_interval_start"`
	End   time.Time `json:"data_interval_end"`
}

type airflowRun struct {
	airflowInterval
	Logical  time.Time `json:"logical_date"`
	RunAfter time.Time `json:"run_after"`
}

func decode[T any](t *testing.T, raw []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(raw, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// TestAirflowConformance replays answers that Apache Airflow's timetables gave.
func TestAirflowConformance(t *testing.T) {
	raw, err := os.ReadFile("testdata/schedules.json")
	if err != nil {
		t.Fatal(err)
	}
	file := decode[struct {
		Cases []struct {
			Name, Kind, Timezone string
			Schedule, Expected   json.RawMessage
			Catchup              bool
			Now                  time.Time
			Start                *time.Time `json:"start_date"`
			End                  *time.Time `json:"end_date"`
			Trigger              time.Time  `json:"trigger_time"`
		}
	}](t, raw)
	if len(file.Cases) == 0 {
		t.Fatal("no cases")
	}
	for _, c := range file.Cases {
		t.Run(c.Name, func(t *testing.T) {
			spec := Spec{Timezone: c.Timezone, Start: c.Start, End: c.End, Catchup: c.Catchup}
			if c.Schedule[0] == '"' {
				spec.Cron = decode[string](t, c.Schedule)
			} else {
				spec.Every.Length = decode[map[string]time.Duration](t, c.Schedule)["every_seconds"] * time.Second
			}
			switch c.Kind {
			case "invalid":
				// A Spec cannot tell "" or 0 from an absent schedule. Refusing those two is the document's job.
				if table, err := New(spec); err == nil && table.Timed() {
					t.Errorf("accepted as %q", table.Description())
				}
			case "manual":
				if got, want := mustNew(t, spec).Manual(c.Trigger), decode[airflowInterval](t, c.Expected); got != Interval(want) {
					t.Errorf("got %v, want %v", got, want)
				}
			default:
				var got []airflowRun
				for _, run := range runs(mustNew(t, spec), nil, c.Now, 8) {
					got = append(got, airflowRun{airflowInterval(run), run.Start, run.End})
				}
				if want := decode[[]airflowRun](t, c.Expected); !slices.Equal(got, want) {
					t.Errorf("got  %v\nwant %v", got, want)
				}
			}
		})
	}
}
