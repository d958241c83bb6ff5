package timetable

import (
	"sort"
	"time"
)

// The schedules that name the times at which runs are due: Airflow's trigger and events timetables.

// dueAt returns the run that is due at a time, or false if that is past the end date.
func (t *Timetable) dueAt(due time.Time) (Interval, bool) {
	return Interval{t.spec.Window.before(due), due.UTC()}, !t.isPastEnd(due)
}

// nextOfLines chooses among the next runs of each line, as Airflow does: the earliest, or without catch-up the latest of those
// whose logical date has come.
func (t *Timetable) nextOfLines(last *Interval, now time.Time) (best Interval, found bool) {
	hasCome := func(run Interval) bool { return !t.spec.Catchup && !run.Start.After(now) }
	for _, line := range t.lines {
		run, ok := t.dueAt(t.nextTick(line, last, now))
		switch {
		case !ok:
		case !found, hasCome(run) && (!hasCome(best) || run.Start.After(best.Start)), !hasCome(best) && run.Start.Before(best.Start):
			best, found = run, true
		}
	}
	return best, found
}

func (t *Timetable) nextTick(line ticks, last *Interval, now time.Time) time.Time {
	if last == nil && t.spec.Start == nil {
		return t.firstTick(line, now)
	}
	var due time.Time
	if t.spec.Start != nil {
		due = line.atOrAfter(*t.spec.Start)
	}
	if last != nil {
		due = later(due, line.nearest(last.End, forward))
	}
	if !t.spec.Catchup {
		due = later(due, line.atOrBefore(now))
	}
	return due
}

// firstTick applies run_immediately.
func (t *Timetable) firstTick(line ticks, now time.Time) time.Time {
	past, coming := line.atOrBefore(now), line.atOrAfter(now)
	grace := max(coming.Sub(past)/10, 5*time.Minute)
	if t.spec.Grace != nil {
		grace = *t.spec.Grace
	}
	if t.spec.AwaitsTick && now.Sub(past) > grace {
		return coming
	}
	return past
}

// nextFixed has no ticks to return to, so without catch-up a run that is late is due now, and the later ones count from it.
func (t *Timetable) nextFixed(last *Interval, now time.Time) time.Time {
	var due time.Time
	if t.spec.Start != nil {
		due = *t.spec.Start
	}
	if last != nil {
		due = later(due, t.after(last.End))
	}
	if !t.spec.Catchup || due.IsZero() {
		due = later(due, now)
	}
	return due
}

// nextEvent passes over all events of the past unless the DAG catches up.
func (t *Timetable) nextEvent(last *Interval, now time.Time) (Interval, bool) {
	var after time.Time
	if t.spec.Start != nil {
		after = t.spec.Start.Add(-time.Nanosecond)
	}
	if last != nil {
		after = later(after, last.End)
	}
	if !t.spec.Catchup {
		after = later(after, now.Add(-time.Nanosecond))
	}
	index := t.firstEventAfter(after)
	if index == len(t.spec.Events) {
		return Interval{}, false
	}
	return t.dueAt(t.spec.Events[index])
}

func (t *Timetable) firstEventAfter(at time.Time) int {
	return sort.Search(len(t.spec.Events), func(i int) bool { return t.spec.Events[i].After(at) })
}
