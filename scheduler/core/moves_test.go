package core

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/models/record"
)

// rhythm is a schedule, with the due time that follows one, worked out without the timetables.
type rhythm struct {
	fields string
	after  func(due time.Time) time.Time
}

func rhythms(t *testing.T) []rhythm {
	zone, err := time.LoadLocation("America/New_York") // Its clocks change on 8 March.
	if err != nil {
		t.Fatal(err)
	}
	every := func(period time.Duration) func(time.Time) time.Time {
		return func(due time.Time) time.Time { return due.Add(period) }
	}
	nextWeekday := func(due time.Time) time.Time {
		days := map[time.Weekday]int{time.Friday: 3}[due.Weekday()]
		return due.AddDate(0, 0, max(days, 1))
	}
	return []rhythm{
		{`schedule: "0 */6 * * *"`, every(6 * time.Hour)},
		{`schedule: "30 9 * * MON-FRI"`, nextWeekday},
		{`schedule: "0 6 * * *", timezone: America/New_York`, func(due time.Time) time.Time { return due.In(zone).AddDate(0, 0, 1) }},
		{`schedule: {every: 7h}`, every(7 * time.Hour)},
		{`schedule: {every: 1d}`, every(24 * time.Hour)},
	}
}

func TestNoDueTimeRunsTwiceOrIsMissedWhenDatesChangeTheirMeaning(t *testing.T) {
	rhythms := rhythms(t)
	for seed := range uint64(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			s, rhythm := newStage(t), rhythms[r.IntN(len(rhythms))]
			playChanges(s, r, rhythm)
			checkDueTimes(s, rhythm)
		})
	}
}

// playChanges starts with a document as 0.1.0 stored it, which names no Airflow.
func playChanges(s *stage, r *rand.Rand, rhythm rhythm) {
	catchup := r.IntN(2) == 0
	source := fmt.Sprintf("a(operator: empty) | %s, catchup: %t, max_active_runs: %d", rhythm.fields, catchup, 1+r.IntN(3))
	if catchup || r.IntN(2) == 0 {
		source += fmt.Sprintf(", start_date: 2026-02-%dT%02d:00:00Z", 24+r.IntN(5), r.IntN(24))
	}
	s.upload(source)
	isAirflow3 := false
	for range 20 {
		// Whole hours often end exactly on a due time.
		span := time.Duration(r.IntN(40))*time.Hour + time.Duration(r.IntN(2)*r.IntN(3600))*time.Second
		switch step := r.IntN(8); {
		case step < 3:
			isAirflow3 = !isAirflow3
			moves := s.upload(source + map[bool]string{true: ", airflow: 3"}[isAirflow3]).Moves
			if !strings.Contains(moves, "has the logical date") {
				s.t.Fatalf("the upload's reply says %q", moves)
			}
		case step == 3:
			s.restart()
		case step == 4 && catchup: // Without catch-up, a pause or an outage is meant to miss runs.
			command(s, SetPaused{[]string{usualDAG}, r.IntN(3) > 0})
		case step == 5 && catchup:
			s.now = s.now.Add(span)
			s.restart()
		default:
			s.pass(span, false)
		}
	}
	command(s, SetPaused{[]string{usualDAG}, false})
}

func checkDueTimes(s *stage, rhythm rhythm) {
	runs := s.memory.runsOf(usualDAG, func(record.Run) bool { return true })
	slices.SortFunc(runs, func(a, b record.Run) int { return a.RunAfter.Compare(b.RunAfter) })
	ids, dates := map[string]bool{}, map[time.Time]bool{}
	due := runs[0].RunAfter
	for _, run := range runs {
		if !run.RunAfter.Equal(due) || run.State != record.Success || ids[run.RunID] || dates[run.Date()] {
			s.t.Fatalf("%s is %s and due at %s, where a run due at %s was expected", run.RunID, run.State, run.RunAfter, due)
		}
		ids[run.RunID], dates[run.Date()] = true, true

		document := s.memory.documents[s.memory.versions[usualDAG][run.Version-1].Document]
		datedDue := run.Date().Truncate(time.Second)
		if !document.IsAirflow3() {
			datedDue = rhythm.after(datedDue)
		}
		if !datedDue.Equal(due) {
			s.t.Fatalf("%s is due at %s, and version %d has given it the logical date %s", run.RunID, due, run.Version, run.Date())
		}
		due = rhythm.after(due).UTC()
	}
	if !due.After(s.now) {
		s.t.Fatalf("at %s, the run due at %s is missing", s.now, due)
	}
}

func TestAnUploadSaysWhatMoves(t *testing.T) {
	const daily, byAssets = `schedule: "@daily", start_date: 2026-01-01`, "schedule: [orders]"
	for _, c := range []struct{ before, after, want string }{
		{daily, daily + ", airflow: 3", "Runs are now dated by the time at which they are due, and no longer cover the period before it: " +
			"the run due at 2026-03-02T00:00:00Z has the logical date 2026-03-02T00:00:00Z, not 2026-03-01T00:00:00Z."},
		{daily + ", airflow: 3", daily, "Runs now cover the period before they are due, and are dated by its start: " +
			"the run due at 2026-03-02T00:00:00Z has the logical date 2026-03-01T00:00:00Z, not 2026-03-02T00:00:00Z."},
		{daily, `airflow: 3, schedule: {cron: "@daily", data_intervals: true}`,
			"The id of a scheduled run now has the time at which it is due, not its logical date."},
		{byAssets, byAssets + ", airflow: 3", "A run that assets start now has no logical date and no data interval."},
		{daily, "airflow: 3", "The DAG no longer runs by the clock. Only Airflow 2 takes a missing schedule to mean daily."},
		{"airflow: 3", daily, "The DAG now runs by the clock. Airflow 2 takes a missing schedule to mean daily."},
		{daily, daily + ", airflow: 2", ""},
		{daily, `schedule: "@hourly"`, ""},
		{`schedule: {at: "@daily"}`, `schedule: "@daily", airflow: 3`, ""},
	} {
		s := newStage(t)
		s.upload("a | " + c.before)
		if got := s.upload("a | " + c.after).Moves; got != c.want {
			t.Errorf("from %s to %s:\n got %q\nwant %q", c.before, c.after, got, c.want)
		}
	}
}
