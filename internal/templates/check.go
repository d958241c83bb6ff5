package templates

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/internal/text/codec"
)

// Check finds what is wrong with a template before any run: bad syntax, what is not supported,
// and unknown names. Extra lists the further names that the caller will supply. The warnings
// are about places in a command where no value of a trigger can stand.
func Check(src string, mode Mode, extra ...string) (warnings []string, err error) {
	src = codec.DecodeString(src)
	if !IsTemplate(src) {
		return nil, nil
	}
	t, err := env.Parse(src)
	if err != nil {
		return nil, err
	}
	for _, ref := range t.References() {
		if slices.Contains(extra, ref.Path[0]) {
			continue
		}
		if err := checkPath(ref.Path, extra); err != nil {
			return nil, t.ErrorAt(ref.Offset, err)
		}
	}
	if mode == Shell {
		warnings = shellWarnings(t)
	}
	return warnings, nil
}

func checkPath(path, extra []string) error {
	name := path[0]
	switch _, known := topLevel[name]; {
	case name == "conf":
		return errors.New("conf, Airflow's configuration, is not available; the run's conf is dag_run.conf")
	case !known && macros.attrs[name].Any() != nil:
		return fmt.Errorf("%s is undefined; write macros.%[1]s", name)
	case !known:
		return fmt.Errorf("%s is undefined%s", name, suggest(name, append(slices.Collect(maps.Keys(topLevel)), extra...)))
	case len(path) == 1:
		return nil
	}
	var attrs []string
	switch name {
	case "macros":
		return macros.check(path[1:])
	case "ti", "task_instance":
		attrs = slices.Collect(maps.Keys(taskInstanceAttrs))
	case "dag_run":
		attrs = slices.Collect(maps.Keys(dagRunAttrs))
	case "var":
		attrs = []string{"value", "json", "get"}
	default:
		return nil
	}
	if slices.Contains(attrs, path[1]) {
		return nil
	}
	return fmt.Errorf("%s.%s is unknown or not supported%s", name, path[1], suggest(path[1], attrs))
}

// suggest names the option that is at most two edits away, if there is one.
func suggest(name string, options []string) string {
	best, least := "", 3
	for _, option := range slices.Sorted(slices.Values(options)) {
		if d := levenshtein.ComputeDistance(name, option); d < min(least, len(name)) {
			best, least = option, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// shellWarnings reads the template with every branch taken. That need not be a valid script,
// and then nothing is reported.
func shellWarnings(t *jinja.Template) []string {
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

const maxWarnings = 20
