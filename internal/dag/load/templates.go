package load

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// templateKey is a template and how it is used. Many tasks share one, so each is checked once.
type templateKey struct {
	source, mode string
	names        string // what it may read beside the usual context, separated by spaces
}

type templateVerdict struct {
	warnings []string
	err      error
}

// checkTemplates checks the templates in a task's arguments. A Python DAG's own operators are rendered by Python.
func (l *loader) checkTemplates(task *taskEntry, op *spec.Operator) {
	if task.Python != nil {
		return
	}
	var names []string
	if task.IsSet() || task.group != nil && task.group.mapped != nil {
		names = []string{"mapped"}
	}
	if at := field(task.node, "map_index_template"); at != nil {
		l.checkTemplate(at, "map_index_template", templateKey{at.Value, "text", strings.Join(names, " ")})
	}
	check := func(name string, values ...*node) {
		if s := op.Args[name]; s != nil && s.Template != "" {
			field := spec.TemplateField{Name: name, Mode: s.Template, Extensions: s.TemplateExt}
			for _, value := range values {
				l.checkValue(value, field, strings.Join(slices.Concat(names, s.TemplateNames), " "))
			}
		}
	}
	// The items that a mapping lists are rendered too.
	for _, arguments := range append([]*node{task.node}, literals(field(task.node, "expand_kwargs"))...) {
		for key, value := range pairs(arguments) {
			check(key.Value, value)
		}
	}
	for key, source := range pairs(field(task.node, "expand")) {
		check(key.Value, literals(source)...)
	}
}

func (l *loader) checkValue(value *node, field spec.TemplateField, names string) {
	switch {
	case value.Kind == yaml.MappingNode:
		for _, item := range pairs(value) {
			l.checkValue(item, field, names)
		}
	case value.Kind == yaml.SequenceNode:
		for _, item := range value.Content {
			l.checkValue(item, field, names)
		}
	case field.IsFile(value.Value):
		paths := l.dag.TemplatePaths(l.file, value.Value)
		i := slices.IndexFunc(paths, func(path string) bool { _, found := l.opts.Files[path]; return found })
		if i < 0 {
			l.fail(value, "%s names the template file %s, which is not among the uploaded files: "+
				"upload the folder that holds %s, or end the value with a space to use it as it is",
				field.Name, describe(value), paths[0])
			return
		}
		l.checkTemplate(value, field.Name+": "+paths[i], templateKey{string(l.opts.Files[paths[i]]), field.Mode, names})
	default:
		l.checkTemplate(value, field.Name, templateKey{value.Value, field.Mode, names})
	}
}

func (l *loader) checkTemplate(at *node, label string, key templateKey) {
	if !strings.Contains(key.source, "{") {
		return
	}
	verdict, known := l.checked[key]
	if !known {
		mode := escape.Text // SQL too, since its dialect is known only from the connection.
		if key.mode == "shell" {
			mode = escape.Shell
		}
		verdict.warnings, verdict.err = templates.Check(key.source, mode, strings.Fields(key.names)...)
		l.checked[key] = verdict
	}
	if verdict.err != nil {
		l.fail(at, "the template in %s: %v", label, verdict.err)
	}
	for _, warning := range verdict.warnings {
		l.warn(at, "the template in %s: %s", label, warning)
	}
}
