package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/internal/text/hint"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// taskEntry is a task along with where it was written.
type taskEntry struct {
	*dag.Task
	node  *node
	group *groupEntry
}

func (t *taskEntry) scope() string { return fmt.Sprintf("task %q", t.ID) }

// defaults is the document's default_args.
type defaults struct {
	node *node
	keys []*node // those that are valid, in order
	used map[string]bool
}

// notDefaults are the task fields that mean nothing when every task has them.
var notDefaults = []string{"task_id", "upstream", "group", "expand", "expand_kwargs", "python_task"}

func (l *loader) loadDefaults(root *node) {
	object := field(root, "default_args")
	l.scope, l.defaults = "", &defaults{node: object, used: map[string]bool{"operator": true}}
	if object == nil {
		return
	}
	if object.Kind != yaml.MappingNode {
		l.fail(object, "default_args must be an object of keys and values, not %s", describe(object))
	}
	known := spec.Get().AnyTask
	for key := range pairs(object) {
		switch {
		case slices.Contains(notDefaults, key.Value):
			l.fail(key, "%s cannot be in default_args: write it on each task", key.Value)
		case key.Value == "params":
			l.fail(key, "params cannot be in default_args: write them at the top of the document, and every task has them")
		case (key.Value == "start_date" || key.Value == "end_date") && field(root, key.Value) == nil:
			// As in Airflow, it has become the DAG's own.
		case known[key.Value] == nil:
			l.failUnknown(key, " in default_args", known)
		default:
			l.defaults.keys = append(l.defaults.keys, key)
		}
	}
}

func (l *loader) warnOfUnusedDefaults() {
	l.scope = ""
	for _, key := range l.defaults.keys {
		if !l.defaults.used[key.Value] && len(l.problems) == 0 {
			l.warn(key, "no task's operator takes %s, so this default has no effect", key.Value)
		}
	}
}

func (l *loader) loadTasks(list *node, items []*node) []*taskEntry {
	if len(items) > l.opts.MaxTasks {
		l.incomplete = true
		l.fail(list, "the DAG has %d tasks, and the limit is %d: split it, or map one task over a list", len(items), l.opts.MaxTasks)
		return nil
	}
	var tasks []*taskEntry
	for _, item := range items {
		task := l.loadTask(item)
		if l.size > maxCompiledBytes {
			l.scope, l.incomplete = "", true
			l.fail(list, "with default_args in every task the DAG is larger than %d MiB: move long values into files", maxCompiledBytes>>20)
			return nil
		}
		if task.ID == "" {
			l.incomplete = true
			continue
		}
		at := lookup(task.node, "task_id")
		if first := l.tasks[task.ID]; first != nil {
			l.fail(at, "the task_id is used twice: it is also on line %d", lookup(first.node, "task_id").Line)
			continue
		}
		if l.groups[task.ID] != nil {
			l.fail(at, "a group has the same id: rename one of them")
		}
		l.tasks[task.ID] = task
		tasks = append(tasks, task)
		l.dag.Tasks = append(l.dag.Tasks, task.Task)
	}
	return tasks
}

func (l *loader) loadTask(written *node) *taskEntry {
	l.scope = ""
	if id := field(written, "task_id"); id != nil && id.Kind == yaml.ScalarNode {
		l.scope = fmt.Sprintf("task %q", hint.Shorten(id.Value, 80))
	}
	fields, op := spec.Get().Fields, l.operatorOf(written)
	task := &taskEntry{Task: &dag.Task{}, node: l.withDefaults(written, op)}
	object := rawjson.AppendString(rawjson.AppendKey([]byte{'{'}, "operator"), op.Name)
	for key, value := range pairs(task.node) {
		switch name, s := key.Value, cmp.Or(fields[key.Value], op.Args[key.Value]); {
		case name == "operator":
		case s != nil:
			object = l.appendField(object, name, value, s)
		case op.Name != "":
			l.failUnknown(key, " for operator "+op.Name, fields, op.Args)
		case spec.Get().AnyTask[name] == nil && field(task.node, "operator") == nil:
			l.failUnknown(key, "", spec.Get().AnyTask)
		}
	}
	l.require(task.node, []string{"task_id", "operator"}, "a task")
	l.decode(written, object, task.Task)

	if task.Group != "" {
		task.group = l.findGroup(field(written, "group"))
		if task.group == nil {
			task.Group, l.incomplete = "", true
		} else {
			task.Group, task.ID = task.group.ID, l.memberID(task.group, task.ID, field(written, "task_id"))
		}
	}
	l.settle(task)
	l.checkTaskMapping(task, op)
	l.checkArguments(task, op)
	l.checkApproval(task)
	l.checkTemplates(task, op)
	l.checkCallbacks(task.node, "on_success_callback", "on_failure_callback", "on_retry_callback", "on_deadline_callback")
	return task
}

// operatorOf returns a task's operator, or one without a name when that is missing or unknown.
func (l *loader) operatorOf(written *node) *spec.Operator {
	name := cmp.Or(field(written, "operator"), field(l.defaults.node, "operator"))
	if name == nil {
		return &spec.Operator{}
	}
	// A class may come with its module, as in airflow.operators.bash.BashOperator.
	if op := spec.Get().Operators[name.Value[strings.LastIndexByte(name.Value, '.')+1:]]; op != nil {
		return op
	}
	var own []string
	for _, op := range spec.Get().Operators {
		own = append(own, op.Name)
	}
	slices.Sort(own)
	l.fail(name, "unknown operator %s%s", describe(name),
		choices(name.Value, slices.Sorted(maps.Keys(spec.Get().Operators)), slices.Compact(own)))
	return &spec.Operator{}
}

// withDefaults returns the task's object with the default_args that apply to it. A key that the task writes, even as
// null, or maps over, takes no default.
func (l *loader) withDefaults(written *node, op *spec.Operator) *node {
	merged := *written
	merged.Content = slices.Clip(written.Content)
	for _, key := range l.defaults.keys {
		name := key.Value
		if name != "operator" && spec.Get().Fields[name] == nil && op.Args[name] == nil {
			continue
		}
		l.defaults.used[name] = true
		cleansUp := name == "trigger_rule" && isTrue(field(written, "is_teardown"))
		if lookup(written, name) == nil && lookup(field(written, "expand"), name) == nil && !cleansUp {
			merged.Content = append(merged.Content, key, lookup(l.defaults.node, name))
		}
	}
	return &merged
}

func isTrue(n *node) bool { return n != nil && booleans[strings.ToLower(n.Value)] == "true" }

// settle gives the fields that depend on one another their final values.
func (l *loader) settle(task *taskEntry) {
	switch {
	case task.TriggerRule == "dummy":
		task.TriggerRule = "always"
	case task.TriggerRule == "none_failed_or_skipped":
		task.TriggerRule = "none_failed_min_one_success"
	case task.IsTeardown && field(task.node, "trigger_rule") == nil:
		task.TriggerRule = "all_done_setup_success"
	}
	task.Executor = cmp.Or(dag.AirflowExecutor(task.Executor), task.Executor)
	task.DependsOnPast = task.DependsOnPast || task.WaitForDownstream
	task.Inlets, task.Outlets = uniqueAssets(task.Inlets), uniqueAssets(task.Outlets)
	task.Email = unique(task.Email)

	if task.IsSetup && task.IsTeardown {
		l.fail(field(task.node, "is_teardown"), "a task cannot be both a setup and a teardown")
	}
	if task.OnFailureFailDagrun && !task.IsTeardown {
		l.fail(field(task.node, "on_failure_fail_dagrun"), "on_failure_fail_dagrun is only for a task with is_teardown: true")
	}
	if l.dag.FailFast && task.TriggerRule != "all_success" && task.TriggerRule != "all_done_setup_success" {
		l.fail(field(task.node, "trigger_rule"),
			"fail_fast stops every task at the first failure, so the trigger_rule %s cannot be kept: "+
				"use a teardown task, or drop fail_fast",
			task.TriggerRule)
	}
	if task.StartDate != nil && task.EndDate != nil && task.EndDate.Before(*task.StartDate) {
		l.fail(field(task.node, "end_date"), "end_date is before start_date")
	}
	l.checkRetryPolicy(field(task.node, "retry_policy"))
	l.checkAssets(field(task.node, "inlets"))
	l.checkAssets(field(task.node, "outlets"))
	if task.Python != nil && task.Operator != "python" {
		l.fail(field(task.node, "python_task"), "python_task needs operator python")
	}
}

// checkArguments reports the arguments that the operator needs and the task lacks, and those that exclude each other.
func (l *loader) checkArguments(task *taskEntry, op *spec.Operator) {
	if field(task.node, "python_task") != nil {
		return
	}
	kwargs := field(task.node, "expand_kwargs")
	for _, name := range op.Needs {
		if field(task.node, name) != nil || lookup(field(task.node, "expand"), name) != nil {
			continue
		}
		if kwargs == nil {
			l.failMissing(task.node, name, "operator "+op.Name)
		} else if kwargs.Kind == yaml.SequenceNode {
			for _, item := range kwargs.Content {
				l.require(item, []string{name}, "operator "+op.Name)
			}
		}
	}
	given := slices.DeleteFunc(slices.Clone(op.Exclusive), func(name string) bool { return field(task.node, name) == nil })
	if len(given) > 1 {
		l.fail(field(task.node, given[1]), "keep only one of %s", strings.Join(given, " and "))
	}
}
