// Package pytime is the dates and times that a template sees: Python's datetime and timedelta, pendulum's DateTime,
// dateutil's relativedelta, and Airflow's macros and filters for them. Like the package jinja, it fails by jinja.Fail.
package pytime

import (
	"time"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// The constructors of datetime.datetime and datetime.timedelta.
var (
	NewDateTime  = jinja.Returning(newDateTime)
	NewTimeDelta = jinja.Returning(newTimeDelta)
)

// DateTimeClass holds the attributes of the class datetime.datetime.
var DateTimeClass = map[string]any{
	"now":    jinja.Returning(func(c *jinja.Call) any { return plain(time.Now(), c.Bind("tz?")[0]) }),
	"utcnow": jinja.Returning(naiveNow),
	"today":  jinja.Returning(naiveNow),
	"strptime": jinja.Returning(func(c *jinja.Call) any {
		a := c.Bind("date_string", "format")
		return strptime(a[0].AsString(), a[1].AsString())
	}),
	"fromisoformat":    isoParser("date_string"),
	"fromtimestamp":    jinja.Returning(fromTimestamp),
	"utcfromtimestamp": jinja.Returning(fromTimestamp),
}

// The attributes of dateutil's modules, and of Python's module time.
var (
	RelativeDeltaModule = relativeDeltaModule()
	ParserModule        = map[string]any{"parse": isoParser("timestr"), "isoparse": isoParser("dt_str")}
	TZModule            = map[string]any{
		"UTC":   zone{time.UTC},
		"gettz": jinja.Returning(func(c *jinja.Call) any { return Zone(c.Bind("name")[0].AsString()) }),
	}
	TimeModule = map[string]any{
		"time":     jinja.Returning(unixNow),
		"strftime": jinja.Returning(func(c *jinja.Call) any { return Moment(time.Now()).strftime(layoutArgument(c, "format")) }),
	}
)

// Zone returns the time zone that has an IANA name.
func Zone(name string) jinja.Value { return jinja.Of(zone{loadZone(name)}) }

// IsMethod reports whether a date, a time or a duration has a method.
func IsMethod(name string) bool {
	return dateMethods[name] != nil || pendulumMethods[name] != nil || deltaMethods[name] != 0
}

func naiveNow(c *jinja.Call) any {
	c.Bind()
	return plain(time.Now(), jinja.Value{})
}

func unixNow(c *jinja.Call) any {
	c.Bind()
	return float64(time.Now().UnixMicro()) / 1e6
}

// isoParser returns a function whose one argument has a name.
func isoParser(argument string) jinja.Func {
	return jinja.Returning(func(c *jinja.Call) any { return parseISO(c.Bind(argument)[0].AsString()) })
}

func fromTimestamp(c *jinja.Call) any {
	a := c.Bind("timestamp", "tz?")
	return plain(time.UnixMicro(microseconds(a[0].AsFloat()*1e6)), a[1])
}
