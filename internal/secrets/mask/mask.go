// Package mask hides known secrets in text, in JSON and in streams.
package mask

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// Hidden stands in place of a secret.
const Hidden = "***"

// The words that make a name sensitive in Airflow 2.10.
var sensitiveWords = []string{
	"api_key", "apikey", "authorization", "keyfile_dict", "passphrase", "passwd", "password",
	"private_key", "secret", "service_account", "token",
}

// Sensitive reports whether a variable or field with this name holds a secret.
// Hyphens count as underscores, so that a header such as X-Api-Key is one.
func Sensitive(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	return slices.ContainsFunc(sensitiveWords, func(word string) bool { return strings.Contains(name, word) })
}

// Masker holds the secrets seen so far. Its zero value is ready, and it is safe for concurrent use.
type Masker struct {
	mu    sync.RWMutex
	forms []string // Only appended to, so a reader may keep the slice after unlocking.
	known map[string]bool
}

// Add hides these secrets from now on, in the escaped forms that programs print too.
func (m *Masker) Add(secrets ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		m.known = map[string]bool{}
	}
	for _, secret := range secrets {
		for _, form := range forms(secret) {
			if !m.known[form] {
				m.known[form] = true
				m.forms = append(m.forms, form)
			}
		}
	}
}

// AddConnection hides a connection's password and the sensitive fields of its extra, a JSON text.
func (m *Masker) AddConnection(password, extra string) {
	m.Add(password)
	m.addFields(extra, false)
}

// AddVariable hides a variable's value if its name is sensitive. If the value is JSON, the strings in it are hidden
// too: all of them under a sensitive name, and otherwise those of sensitive fields.
func (m *Masker) AddVariable(name, value string) {
	if Sensitive(name) {
		m.Add(value)
	}
	m.addFields(value, Sensitive(name))
}

func (m *Masker) addFields(text string, sensitive bool) {
	var value any
	if json.Unmarshal([]byte(text), &value) == nil { // Other text has no fields.
		m.addValue(value, sensitive)
	}
}

func (m *Masker) addValue(value any, sensitive bool) {
	switch value := value.(type) {
	case string:
		if sensitive {
			m.Add(value)
		}
	case []any:
		for _, item := range value {
			m.addValue(item, sensitive)
		}
	case map[string]any:
		for name, item := range value {
			m.addValue(item, sensitive || Sensitive(name))
		}
	}
}

// String returns text with every secret hidden.
func (m *Masker) String(text string) string {
	return hide(text, find(text, m.snapshot()))
}

func (m *Masker) snapshot() []string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.forms
}

type span struct{ start, end int }

// find returns the stretches of text that secrets cover, in order. Overlapping ones are joined:
// replacing them one after another would leave the end of the second in view.
func find(text string, forms []string) []span {
	var spans []span
	for _, form := range forms {
		for from := 0; ; {
			i := strings.Index(text[from:], form)
			if i < 0 {
				break
			}
			spans = append(spans, span{from + i, from + i + len(form)})
			from += i + len(form)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	joined := spans[:0]
	for _, s := range spans {
		if n := len(joined); n > 0 && s.start < joined[n-1].end {
			joined[n-1].end = max(joined[n-1].end, s.end)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func hide(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	from := 0
	for _, s := range spans {
		out.WriteString(text[from:s.start])
		out.WriteString(Hidden)
		from = s.end
	}
	out.WriteString(text[from:])
	return out.String()
}
