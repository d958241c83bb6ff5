package database

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/templates"
)

// binder rewrites the placeholders of one text for its database, and picks their values.
type binder struct {
	dialect    templates.Mode
	positional []json.RawMessage
	named      map[string]json.RawMessage
	// used counts the positional values that have been taken. Once all are, the next statement starts over.
	used int
}

// placeholder stands for the value of a name, or at a position from 1, or with neither for the next value.
type placeholder struct {
	name     string
	position int
}

func newBinder(dialect templates.Mode, parameters json.RawMessage) (*binder, error) {
	b := &binder{dialect: dialect}
	if len(parameters) > 0 && json.Unmarshal(parameters, &b.positional) != nil && json.Unmarshal(parameters, &b.named) != nil {
		return nil, errors.New("parameters must be a list or an object")
	}
	return b, nil
}

func (b *binder) bind(tokens []string) (s Statement, err error) {
	if len(b.positional)+len(b.named) == 0 {
		return Statement{SQL: strings.TrimSpace(strings.Join(tokens, ""))}, nil
	}
	var sql strings.Builder
	var seen []placeholder
	percents, next := false, b.used%max(1, len(b.positional))
	for len(tokens) > 0 {
		p, n := b.placeholder(tokens)
		if n == 0 {
			if n = 1; len(tokens) > 1 && tokens[0] == "%" && tokens[1] == "%" {
				n = 2
			}
			sql.WriteString(strings.Join(tokens[:n], ""))
			tokens = tokens[n:]
			continue
		}
		percents, tokens = percents || tokens[0] == "%", tokens[n:]
		if p == (placeholder{}) {
			next++
			p.position, b.used = next, next
		} else if p.name == "" {
			b.used = len(b.positional)
		}
		value, err := b.value(p)
		if err != nil {
			return s, err
		}
		if b.dialect != templates.PostgreSQL {
			s.args = append(s.args, spread(&sql, value)...)
			continue
		}
		// PostgreSQL takes two expressions for the same, as GROUP BY needs, only if they use the same number.
		if !slices.Contains(seen, p) {
			seen, s.args = append(seen, p), append(s.args, value)
		}
		fmt.Fprintf(&sql, "$%d", slices.Index(seen, p)+1)
	}
	// Python's drivers format the whole text, so beside their placeholders a % is doubled even inside quotes.
	if s.SQL = strings.TrimSpace(sql.String()); percents {
		s.SQL = strings.ReplaceAll(s.SQL, "%%", "%")
	}
	return s, nil
}

// placeholder reads the one that the tokens begin with, and returns how many it takes, or 0.
func (b *binder) placeholder(tokens []string) (placeholder, int) {
	var t [5]string
	copy(t[:], tokens)
	position, _ := strconv.Atoi(t[1])
	postgres := b.dialect == templates.PostgreSQL
	switch {
	case t[0] == "%" && t[1] == "s":
		return placeholder{}, 2
	case t[0] == "%" && t[1] == "(" && t[3] == ")" && t[4] == "s":
		return placeholder{name: t[2]}, 5
	case position > 0 && (t[0] == "$" && postgres || t[0] == "?" && !postgres):
		return placeholder{position: position}, 2
	case t[0] == "?" && !postgres:
		return placeholder{}, 1
	case b.dialect == templates.SQLite && (t[0] == ":" || t[0] == "@" || t[0] == "$"):
		return placeholder{name: t[1]}, min(2, len(tokens))
	}
	return placeholder{}, 0
}

func (b *binder) value(p placeholder) (json.RawMessage, error) {
	switch value, found := b.named[p.name]; {
	case p.name == "" && b.named != nil:
		return nil, errors.New("parameters is an object, so each placeholder needs a name: write %(name)s")
	case p.name == "" && p.position > len(b.positional):
		return nil, fmt.Errorf("the SQL has more placeholders than the %d in parameters", len(b.positional))
	case p.name == "":
		return b.positional[p.position-1], nil
	case !found:
		return nil, fmt.Errorf("parameters has no value for the placeholder %q", p.name)
	default:
		return value, nil
	}
}

// spread writes the marks for a value on a database without arrays. A list becomes (?, ?), as IN takes it.
func spread(sql *strings.Builder, value json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	switch {
	case value[0] != '[' || json.Unmarshal(value, &items) != nil:
		sql.WriteString("?")
		return []json.RawMessage{value}
	case len(items) == 0:
		sql.WriteString("(SELECT NULL WHERE 0)") // NOT IN (NULL) would match no row.
	default:
		sql.WriteString("(?" + strings.Repeat(", ?", len(items)-1) + ")")
	}
	return items
}

func (b *binder) finish() error {
	if b.used > 0 && b.used < len(b.positional) {
		return fmt.Errorf("parameters has %d values, and the SQL has placeholders for only %d", len(b.positional), b.used)
	}
	return nil
}
