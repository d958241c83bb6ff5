// Package timetable says when a DAG runs and which data interval each run covers.
// It reads no clock and does no I/O: the current time is always an argument.
package timetable

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // A container image may have no zone files.
)

// Spec is a DAG's time schedule. At most one of Cron, Every, At, Events and Class is set; with none, the DAG has no time schedule.
type Spec struct {
	Cron   string      // A preset, "@once" and "@continuous" too, or a cron line. A run covers the time between two ticks.
	Every  Span        // Counted in UTC, whatever the zone's clocks do. A run covers one span, unless AtEach is set.
	At     []string    // Presets or cron lines. A run is due at each tick of any of them.
	Events []time.Time // A run is due at each. An empty list is a schedule too.
	Class  string      // A Python class gives the dates, so this package knows none.

	// AtEach has a run due each time that Every has passed, as At does for its ticks.
	AtEach bool
	// Window is how far back from its due time a run of At or AtEach covers.
	Window Span
	// AwaitsTick has the first run of At, in a DAG without Start, wait for the next tick, unless the last one was within Grace.
	// A nil Grace is a tenth of the time between the two, and at least five minutes.
	AwaitsTick bool
	Grace      *time.Duration
	// ManualAtEvents gives a manual run the latest of Events as its interval.
	ManualAtEvents bool

	Timezone string // An IANA name or an offset such as "+09:00"; "" is UTC.
	// Start and End are inclusive. They bound the logical dates of Cron and Every, and the due times of the others.
	Start, End *time.Time
	Catchup    bool
	// FillGaps makes the first run the latest that is due of those that Catchup would give, and from then on is Catchup.
	FillGaps bool
}

// Interval is the data that a run covers, in UTC. The run's logical date is Start, and it is due at End.
type Interval struct{ Start, End time.Time }

type kind int

const (
	untimed kind = iota
	once
	continuous
	betweenTicks
	fixed
	atTicks
	atFixed
	atEvents
	class
)

// Timetable is a checked Spec. It is immutable, so goroutines can share it.
type Timetable struct {
	spec  Spec
	kind  kind
	lines []ticks // One for betweenTicks, and one or more for atTicks.
}

// New checks a schedule, and refuses one that is malformed or can never fire.
func New(spec Spec) (*Timetable, error) {
	zone, err := LoadZone(spec.Timezone)
	if err != nil {
		return nil, err
	}
	t := &Timetable{spec: spec}
	t.kind, err = spec.kind()
	if err != nil {
		return nil, err
	}
	lines := spec.At
	if t.kind == betweenTicks {
		lines = []string{spec.Cron}
	}
	for _, line := range lines {
		parsed, err := parseCron(line)
		if err != nil {
			return nil, err
		}
		t.lines = append(t.lines, ticks{parsed, zone})
	}
	t.spec.Events = slices.SortedFunc(slices.Values(spec.Events), time.Time.Compare)
	return t, nil
}

func (s Spec) kind() (kind, error) {
	set := []bool{s.Cron != "", !s.Every.IsZero(), len(s.At) > 0, s.Events != nil, s.Class != ""}
	switch count := len(slices.DeleteFunc(set, func(isSet bool) bool { return !isSet })); {
	case count == 0:
		return untimed, nil
	case count > 1:
		return untimed, errors.New("cron, every, at, events and timetable each say when runs are due: keep only one")
	case IsPreset(s.Cron, "@once"):
		return once, nil
	case IsPreset(s.Cron, "@continuous"):
		return continuous, nil
	case s.Cron != "":
		return betweenTicks, nil
	case len(s.At) > 0:
		return atTicks, nil
	case s.Events != nil:
		return atEvents, nil
	case s.Class != "":
		return class, nil
	case s.Every.Months == 0 && s.Every.Length < time.Second:
		return untimed, fmt.Errorf("a schedule's interval must be 1s or more, not %s", s.Every.Length)
	case s.AtEach:
		return atFixed, nil
	}
	return fixed, nil
}

// IsPreset reports whether a line is the named preset.
func IsPreset(line, preset string) bool { return strings.EqualFold(strings.TrimSpace(line), preset) }

// Timed reports whether the passing of time starts runs.
func (t *Timetable) Timed() bool { return t.kind != untimed }

// HasIntervals reports whether each run covers the time since the one before, and so is dated one period before it is due.
func (t *Timetable) HasIntervals() bool { return t.kind == betweenTicks || t.kind == fixed }

// IsContinuous reports whether each run follows as soon as the one before has ended.
func (t *Timetable) IsContinuous() bool { return t.kind == continuous }

// IsClass reports whether a Python class gives the runs, so that Next knows none.
func (t *Timetable) IsClass() bool { return t.kind == class }

// Next returns the scheduled run after last, which is nil before the first, or false if there is none.
// The run may be due later than now. Without catch-up it is never older than the latest that is due.
func (t *Timetable) Next(last *Interval, now time.Time) (Interval, bool) {
	now = now.UTC()
	if t.fillsGaps() {
		return t.withoutGaps(last, now).Next(last, now)
	}
	switch t.kind {
	case once:
		return t.onlyRun(last, now)
	case continuous:
		return t.nextContinuous(last, now)
	case betweenTicks, fixed:
		return t.nextInterval(last, now)
	case atTicks:
		return t.nextOfLines(last, now)
	case atFixed:
		return t.dueAt(t.nextFixed(last, now))
	case atEvents:
		return t.nextEvent(last, now)
	}
	return Interval{}, false
}

// Forgets reports whether Next, asked a moment after the run that follows last is due, no longer gives that run. Whoever waits
// for such a run must ask as of its due time.
func (t *Timetable) Forgets(last *Interval) bool {
	if t.fillsGaps() {
		return last == nil
	}
	hasNoAnchor := last == nil && t.spec.Start == nil
	switch t.kind {
	case atFixed, atEvents:
		return !t.spec.Catchup || hasNoAnchor
	case atTicks:
		return hasNoAnchor && t.spec.AwaitsTick
	}
	return false
}

func (t *Timetable) onlyRun(last *Interval, now time.Time) (Interval, bool) {
	switch {
	case last != nil:
		return Interval{}, false
	case t.spec.Start != nil:
		return t.dueAt(*t.spec.Start)
	}
	return t.dueAt(now.Truncate(time.Second))
}

// shortestContinuousRun keeps a DAG whose tasks take no time from filling the database.
const shortestContinuousRun = time.Second

// nextContinuous covers the time from the last run until now.
func (t *Timetable) nextContinuous(last *Interval, now time.Time) (Interval, bool) {
	next := Interval{now, now}
	switch {
	case last != nil:
		next = Interval{last.End.UTC(), later(now, last.End.Add(shortestContinuousRun))}
	case t.spec.Start != nil:
		next = Interval{t.spec.Start.UTC(), later(now, *t.spec.Start)}
	}
	return next, !t.isPastEnd(next.End)
}

// Manual returns the data interval of a run triggered by hand: the latest complete one, if the schedule has intervals.
func (t *Timetable) Manual(at time.Time) Interval {
	at = at.UTC()
	switch {
	case t.kind == betweenTicks:
		end := t.lines[0].atOrBefore(at)
		return Interval{t.before(end), end}
	case t.kind == fixed:
		return Interval{t.before(at), at}
	case t.kind == atEvents && t.spec.ManualAtEvents && len(t.spec.Events) > 0:
		at = t.spec.Events[max(t.firstEventAfter(at)-1, 0)].UTC()
	}
	return Interval{t.spec.Window.before(at), at}
}

// Between yields, oldest first, the runs of a DAG that would catch up with from as its Start and to as its End.
// So fixed intervals count from from, as in Airflow's backfills.
func (t *Timetable) Between(from, to time.Time) iter.Seq[Interval] {
	return func(yield func(Interval) bool) {
		bounded := *t
		bounded.spec.Start, bounded.spec.End, bounded.spec.Catchup = &from, &to, true
		if t.kind == once {
			bounded.spec.Start = t.spec.Start
		}
		if t.kind == continuous || bounded.spec.Start == nil || bounded.spec.Start.Before(from) {
			return
		}
		next, ok := bounded.Next(nil, to)
		for ok && yield(next) {
			next, ok = bounded.Next(&next, to)
		}
	}
}

// Neighbours returns the schedule's ticks before and after a time, or false if it has none that repeat.
func (t *Timetable) Neighbours(at time.Time) (prev, next time.Time, ok bool) {
	if len(t.lines) == 0 && t.spec.Every.IsZero() {
		return time.Time{}, time.Time{}, false
	}
	return t.before(at), t.after(at), true
}

// DueAfter returns when the run that follows last is due, whatever Start, End and Catchup say, or false if none follows.
func (t *Timetable) DueAfter(last Interval) (time.Time, bool) {
	if t.kind == continuous {
		return time.Time{}, false
	}
	unbounded := *t
	unbounded.spec.Start, unbounded.spec.End, unbounded.spec.Catchup = nil, nil, true
	next, ok := unbounded.Next(&last, last.End)
	return next.End, ok
}

func (t *Timetable) isPastEnd(at time.Time) bool { return t.spec.End != nil && at.After(*t.spec.End) }

func (t *Timetable) after(at time.Time) time.Time {
	if len(t.lines) == 0 {
		return t.spec.Every.after(at)
	}
	return t.nearest(at, forward)
}

func (t *Timetable) before(at time.Time) time.Time {
	if len(t.lines) == 0 {
		return t.spec.Every.before(at)
	}
	return t.nearest(at, backward)
}

// nearest returns the first tick of any line strictly beyond from.
func (t *Timetable) nearest(from time.Time, dir direction) time.Time {
	best := t.lines[0].nearest(from, dir)
	for _, line := range t.lines[1:] {
		if tick := line.nearest(from, dir); dir.beyond(best, tick) {
			best = tick
		}
	}
	return best
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b.UTC()
	}
	return a.UTC()
}
