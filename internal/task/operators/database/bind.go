package database

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/templates/escape"
)

// binder rewrites the placeholders of one text for its database, and picks their values.
type binder struct {
	dialect    escape.Mode
	positional []json.RawMessage
	named      map[string]json.RawMessage
	// used counts the positional values that have been taken. Once all are, the next statement starts over.
	used int
	// formats is set if %% means %. Python's drivers format the whole text, so that holds even inside quotes.
	formats bool
	// quotedMark is set once %s has been seen inside quotes.
	quotedMark bool
}

// placeholder stands for the value of a name, or at a position from 1, or with neither for the next value.
type placeholder struct {
	name     string
	position int
}

func newBinder(dialect escape.Mode, parameters json.RawMessage) (*binder, error) {
	b := &binder{dialect: dialect}
	if len(parameters) > 0 && json.Unmarshal(parameters, &b.positional) != nil && json.Unmarshal(parameters, &b.named) != nil {
		return nil, errors.New("parameters must be a list or an object")
	}
	return b, nil
}

func (b *binder) hasValues() bool { return len(b.positional)+len(b.named) > 0 }

// survey finds out, from all the statements of a text, whether it is written for Python's formatting.
func (b *binder) survey(pieces []*piece) {
	var percents, others bool
	for _, p := range pieces {
		for i, token := range p.tokens {
			_, length := b.placeholder(p.tokens[i:])
			if length > 0 {
				percents = percents || token == "%"
				others = others || token != "%"
			}
		}
	}
	b.formats = b.hasValues() && (percents || !others && b.dialect != escape.SQLite)
}

func (b *binder) bind(tokens []string) (Statement, error) {
	var (
		s           Statement
		shown, sent strings.Builder
		// before holds the last two tokens that are not blank, in capitals and nearest first.
		before [2]string
	)
	next := b.used % max(1, len(b.positional))
	for len(tokens) > 0 {
		p, length := b.placeholder(tokens)
		if length == 0 || !b.hasValues() {
			text, length, err := b.plain(tokens)
			if err != nil {
				return s, err
			}
			shown.WriteString(text)
			sent.WriteString(text)
			if strings.TrimSpace(text) != "" {
				before = [2]string{strings.ToUpper(text), before[0]}
			}
			tokens = tokens[length:]
			continue
		}
		shown.WriteString(strings.Join(tokens[:length], ""))
		tokens = tokens[length:]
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
		if b.dialect == escape.PostgreSQL {
			literal, err := postgresLiteral(value, before, firstWord(tokens))
			if err != nil {
				return s, err
			}
			sent.WriteString(literal)
		} else {
			s.args = append(s.args, b.spread(&sent, value)...)
		}
		before = [2]string{}
	}
	s.SQL, s.sent = strings.TrimSpace(shown.String()), strings.TrimSpace(sent.String())
	return s, nil
}

func firstWord(tokens []string) string {
	for _, token := range tokens {
		if strings.TrimSpace(token) != "" {
			return token
		}
	}
	return ""
}

var (
	// percentMark matches %%, %s and %(name)s.
	percentMark = regexp.MustCompile(`%%|%(?:\((\w+)\))?s`)
	opensQuotes = regexp.MustCompile("^['\"`$]")
)

// plain returns the text of the first token, which is no placeholder, and how many tokens that takes.
func (b *binder) plain(tokens []string) (text string, length int, err error) {
	text = tokens[0]
	switch {
	case !b.formats:
		return text, 1, nil
	case text == "%" && len(tokens) > 1 && tokens[1] == "%":
		return "%", 2, nil
	case opensQuotes.MatchString(text):
		for _, match := range percentMark.FindAllStringSubmatch(text, -1) {
			if _, isParameter := b.named[match[1]]; isParameter && match[1] != "" {
				return "", 0, insideQuotes(match[0])
			}
			b.quotedMark = b.quotedMark || match[0] == "%s"
		}
	}
	return strings.ReplaceAll(text, "%%", "%"), 1, nil
}

// insideQuotes refuses what Python's drivers would fill in. A value could end the quotes, and the mark may be a trigger's text.
func insideQuotes(mark string) error {
	return fmt.Errorf("%s stands inside quotes, where no parameter is bound: move it out of them, as in %[1]s * interval '1 day'", mark)
}

// placeholder reads the one that the tokens begin with, and returns how many it takes, or 0.
func (b *binder) placeholder(tokens []string) (placeholder, int) {
	var t [5]string
	copy(t[:], tokens)
	position, _ := strconv.Atoi(t[1])
	postgres := b.dialect == escape.PostgreSQL
	switch {
	case t[0] == "%" && t[1] == "s":
		return placeholder{}, 2
	case t[0] == "%" && t[1] == "(" && t[3] == ")" && t[4] == "s":
		return placeholder{name: t[2]}, 5
	case position > 0 && (t[0] == "$" && postgres || t[0] == "?" && !postgres):
		return placeholder{position: position}, 2
	case t[0] == "?" && !postgres:
		return placeholder{}, 1
	case b.dialect == escape.SQLite && (t[0] == ":" || t[0] == "@" || t[0] == "$"):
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

// spread writes the marks for a value on a database without arrays, and returns what they stand for. A list becomes (?, ?),
// as IN takes it.
func (b *binder) spread(sql *strings.Builder, value json.RawMessage) []json.RawMessage {
	items, isList := asList(value)
	_, isInteger := native(value).(int64)
	switch {
	case isInteger && b.dialect == escape.MySQL:
		// As mysqlclient sends it. Bound on the server, it could not be a length in DDL or a column's number in ORDER BY.
		sql.WriteString(" " + string(value) + " ")
	case !isList:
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
	switch {
	case b.used < len(b.positional) && b.quotedMark:
		return insideQuotes("%s")
	case b.used > 0 && b.used < len(b.positional):
		return fmt.Errorf("parameters has %d values, and the SQL has placeholders for only %d", len(b.positional), b.used)
	}
	return nil
}
