package timetable

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func mustNew(t testing.TB, spec Spec) *Timetable {
	t.Helper()
	table, err := New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// runs returns up to n runs after last, with the clock held at now.
func runs(table *Timetable, last *Interval, now time.Time, n int) (all []Interval) {
	for range n {
		run, ok := table.Next(last, now)
		if !ok {
			break
		}
		all, last = append(all, run), &run
	}
	return all
}

// at reads a UTC time in 2026, such as "03-08 07:30".
func at(text string) time.Time {
	parsed, err := time.Parse("2006-01-02 15:04", "2026-"+text)
	if err != nil {
		panic(err)
	}
	return parsed
}

func span(start, end string) Interval { return Interval{at(start), at(end)} }
func point(text string) Interval      { return span(text, text) }

func TestNext(t *testing.T) {
	start, now := new(at("01-01 00:00")), at("01-10 12:00")
	for name, c := range map[string]struct {
		spec Spec
		last *Interval
		want []Interval
	}{
		"no schedule": {Spec{Start: start}, nil, nil},
		"after a pause, only the latest complete interval": {
			Spec{Cron: "@daily", Start: start}, new(span("01-02 00:00", "01-03 00:00")),
			[]Interval{span("01-09 00:00", "01-10 00:00"), span("01-10 00:00", "01-11 00:00")},
		},
		"a new schedule bridges from the last run": {
			Spec{Cron: "0 6 * * *", Start: start, Catchup: true}, new(span("01-09 00:00", "01-10 00:00")),
			[]Interval{span("01-10 00:00", "01-10 06:00"), span("01-10 06:00", "01-11 06:00")},
		},
		"a slower schedule replays nothing": {
			Spec{Cron: "@monthly", Start: start}, new(span("01-10 11:00", "01-10 12:00")),
			[]Interval{span("01-10 12:00", "02-01 00:00"), span("02-01 00:00", "03-01 00:00")},
		},
		"after a run without an interval, the next due time is not missed": {
			Spec{Cron: "@daily", Start: start, Catchup: true}, new(point("01-01 00:00")),
			[]Interval{span("01-01 00:00", "01-02 00:00"), span("01-02 00:00", "01-03 00:00")},
		},
		"no start date, nothing to catch up": {
			Spec{Cron: "@daily", Catchup: true}, nil,
			[]Interval{span("01-09 00:00", "01-10 00:00"), span("01-10 00:00", "01-11 00:00")},
		},
		"once without a start date": {Spec{Cron: "@once"}, nil, []Interval{point("01-10 12:00")}},
		"at, catching up": {
			Spec{At: []string{"0 6 * * *"}, Start: start, Catchup: true}, nil,
			[]Interval{point("01-01 06:00"), point("01-02 06:00")},
		},
		"at, until the end date": {
			Spec{At: []string{"0 6 * * *"}, Start: start, End: new(at("01-11 05:59"))}, nil, []Interval{point("01-10 06:00")},
		},
		"at, after intervals": {
			Spec{At: []string{"@daily"}, Start: start}, new(span("01-09 00:00", "01-10 00:00")),
			[]Interval{point("01-11 00:00"), point("01-12 00:00")},
		},
		"a fixed offset": {
			Spec{At: []string{"0 9 * * *"}, Timezone: "+09:00"}, nil, []Interval{point("01-10 00:00"), point("01-11 00:00")},
		},
	} {
		if got := runs(mustNew(t, c.spec), c.last, now, 2); !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %v\nwant %v", name, got, c.want)
		}
	}
}

func TestTwoRunsEveryDayOfAYearWithClockChanges(t *testing.T) {
	table := mustNew(t, Spec{Cron: "0 6,10 * * *", Timezone: "Europe/Berlin", Start: new(at("01-01 00:00")), Catchup: true})
	for i, run := range runs(table, nil, at("12-31 00:00"), 2*365) {
		if want := time.Date(2026, 1, 1+i/2, 6+i%2*4, 0, 0, 0, table.lines[0].zone); !run.Start.Equal(want) {
			t.Fatalf("run %d starts at %v, want %v", i, run.Start, want)
		}
	}
}

func TestBetween(t *testing.T) {
	late := new(at("06-01 00:00"))
	for _, c := range []struct {
		spec Spec
		want []Interval
	}{
		{Spec{Cron: "@daily", Start: late}, []Interval{span("01-02 00:00", "01-03 00:00"), span("01-03 00:00", "01-04 00:00")}},
		{Spec{Every: Span{Length: day}, Start: late}, []Interval{span("01-01 12:00", "01-02 12:00"), span("01-02 12:00", "01-03 12:00")}},
		{Spec{At: []string{"0 12 * * *"}}, []Interval{point("01-01 12:00"), point("01-02 12:00")}},
		{Spec{Cron: "@once", Start: new(at("01-02 00:00"))}, []Interval{point("01-02 00:00")}},
		{Spec{Cron: "@once", Start: late}, nil},
		{Spec{}, nil},
	} {
		if got := slices.Collect(mustNew(t, c.spec).Between(at("01-01 12:00"), at("01-03 00:00"))); !slices.Equal(got, c.want) {
			t.Errorf("%+v:\ngot  %v\nwant %v", c.spec, got, c.want)
		}
	}
}

func TestNeighbours(t *testing.T) {
	prev, next, ok := mustNew(t, Spec{Cron: "0 0 * * MON-FRI"}).Neighbours(at("01-09 00:00"))
	if !ok || prev != at("01-08 00:00") || next != at("01-12 00:00") {
		t.Errorf("around a Friday: %v, %v, %v", prev, next, ok)
	}
	if _, _, ok := mustNew(t, Spec{Cron: "@once"}).Neighbours(at("01-09 00:00")); ok {
		t.Error("@once has neighbours")
	}
}

func TestRefusalsNameTheFault(t *testing.T) {
	for spec, want := range map[*Spec]string{
		{Cron: "45 23 * * MON, SAT"}:                     `the space in "MON, SAT" splits a list into two fields: write "MON,SAT"`,
		{Cron: "0 24 * * *"}:                             `hour field "24"`,
		{Cron: "0 1- * * *"}:                             `hour field "1-": a value is missing`,
		{Cron: "*/0 * * * *"}:                            `minute field "*/0": the step`,
		{Cron: "0 0 * * 1#6"}:                            `day-of-week field "1#6": the week`,
		{Cron: "0 0 30 2 *"}:                             `never fires: no month in the month field "2" has the day-of-month "30"`,
		{Cron: "0 0 * *"}:                                "needs five fields",
		{At: []string{"@once"}}:                          "not a repeating preset",
		{Every: Span{Length: -time.Hour}}:                "1s or more",
		{Cron: "@daily", Every: Span{Length: time.Hour}}: "keep only one",
		{Cron: "@daily", Timezone: "Seoul"}:              `unknown time zone "Seoul"`,
		{Cron: "@daily", Timezone: "Local"}:              `unknown time zone "Local"`,
	} {
		if _, err := New(*spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
}

func TestDescription(t *testing.T) {
	for spec, want := range map[*Spec]string{
		{}:                             "Only when triggered",
		{Cron: "@once"}:                "Once",
		{Every: Span{Length: 3 * day}}: "Every 3 days",
		{Cron: "@hourly"}:              "Every hour",
		{Cron: "@quarterly"}:           "At 00:00 on day 1 of the month in January, April, July, October",
		{Cron: "* * * * * 30"}:         "Every minute, at second 30",
		{Cron: "0 0 L * L5"}:           "At 00:00 on the last day of the month and the last Friday of the month",
		{Cron: "0 0 1-31 * 1"}:         "At 00:00",

		{Cron: "*/15 9-17 * * *"}: "Every 15 minutes in hour 9-17",
		{Cron: "5 * * * *"}:       "At minute 5",
		{At: []string{"0 6,18 * * 1-5"}, Timezone: "Asia/Seoul"}: "At 06:00, 18:00 on Monday-Friday (Asia/Seoul)",
	} {
		if got := mustNew(t, *spec).Description(); got != want {
			t.Errorf("%+v: got %q, want %q", spec, got, want)
		}
	}
}

func BenchmarkNext(b *testing.B) {
	table := mustNew(b, Spec{Cron: "* * * * *", Timezone: "America/New_York", Start: new(at("01-01 00:00").AddDate(-10, 0, 0))})
	now := at("06-15 12:34")
	for b.Loop() {
		table.Next(nil, now)
	}
}
