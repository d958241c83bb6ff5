package timetable

import "time"

// The schedules whose runs each cover one period, and are due at its end: Airflow's data interval timetables.

// nextInterval starts at the latest of three lower bounds: the start date, the last run and, without catch-up, the present.
func (t *Timetable) nextInterval(last *Interval, now time.Time) (Interval, bool) {
	var start time.Time
	if t.spec.Start != nil {
		start = t.firstFrom(*t.spec.Start)
	}
	if last != nil {
		// Another schedule may have made last. Airflow then steps back to a tick and covers some data twice. We start where
		// last ended, so that one short interval bridges to the new ticks.
		start = later(start, last.End)
	}
	if !t.spec.Catchup || start.IsZero() {
		start = later(start, t.latestComplete(now))
	}
	return Interval{start, t.after(start)}, !t.isPastEnd(start)
}

// firstFrom returns the first logical date that is not before at.
func (t *Timetable) firstFrom(at time.Time) time.Time {
	if t.kind == fixed {
		return at.UTC()
	}
	return t.lines[0].atOrAfter(at)
}

// latestComplete returns the logical date of the newest run that is due at now.
func (t *Timetable) latestComplete(now time.Time) time.Time {
	switch {
	case t.kind == betweenTicks:
		return t.before(t.lines[0].atOrBefore(now))
	case t.spec.Every.Months == 0: // Airflow counts from the Unix epoch here, not from the start date.
		micros := now.UnixMicro()
		return t.before(time.UnixMicro(micros - micros%t.spec.Every.Length.Microseconds()))
	case t.spec.Start == nil:
		return t.before(now)
	}
	// Months are added one period at a time, since a day that a short month has cut back stays so.
	end := *t.spec.Start
	for !t.after(end).After(now) {
		end = t.after(end)
	}
	return t.before(end)
}
