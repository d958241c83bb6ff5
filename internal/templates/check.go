package templates

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/baram-dev/baram/internal/jinja"
)

// Check finds what is wrong with a template before any run: bad syntax, what is not supported,
// and unknown names. Extra lists the further names that the caller will supply. The warnings
// are about text that reaches a shell in a way that rendering cannot make safe.
func Check(src string, mode Mode, extra ...string) (warnings []string, err error) {
	if src = clean(src); !IsTemplate(src) {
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
// and then only what does not depend on the place is reported.
func shellWarnings(t *jinja.Template) []string {
	var parts []jinja.Part
	var outputs []jinja.Piece
	for _, piece := range t.Outline() {
		parts = append(parts, jinja.Part{Text: piece.Text, Marked: piece.Uses != nil})
		if piece.Uses != nil {
			outputs = append(outputs, piece)
		}
	}
	if len(outputs) == 0 {
		return nil
	}
	places, _ := newScript(parts).shellPlaces()
	var warnings []string
	for i, output := range outputs {
		p, uses := &place{}, output.Uses
		if places != nil {
			p = places[i]
		}
		numeric := uses["|int"] || uses["|float"] || uses["|length"]
		fromTrigger := !numeric && (uses["params"] || uses["conf"] || uses["run_id"])
		var text string
		switch {
		case fromTrigger && p.reparsedBy != "":
			text = p.reparsedBy + " parses this value a second time, so whoever may trigger the DAG could run commands through it; pass it through env, or quote it for both shells with | quote | quote"
		case fromTrigger && p.namesCode+p.never != "":
			text = "the task will fail if a trigger sets this value, which cannot stand " + strings.TrimSpace(p.namesCode+" "+p.never)
		case uses["xcom_pull"] && !uses["|quote"] && !numeric && p.quoting != comment:
			text = "an XCom's text becomes part of the command as it is, and can run commands; add | quote, or pass it through env"
		default:
			continue
		}
		if warnings = append(warnings, t.ErrorAt(output.Offset, errors.New(text)).Error()); len(warnings) == maxWarnings {
			break
		}
	}
	return warnings
}

const maxWarnings = 20
