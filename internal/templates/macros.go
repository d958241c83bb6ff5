package templates

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/internal/templates/pytime"
)

// class is something that is called to make a value, and has attributes too.
type class struct {
	*object
	construct jinja.Func
}

func (k class) Call(c *jinja.Call) jinja.Value { return k.construct(c) }

var macros = newObject("macros", map[string]any{
	"ds_add":    pytime.DSAdd,
	"ds_format": pytime.DSFormat,
	"timedelta": pytime.NewTimeDelta,
	"random":    jinja.Returning(func(c *jinja.Call) any { c.Bind(); return rand.Float64() }),
	"datetime":  class{construct: pytime.NewDateTime, object: newObject("datetime", pytime.DateTimeClass)},
	"dateutil": newObject("macros.dateutil", map[string]any{
		"relativedelta": newObject("macros.dateutil.relativedelta", pytime.RelativeDeltaModule),
		"parser":        newObject("macros.dateutil.parser", pytime.ParserModule),
		"tz":            newObject("macros.dateutil.tz", pytime.TZModule),
	}),
	"json": newObject("macros.json", map[string]any{
		"loads": jinja.Returning(func(c *jinja.Call) any { return c.S.FromJSON([]byte(c.Bind("s")[0].AsString())) }),
		"dumps": jinja.JSONDumps,
	}),
	"time": newObject("macros.time", pytime.TimeModule),
	"uuid": newObject("macros.uuid", map[string]any{
		"uuid4": jinja.Returning(func(c *jinja.Call) any { c.Bind(); return uuidValue(uuid.NewString()) }),
	}),
})

// isMethod knows the name of everything that can be called after a dot.
func isMethod(name string) bool {
	return pytime.IsMethod(name) || macros.has(name) || slices.Contains([]string{"xcom_pull", "get_uri", "json", "convert"}, name)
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

type uuidValue string

func (uuidValue) TypeName() string   { return "UUID" }
func (u uuidValue) String() string   { return string(u) }
func (u uuidValue) JSONText() string { return string(u) }

func (u uuidValue) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	return jinja.Of(strings.ReplaceAll(string(u), "-", "")), name == "hex"
}
