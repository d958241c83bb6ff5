package templates

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/internal/templates/pytime"
	"github.com/baram-dev/baram/internal/text/codec"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

const defaultMaxBytes = 4 << 20

var env = &jinja.Env{
	Filters: map[string]jinja.Func{
		"ds":                pytime.Filter(pytime.DS),
		"ds_nodash":         pytime.Filter(pytime.DSNoDash),
		"ts":                pytime.Filter(pytime.TS),
		"ts_nodash":         pytime.Filter(pytime.TSNoDash),
		"ts_nodash_with_tz": pytime.Filter(pytime.TSNoDashWithZone),
		"quote":             escape.QuoteFilter,
	},
	IsMethod: isMethod,
}

// IsTemplate tells whether src has any of Jinja's tags.
func IsTemplate(src string) bool { return jinja.IndexTag(src) >= 0 }

func (ctx *Context) maxBytes() int { return cmp.Or(ctx.MaxBytes, defaultMaxBytes) }

func (n *names) session() *jinja.Session {
	return &jinja.Session{Lookup: n.lookup, MaxOutput: n.ctx.maxBytes(), MaxSteps: n.ctx.MaxSteps}
}

// Render renders src. In every mode but Text, what came from the run's trigger is escaped for
// the place where it stands, and the error says so if that cannot be done.
func Render(src string, mode escape.Mode, ctx *Context) (string, error) {
	draft, err := NewDraft(src, ctx)
	if err != nil {
		return "", err
	}
	return escape.Escape(draft, mode, ctx.ForEscaping())
}

// NewDraft renders src, and escapes nothing yet.
func NewDraft(src string, ctx *Context) (escape.Draft, error) {
	src = codec.DecodeString(src)
	if !IsTemplate(src) {
		return escape.AuthoredDraft(jinja.Normalize(src)), nil
	}
	t, err := env.Parse(src)
	if err != nil {
		return escape.Draft{}, err
	}
	n := &names{ctx: ctx}
	defer n.share.Release()
	parts, err := t.Render(n.session())
	if err != nil {
		return escape.Draft{}, err
	}
	return escape.Rendering{Template: t, Parts: parts, Relays: n.relays, OtherRuns: n.otherRuns}.Draft(), nil
}

// RenderParts renders src for a caller that escapes the marked parts itself.
func RenderParts(src string, ctx *Context) ([]jinja.Part, error) {
	t, err := env.Parse(codec.DecodeString(src))
	if err != nil {
		return nil, err
	}
	n := &names{ctx: ctx}
	defer n.share.Release()
	return t.Render(n.session())
}

func renderText(src string, s *jinja.Session) (string, error) {
	t, err := env.Parse(src)
	if err != nil {
		return "", err
	}
	parts, err := t.Render(s)
	return escape.Rendering{Parts: parts}.Draft().Text(), err
}

// RenderJSON renders every string value inside raw as Text. Keys, their order and numbers stay
// as they are. With native, a string becomes the value that its template yields, as under
// Airflow's render_template_as_native_obj.
func RenderJSON(raw json.RawMessage, native bool, ctx *Context) (json.RawMessage, error) {
	if len(raw) == 0 || !native && !bytes.Contains(raw, []byte(`\`)) && !IsTemplate(string(raw)) {
		return raw, nil
	}
	if !json.Valid(raw) {
		return nil, errors.New("the value to render is not valid JSON")
	}
	n := &names{ctx: ctx}
	defer n.share.Release()
	s := n.session()
	var out []byte
	for rest := []byte(raw); ; {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			return append(out, rest...), nil
		}
		end := start + 1
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		out = append(out, rest[:start]...)
		literal := rest[start : end+1]
		rest = rest[end+1:]
		if isKey := bytes.HasPrefix(bytes.TrimSpace(rest), []byte(":")); !isKey {
			var err error
			literal, err = renderLiteral(literal, native, s)
			if err != nil {
				return nil, err
			}
		}
		out = append(out, literal...)
	}
}

func renderLiteral(literal []byte, native bool, s *jinja.Session) ([]byte, error) {
	var src string
	if err := json.Unmarshal(literal, &src); err != nil {
		return nil, err
	}
	if native {
		return evaluate(src, false, s)
	}
	text, err := renderText(src, s)
	if err != nil {
		return nil, err
	}
	return rawjson.Marshal(text)
}

func evaluate(src string, trim bool, s *jinja.Session) ([]byte, error) {
	t, err := env.Parse(src)
	if err != nil {
		return nil, err
	}
	return t.Native(s, trim)
}

// Evaluate returns the value that src yields: that of a lone {{ … }}, or else the rendered
// text, trimmed, and read as a Python literal if it is one. No output at all is null.
func Evaluate(src string, ctx *Context) (json.RawMessage, error) {
	n := &names{ctx: ctx}
	defer n.share.Release()
	return evaluate(strings.TrimSpace(codec.DecodeString(src)), true, n.session())
}

// Truth tells whether Evaluate's value is true in Python. The text "false" is false as well,
// since a check that prints it never means to pass.
func Truth(src string, ctx *Context) (bool, error) {
	v, err := Evaluate(src, ctx)
	if err != nil {
		return false, err
	}
	switch string(v) {
	case "null", "false", "0", "0.0", "-0.0", `""`, "[]", "{}", `"false"`:
		return false, nil
	}
	return true, nil
}
