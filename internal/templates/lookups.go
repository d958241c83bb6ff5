package templates

import (
	"cmp"
	"encoding/json"

	"github.com/baram-dev/baram/internal/connect/connuri"
	"github.com/baram-dev/baram/internal/templates/jinja"
)

// maxLookups bounds the queries that one render can cause.
const maxLookups = 10_000

func (n *names) source() Source {
	if n.ctx.Source == nil {
		jinja.Fail("variables, connections, XComs and earlier runs are not available in this field")
	}
	n.lookups++
	if n.lookups > maxLookups {
		jinja.Fail("the template makes more than %d lookups; move this work into the task", maxLookups)
	}
	return n.ctx.Source
}

func (n *names) previousSuccess() *Run {
	if n.previous == nil {
		run, err := n.source().PreviousSuccess()
		if err != nil {
			jinja.Fail("read the previous successful run: %w", err)
		}
		n.previous = cmp.Or(run, &Run{})
	}
	return n.previous
}

// accessor is var.value, var.json, conn or a response's headers: any attribute is a key.
type accessor struct {
	typeName string
	find     func(key string) (jinja.Value, bool)
}

func (a *accessor) TypeName() string { return a.typeName + " lookup" }

// Attr fails on a missing key, as Airflow does: the default filter does not catch that.
func (a *accessor) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	if name == "get" {
		return jinja.Of(a.get), true
	}
	return a.require(name), true
}

func (a *accessor) require(key string) jinja.Value {
	v, ok := a.find(key)
	if !ok {
		jinja.Fail("there is no %s %.80q; create it, or give a fallback with .get(name, fallback)", a.typeName, key)
	}
	return v
}

func (a *accessor) get(c *jinja.Call) jinja.Value {
	// Airflow calls the fallback default_conn for a connection.
	args := c.Bind("key", "default?", "default_conn?")
	fallback := args[1].Or(args[2])
	if !fallback.Given() && a.typeName == "variable" {
		return a.require(args[0].AsString())
	}
	if v, ok := a.find(args[0].AsString()); ok {
		return v
	}
	return fallback.Or(nil)
}

func (n *names) variableAccessors() any {
	reader := func(convert func(text string) jinja.Value) jinja.Value {
		return jinja.Of(&accessor{"variable", func(key string) (jinja.Value, bool) {
			if text := n.variable(key); text != nil {
				return convert(*text), true
			}
			return jinja.Value{}, false
		}})
	}
	accessors := &jinja.Dict{}
	accessors.Set("json", reader(func(text string) jinja.Value { return n.s.FromJSON([]byte(text)) }))
	accessors.Set("value", reader(func(text string) jinja.Value { return jinja.Of(text) }))
	return accessors
}

func (n *names) variable(key string) *string {
	text, known := n.variables[key]
	if known {
		return text
	}
	n.relays = true
	value, found, err := n.source().Variable(key)
	if err != nil {
		jinja.Fail("read the variable %.80q: %w", key, err)
	}
	n.s.ReserveText(1, len(value))
	if found {
		text = &value
	}
	if n.variables == nil {
		n.variables = map[string]*string{}
	}
	n.variables[key] = text
	return text
}

func (n *names) connection(id string) (jinja.Value, bool) {
	c, known := n.connections[id]
	if !known {
		var err error
		c, err = n.source().Connection(id)
		if err != nil {
			jinja.Fail("read the connection %.80q: %w", id, err)
		}
		if n.connections == nil {
			n.connections = map[string]*Connection{}
		}
		n.connections[id] = c
	}
	if c == nil {
		return jinja.Value{}, false
	}
	n.s.ReserveText(1, 1024+len(c.Extra))
	// Airflow takes an extra that is not JSON for an empty one.
	extra := &jinja.Dict{}
	if json.Valid([]byte(c.Extra)) {
		if parsed, ok := n.s.FromJSON([]byte(c.Extra)).Any().(*jinja.Dict); ok {
			extra = parsed
		}
	}
	return jinja.Of(newObject("connection", map[string]any{
		"conn_id": id, "conn_type": orNone(c.Type), "description": orNone(c.Description),
		"host": orNone(c.Host), "port": orNone(c.Port), "schema": orNone(c.Schema),
		"login": orNone(c.Login), "password": orNone(c.Password),
		"extra": orNone(c.Extra), "extra_dejson": extra,
		"get_uri": func(call *jinja.Call) jinja.Value {
			call.Bind()
			return jinja.Of(connuri.URI(*c))
		},
	})), true
}
