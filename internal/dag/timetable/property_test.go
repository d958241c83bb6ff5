package timetable

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// Clock changes of every shape: an hour, half an hour, two hours, at midnight, and a whole day left out.
var clockChanges = []struct{ zone, near string }{
	{"UTC", "2024-02-29"},
	{"America/New_York", "2024-03-10"}, {"America/New_York", "2024-11-03"},
	{"Europe/Berlin", "2040-03-25"}, {"Europe/Berlin", "2040-10-28"}, {"Europe/Berlin", "2040-12-31"},
	{"Australia/Lord_Howe", "2024-04-06"}, {"Australia/Lord_Howe", "2024-10-05"},
	{"Antarctica/Troll", "2024-03-31"}, {"Antarctica/Troll", "2024-10-27"},
	{"America/Santiago", "2024-04-07"}, {"America/Santiago", "2024-09-08"},
	{"Pacific/Chatham", "2024-09-28"}, {"Pacific/Apia", "2011-12-30"},
}

func randomCron(r *rand.Rand) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	return fmt.Sprintf("%s %s %s * %s",
		pick("0", "30", "*/20", "15,45", fmt.Sprint(r.IntN(60))),
		pick("*", "*/2", "0-3", "22-2", "2,3", fmt.Sprint(r.IntN(4)), fmt.Sprint(r.IntN(24))),
		pick("*", "*", "*", "*", "L", "*/2"),
		pick("*", "*", "*", "*", "SAT-SUN", "L0", "0#1"))
}

func TestIntervalsNeverOverlapInvertOrLeaveAGap(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		change := clockChanges[r.IntN(len(clockChanges))]
		date, err := time.Parse(time.DateOnly, change.near)
		if err != nil {
			t.Fatal(err)
		}
		start, end := date.Add(-time.Duration(r.Int64N(int64(day)))), date.Add(2*day)
		spec := Spec{Cron: randomCron(r), Timezone: change.zone, Start: &start, Catchup: true}
		table := mustNew(t, spec)
		spec.Catchup = false
		current := mustNew(t, spec)
		fail := func(what string, run Interval) {
			t.Helper()
			t.Fatalf("seed %d, %q in %s: %s: %v", seed, spec.Cron, change.zone, what, run)
		}

		backfill := slices.Collect(table.Between(start, end))
		all := runs(table, nil, end, len(backfill)+2)
		if !slices.Equal(all[:len(backfill)], backfill) || !all[len(backfill)].Start.After(end) {
			fail("a backfill differs from catching up", all[0])
		}
		for i, run := range all[1:] {
			last := all[i]
			if !run.End.After(run.Start) || run.Start != last.End || last.Start.Before(start) {
				fail("does not follow "+fmt.Sprint(last), run)
			}
			if prev, next, _ := table.Neighbours(run.Start); prev != last.Start || next != run.End {
				fail("searching back finds other ticks", run)
			}
			during := run.Start.Add(time.Duration(r.Int64N(int64(run.End.Sub(run.Start)))))
			if got, _ := current.Next(nil, during); got != last || table.Manual(during) != last {
				fail("the latest complete interval is wrong at "+during.String(), got)
			}
		}

		changed := mustNew(t, Spec{Cron: randomCron(r), Timezone: change.zone, Start: &start, Catchup: true})
		if run, _ := changed.Next(&all[1], end); run.Start.Before(all[1].End) || !run.End.After(run.Start) {
			fail("a new schedule overlaps "+fmt.Sprint(all[1]), run)
		}
	}
}
