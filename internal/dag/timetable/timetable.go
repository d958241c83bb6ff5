// Package timetable says when a DAG runs and which data interval each run covers.
// It reads no clock and does no I/O: the current time is always an argument.
package timetable

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"
	_ "time/tzdata" // A container image may have no zone files.
)

// Spec is a DAG's time schedule. At most one of Cron, Every and At is set; with none, the DAG has no time schedule.
type Spec struct {
	Cron       string        // A preset, "@once" too, or a cron line. A run covers the time between two ticks.
	Every      time.Duration // Elapsed time, whatever the zone's clocks do.
	At         string        // A preset or a cron line. A run starts at its tick and covers no time.
	Timezone   string        // An IANA name or an offset such as "+09:00"; "" is UTC.
	Start, End *time.Time    // Bounds on the logical date, both inclusive.
	Catchup    bool
}

// Interval is the data that a run covers, in UTC. The run's logical date is Start, and it is due at End.
type Interval struct{ Start, End time.Time }

type kind int

const (
	untimed kind = iota
	once
	betweenTicks
	atTicks
	fixed
)

// Timetable is a checked Spec. It is immutable, so goroutines can share it.
type Timetable struct {
	spec  Spec
	kind  kind
	ticks ticks // For betweenTicks and atTicks.
}

// New checks a schedule, and refuses one that is malformed or can never fire.
func New(spec Spec) (*Timetable, error) {
	zone, err := LoadZone(spec.Timezone)
	if err != nil {
		return nil, err
	}
	t := &Timetable{spec: spec, ticks: ticks{zone: zone}}
	switch {
	case spec.Cron != "" && spec.At != "", spec.Every != 0 && spec.Cron+spec.At != "":
		return nil, errors.New("a schedule is a cron line, an interval (every) or a trigger time (at): keep only one")
	case strings.EqualFold(strings.TrimSpace(spec.Cron), "@once"):
		t.kind = once
	case spec.Cron != "":
		t.kind = betweenTicks
		t.ticks.cron, err = parseCron(spec.Cron)
	case spec.At != "":
		t.kind = atTicks
		t.ticks.cron, err = parseCron(spec.At)
	case spec.Every >= time.Second:
		t.kind = fixed
	case spec.Every != 0:
		err = fmt.Errorf("a schedule's interval must be 1s or more, not %s", spec.Every)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Timed reports whether the passing of time starts runs.
func (t *Timetable) Timed() bool { return t.kind != untimed }

// Next returns the scheduled run after last, which is nil before the first, or false if there is none.
// The run may be due later than now. Without catch-up it is never older than the latest complete interval.
func (t *Timetable) Next(last *Interval, now time.Time) (Interval, bool) {
	var start time.Time
	switch {
	case t.kind == untimed, t.kind == once && last != nil:
		return Interval{}, false
	case t.kind == once && t.spec.Start != nil:
		start = *t.spec.Start
	case t.kind == once:
		start = now.Truncate(time.Second)
	default:
		start = t.nextStart(last, now)
	}
	if t.spec.End != nil && start.After(*t.spec.End) {
		return Interval{}, false
	}
	return t.startingAt(start), true
}

// nextStart is the latest of three lower bounds: the start date, the last run and, without catch-up, the present.
func (t *Timetable) nextStart(last *Interval, now time.Time) time.Time {
	var start time.Time
	notBefore := func(bound time.Time) {
		if bound.After(start) {
			start = bound
		}
	}
	if t.spec.Start != nil {
		notBefore(t.firstFrom(*t.spec.Start))
	}
	if last != nil {
		notBefore(t.resume(*last))
	}
	if !t.spec.Catchup || start.IsZero() {
		notBefore(t.latestComplete(now))
	}
	return start
}

// resume returns the earliest logical date that may follow last, which another schedule may have made.
// After such a change Airflow steps back to a tick and covers some data twice. We start where last ended,
// so that one short interval bridges to the new ticks.
func (t *Timetable) resume(last Interval) time.Time {
	switch {
	case last.End.Equal(last.Start):
		return t.after(last.End) // A DAG has one run per logical date.
	case t.kind == atTicks:
		return t.after(last.End) // A run started at last.End already.
	default:
		return last.End
	}
}

// latestComplete returns the logical date of the newest run that is due at now.
func (t *Timetable) latestComplete(now time.Time) time.Time {
	switch t.kind {
	case fixed: // Airflow counts from the Unix epoch here, not from the start date.
		micros := now.UnixMicro()
		return time.UnixMicro(micros - micros%t.spec.Every.Microseconds()).Add(-t.spec.Every)
	case atTicks:
		return t.ticks.atOrBefore(now)
	default:
		return t.before(t.ticks.atOrBefore(now))
	}
}

// Manual returns the data interval of a run triggered by hand: the latest complete one, if the schedule has intervals.
func (t *Timetable) Manual(at time.Time) Interval {
	at = at.UTC()
	switch t.kind {
	case betweenTicks:
		end := t.ticks.atOrBefore(at)
		return Interval{t.before(end), end}
	case fixed:
		return Interval{t.before(at), at}
	default:
		return Interval{at, at}
	}
}

// Between yields, oldest first, the intervals whose logical date is in [from, to], whatever Catchup, Start and End say.
// Fixed intervals count from from, as in Airflow's backfills.
func (t *Timetable) Between(from, to time.Time) iter.Seq[Interval] {
	return func(yield func(Interval) bool) {
		switch t.kind {
		case untimed:
		case once:
			if at := t.spec.Start; at != nil && !at.Before(from) && !at.After(to) {
				yield(t.startingAt(*at))
			}
		default:
			start := t.firstFrom(from)
			for !start.After(to) && yield(t.startingAt(start)) {
				start = t.after(start)
			}
		}
	}
}

// Neighbours returns the logical dates before and after logical, or false if the schedule does not repeat.
func (t *Timetable) Neighbours(logical time.Time) (prev, next time.Time, ok bool) {
	if t.kind == untimed || t.kind == once {
		return time.Time{}, time.Time{}, false
	}
	return t.before(logical), t.after(logical), true
}

func (t *Timetable) startingAt(start time.Time) Interval {
	start = start.UTC()
	if t.kind == once || t.kind == atTicks {
		return Interval{start, start}
	}
	return Interval{start, t.after(start)}
}

// firstFrom returns the first logical date that is not before at.
func (t *Timetable) firstFrom(at time.Time) time.Time {
	if t.kind == fixed {
		return at
	}
	return t.after(at.Add(-time.Nanosecond))
}

func (t *Timetable) after(at time.Time) time.Time {
	if t.kind == fixed {
		return at.Add(t.spec.Every).UTC()
	}
	return t.ticks.nearest(at, forward)
}

func (t *Timetable) before(at time.Time) time.Time {
	if t.kind == fixed {
		return at.Add(-t.spec.Every).UTC()
	}
	return t.ticks.nearest(at, backward)
}
