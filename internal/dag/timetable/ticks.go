package timetable

import (
	"fmt"
	"time"
)

const day = 24 * time.Hour

type direction int

const (
	forward  direction = 1
	backward direction = -1
)

// beyond reports whether a lies past b for someone travelling in this direction.
func (d direction) beyond(a, b time.Time) bool { return a.Compare(b) == int(d) }

// ticks is the set of instants at which a cron line fires in a zone. The set does not depend on where a search
// starts or which way it goes, and that is why intervals meet exactly across a clock change.
//
// A "wall" time in this package is a reading of the zone's clocks, labelled UTC.
type ticks struct {
	cron *cron
	zone *time.Location
}

// LoadZone returns the zone that a Spec's Timezone names.
func LoadZone(name string) (*time.Location, error) {
	if offset, err := time.Parse("-07:00", name); err == nil {
		_, seconds := offset.Zone()
		return time.FixedZone(name, seconds), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local { // "Local" would differ between replicas.
		return nil, fmt.Errorf("unknown time zone %q: use an IANA name such as Asia/Seoul, or an offset such as +09:00", name)
	}
	return zone, nil
}

func (t ticks) atOrBefore(at time.Time) time.Time {
	return t.nearest(at.Add(time.Nanosecond), backward)
}

func (t ticks) atOrAfter(at time.Time) time.Time {
	return t.nearest(at.Add(-time.Nanosecond), forward)
}

// nearest returns the first tick strictly beyond from. Near a clock change wall times and instants are not in the
// same order, so it tries every matching wall time that either offset could place between from and the best so far.
func (t ticks) nearest(from time.Time, dir direction) time.Time {
	var best time.Time
	found := false
	wall := t.furthestWall(from, -dir)
	for {
		wall = t.cron.seek(wall, dir)
		for _, tick := range t.instants(wall) {
			if dir.beyond(tick, from) && (!found || dir.beyond(best, tick)) {
				best, found = tick, true
			}
		}
		if found && !dir.beyond(t.furthestWall(best, dir), wall) {
			return best
		}
	}
}

// furthestWall reads at with the offsets in force a day before and a day after it, and returns the reading
// that lies further in dir.
func (t ticks) furthestWall(at time.Time, dir direction) time.Time {
	a, b := at.UTC().Add(t.offset(at.Add(-day))), at.UTC().Add(t.offset(at.Add(day)))
	if dir.beyond(a, b) {
		return a
	}
	return b
}

// instants returns when a matching wall time fires, by Airflow's rule. A line that covers all 24 hours fires whenever
// the clock shows the time: twice if it repeats, never if it is skipped. Any other line fires once: on the second
// pass of a repeated time, and later by the length of the gap for a skipped one.
func (t ticks) instants(wall time.Time) []time.Time {
	oldOffset, newOffset := t.offset(wall.Add(-day)), t.offset(wall.Add(day))
	byOld, byNew := wall.Add(-oldOffset), wall.Add(-newOffset)
	oldHolds, newHolds := t.offset(byOld) == oldOffset, t.offset(byNew) == newOffset
	hourly := t.cron.hours == hourField.all()
	switch {
	case oldHolds && newHolds && hourly:
		return []time.Time{byOld, byNew}
	case newHolds:
		return []time.Time{byNew}
	case oldHolds || !hourly:
		return []time.Time{byOld}
	default:
		return nil
	}
}

func (t ticks) offset(at time.Time) time.Duration {
	_, seconds := at.In(t.zone).Zone()
	return time.Duration(seconds) * time.Second
}
