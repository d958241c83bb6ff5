package timetable

import (
	"testing"
	"time"
)

// A schedule is refused, or gives runs that move forward, at any time and in any zone.
func FuzzSchedule(f *testing.F) {
	for i, line := range []string{"@daily", "@once", "*/20 22-2 L * SAT-SUN", "0 6,10 29 FEB 0#1", "30 2 * * L5 15", "0 0 30 2 *"} {
		f.Add(line, uint8(i), int32(i*40_000), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, line string, place uint8, seconds int32, at bool) {
		change := clockChanges[int(place)%len(clockChanges)]
		start, _ := time.Parse(time.DateOnly, change.near)
		start = start.Add(time.Duration(seconds) * time.Second)
		spec := Spec{Cron: line, Timezone: change.zone, Start: &start, Catchup: true}
		if at {
			spec.Cron, spec.At = "", []string{line}
		}
		table, err := New(spec)
		if err != nil {
			return
		}
		table.Description()
		if manual := table.Manual(start); manual.End.After(start) || manual.End.Before(manual.Start) {
			t.Fatalf("a trigger at %v covers %v", start, manual)
		}
		all := runs(table, nil, start, 4)
		for i, run := range all {
			if run.Start.Before(start) || run.End.Before(run.Start) || i > 0 && (!run.Start.After(all[i-1].Start) || run.Start.Before(all[i-1].End)) {
				t.Fatalf("from %v: %v", start, all)
			}
		}
	})
}
