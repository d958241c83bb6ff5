package pytime

import (
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// Airflow's macros ds_add and ds_format.
var (
	DSAdd    = jinja.Returning(dsAdd)
	DSFormat = jinja.Returning(dsFormat)
)

func dsAdd(c *jinja.Call) any {
	a := c.Bind("ds", "days")
	ds := c.S.Str(a[0])
	if !a[1].Truth() {
		return ds
	}
	return DS(strptime(ds, "%Y-%m-%d").plus(microseconds(a[1].AsFloat() * microsPerDay)))
}

func dsFormat(c *jinja.Call) any {
	a := c.Bind("ds", "input_format", "output_format")
	c.S.ReserveText(len(a[2].AsString()), layoutGrowth)
	return strptime(c.S.Str(a[0]), a[1].AsString()).strftime(a[2].AsString())
}

// DS writes a date as Airflow's name and filter ds do, and the functions after it likewise.
func DS(d DateTime) string { return d.t.Format(time.DateOnly) }

// DSNoDash writes ds_nodash.
func DSNoDash(d DateTime) string { return d.t.Format("20060102") }

// TS writes ts.
func TS(d DateTime) string { return d.iso() }

// TSNoDash writes ts_nodash.
func TSNoDash(d DateTime) string { return d.t.Format("20060102T150405") }

// TSNoDashWithZone writes ts_nodash_with_tz. Airflow drops every dash, so an offset west of Greenwich loses its sign.
func TSNoDashWithZone(d DateTime) string {
	return strings.ReplaceAll(strings.ReplaceAll(d.iso(), "-", ""), ":", "")
}

// Filter makes a template's filter of a way to write a date. None stays None.
func Filter(format func(DateTime) string) jinja.Func {
	return jinja.Returning(func(c *jinja.Call) any {
		v := c.Bind("value")[0]
		if v.IsNone() {
			return nil
		}
		return format(asDateTime(v))
	})
}
