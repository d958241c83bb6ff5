package timetable

import "time"

// The schedules that start at their latest run, and from then on miss none.

func (t *Timetable) fillsGaps() bool { return t.spec.FillGaps && !t.spec.Catchup }

// withoutGaps returns a timetable with no FillGaps that gives the same run after last.
func (t *Timetable) withoutGaps(last *Interval, now time.Time) *Timetable {
	plain := *t
	plain.spec.FillGaps, plain.spec.Catchup = false, true
	switch {
	case last != nil:
	case t.kind == atEvents:
		if passed := t.firstEventAfter(now); passed > 0 {
			plain.startNoEarlierThan(t.spec.Events[passed-1])
		}
	case t.kind == atFixed && t.spec.Start != nil:
		_, due := t.lastSteps(now)
		plain.startNoEarlierThan(due)
	case t.kind == fixed && t.spec.Start != nil:
		start, _ := t.lastSteps(now)
		plain.startNoEarlierThan(start)
	default: // Ticks are the same whether or not the DAG catches up.
		plain.spec.Catchup = false
	}
	return &plain
}

func (t *Timetable) startNoEarlierThan(at time.Time) {
	if t.spec.Start == nil || at.After(*t.spec.Start) {
		t.spec.Start = &at
	}
}

// lastSteps counts spans from Start up to now, and returns the last two times. Neither is before Start.
func (t *Timetable) lastSteps(now time.Time) (previous, latest time.Time) {
	latest = t.spec.Start.UTC()
	if length := t.spec.Every.Length.Microseconds(); t.spec.Every.Months == 0 {
		// All but the last step are taken at once. Microseconds reach further back than a time.Duration does.
		steps := max((now.UnixMicro()-latest.UnixMicro())/length-1, 0)
		latest = time.UnixMicro(latest.UnixMicro() + steps*length).UTC()
	}
	previous = latest
	for !t.after(latest).After(now) {
		previous, latest = latest, t.after(latest)
	}
	return previous, latest
}
