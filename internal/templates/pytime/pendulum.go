package pytime

import (
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// What pendulum 3 adds to Python's datetime.

func (d DateTime) pendulumField(name string) (any, bool) {
	t := d.t
	switch name {
	case "quarter":
		return d.quarter(), true
	case "day_of_week":
		return d.weekday(), true
	case "day_of_year":
		return t.YearDay(), true
	case "days_in_month":
		return daysIn(t.Year(), t.Month()), true
	case "week_of_year":
		_, week := t.ISOWeek()
		return week, true
	case "week_of_month":
		return (t.Day()-d.weekday()+5)/7 + 1, true
	case "int_timestamp":
		return t.Unix(), true
	case "float_timestamp":
		return d.timestamp(), true
	case "offset":
		_, offset := t.Zone()
		return offset, !d.naive
	case "offset_hours":
		_, offset := t.Zone()
		return float64(offset) / 3600, !d.naive
	case "tz", "timezone":
		return d.field("tzinfo")
	case "timezone_name":
		return d.location().String(), !d.naive
	}
	return nil, false
}

func (d DateTime) quarter() int { return (int(d.t.Month()) + 2) / 3 }

var pendulumMethods = map[string]dateMethod{
	"add":         func(d DateTime, c *jinja.Call) any { return d.add(c, 1) },
	"subtract":    func(d DateTime, c *jinja.Call) any { return d.add(c, -1) },
	"start_of":    func(d DateTime, c *jinja.Call) any { return d.edge(c.Bind("unit")[0].AsString(), false) },
	"end_of":      func(d DateTime, c *jinja.Call) any { return d.edge(c.Bind("unit")[0].AsString(), true) },
	"first_of":    func(d DateTime, c *jinja.Call) any { return d.dayOf(c, false) },
	"last_of":     func(d DateTime, c *jinja.Call) any { return d.dayOf(c, true) },
	"next":        func(d DateTime, c *jinja.Call) any { return d.toWeekday(c, 1) },
	"previous":    func(d DateTime, c *jinja.Call) any { return d.toWeekday(c, -1) },
	"format":      func(d DateTime, c *jinja.Call) any { return d.format(layoutArgument(c, "fmt")) },
	"in_timezone": inTimezone,
	"in_tz":       inTimezone,
	"set": func(d DateTime, c *jinja.Call) any {
		a := c.Bind("year?", "month?", "day?", "hour?", "minute?", "second?", "microsecond?", "tz?")
		if a[7].IsNone() { // Unlike replace, it then keeps the zone.
			return d.setFields(0, a[:7])
		}
		return d.replace(a)
	},
	"on": func(d DateTime, c *jinja.Call) any { return d.setFields(0, c.Bind("year", "month", "day")) },
	"at": func(d DateTime, c *jinja.Call) any {
		a := c.Bind("hour", "minute?", "second?", "microsecond?")
		return d.setFields(3, []jinja.Value{a[0], a[1].Or(0), a[2].Or(0), a[3].Or(0)})
	},
	"diff": func(d DateTime, c *jinja.Call) any {
		a := c.Bind("dt", "abs?")
		other := asDateTime(a[0])
		if a[1].Or(true).Truth() && other.compare(d) < 0 {
			return between(other, d)
		}
		return between(d, other)
	},
	"naive":        simple(func(d DateTime) DateTime { return DateTime{t: d.wall(), kind: d.kind, naive: true, pendulum: true} }),
	"is_leap_year": simple(func(d DateTime) bool { return daysIn(d.t.Year(), time.February) == 29 }),
	"is_dst":       simple(func(d DateTime) bool { return d.t.IsDST() }),

	"to_date_string":           formatted("YYYY-MM-DD"),
	"to_time_string":           formatted("HH:mm:ss"),
	"to_datetime_string":       formatted("YYYY-MM-DD HH:mm:ss"),
	"to_formatted_date_string": formatted("MMM DD, YYYY"),
	"to_day_datetime_string":   formatted("ddd, MMM D, YYYY h:mm A"),
	"to_atom_string":           formatted("YYYY-MM-DD[T]HH:mm:ssZ"),
	"to_w3c_string":            formatted("YYYY-MM-DD[T]HH:mm:ssZ"),
	"to_rfc2822_string":        formatted("ddd, DD MMM YYYY HH:mm:ss ZZ"),
	"to_rfc1123_string":        formatted("ddd, DD MMM YYYY HH:mm:ss ZZ"),
	"to_rfc3339_string":        simple(DateTime.iso),
	"to_iso8601_string": simple(func(d DateTime) string {
		if d.t.Location() == time.UTC {
			return strings.Replace(d.iso(), "+00:00", "Z", 1)
		}
		return d.iso()
	}),
}

func formatted(layout string) dateMethod {
	return simple(func(d DateTime) string { return d.format(layout) })
}

func inTimezone(d DateTime, c *jinja.Call) any {
	d.fold = d.fold || d.naive
	return d.convert(asZone(c.Bind("tz")[0]))
}

// setFields replaces the fields from the one at first (0 is the year) on.
func (d DateTime) setFields(first int, values []jinja.Value) DateTime {
	a := make([]jinja.Value, 8)
	copy(a[first:], values)
	if !d.naive {
		a[7] = jinja.Of(zone{d.location()})
	}
	return d.replace(a)
}

// add moves the wall clock if any unit is a day or longer, and otherwise the instant.
func (d DateTime) add(c *jinja.Call, sign int) DateTime {
	units := []string{"years?", "months?", "weeks?", "days?", "hours?", "minutes?", "seconds?", "microseconds?"}
	if d.kind == kindDate {
		units = units[:4]
	}
	a := c.Bind(units...)
	months := sign * (12*a[0].Or(0).AsInt() + a[1].Or(0).AsInt())
	micros := int64(sign) * total(a[2:], 7*microsPerDay, microsPerDay, microsPerHour, microsPerMinute, 1e6, 1)
	return d.shift(months, micros, slices.ContainsFunc(a[:4], jinja.Value.Truth))
}

func (d DateTime) shift(months int, micros int64, byWallClock bool) DateTime {
	if !byWallClock {
		return d.plus(micros)
	}
	return d.onWall(addMicros(addMonths(d.wall(), months), micros), true)
}

// span returns the wall time at which d's unit starts, and that at which the next one does.
func (d DateTime) span(unit string) (start, next time.Time) {
	wall := d.wall()
	day := wall.Truncate(24 * time.Hour)
	months := map[string]int{"month": 1, "quarter": 3, "year": 12}[unit]
	length := map[string]time.Duration{"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}[unit]
	switch {
	case length > 0:
		return wall.Truncate(length), wall.Truncate(length).Add(length)
	case months == 0:
		jinja.Fail("the unit must be second, minute, hour, day, week, month, quarter or year")
	}
	start = day.AddDate(0, -((int(day.Month()) - 1) % months), 1-day.Day())
	return start, start.AddDate(0, months, 0)
}

// What follows takes the steps that pendulum takes, and no shorter way. A step that meets a change of clocks shifts the
// time or changes its fold, and the later steps keep that.

// edge serves start_of and end_of.
func (d DateTime) edge(unit string, end bool) DateTime {
	if unit == "week" {
		day, sign := 0, -1
		if end {
			day, sign = 6, 1
		}
		if d.weekday() != day {
			d = d.edge("day", false).stepTo(day, sign)
		}
		unit = "day"
	}
	wall, next := d.span(unit)
	switch {
	case end && d.kind == kindDate:
		wall = next.AddDate(0, 0, -1)
	case end:
		wall = next.Add(-time.Microsecond)
	}
	return d.onWall(wall, d.fold)
}

func weekdayArgument(v jinja.Value) int {
	day := v.AsInt()
	if day < 0 || day > 6 {
		jinja.Fail("a day of the week is from 0, Monday, to 6")
	}
	return day
}

// daysTo counts the days from one weekday to another, forward or back as sign says.
func daysTo(from, to, sign int) int { return sign * ((sign*(to-from) + 7) % 7) }

// dayOf serves first_of and last_of.
func (d DateTime) dayOf(c *jinja.Call, last bool) DateTime {
	a := c.Bind("unit", "day_of_week?")
	month := d.endMonth(a[0].AsString(), last).edge("day", false)
	wall := month.wall()
	day, sign := 1, 1
	if last {
		day, sign = daysIn(wall.Year(), wall.Month()), -1
	}
	wall = wall.AddDate(0, 0, day-wall.Day())
	if !a[1].IsNone() {
		wall = wall.AddDate(0, 0, daysTo(DateTime{t: wall}.weekday(), weekdayArgument(a[1]), sign))
	}
	return month.onWall(wall, month.fold)
}

// endMonth moves d into the first or the last month of a unit.
func (d DateTime) endMonth(unit string, last bool) DateTime {
	wall := d.wall()
	first, length := 1, 12
	switch unit {
	case "month":
		return d
	case "quarter":
		wall, first, length = wall.AddDate(0, 0, 1-wall.Day()), 3*d.quarter()-2, 3
	case "year":
	default:
		jinja.Fail("the unit must be month, quarter or year")
	}
	month := first
	if last {
		month += length - 1
	}
	return d.onWall(wall.AddDate(0, month-int(wall.Month()), 0), d.fold)
}

// toWeekday serves next and previous.
func (d DateTime) toWeekday(c *jinja.Call, sign int) DateTime {
	a := c.Bind("day_of_week?", "keep_time?")
	day := d.weekday()
	if !a[0].IsNone() {
		day = weekdayArgument(a[0])
	}
	if !a[1].Truth() {
		d = d.edge("day", false)
	}
	return d.stepTo(day, sign)
}

// stepTo moves by a day at a time, and at least once, until it reaches a day of the week.
func (d DateTime) stepTo(day, sign int) DateTime {
	for range 14 {
		d = d.onWall(d.wall().AddDate(0, 0, sign), true)
		if d.weekday() == day {
			return d
		}
	}
	jinja.Fail("the zone %s skips a whole day here, which no step back can cross", d.location())
	return d
}
