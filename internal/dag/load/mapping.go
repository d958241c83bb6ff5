package load

import (
	"cmp"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
)

// checkMapping checks what the mappings of tasks and groups have in common. Within is the mapped group around it.
func (l *loader) checkMapping(owner *node, mapping dag.Mapping, within *groupEntry) {
	expand, kwargs := field(owner, "expand"), field(owner, "expand_kwargs")
	at := cmp.Or(kwargs, expand)
	if expand != nil && kwargs != nil {
		l.fail(at, "keep only one of expand and expand_kwargs")
	}
	if within != nil {
		l.fail(at, "nothing can be mapped inside the mapped group %q: move it out, or map the group over both", within.ID)
	}
	for _, source := range pairs(expand) {
		l.checkSource(source)
	}
	if kwargs != nil {
		l.checkSource(kwargs)
		for _, item := range literals(kwargs) {
			if item.Kind != yaml.MappingNode {
				l.fail(item, "an item of expand_kwargs must be an object of keys and values, not %s", describe(item))
			}
		}
	}
	count := 1.0 // A product of lengths can overflow an int.
	for _, source := range mapping.Sources() {
		count *= float64(leastLength(source))
	}
	if count > float64(l.opts.MaxMapped) {
		l.fail(at, "the mapping gives %.0f instances, and the limit is %d: map over batches of items", count, l.opts.MaxMapped)
	}
}

// literals returns the items of a source that is a plain list.
func literals(source *node) []*node {
	if source == nil || source.Kind != yaml.SequenceNode {
		return nil
	}
	return source.Content
}

func (l *loader) checkSource(source *node) {
	if source.Kind != yaml.MappingNode {
		return
	}
	kinds := slices.DeleteFunc([]string{"xcom", "zip", "concat"}, func(name string) bool { return field(source, name) == nil })
	switch {
	case len(kinds) != 1:
		l.fail(source, "a source takes exactly one of xcom, zip and concat")
	case field(source, "key") != nil && kinds[0] != "xcom":
		l.fail(field(source, "key"), "key goes only with xcom")
	case isTrue(field(source, "longest")) && kinds[0] != "zip":
		l.fail(field(source, "longest"), "longest goes only with zip")
	default:
		for _, part := range literals(field(source, kinds[0])) {
			l.checkSource(part)
		}
	}
}

// leastLength is the length of a source if every XCom in it turned out empty.
func leastLength(s dag.Source) int {
	length := len(s.Items)
	for _, part := range s.Concat {
		length += leastLength(part)
	}
	for i, part := range s.Zip {
		if own := leastLength(part); i == 0 || s.Longest == (own > length) {
			length = own
		}
	}
	return length
}

// checkTaskMapping holds the names and the literal items of a task's mapping to its operator's arguments.
func (l *loader) checkTaskMapping(task *taskEntry, op *spec.Operator) {
	if !task.IsSet() {
		return
	}
	var within *groupEntry
	if task.group != nil {
		within = task.group.mapped
	}
	l.checkMapping(task.node, task.Mapping, within)
	// An operator of a Python file that never runs may have arguments of its own.
	if task.Python != nil || op.Name == "" || l.opts.Generated && op.Name == "empty" {
		return
	}
	mappable := maps.Clone(op.Args)
	mappable["params"] = spec.Get().Fields["params"]
	if task.ExpandKwargs != nil {
		l.convertItems(task.ExpandKwargs, field(task.node, "expand_kwargs"), &spec.Schema{Type: "object", Properties: mappable},
			"expand_kwargs")
	}
	for key, source := range pairs(field(task.node, "expand")) {
		name := key.Value
		i := slices.IndexFunc(task.Expand, func(arg dag.ExpandArg) bool { return arg.Name == name })
		switch {
		case mappable[name] == nil:
			l.failUnknown(key, " in expand, which maps arguments of operator "+op.Name+" or params", mappable)
		case name != "params" && field(task.node, name) != nil:
			l.fail(key, "%s is both set and mapped: keep only one", name)
		case i >= 0:
			l.convertItems(&task.Expand[i].Source, source, mappable[name], "expand."+name)
		}
	}
}

// convertItems reads the items of a literal source again, now as values of the argument that they are for.
func (l *loader) convertItems(source *dag.Source, written *node, s *spec.Schema, name string) {
	for i, item := range literals(written) {
		if converted := l.convert(nil, item, s, "an item of "+name); converted != nil {
			source.Items[i] = converted
		}
	}
}

// resolveSources gives the XCom sources of a mapping their tasks' full ids, and returns those tasks.
func (l *loader) resolveSources(owner *node, mapping *dag.Mapping, mapped end) (tasks []*taskEntry) {
	var visit func(source *dag.Source, written *node)
	visit = func(source *dag.Source, written *node) {
		for name, parts := range map[string][]dag.Source{"zip": source.Zip, "concat": source.Concat} {
			for i := range parts {
				visit(&parts[i], field(written, name).Content[i])
			}
		}
		if source.XCom == "" {
			return
		}
		at := field(written, "xcom")
		from, _ := l.resolve(source.XCom, mapped.home())
		switch {
		case from.group != nil:
			l.fail(at, "xcom %q is a group: name the task in it that gives the list", source.XCom)
		case from.task == nil:
			l.failUnresolved(at, "xcom", source.XCom)
		case mapped.group != nil && mapped.group.holds(from.task.group):
			l.fail(at, "a group cannot map over its own task %q", from.task.ID)
		default:
			source.XCom, tasks = from.task.ID, append(tasks, from.task)
			l.checkProducer(at, from.task, source.Key, mapped)
		}
	}
	for i, arg := range mapping.Expand {
		visit(&mapping.Expand[i].Source, lookup(field(owner, "expand"), arg.Name))
	}
	if mapping.ExpandKwargs != nil {
		visit(mapping.ExpandKwargs, field(owner, "expand_kwargs"))
	}
	return tasks
}

// checkProducer catches the mappings over an XCom that can be seen to fail before they run.
func (l *loader) checkProducer(at *node, producer *taskEntry, key string, mapped end) {
	many := producer.IsSet() || producer.group != nil && producer.group.mapped != nil
	switch {
	case mapped.task != nil && mapped.task.TriggerRule == "always":
		l.fail(at, "with trigger_rule always the task would start before %q gives it a list to map over", producer.ID)
	case key != "return_value" || many:
	case !producer.DoXComPush:
		l.warn(at, "%q has do_xcom_push: false, so it leaves no list to map over", producer.ID)
	case producer.Operator == "bash" && producer.Args["output_processor"] == nil:
		l.warn(at, "%q gives text, which cannot be mapped over: print a JSON list and set output_processor: json", producer.ID)
	}
}
