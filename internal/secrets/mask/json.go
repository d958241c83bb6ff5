package mask

import (
	"bytes"
	"encoding/json"
)

// JSON returns a JSON text with every secret hidden, and every string under a sensitive key too, as Airflow shows
// rendered fields and extras. Key order, spacing and numbers stay as they are. Text that is not JSON is masked as text.
func (m *Masker) JSON(raw []byte) []byte {
	if !json.Valid(raw) {
		return []byte(m.String(string(raw)))
	}
	r := &rewriter{masker: m, raw: raw, tokens: json.NewDecoder(bytes.NewReader(raw))}
	r.tokens.UseNumber()
	r.value(false)
	return append(r.out, raw[r.copied:]...)
}

// rewriter walks valid JSON and replaces only the tokens that change.
type rewriter struct {
	masker   *Masker
	tokens   *json.Decoder
	raw, out []byte
	copied   int // How much of raw is accounted for in out.
}

// value rewrites the next value, and returns it if it is a string.
func (r *rewriter) value(sensitive bool) string {
	from := int(r.tokens.InputOffset())
	token, _ := r.tokens.Token() // The text is valid.
	switch token := token.(type) {
	case json.Delim:
		for r.tokens.More() {
			sensitiveKey := token == '{' && Sensitive(r.value(false))
			r.value(sensitive || sensitiveKey)
		}
		r.skipCloser()
	case json.Number:
		if r.masker.String(token.String()) == Hidden {
			r.replace(from, Hidden)
		}
	case string:
		if sensitive && token != "" {
			r.replace(from, Hidden)
		} else if masked := r.masker.String(token); masked != token {
			r.replace(from, masked)
		}
		return token
	}
	return ""
}

func (r *rewriter) skipCloser() { _, _ = r.tokens.Token() }

// replace puts a string in place of the token just read, which lies after from and any separators.
func (r *rewriter) replace(from int, text string) {
	start := len(r.raw) - len(bytes.TrimLeft(r.raw[from:], ",: \t\r\n"))
	r.out = append(r.out, r.raw[r.copied:start]...)
	r.out = append(r.out, `"`+escapeJSON(text)+`"`...)
	r.copied = int(r.tokens.InputOffset())
}
