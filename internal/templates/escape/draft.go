package escape

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// Origin says who wrote a piece of a command or of SQL.
type Origin string

// The origins. A piece that is Printed or Built is searched for the text of the trigger.
const (
	Author  Origin = "author"  // The template's own text, or what went through the safe filter.
	Printed Origin = "printed" // What a tag printed, such as an XCom.
	Built   Origin = "built"   // Code that a task made.

	marked Origin = "marked" // What the template engine has traced to the trigger.
)

// Piece is a stretch of text that has one origin.
type Piece struct {
	Text   string `json:"text"`
	Origin Origin `json:"origin"`

	quoted  quotation // Not nil if the piece is the result of the quote filter.
	offset  int       // Of its tag in the template.
	literal bool      // The template's own text, outside any tag.
	// rewrite and label are set once the piece is known to be a trigger's text.
	rewrite rewriting
	label   string
	// cutFrom is the origin of the piece that this is a part of, in which none of a trigger's syntax was found.
	cutFrom Origin
}

// isPassedOn tells whether the piece may hold a trigger's text that no engine has traced.
func (p Piece) isPassedOn() bool { return p.Origin == Printed || p.Origin == Built }

// UnmarshalJSON also reads the items of a piece that went through the quote filter in Python.
func (p *Piece) UnmarshalJSON(data []byte) error {
	var fields struct {
		Text   string
		Origin Origin
		Quoted []struct{ Text, Type string }
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	*p = Piece{Text: fields.Text, Origin: fields.Origin}
	if fields.Quoted != nil {
		p.quoted = quotation{}
	}
	for _, item := range fields.Quoted {
		p.quoted = append(p.quoted, quotedItem{text: item.Text, typeName: item.Type, pieces: []Piece{{Text: item.Text, Origin: p.Origin}}})
	}
	return nil
}

func piecesOf(parts []jinja.Part) []Piece {
	pieces := make([]Piece, len(parts))
	for i, part := range parts {
		piece := Piece{Text: part.Text, Origin: Author, offset: part.Offset, literal: !part.Printed}
		piece.quoted, _ = part.Quoted.(quotation)
		switch {
		case part.Marked:
			piece.Origin = marked
		case part.Printed && !part.Safe:
			piece.Origin = Printed
		}
		pieces[i] = piece
	}
	return pieces
}

func joined(pieces []Piece) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}

// Draft is a command or SQL that is rendered and not yet escaped.
type Draft struct {
	Pieces []Piece

	template  *jinja.Template // Nil unless Go rendered it.
	otherRuns []RunRef
}

// Text returns the draft as it is, with nothing escaped.
func (d Draft) Text() string { return joined(d.Pieces) }

// BuiltDraft is the draft of code that a task made, which is not a template.
func BuiltDraft(text string) Draft { return Draft{Pieces: []Piece{{Text: text, Origin: Built}}} }

// AuthoredDraft is the draft of a template that has no tags.
func AuthoredDraft(text string) Draft {
	return Draft{Pieces: []Piece{{Text: text, Origin: Author, literal: true}}}
}

// Rendering is what a template has printed, and what it has read on the way.
type Rendering struct {
	Template *jinja.Template
	Parts    []jinja.Part
	// Relays tells that it has read something through which a task may have passed on a trigger's text.
	Relays bool
	// OtherRuns are those whose XComs it has read.
	OtherRuns []RunRef
}

// Draft sorts the printed parts by their origin.
func (r Rendering) Draft() Draft {
	pieces := piecesOf(r.Parts)
	for i, piece := range pieces {
		// With nothing to relay it, a trigger's text is in the marked pieces alone.
		if piece.Origin == Printed && !r.Relays {
			pieces[i].Origin = Author
		}
	}
	return Draft{Pieces: pieces, template: r.Template, otherRuns: r.OtherRuns}
}

// Escape returns the draft's text, with what came from a trigger escaped for the place where it
// stands. The error says so if that cannot be done.
func Escape(d Draft, mode Mode, ctx *Context) (string, error) {
	if mode == Text {
		return d.Text(), nil
	}
	texts, err := escapeDrafts(ctx, mode, []Draft{d}, d.template, func(e *escaper) ([]string, error) {
		return e.escape([][]Piece{d.Pieces}, mode)
	})
	if err != nil {
		return "", err
	}
	// Only what escaping adds is held to the limit here. Rendering has seen to the rest.
	if len(texts[0]) > max(ctx.MaxBytes, len(d.Text())) {
		return "", fmt.Errorf(
			"once escaped, the rendered text is longer than the limit of %d bytes; pass large data in a file",
			ctx.MaxBytes,
		)
	}
	return texts[0], nil
}

// Vet is Escape for a field that may or may not be code. It leaves a trigger's text as it is, or refuses it.
func Vet(d Draft, mode Mode, ctx *Context) (string, error) {
	texts, err := escapeDrafts(ctx, mode, []Draft{d}, d.template, func(e *escaper) ([]string, error) {
		e.guessed = true
		return e.escape([][]Piece{d.Pieces}, mode)
	})
	if err != nil {
		return "", err
	}
	return texts[0], nil
}

// Arguments is Escape for a program and its arguments, which no shell reads. It changes only the arguments that
// are code, such as the one after sh -c. With a default program, the first word is not the program's name.
func Arguments(words []Draft, defaultProgram bool, ctx *Context) ([]string, error) {
	return escapeDrafts(ctx, Words, words, nil, func(e *escaper) ([]string, error) { return e.arguments(groupsOf(words), defaultProgram) })
}

// Together is Escape for drafts that are read one after the other, as one text.
func Together(drafts []Draft, mode Mode, ctx *Context) ([]string, error) {
	return escapeDrafts(ctx, mode, drafts, nil, func(e *escaper) ([]string, error) { return e.escape(groupsOf(drafts), mode) })
}

func groupsOf(drafts []Draft) [][]Piece {
	groups := make([][]Piece, len(drafts))
	for i, d := range drafts {
		groups[i] = d.Pieces
	}
	return groups
}

// DialectOf returns the mode for the SQL that goes through a type of connection.
func DialectOf(connectionType string) Mode {
	switch strings.ToLower(connectionType) {
	case "postgres", "postgresql":
		return PostgreSQL
	case "mysql", "mariadb":
		return MySQL
	case "sqlite", "mssql": // SQL Server quotes as SQLite does, brackets included.
		return SQLite
	case "google_cloud_platform", "gcpbigquery", "gcpspanner", "hive_cli", "hiveserver2", "impala", "spark_sql", "databricks", "clickhouse":
		return BackslashSQL
	}
	return OtherSQL
}

// CheckBuiltTemplates refuses a template that a task made if a trigger has had a hand in any of its tags.
func CheckBuiltTemplates(sources []Draft, ctx *Context) error {
	e := newEscaper(ctx, Shell, sources...)
	for _, source := range sources {
		decided, err := e.recognise([][]Piece{source.Pieces}, Shell)
		if err != nil {
			return err
		}
		tags, end := tagRE.FindAllStringIndex(source.Text(), -1), 0
		for _, piece := range decided[0] {
			start := end
			end += len(piece.Text)
			for len(tags) > 0 && tags[0][1] <= start {
				tags = tags[1:]
			}
			if piece.isHole() && len(tags) > 0 && tags[0][0] < end && strings.ContainsAny(piece.Text, special+"}%") {
				return &refusal{
					piece,
					"in the tags of a template, as which that code is rendered",
					"write {{ params.NAME }} in place of the value",
				}
			}
		}
	}
	return nil
}

// CheckPlaceholders refuses SQL in which a trigger's text has a named placeholder. Python's drivers replace one inside
// quotes too, with a value whose own quotes would then end those.
func CheckPlaceholders(drafts []Draft, ctx *Context) error {
	e := newEscaper(ctx, OtherSQL, drafts...)
	decided, err := e.recognise(groupsOf(drafts), OtherSQL)
	if err != nil {
		return err
	}
	for _, piece := range slices.Concat(decided...) {
		if piece.rewrite != notFromTrigger && strings.Contains(piece.Text, "%(") {
			return e.explain(&refusal{piece, "in SQL that has parameters, as it holds %(", viaParameters}, nil)
		}
	}
	return nil
}

// explain gives a refusal the name of its value, and its place in the template if there is one.
func (e *escaper) explain(err error, t *jinja.Template) error {
	refused, ok := errors.AsType[*refusal](err)
	if !ok {
		return err
	}
	if piece := refused.piece; piece.label == "" && piece.rewrite != notFromTrigger {
		if trigger, err := e.trigger(); err == nil {
			refused.piece.label = trigger.labelOf(piece.Text)
		}
	}
	if t == nil {
		return refused
	}
	return t.ErrorAt(refused.piece.offset, refused)
}

// AsBuilt returns the draft with no text taken to be the author's, for a template that a task made.
// What went through the safe filter stays as it is.
func (d Draft) AsBuilt() Draft {
	d.Pieces = slices.Clone(d.Pieces)
	for i, piece := range d.Pieces {
		if piece.literal {
			d.Pieces[i].Origin = Built
		}
	}
	return d
}
