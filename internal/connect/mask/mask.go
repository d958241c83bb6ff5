// Package mask hides known secrets in text, in JSON and in streams.
package mask

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Hidden stands in place of a secret.
const Hidden = "***"

// Masker holds the secrets seen so far. Its zero value is ready, and it is safe for concurrent use.
type Masker struct {
	secrets sync.Map // Spares a task that looks a connection up in a loop from working out its forms each time.

	mu    sync.RWMutex
	forms []string // Only appended to, so a reader may keep the slice after unlocking.
	known map[string]bool
}

// Add hides these secrets from now on, in the escaped and encoded forms that programs print too.
func (m *Masker) Add(secrets ...string) {
	for _, secret := range secrets {
		_, isAdded := m.secrets.Load(secret)
		if !isAdded {
			m.addForms(forms(secret)...)
			m.secrets.Store(secret, true)
		}
	}
}

// AddAllOf hides whatever another masker hides now.
func (m *Masker) AddAllOf(other *Masker) { m.addForms(other.Forms()...) }

func (m *Masker) addForms(forms ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		m.known = map[string]bool{}
	}
	for _, form := range forms {
		if !m.known[form] {
			m.known[form] = true
			m.forms = append(m.forms, form)
		}
	}
}

// AddConnection hides a connection's password, the sensitive fields of its extra, and the credentials in its address.
func (m *Masker) AddConnection(conn protocol.Connection) {
	m.Add(conn.Password)
	for _, text := range []string{conn.Password, conn.Host, conn.Schema, conn.Extra} {
		m.Add(secretsIn(text, false)...)
	}
	if conn.Password != "" { // However short the password is.
		m.addForms(base64.StdEncoding.EncodeToString([]byte(conn.Login + ":" + conn.Password)))
	}
}

// AddVariable hides a variable's value if its name is sensitive. If the value is an object or a list, what it holds
// is hidden too: all of it under a sensitive name, and otherwise its sensitive fields.
func (m *Masker) AddVariable(name, value string) {
	m.Add(secretsOfValue(value, Sensitive(name))...)
}

// Forms returns every text that is hidden, in the order in which they were added. The caller must not change it.
func (m *Masker) Forms() []string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.forms
}

// String returns text with every secret hidden.
func (m *Masker) String(text string) string {
	return hide(text, find(text, m.Forms()))
}

type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// find returns the stretches of text that secrets cover, in order.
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
	return join(spans)
}

// join sorts spans and joins those that overlap: replacing them one after another would leave the end of the second in view.
func join(spans []span) []span {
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
