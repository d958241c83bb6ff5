package templates

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/text/codec"
)

// Check finds what is wrong with a template before any run: bad syntax, what is not supported,
// and unknown names. Extra lists the further names that the caller will supply. The warnings
// are about places in a command where no value of a trigger can stand.
func Check(src string, mode escape.Mode, extra ...string) (warnings []string, err error) {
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
	if mode == escape.Shell {
		warnings = escape.ShellWarnings(t)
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
