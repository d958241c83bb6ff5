package jinja

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// FromJSON is Python's json.loads: key order, big integers and 1.0 survive it.
func (s *Session) FromJSON(data []byte) Value {
	s.reserve(1, len(data))
	if !json.Valid(data) {
		Fail("invalid JSON: %w", json.Unmarshal(data, new(json.RawMessage)))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return s.decode(decoder)
}

// decode may ignore the decoder's errors because its input is valid.
func (s *Session) decode(decoder *json.Decoder) Value {
	s.enter()
	defer s.leave()
	s.reserve(1, valueSize)
	t, _ := decoder.Token()
	switch t := t.(type) {
	case json.Number:
		if n, err := t.Int64(); err == nil {
			return Of(n)
		}
		return number(string(t))
	case json.Delim:
		var items []Value
		for decoder.More() {
			items = append(items, s.decode(decoder))
		}
		_, _ = decoder.Token()
		if t == '[' {
			return s.list(kindList, items...)
		}
		return s.dict(items)
	}
	return Of(t)
}

// dict makes a dict of keys and values that alternate.
func (s *Session) dict(pairs []Value) Value {
	s.reserve(1, entrySize)
	d := &Dict{}
	for i := 0; i < len(pairs); i += 2 {
		s.store(d, pairs[i], pairs[i+1])
	}
	return Of(d)
}

// JSONDumps is Python's json.dumps, with the arguments that affect its layout.
func JSONDumps(c *Call) Value {
	a := c.Bind("obj", "indent?", "sort_keys?", "ensure_ascii?", "separators?", "default?")
	e := c.S.pythonEncoder(a[1])
	e.sortKeys, e.ascii = a[2].Truth(), a[3].Or(true).Truth()
	if !a[4].IsNone() {
		pair := c.S.unpack(a[4], 2)
		e.comma, e.colon = pair[0].AsString(), pair[1].AsString()
	}
	if !a[5].IsNone() {
		Fail("dumps() does not support default; convert the value with | string first")
	}
	e.encode(a[0], 0)
	return Of(e.out.text.String())
}

func filterToJSON(c *Call) Value {
	a := c.Bind("value", "indent?")
	e := c.S.pythonEncoder(a[1])
	e.sortKeys, e.ascii, e.html = true, true, true
	e.encode(a[0], 0)
	return Of(e.out.text.String())
}

type jsonEncoder struct {
	out                   builder
	comma, colon          string
	indent                *string
	sortKeys, ascii, html bool
	// wire is for JSON that leaves the template as a value. It must be valid, so it has no NaN,
	// and it takes dates and generators, which json.dumps refuses.
	wire bool
}

func (s *Session) pythonEncoder(indent Value) *jsonEncoder {
	e := &jsonEncoder{out: builder{s: s}, comma: ", ", colon: ": "}
	if !indent.IsNone() {
		e.comma, e.indent = ",", new(s.indentation(indent))
	}
	return e
}

// indentation takes a string, or a number of spaces.
func (s *Session) indentation(v Value) string {
	if text, ok := v.v.(string); ok {
		return text
	}
	return s.repeatText(" ", v.AsInt())
}

func (e *jsonEncoder) encode(v Value, level int) {
	s := e.out.s
	s.enter()
	defer s.leave()
	switch x := v.defined().v.(type) {
	case nil:
		e.out.write("null")
	case bool:
		e.out.write(strings.ToLower(s.Repr(v)))
	case int64, *big.Int:
		e.out.repr(v)
	case float64:
		e.float(x)
	case string:
		e.text(x)
	case *Dict:
		e.object(x, level)
	case *list:
		if !e.wire && x.kind != kindList && x.kind != kindTuple {
			Fail("%s cannot become JSON; add | list", x.kind)
		}
		e.sequence("[", "]", len(x.items), level, func(i int) { e.encode(x.items[i], level+1) })
	default:
		texter, ok := x.(jsonTexter)
		switch {
		case e.wire && v.isUndefined():
			e.out.write("null")
		case e.wire && ok:
			e.text(texter.JSONText())
		default:
			Fail("%s cannot become JSON; convert it to a string first", v.TypeName())
		}
	}
}

func (e *jsonEncoder) float(f float64) {
	text := floatRepr(f)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		if e.wire {
			Fail("%s cannot become JSON", text)
		}
		text = strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(text)
	}
	e.out.write(text)
}

func (e *jsonEncoder) object(d *Dict, level int) {
	s := e.out.s
	order := make([]int, len(d.keys))
	for i := range order {
		order[i] = i
	}
	if e.sortKeys {
		slices.SortStableFunc(order, func(a, b int) int { return s.order(d.keys[a], d.keys[b]) })
	}
	e.sequence("{", "}", len(order), level, func(i int) {
		key := d.keys[order[i]]
		if key.IsNumber() || key.v == nil {
			e.out.write(`"`)
			e.encode(key, 0)
			e.out.write(`"`)
		} else {
			e.text(key.AsString())
		}
		e.out.write(e.colon)
		e.encode(d.values[order[i]], level+1)
	})
}

func (e *jsonEncoder) sequence(opener, closer string, n, level int, item func(i int)) {
	e.out.write(opener)
	for i := range n {
		e.out.separate(i, e.comma)
		e.newline(level + 1)
		item(i)
	}
	if n > 0 {
		e.newline(level)
	}
	e.out.write(closer)
}

func (e *jsonEncoder) newline(level int) {
	if e.indent != nil {
		e.out.write("\n")
		e.out.repeat(*e.indent, level)
	}
}

func (e *jsonEncoder) text(text string) {
	e.out.write(`"`)
	e.out.escaped(text, func(r rune) string {
		switch i := strings.IndexRune("\"\\\n\r\t\b\f", r); {
		case i >= 0:
			return `\` + `"\nrtbf`[i:i+1]
		case r < ' ' || e.ascii && r > '~' || e.html && strings.ContainsRune("<>&'", r):
			return rawjson.EscapeRune(r)
		}
		return ""
	})
	e.out.write(`"`)
}
