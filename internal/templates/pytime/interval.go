package pytime

import (
	"time"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// intervalParts is an Interval on the calendar. Pendulum adds these, and not its length: the interval from 1 January to
// 1 February moves a time by a month. All have the interval's sign.
type intervalParts struct {
	months, days int
	clock        time.Duration
	// isUnsure marks an interval between two zones with an end that lies in another month in UTC. Pendulum miscounts its days.
	isUnsure bool
}

func (p *intervalParts) negated() *intervalParts {
	return &intervalParts{months: -p.months, days: -p.days, clock: -p.clock, isUnsure: p.isUnsure}
}

func partsBetween(from, to DateTime) *intervalParts {
	if from.compare(to) > 0 {
		return partsBetween(to, from).negated()
	}
	const day = 24 * time.Hour
	start, end := from.wall(), to.wall()
	if from.location() != to.location() || start.Truncate(day).Equal(end.Truncate(day)) {
		// Pendulum drops the folds here.
		start, end = from.onWall(start, false).t.UTC(), to.onWall(end, false).t.UTC()
	}
	p := &intervalParts{
		months: 12*(end.Year()-start.Year()) + int(end.Month()-start.Month()),
		days:   end.Day() - start.Day(),
		clock:  end.Sub(end.Truncate(day)) - start.Sub(start.Truncate(day)),
	}
	p.isUnsure = from.location() != to.location() && (start.Month() != from.t.Month() || end.Month() != to.t.Month())
	if p.clock < 0 {
		p.clock += day
		p.days--
	}
	if p.days >= 0 {
		return p
	}
	thisMonth, lastMonth := daysIn(end.Year(), end.Month()), daysIn(end.Year(), end.Month()-1)
	switch {
	case p.days == thisMonth-lastMonth: // As from the last day of a month to that of the next, which is a whole month.
		p.days = 0
		return p
	case p.days < thisMonth-lastMonth:
		p.days += max(lastMonth, start.Day())
	default:
		p.days += lastMonth
	}
	p.months--
	return p
}

// plusInterval adds or subtracts the difference of two of pendulum's datetimes.
func (d DateTime) plusInterval(interval timeDelta, subtracts bool) DateTime {
	p := interval.parts
	if p.isUnsure {
		jinja.Fail("this interval lies between two zones, so its months are unclear; put both ends in one with .in_timezone()")
	}
	if subtracts { // Pendulum takes away the months, and then the whole length too.
		return d.shift(-p.months, -interval.micros, p.months != 0)
	}
	days := p.days
	if days < 0 && interval.micros > -microsPerDay { // It takes the sign from the length's whole days, and 0 counts as positive.
		days = -days
	}
	return d.shift(p.months, int64(days)*microsPerDay+p.clock.Microseconds(), p.months != 0 || days != 0)
}
