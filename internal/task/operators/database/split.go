package database

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/templates/escape"
)

// Statement is SQL that is ready to send.
type Statement struct {
	// SQL is the statement as it was written, without the values of its parameters.
	SQL string
	// Line is where it starts in its text, from 1.
	Line int

	// sent is what the server gets, and args are the values that the server binds to it.
	sent string
	args []json.RawMessage
	kind kind
}

// kind is what a statement means for the transaction.
type kind int

const (
	other kind = iota
	reads
	begins
	ends
	// configures is one of SQLite's that do nothing, or fail, inside a transaction.
	configures
)

// command returns a statement of Baram's own.
func command(sql string, meaning kind) Statement {
	return Statement{SQL: sql, sent: sql, kind: meaning}
}

// piece is the tokens of one statement, from its first word on.
type piece struct {
	tokens []string
	line   int
	// words are its first few tokens in capitals, without comments and white space.
	words []string
	// A semicolon ends it only outside every bracket and block.
	brackets, blocks int
	last             string
}

const openingWords = 16 // Enough to pass CREATE OR REPLACE DEFINER = 'a'@'b' AGGREGATE.

// Prepare turns a text into statements, bound to parameters, which are a JSON list or object, or nothing. Unless split is
// set, the text stays one.
func Prepare(text string, dialect escape.Mode, parameters json.RawMessage, split bool) ([]Statement, error) {
	b, err := newBinder(dialect, parameters)
	if err != nil {
		return nil, err
	}
	var statements []Statement
	pieces := cut(text, dialect, split)
	b.survey(pieces)
	for _, p := range pieces {
		if dialect == escape.PostgreSQL && p.copiesThroughClient() {
			return nil, fmt.Errorf("the COPY at line %d needs a client to send or take the data: run it with psql in a command", p.line)
		}
		s, err := b.bind(p.tokens)
		if err != nil {
			return nil, err
		}
		s.Line = p.line
		if split {
			s.kind = p.kind(dialect)
		}
		statements = append(statements, s)
	}
	return statements, b.finish()
}

func cut(text string, dialect escape.Mode, split bool) (pieces []*piece) {
	var p *piece
	line := 1
	escape.ScanSQL(text, dialect, func(token string, isComment bool) {
		switch blank := isComment || strings.TrimSpace(token) == ""; {
		case p == nil && (blank || token == ";"):
		case token == ";" && split && p.brackets <= 0 && p.blocks <= 0:
			p = nil
		default:
			if p == nil {
				p = &piece{line: line}
				pieces = append(pieces, p)
			}
			p.tokens = append(p.tokens, token)
			if !blank {
				p.read(strings.ToUpper(token[:min(len(token), 12)]))
			}
		}
		line += strings.Count(token, "\n")
	})
	return pieces
}

// read follows brackets, and the blocks in the body of a trigger or a routine, whose semicolons do not end it.
func (p *piece) read(word string) {
	if len(p.words) < openingWords {
		p.words = append(p.words, word)
	}
	last := p.last
	p.last = word
	switch {
	case word == "(":
		p.brackets++
	case word == ")":
		p.brackets--
	case last == "." || p.brackets > 0: // A column, or an expression that closes what it opens.
	case word == "BEGIN" && (p.blocks > 0 || p.isRoutine()), word == "ATOMIC" && last == "NOT" && p.blocks == 0:
		p.blocks++
	case p.blocks == 0 && last != "END":
	case word == "CASE" && last != "END":
		p.blocks++
	case word == "END" && p.blocks > 0:
		p.blocks--
	case last == "END" && slices.Contains([]string{"IF", "LOOP", "WHILE", "REPEAT", "FOR"}, word) && p.isRoutine():
		p.blocks++ // That END closed something whose start was not counted.
	}
}

func (p *piece) isRoutine() bool {
	for _, word := range p.words {
		switch word {
		case "TRIGGER", "PROCEDURE", "FUNCTION", "EVENT", "ATOMIC":
			return p.words[0] == "CREATE" || p.words[0] == "BEGIN"
		case "TABLE", "VIEW", "INDEX":
			return false
		}
	}
	return false
}

func (p *piece) copiesThroughClient() bool {
	return p.words[0] == "COPY" && slices.ContainsFunc(p.tokens, func(token string) bool {
		return strings.EqualFold(token, "STDIN") || strings.EqualFold(token, "STDOUT")
	})
}

func (p *piece) kind(dialect escape.Mode) kind {
	switch verb := p.words[0]; {
	case dialect == escape.SQLite && slices.Contains([]string{"PRAGMA", "VACUUM", "ATTACH", "DETACH"}, verb):
		return configures
	case verb == "SELECT":
		return reads
	case verb == "BEGIN" && !p.isRoutine(), verb == "START" && slices.Contains(p.words, "TRANSACTION"):
		return begins
	case (verb == "COMMIT" || verb == "END" || verb == "ROLLBACK") && !slices.Contains(p.words, "TO") && !slices.Contains(p.words, "CHAIN"):
		return ends
	}
	return other
}
