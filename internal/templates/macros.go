package templates

import (
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// class is something that is called to make a value, and has attributes too.
type class struct {
	*object
	construct jinja.Func
}

func (k class) Call(c *jinja.Call) jinja.Value { return k.construct(c) }

// returning adapts a function that returns anything that jinja.Of takes.
func returning(f func(c *jinja.Call) any) jinja.Func {
	return func(c *jinja.Call) jinja.Value { return jinja.Of(f(c)) }
}

var macros = newObject("macros", map[string]any{
	"ds_add":    returning(dsAdd),
	"ds_format": returning(dsFormat),
	"timedelta": returning(newTimeDelta),
	"random":    returning(func(c *jinja.Call) any { c.Bind(); return rand.Float64() }),
	"datetime": class{construct: returning(newDateTime), object: newObject("datetime", map[string]any{
		"now":    returning(func(c *jinja.Call) any { return plain(time.Now(), c.Bind("tz?")[0]) }),
		"utcnow": returning(func(c *jinja.Call) any { c.Bind(); return plain(time.Now(), jinja.Value{}) }),
		"today":  returning(func(c *jinja.Call) any { c.Bind(); return plain(time.Now(), jinja.Value{}) }),
		"strptime": returning(func(c *jinja.Call) any {
			a := c.Bind("date_string", "format")
			return strptime(a[0].AsString(), a[1].AsString())
		}),
		"fromisoformat":    returning(func(c *jinja.Call) any { return parseISO(c.Bind("date_string")[0].AsString()) }),
		"fromtimestamp":    returning(fromTimestamp),
		"utcfromtimestamp": returning(fromTimestamp),
	})},
	"dateutil": newObject("macros.dateutil", map[string]any{
		"relativedelta": newObject("macros.dateutil.relativedelta", relativeDeltaModule()),
		"parser": newObject("macros.dateutil.parser", map[string]any{
			"parse":    returning(func(c *jinja.Call) any { return parseISO(c.Bind("timestr")[0].AsString()) }),
			"isoparse": returning(func(c *jinja.Call) any { return parseISO(c.Bind("dt_str")[0].AsString()) }),
		}),
		"tz": newObject("macros.dateutil.tz", map[string]any{
			"UTC":   zone{time.UTC},
			"gettz": returning(func(c *jinja.Call) any { return zone{loadZone(c.Bind("name")[0].AsString())} }),
		}),
	}),
	"json": newObject("macros.json", map[string]any{
		"loads": returning(func(c *jinja.Call) any { return c.S.FromJSON([]byte(c.Bind("s")[0].AsString())) }),
		"dumps": jinja.JSONDumps,
	}),
	"time": newObject("macros.time", map[string]any{
		"time": returning(func(c *jinja.Call) any { c.Bind(); return float64(time.Now().UnixMicro()) / 1e6 }),
		"strftime": returning(func(c *jinja.Call) any {
			return moment(time.Now()).strftime(layoutArgument(c, "format"))
		}),
	}),
	"uuid": newObject("macros.uuid", map[string]any{
		"uuid4": returning(func(c *jinja.Call) any { c.Bind(); return uuidValue(uuid.NewString()) }),
	}),
})

// isMethod knows the name of everything that can be called after a dot.
func isMethod(name string) bool {
	return dateMethods[name] != nil || pendulumMethods[name] != nil || deltaMethods[name] != 0 || macros.has(name) ||
		slices.Contains([]string{"xcom_pull", "get_uri", "json", "convert"}, name)
}

// has tells whether o, or any object under it, has the attribute.
func (o *object) has(name string) bool {
	for key, v := range o.attrs {
		if inner, ok := v.Any().(interface{ has(string) bool }); key == name || ok && inner.has(name) {
			return true
		}
	}
	return false
}

func dsAdd(c *jinja.Call) any {
	a := c.Bind("ds", "days")
	ds := c.S.Str(a[0])
	if !a[1].Truth() {
		return ds
	}
	return formatDS(strptime(ds, "%Y-%m-%d").plus(microseconds(a[1].AsFloat() * microsPerDay)))
}

func dsFormat(c *jinja.Call) any {
	a := c.Bind("ds", "input_format", "output_format")
	c.S.ReserveText(len(a[2].AsString()), layoutGrowth)
	return strptime(c.S.Str(a[0]), a[1].AsString()).strftime(a[2].AsString())
}

func fromTimestamp(c *jinja.Call) any {
	a := c.Bind("timestamp", "tz?")
	return plain(time.UnixMicro(microseconds(a[0].AsFloat()*1e6)), a[1])
}

type uuidValue string

func (uuidValue) TypeName() string   { return "UUID" }
func (u uuidValue) String() string   { return string(u) }
func (u uuidValue) JSONText() string { return string(u) }

func (u uuidValue) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	return jinja.Of(strings.ReplaceAll(string(u), "-", "")), name == "hex"
}

func formatDS(d dateTime) string       { return d.t.Format(time.DateOnly) }
func formatDSNoDash(d dateTime) string { return d.t.Format("20060102") }
func formatTSNoDash(d dateTime) string { return d.t.Format("20060102T150405") }

// Airflow drops every dash, so an offset west of Greenwich loses its sign.
func formatTSNoDashWithZone(d dateTime) string {
	return strings.ReplaceAll(strings.ReplaceAll(d.iso(), "-", ""), ":", "")
}

func dateFilter(format func(dateTime) string) jinja.Func {
	return returning(func(c *jinja.Call) any {
		v := c.Bind("value")[0]
		if v.IsNone() {
			return nil
		}
		return format(asDateTime(v))
	})
}
