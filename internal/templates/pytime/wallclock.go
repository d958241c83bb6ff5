package pytime

import (
	"time"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// How a time moves between instants and wall times. A change of clocks skips some wall times and repeats others, and
// Python and pendulum each have their own rules for those.

// location is d's zone, which is UTC for a naive time.
func (d DateTime) location() *time.Location {
	if d.skippedIn != nil {
		return d.skippedIn
	}
	return d.t.Location()
}

// wall is the wall clock labelled UTC, on which days can be counted without daylight saving.
func (d DateTime) wall() time.Time {
	_, offset := d.t.Zone()
	return d.t.UTC().Add(time.Duration(offset) * time.Second)
}

// at returns d moved to an instant. Its fold tells whether that is the second pass of its wall time.
func (d DateTime) at(t time.Time) DateTime {
	if year := t.Year(); year < 1 || year > 9999 {
		jinja.Fail("the date is outside the years 1 to 9999")
	}
	d.t, d.skippedIn = t, nil
	first := readWall(d.wall(), t.Location(), false)
	d.fold = first.exists && !first.instant.Equal(t)
	return d
}

// wallReading is a wall time taken at one of its zone's offsets.
type wallReading struct {
	instant time.Time
	// offset has that offset and its name for all time.
	offset *time.Location
	// exists tells whether the zone shows the wall time at that instant.
	exists bool
}

// readWall takes a wall time at the offset that a zone has before a nearby change of clocks, or after it.
func readWall(wall time.Time, loc *time.Location, after bool) wallReading {
	near := -24 * time.Hour
	if after {
		near = -near
	}
	name, offset := wall.Add(near).In(loc).Zone()
	instant := wall.Add(-time.Duration(offset) * time.Second).In(loc)
	_, actual := instant.Zone()
	if actual == offset {
		return wallReading{instant: instant, exists: true}
	}
	return wallReading{instant: instant, offset: time.FixedZone(name, offset)}
}

// onWall returns d moved to a wall time in its zone. One that comes twice is its first pass, or with fold its second.
// One that is skipped stays as it is in Python's own datetime. Pendulum moves it back by the gap, or with fold forward.
func (d DateTime) onWall(wall time.Time, fold bool) DateTime {
	loc := d.location()
	chosen, other := readWall(wall, loc, fold), readWall(wall, loc, !fold)
	switch {
	case chosen.exists:
		d = d.at(chosen.instant)
	case other.exists:
		d = d.at(other.instant)
	case d.pendulum:
		return d.at(other.instant)
	default:
		d = d.at(chosen.instant.In(chosen.offset))
		d.skippedIn = loc
	}
	d.fold = fold
	return d
}

// in is astimezone. A naive time is in UTC.
func (d DateTime) in(loc *time.Location) DateTime {
	if !d.naive && d.location() == loc {
		return d
	}
	d.naive = false
	return d.at(d.t.In(loc))
}

// convert is the method of pendulum's zones. It takes a naive time to be in the zone, by pendulum's rules whatever its class.
func (d DateTime) convert(loc *time.Location) DateTime {
	if !d.naive {
		return d.in(loc)
	}
	placed := DateTime{t: d.t.In(loc), kind: d.kind, pendulum: true}.onWall(d.wall(), d.fold)
	placed.pendulum = d.pendulum
	if d.pendulum && !placed.wall().Equal(d.wall()) {
		placed.fold = true // Pendulum crosses the gap by adding to the naive time, which sets it.
	}
	return placed
}

// asPendulum is pendulum.instance.
func (d DateTime) asPendulum() DateTime {
	d.pendulum = true
	return d.onWall(d.wall(), d.fold)
}
