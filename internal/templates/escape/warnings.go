package escape

import (
	"cmp"
	"errors"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

const maxWarnings = 20

// ShellWarnings names the places in a command where no value of a trigger can stand. It reads the template with every branch
// taken. That need not be a valid script, and then nothing is reported.
func ShellWarnings(t *jinja.Template) []string {
	var pieces []Piece
	var outputs []jinja.Piece
	for _, part := range t.Outline() {
		piece := Piece{Text: part.Text}
		if part.Uses != nil {
			piece.rewrite = always
			outputs = append(outputs, part)
		}
		pieces = append(pieces, piece)
	}
	if len(outputs) == 0 {
		return nil
	}
	places, _, _ := newScript(pieces).shellPlaces()
	var warnings []string
	for i, p := range places {
		uses := outputs[i].Uses
		fromTrigger := uses["params"] || uses["conf"] || uses["run_id"]
		if !fromTrigger || p.never == "" && (p.namesCode == "" || p.partOfName) {
			continue
		}
		text := "the task will fail if a trigger sets this value, which cannot stand " + cmp.Or(p.never, p.namesCode)
		warnings = append(warnings, t.ErrorAt(outputs[i].Offset, errors.New(text)).Error())
	}
	return warnings[:min(len(warnings), maxWarnings)]
}
