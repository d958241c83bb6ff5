package pytime

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // A template's zones must not depend on the machine.

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// DateTime is a datetime, a date or a time of day, either Python's own or pendulum's.
type DateTime struct {
	t    time.Time // Without a zone, it is the wall clock labelled UTC.
	kind dateKind
	// naive means that it has no zone. pendulum gives it more methods, and makes it add a
	// timedelta to the instant rather than to the wall clock.
	naive, pendulum bool
	// fold is Python's: it chooses the offset of a wall time at a change of clocks. A time keeps it
	// where it has no effect, and passes it on through replace and set.
	fold bool
	// skippedIn is the zone of a wall time that the zone skips, which only Python's own datetime
	// can show. t then has a fixed offset.
	skippedIn *time.Location
}

type dateKind string

const (
	kindDateTime dateKind = "datetime"
	kindDate     dateKind = "date"
	kindTime     dateKind = "time"
)

// Moment is a time as Airflow's context has it: pendulum's, in UTC.
func Moment(t time.Time) DateTime {
	return DateTime{t: t.UTC().Truncate(time.Microsecond), kind: kindDateTime, pendulum: true}
}

// plain is a datetime of Python's own. Without a zone it shows UTC, whatever the machine's is.
func plain(t time.Time, tz jinja.Value) DateTime {
	d := DateTime{kind: kindDateTime, naive: tz.IsNone()}
	return d.at(t.Truncate(time.Microsecond).In(asZone(tz)))
}

func newDateTime(c *jinja.Call) any {
	a := c.Bind("year", "month", "day", "hour?", "minute?", "second?", "microsecond?", "tzinfo?")
	return DateTime{kind: kindDateTime, naive: true}.replace(a)
}

func asDateTime(v jinja.Value) DateTime {
	d, ok := v.Any().(DateTime)
	if !ok {
		jinja.Fail("expected a datetime but got %s; macros.datetime.fromisoformat() reads one from text", v.TypeName())
	}
	return d
}

func daysIn(year int, month time.Month) int {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// addMonths keeps the day of the month, or takes the last if there is no such day.
func addMonths(wall time.Time, months int) time.Time {
	if months > 120_000 || months < -120_000 {
		jinja.Fail("the date is outside the years 1 to 9999")
	}
	first := wall.AddDate(0, months, 1-wall.Day())
	return first.AddDate(0, 0, min(wall.Day(), daysIn(first.Year(), first.Month()))-1)
}

func addMicros(t time.Time, micros int64) time.Time {
	return time.UnixMicro(t.UnixMicro() + micros).In(t.Location())
}

// plus adds a timedelta.
func (d DateTime) plus(micros int64) DateTime {
	switch {
	case d.kind == kindDate:
		return d.at(d.t.AddDate(0, 0, int(floorDiv(micros, microsPerDay))))
	case d.pendulum && !d.naive:
		return d.at(addMicros(d.t, micros))
	}
	return d.onWall(addMicros(d.wall(), micros), d.pendulum)
}

// replace takes year, month, day, hour, minute, second, microsecond and zone, each optional.
func (d DateTime) replace(a []jinja.Value) DateTime {
	t := d.t
	fields := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}
	for i := range fields {
		if !a[i].IsNone() {
			fields[i] = a[i].AsInt()
		}
	}
	if a[7].Given() {
		d.t, d.skippedIn, d.naive = t.In(asZone(a[7])), nil, a[7].IsNone()
	}
	return d.onWall(wallClock(fields), d.fold)
}

// wallClock takes the fields from year to microsecond, and refuses any that is out of range.
func wallClock(f []int) time.Time {
	limits := []struct {
		name      string
		low, high int
	}{
		{"year", 1, 9999}, {"month", 1, 12}, {"day", 1, daysIn(f[0], time.Month(f[1]))},
		{"hour", 0, 23}, {"minute", 0, 59}, {"second", 0, 59}, {"microsecond", 0, 999_999},
	}
	for i, limit := range limits {
		if f[i] < limit.low || f[i] > limit.high {
			jinja.Fail("the %s must be from %d to %d, not %d", limit.name, limit.low, limit.high, f[i])
		}
	}
	return time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*1000, time.UTC)
}

func (d DateTime) TypeName() string { return string(d.kind) }
func (d DateTime) String() string   { return d.isoformat(" ", "auto") }
func (d DateTime) JSONText() string { return d.iso() }
func (d DateTime) iso() string      { return d.isoformat("T", "auto") }

// FormatSpec serves '{:%Y}'.format(d). Without a %, pendulum reads its own tokens.
func (d DateTime) FormatSpec(spec string) string {
	if d.pendulum && d.kind != kindDate && !strings.Contains(spec, "%") {
		return d.format(spec)
	}
	return d.strftime(spec)
}

var timespecs = map[string]string{
	"hours": "15", "minutes": "15:04", "seconds": "15:04:05", "milliseconds": "15:04:05.000", "microseconds": "15:04:05.000000",
}

func (d DateTime) isoformat(separator, timespec string) string {
	if timespec == "auto" {
		timespec = "seconds"
		if d.t.Nanosecond() != 0 {
			timespec = "microseconds"
		}
	}
	layout, ok := timespecs[timespec]
	switch {
	case !ok:
		jinja.Fail("timespec must be auto, hours, minutes, seconds, milliseconds or microseconds")
	case d.kind == kindDate:
		return DS(d)
	case d.kind == kindTime:
		return d.t.Format(layout)
	}
	return DS(d) + separator + d.t.Format(layout) + d.zoned("-07:00")
}

// zoned formats the zone or its offset, which is nothing for a naive time.
func (d DateTime) zoned(layout string) string {
	if d.naive {
		return ""
	}
	return d.t.Format(layout)
}

func (d DateTime) Compare(other jinja.Value) (int, bool) {
	o, ok := other.Any().(DateTime)
	if !ok || o.kind != d.kind || o.naive != d.naive {
		return 0, false
	}
	return d.compare(o), true
}

// compare goes by the wall clock within one zone, as Python does.
func (d DateTime) compare(o DateTime) int {
	if d.location() == o.location() {
		return d.wall().Compare(o.wall())
	}
	return d.t.Compare(o.t)
}

func (d DateTime) Operate(operator string, other jinja.Value, reflected bool) (jinja.Value, bool) {
	subtracts := operator == "-" && !reflected
	if d.kind == kindTime || operator != "+" && !subtracts {
		return jinja.Value{}, false
	}
	switch o := other.Any().(type) {
	case timeDelta:
		if o.parts != nil && d.pendulum && d.kind == kindDateTime {
			return jinja.Of(d.plusInterval(o, subtracts)), true
		}
		if subtracts && d.kind == kindDate {
			return jinja.Of(d.plus(-floorDiv(o.micros, microsPerDay) * microsPerDay)), true
		} else if subtracts {
			return jinja.Of(d.plus(-o.micros)), true
		}
		return jinja.Of(d.plus(o.micros)), true
	case relativeDelta:
		if subtracts {
			o = o.times(-1)
		}
		return jinja.Of(o.addTo(d)), true
	case DateTime:
		if o.naive != d.naive && o.kind == d.kind {
			jinja.Fail("cannot subtract a datetime with a zone and one without; add a zone with .replace(tzinfo=dag.timezone)")
		}
		return jinja.Of(between(o, d)), subtracts && o.kind == d.kind
	}
	return jinja.Value{}, false
}

func (d DateTime) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	if method := dateMethods[name]; method != nil || d.pendulum && pendulumMethods[name] != nil {
		if method == nil {
			method = pendulumMethods[name]
		}
		return jinja.Of(jinja.Returning(func(c *jinja.Call) any { return method(d, c) })), true
	}
	if v, ok := d.field(name); ok {
		return jinja.Of(v), true
	}
	v, ok := d.pendulumField(name)
	return jinja.Of(v), ok && d.pendulum
}

func (d DateTime) field(name string) (any, bool) {
	hasDate, hasTime := d.kind != kindTime, d.kind != kindDate
	switch name {
	case "year":
		return d.t.Year(), hasDate
	case "month":
		return int(d.t.Month()), hasDate
	case "day":
		return d.t.Day(), hasDate
	case "hour":
		return d.t.Hour(), hasTime
	case "minute":
		return d.t.Minute(), hasTime
	case "second":
		return d.t.Second(), hasTime
	case "microsecond":
		return d.t.Nanosecond() / 1000, hasTime
	case "fold":
		if d.fold {
			return 1, hasTime
		}
		return 0, hasTime
	case "tzinfo":
		if d.naive {
			return nil, hasTime
		}
		return zone{d.location()}, hasTime
	}
	return nil, false
}

// weekday counts from Monday as 0.
func (d DateTime) weekday() int { return (int(d.t.Weekday()) + 6) % 7 }

type dateMethod func(d DateTime, c *jinja.Call) any

// simple adapts a method that takes no arguments.
func simple[T any](get func(d DateTime) T) dateMethod {
	return func(d DateTime, c *jinja.Call) any {
		c.Bind()
		return get(d)
	}
}

// layoutGrowth is the most bytes that one byte of a layout can turn into.
const layoutGrowth = 32

func layoutArgument(c *jinja.Call, name string) string {
	layout := c.Bind(name)[0].AsString()
	c.S.ReserveText(len(layout), layoutGrowth)
	return layout
}

var dateMethods = map[string]dateMethod{
	"strftime":   func(d DateTime, c *jinja.Call) any { return d.strftime(layoutArgument(c, "format")) },
	"astimezone": func(d DateTime, c *jinja.Call) any { return d.in(asZone(c.Bind("tz?")[0])) },
	"isoformat": func(d DateTime, c *jinja.Call) any {
		a := c.Bind("sep?", "timespec?")
		if len([]rune(a[0].Or("T").AsString())) != 1 {
			jinja.Fail("the separator must be one character")
		}
		return d.isoformat(a[0].Or("T").AsString(), a[1].Or("auto").AsString())
	},
	"replace": func(d DateTime, c *jinja.Call) any {
		a := c.Bind("year?", "month?", "day?", "hour?", "minute?", "second?", "microsecond?", "tzinfo?", "fold?")
		if !a[8].IsNone() {
			d.fold = a[8].Truth()
		}
		return d.replace(a)
	},
	"date": simple(func(d DateTime) DateTime {
		return DateTime{t: d.wall().Truncate(24 * time.Hour), kind: kindDate, naive: true, pendulum: d.pendulum}
	}),
	"time": simple(func(d DateTime) DateTime {
		t := time.Date(1900, 1, 1, d.t.Hour(), d.t.Minute(), d.t.Second(), d.t.Nanosecond(), time.UTC)
		return DateTime{t: t, kind: kindTime, naive: true, pendulum: d.pendulum}
	}),
	"timestamp":  simple(DateTime.timestamp),
	"weekday":    simple(DateTime.weekday),
	"isoweekday": simple(func(d DateTime) int { return d.weekday() + 1 }),
	"toordinal":  simple(func(d DateTime) int64 { return floorDiv(d.wall().Unix(), 86400) + 719163 }),
	"ctime":      simple(func(d DateTime) string { return d.strftime("%c") }),
	"isocalendar": simple(func(d DateTime) jinja.Value {
		year, week := d.t.ISOWeek()
		return jinja.NamedTuple([]string{"year", "week", "weekday"}, jinja.Of(year), jinja.Of(week), jinja.Of(d.weekday()+1))
	}),
	"tzname": simple(DateTime.zoneName),
	"utcoffset": simple(func(d DateTime) any {
		if d.naive {
			return nil
		}
		return timeDelta{micros: d.wall().UnixMicro() - d.t.UnixMicro()}
	}),
}

func (d DateTime) timestamp() float64 { return float64(d.t.UnixMicro()) / 1e6 }

// zone is a time zone as a value.
type zone struct{ loc *time.Location }

func (zone) TypeName() string { return "time zone" }
func (z zone) String() string { return z.loc.String() }

func (z zone) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	if name == "convert" {
		return jinja.Of(jinja.Returning(func(c *jinja.Call) any {
			return asDateTime(c.Bind("dt")[0]).convert(z.loc)
		})), true
	}
	return jinja.Of(z.String()), name == "name" || name == "key"
}

// asZone takes a zone or its name. None is UTC.
func asZone(v jinja.Value) *time.Location {
	if z, ok := v.Any().(zone); ok {
		return z.loc
	}
	if v.IsNone() {
		return time.UTC
	}
	return loadZone(v.AsString())
}

// zones spares each use of a zone the reading of its rules.
var zones sync.Map

func loadZone(name string) *time.Location {
	if loc, ok := zones.Load(name); ok {
		return loc.(*time.Location)
	}
	if strings.EqualFold(name, "utc") {
		return time.UTC
	}
	// Odd spellings of a path could fill the cache, and the machine's own zone is no fixed thing.
	loc, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || strings.Contains(name, ".") || strings.Contains(name, "//") {
		jinja.Fail("%.80q is not a time zone; use an IANA name such as Asia/Seoul", name)
	}
	zones.Store(name, loc)
	return loc
}

// zoneName is the zone's abbreviation, or None for a naive time.
func (d DateTime) zoneName() any {
	name := d.zoned("MST")
	if name == "" {
		return nil
	}
	return name
}
