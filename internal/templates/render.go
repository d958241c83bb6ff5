package templates

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/internal/text/codec"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

const defaultMaxBytes = 4 << 20

var env = &jinja.Env{
	Filters: map[string]jinja.Func{
		"ds":                dateFilter(formatDS),
		"ds_nodash":         dateFilter(formatDSNoDash),
		"ts":                dateFilter(dateTime.iso),
		"ts_nodash":         dateFilter(formatTSNoDash),
		"ts_nodash_with_tz": dateFilter(formatTSNoDashWithZone),
		"quote":             filterQuote,
	},
	IsMethod: isMethod,
}

// quotation is what the quote filter was given: one value, or the items of a list.
type quotation []quotedItem

type quotedItem struct {
	text, typeName string
	// pieces is the text by origin, which matters where a second interpreter reads it.
	pieces []Piece
}

// filterQuote quotes for a shell. That text is what Text mode prints and what other filters
// see; the other modes quote the items anew for the place where they land.
func filterQuote(c *jinja.Call) jinja.Value {
	v := c.Bind("value")[0]
	values := []jinja.Value{v}
	if v.IsList() {
		values = c.S.Items(v)
	}
	items, words := make(quotation, len(values)), make([]string, len(values))
	for i, item := range values {
		text := c.S.Str(item)
		c.S.ReserveText(2, len(text)+3*strings.Count(text, "'")+64)
		items[i] = quotedItem{text: text, typeName: item.TypeName(), pieces: piecesOf(c.S.Parts(item))}
		words[i] = shellWord(text)
	}
	return c.S.Quote(strings.Join(words, " "), v, items)
}

// IsTemplate tells whether src has any of Jinja's tags.
func IsTemplate(src string) bool { return jinja.IndexTag(src) >= 0 }

func (ctx *Context) maxBytes() int { return cmp.Or(ctx.MaxBytes, defaultMaxBytes) }

func (n *names) session() *jinja.Session {
	return &jinja.Session{Lookup: n.lookup, MaxOutput: n.ctx.maxBytes()}
}

// Render renders src. In every mode but Text, what came from the run's trigger is escaped for
// the place where it stands, and the error says so if that cannot be done.
func Render(src string, mode Mode, ctx *Context) (string, error) {
	draft, err := NewDraft(src, ctx)
	if err != nil {
		return "", err
	}
	return Escape(draft, mode, ctx)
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
	return joined(piecesOf(parts)), err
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
