package mask

import (
	"bytes"
	"encoding/json"
)

// JSON returns a JSON text with every secret hidden, and every value under a sensitive key too, as Airflow shows
// rendered fields. Key order and spacing stay as they are. Text that is not JSON is masked as text.
func (m *Masker) JSON(raw []byte) []byte {
	if !json.Valid(raw) {
		return []byte(m.String(string(raw)))
	}
	return rewrite(raw, m.String)
}

// Field returns the valid JSON of a field, with what stands under a sensitive name hidden, be that the field's own or one within.
func Field(name string, value []byte) []byte {
	r := newRewriter(value, func(text string) string { return text })
	r.value(name, Sensitive(name))
	return r.result()
}

// rewrite hides the values under sensitive keys of valid JSON, and passes all other strings and numbers through mask.
func rewrite(raw []byte, mask func(string) string) []byte {
	r := newRewriter(raw, mask)
	r.value("", false)
	return r.result()
}

// rewriter walks valid JSON and replaces only the tokens that change.
type rewriter struct {
	mask     func(string) string
	tokens   *json.Decoder
	raw, out []byte
	copied   int // How much of raw is accounted for in out.
}

func newRewriter(raw []byte, mask func(string) string) *rewriter {
	r := &rewriter{mask: mask, raw: raw, tokens: json.NewDecoder(bytes.NewReader(raw))}
	r.tokens.UseNumber()
	return r
}

func (r *rewriter) result() []byte { return append(r.out, r.raw[r.copied:]...) }

// value rewrites the next value, which is that of the field name, and returns it if it is a string.
func (r *rewriter) value(name string, sensitive bool) string {
	from := int(r.tokens.InputOffset())
	token, _ := r.tokens.Token() // The text is valid.
	switch token := token.(type) {
	case json.Delim:
		if token == '{' {
			r.fields(sensitive)
		}
		for r.tokens.More() {
			r.value(name, sensitive)
		}
		r.skipCloser()
	case json.Number:
		digits := token.String()
		if sensitive && isSecretNumber(name, digits) || r.mask(digits) == Hidden {
			r.replace(from, Hidden)
		}
	case string:
		masked := Hidden
		if !sensitive || token == "" {
			masked = r.mask(token)
		}
		if masked != token {
			r.replace(from, masked)
		}
		return token
	}
	return ""
}

// fields rewrites the fields of an object. One such as {"name": "DB_PASSWORD", "value": "…"}, which is how Kubernetes
// lists environment variables, has its sensitive name in a field of its own.
func (r *rewriter) fields(sensitive bool) {
	var ownName string
	for r.tokens.More() {
		key := r.value("", false)
		isSensitive := sensitive || Sensitive(key) || key == "value" && Sensitive(ownName)
		text := r.value(key, isSensitive)
		if key == "name" {
			ownName = text
		}
	}
}

func (r *rewriter) skipCloser() { _, _ = r.tokens.Token() }

// replace puts a string in place of the token just read, which lies after from and any separators.
func (r *rewriter) replace(from int, text string) {
	start := len(r.raw) - len(bytes.TrimLeft(r.raw[from:], ",: \t\r\n"))
	r.out = append(r.out, r.raw[r.copied:start]...)
	r.out = append(r.out, `"`+escapeJSON(text)+`"`...)
	r.copied = int(r.tokens.InputOffset())
}
