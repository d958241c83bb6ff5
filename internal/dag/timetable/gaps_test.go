package timetable

import (
	"slices"
	"testing"
	"time"
)

// With FillGaps, the runs are those of Catchup without all but the last of those that are due.
func TestFillGapsStartsAtTheLatestRun(t *testing.T) {
	start := at("01-31 06:30")
	for name, spec := range map[string]Spec{
		"cron":          {Cron: "0 6 * * *", Timezone: "Europe/Berlin"},
		"at":            {At: []string{"0 6 * * 1"}, Window: Span{Length: time.Hour}},
		"every":         {Every: Span{Length: 36 * time.Hour}},
		"months":        {Every: Span{Months: 1}},
		"due each time": {Every: Span{Length: 36 * time.Hour}, AtEach: true},
		"events":        {Events: []time.Time{at("01-01 00:00"), at("02-02 00:00"), at("03-03 00:00"), at("06-06 00:00")}},
	} {
		spec.Start = &start
		caughtUp, filled := spec, spec
		caughtUp.Catchup, filled.FillGaps = true, true
		for _, now := range []time.Time{at("01-15 00:00"), start, at("02-01 18:30"), at("02-28 06:30"), at("04-30 12:00")} {
			all := runs(mustNew(t, caughtUp), nil, now, 200)
			firstAhead := slices.IndexFunc(all, func(run Interval) bool { return run.End.After(now) })
			want := all[max(firstAhead-1, 0):]
			if got := runs(mustNew(t, filled), nil, now, len(want)); !slices.Equal(got, want) {
				t.Errorf("%s at %s: begins with %v, want %v", name, now, got[:min(len(got), 2)], want[0])
			}
			if got, _ := mustNew(t, filled).Next(&all[0], now); got != all[1] {
				t.Errorf("%s at %s: goes on with %v, want %v", name, now, got, all[1])
			}
		}
	}
}
