package pytime

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

const (
	microsPerMinute = 60_000_000
	microsPerHour   = 60 * microsPerMinute
	microsPerDay    = 24 * microsPerHour

	// maxMicros is longer than from year 1 to 9999, and short enough that sums cannot overflow.
	maxMicros = 1e18
)

// timeDelta is Python's timedelta, or the Interval that lies between pendulum's datetimes.
type timeDelta struct {
	micros   int64
	interval bool
	dates    int64 // How many days an interval's dates are apart, which is what pendulum's in_days() counts.
	// parts is set for an interval, but not for what is computed from one.
	parts *intervalParts
}

// FormatDelta writes a length as Python prints a timedelta.
func FormatDelta(length time.Duration) string {
	return timeDelta{micros: length.Microseconds()}.String()
}

func between(from, to DateTime) timeDelta {
	switch {
	case from.pendulum || to.pendulum:
		from, to = from.asPendulum(), to.asPendulum()
	case from.location() == to.location(): // Python's own datetimes then go by the wall clock.
		from.t, to.t = from.wall(), to.wall()
	}
	dates := floorDiv(to.wall().Unix(), 86400) - floorDiv(from.wall().Unix(), 86400)
	delta := timeDelta{micros: to.t.UnixMicro() - from.t.UnixMicro(), interval: from.pendulum || to.pendulum, dates: dates}
	if delta.interval {
		delta.parts = partsBetween(from, to)
	}
	return delta
}

func microseconds(f float64) int64 {
	if math.IsNaN(f) {
		jinja.Fail("the length of time is not a number")
	}
	return bounded(int64(math.RoundToEven(max(-2*maxMicros, min(f, 2*maxMicros)))))
}

func bounded(micros int64) int64 {
	if micros > maxMicros || micros < -maxMicros {
		jinja.Fail("the length of time is too large")
	}
	return micros
}

// total sums optional amounts, each in its unit of microseconds.
func total(amounts []jinja.Value, units ...float64) int64 {
	var sum int64
	for i, amount := range amounts {
		sum += microseconds(amount.Or(0).AsFloat() * units[i])
	}
	return bounded(sum)
}

func floorDiv(a, b int64) int64 {
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1
	}
	return a / b
}

func newTimeDelta(c *jinja.Call) any {
	a := c.Bind("days?", "seconds?", "microseconds?", "milliseconds?", "minutes?", "hours?", "weeks?")
	return timeDelta{micros: total(a, microsPerDay, 1e6, 1, 1e3, microsPerMinute, microsPerHour, 7*microsPerDay)}
}

// split returns whole days and the rest. A timedelta's rest is never negative; an Interval's
// has the sign of the whole.
func (d timeDelta) split() (days, rest int64) {
	days = floorDiv(d.micros, microsPerDay)
	if d.interval {
		days = d.micros / microsPerDay
	}
	return days, d.micros - days*microsPerDay
}

func (timeDelta) TypeName() string { return "timedelta" }
func (d timeDelta) Truth() bool    { return d.micros != 0 }

func (d timeDelta) String() string {
	if d.interval {
		jinja.Fail("the time between two dates does not print as a length; use .total_seconds(), .in_hours() or .days")
	}
	days, rest := d.split()
	text := fmt.Sprintf("%d:%02d:%02d", rest/microsPerHour, rest/microsPerMinute%60, rest/1e6%60)
	if rest%1e6 != 0 {
		text += fmt.Sprintf(".%06d", rest%1e6)
	}
	switch days {
	case 0:
		return text
	case 1, -1:
		return strconv.FormatInt(days, 10) + " day, " + text
	}
	return strconv.FormatInt(days, 10) + " days, " + text
}

// deltaMethods holds the microseconds in the unit that each method counts.
var deltaMethods = map[string]int64{
	"total_seconds": 1e6, "total_minutes": microsPerMinute, "total_hours": microsPerHour, "total_days": microsPerDay,
	"in_seconds": 1e6, "in_minutes": microsPerMinute, "in_hours": microsPerHour, "in_days": microsPerDay, "in_weeks": 7 * microsPerDay,
}

func (d timeDelta) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	switch days, rest := d.split(); name {
	case "days":
		return jinja.Of(days), true
	case "seconds":
		return jinja.Of(rest / 1e6), true
	case "microseconds":
		return jinja.Of(rest % 1e6), true
	}
	unit, ok := deltaMethods[name]
	return jinja.Of(jinja.Returning(func(c *jinja.Call) any {
		c.Bind()
		if name[0] == 'i' && unit >= microsPerDay {
			return d.dates / (unit / microsPerDay)
		} else if name[0] == 'i' {
			return d.micros / unit
		}
		return float64(d.micros) / float64(unit)
	})), ok && (d.interval || name == "total_seconds")
}

func (d timeDelta) Compare(other jinja.Value) (int, bool) {
	o, ok := other.Any().(timeDelta)
	return cmp.Compare(d.micros, o.micros), ok
}

func (d timeDelta) Operate(operator string, other jinja.Value, reflected bool) (jinja.Value, bool) {
	o, isDelta := other.Any().(timeDelta)
	if !isDelta && !other.IsNumber() && operator != "neg" || reflected && operator != "*" {
		return jinja.Value{}, false
	}
	if !other.Truth() && (operator == "/" || operator == "//" || operator == "%") {
		jinja.Fail("division by zero")
	}
	if isDelta {
		operator += " timedelta"
	}
	parts := d.parts
	d.parts = nil
	switch operator {
	case "neg":
		d.micros = -d.micros
		if parts != nil {
			d.parts = parts.negated()
		}
	case "+ timedelta":
		d.micros += o.micros
	case "- timedelta":
		d.micros -= o.micros
	case "% timedelta":
		d.micros -= floorDiv(d.micros, o.micros) * o.micros
	case "/ timedelta":
		return jinja.Of(float64(d.micros) / float64(o.micros)), true
	case "// timedelta":
		return jinja.Of(floorDiv(d.micros, o.micros)), true
	case "*":
		d.micros = microseconds(float64(d.micros) * other.AsFloat())
	case "/":
		d.micros = microseconds(float64(d.micros) / other.AsFloat())
	case "//":
		d.micros = floorDiv(d.micros, int64(other.AsInt()))
	default:
		return jinja.Value{}, false
	}
	d.micros, d.dates = bounded(d.micros), d.micros/microsPerDay
	return jinja.Of(d), true
}

// relativeDelta is dateutil's. Its plural arguments add, and its singular ones replace.
type relativeDelta struct {
	months  int
	micros  int64
	fields  [7]int // From year to microsecond; -1 leaves the field as it is.
	weekday nthWeekday
}

// nthWeekday is such as MO(-1): the nth such day, counting the date itself. An n of 0 is none.
type nthWeekday struct{ day, n int }

func (nthWeekday) TypeName() string                                { return "weekday" }
func (nthWeekday) Attr(*jinja.Session, string) (jinja.Value, bool) { return jinja.Value{}, false }

func (w nthWeekday) Call(c *jinja.Call) jinja.Value {
	w.n = c.Bind("n")[0].AsInt()
	if w.n == 0 || w.n > 500_000 || w.n < -500_000 {
		jinja.Fail("a weekday's count must be a small number other than 0")
	}
	return jinja.Of(w)
}

func relativeDeltaModule() map[string]any {
	module := map[string]any{"relativedelta": jinja.Returning(newRelativeDelta)}
	for day, name := range []string{"MO", "TU", "WE", "TH", "FR", "SA", "SU"} {
		module[name] = nthWeekday{day, 1}
	}
	return module
}

func newRelativeDelta(c *jinja.Call) any {
	if len(c.Args) > 0 {
		jinja.Fail("relativedelta() takes only named arguments here, such as months=1")
	}
	a := c.Bind("years?", "months?", "weeks?", "days?", "hours?", "minutes?", "seconds?", "microseconds?",
		"year?", "month?", "day?", "hour?", "minute?", "second?", "microsecond?", "weekday?")
	r := relativeDelta{
		months: 12*a[0].Or(0).AsInt() + a[1].Or(0).AsInt(),
		micros: total(a[2:8], 7*microsPerDay, microsPerDay, microsPerHour, microsPerMinute, 1e6, 1),
	}
	for i := range r.fields {
		r.fields[i] = -1
		if !a[8+i].IsNone() {
			r.fields[i] = a[8+i].AsInt()
			if r.fields[i] < 0 {
				jinja.Fail("relativedelta's singular arguments cannot be negative; the plural ones, such as days, can")
			}
		}
	}
	if w, ok := a[15].Any().(nthWeekday); ok {
		r.weekday = w
	} else if !a[15].IsNone() {
		r.weekday = nthWeekday{weekdayArgument(a[15]), 1}
	}
	return r
}

func (relativeDelta) TypeName() string                                { return "relativedelta" }
func (relativeDelta) Attr(*jinja.Session, string) (jinja.Value, bool) { return jinja.Value{}, false }

func (r relativeDelta) times(n int) relativeDelta {
	r.months = int(microseconds(float64(r.months) * float64(n)))
	r.micros = microseconds(float64(r.micros) * float64(n))
	return r
}

func (r relativeDelta) Operate(operator string, other jinja.Value, _ bool) (jinja.Value, bool) {
	switch {
	case operator == "neg":
		return jinja.Of(r.times(-1)), true
	case operator == "*" && other.IsNumber():
		return jinja.Of(r.times(other.AsInt())), true
	}
	return jinja.Value{}, false
}

// addTo sets the year and month, adds months, sets the other fields, adds the rest and then
// finds the weekday: dateutil's order.
func (r relativeDelta) addTo(d DateTime) DateTime {
	t := d.t
	f := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}
	for i, value := range r.fields {
		if value > 0 || value == 0 && i > 2 {
			f[i] = value
			if i > 2 {
				d.kind = kindDateTime
			}
		}
	}
	if r.micros%microsPerDay != 0 {
		d.kind = kindDateTime
	}
	day := f[2]
	f[2] = 1
	first := addMonths(wallClock(f), r.months)
	d = d.onWall(first.AddDate(0, 0, min(day, daysIn(first.Year(), first.Month()))-1), d.fold).plus(r.micros)
	if w := r.weekday; w.n != 0 {
		sign := max(-1, min(1, w.n))
		d = d.plus(int64(daysTo(d.weekday(), w.day, sign)+7*(w.n-sign)) * microsPerDay)
	}
	return d
}
