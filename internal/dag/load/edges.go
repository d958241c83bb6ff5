package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/text/hint"
)

// end is one end of an edge as it was written: a task or a group.
type end struct {
	task  *taskEntry
	group *groupEntry
}

// home is the group that holds the end, or nil.
func (e end) home() *groupEntry {
	if e.task != nil {
		return e.task.group
	}
	return e.group.parent
}

type groupEdge struct {
	from, to end
	depth    int // of the innermost group that holds both ends
}

func newGroupEdge(from, to end) groupEdge {
	for shared := to.home(); shared != nil; shared = shared.parent {
		if shared.holds(from.home()) {
			return groupEdge{from, to, shared.depth}
		}
	}
	return groupEdge{from, to, 0}
}

// connect gives every task its final Upstream: full ids of tasks, without repeats.
func (l *loader) connect(tasks []*taskEntry, groups []*groupEntry) {
	for _, task := range tasks {
		for group := task.group; group != nil; group = group.parent {
			group.members = append(group.members, task)
		}
	}
	var edges []groupEdge
	for _, task := range tasks {
		l.scope = task.scope()
		written := len(task.Upstream) > 0
		task.Upstream = nil
		if written {
			edges = l.readUpstream(edges, end{task: task}, field(task.node, "upstream"))
		}
		l.link(l.resolveSources(task.node, &task.Mapping, end{task: task}), []*taskEntry{task})
	}
	for _, group := range groups {
		l.scope = group.scope()
		edges = l.readUpstream(edges, end{group: group}, field(group.node, "upstream"))
		for _, source := range l.resolveSources(group.node, &group.Mapping, end{group: group}) {
			edges = append(edges, newGroupEdge(end{task: source}, end{group: group}))
		}
		l.dag.TaskGroups = append(l.dag.TaskGroups, group.Group)
	}
	// A group's roots and leaves depend on the edges inside it, so the innermost edges come first.
	slices.SortStableFunc(edges, func(a, b groupEdge) int { return cmp.Compare(b.depth, a.depth) })
	for _, edge := range edges {
		from, to := []*taskEntry{edge.from.task}, []*taskEntry{edge.to.task}
		if group := edge.from.group; group != nil {
			l.findEnds(group)
			from = group.leaves
		}
		if group := edge.to.group; group != nil {
			l.findEnds(group)
			to = group.roots
		}
		l.link(from, to)
	}
	for _, task := range tasks {
		task.Upstream = unique(task.Upstream)
	}
	l.scope = ""
	if l.edges > maxEdges {
		l.fail(nil, "the DAG has more than %d dependencies: put an empty task between its largest groups or lists", maxEdges)
	}
}

func (l *loader) link(from, to []*taskEntry) {
	l.edges += len(from) * len(to)
	if l.edges > maxEdges {
		return
	}
	for _, task := range to {
		for _, parent := range from {
			task.Upstream = append(task.Upstream, parent.ID)
		}
	}
}

// readUpstream links the tasks that an upstream list names, and adds to edges those that involve a group.
func (l *loader) readUpstream(edges []groupEdge, to end, list *node) []groupEdge {
	for _, name := range elements(list) {
		from, ok := l.resolve(name.Value, to.home())
		switch {
		case !ok:
			l.failUnresolved(name, "upstream", name.Value)
		case from.task != nil && to.task != nil:
			l.link([]*taskEntry{from.task}, []*taskEntry{to.task})
		case from.group != nil && from.group == to.group:
			l.fail(name, "a group cannot be its own upstream")
		case from.group != nil && from.group.holds(to.home()), to.group != nil && to.group.holds(from.home()):
			l.fail(name, "upstream %q joins a group to one of its own members", name.Value)
		case from.group != nil && len(from.group.members) == 0 && !l.incomplete:
			l.fail(name, "upstream %q is a group without tasks: give a task `group: %s`", name.Value, from.group.ID)
		default:
			edges = append(edges, newGroupEdge(from, to))
		}
	}
	return edges
}

// resolve finds a task or group by its full id or, failing that, by its id within home or a group around home.
func (l *loader) resolve(name string, home *groupEntry) (end, bool) {
	for id := name; ; id, home = home.ID+"."+name, home.parent {
		if task := l.tasks[id]; task != nil {
			return end{task: task}, true
		}
		if group := l.groups[id]; group != nil {
			return end{group: group}, true
		}
		if home == nil {
			return end{}, false
		}
	}
}

func (l *loader) failUnresolved(at *node, role, name string) {
	if l.incomplete || l.full() {
		return
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(l.tasks)), maps.Keys(l.groups))
	slices.Sort(known)
	advice := hint.Suggest(name, known)
	if i := slices.IndexFunc(known, func(id string) bool { return strings.HasSuffix(id, "."+name) }); i >= 0 {
		advice = hint.Suggest(known[i], known[i:i+1])
	} else if strings.ContainsAny(name, ", ") {
		advice = "; write several as a list, such as [a, b]"
	}
	l.fail(at, "%s %q is not a task of this DAG%s", role, hint.Shorten(name, 80), advice)
}

// checkFlow checks what needs the whole graph.
func (l *loader) checkFlow(tasks []*taskEntry) {
	l.scope = ""
	for _, ids := range dag.Cycles(l.dag.Tasks) {
		if len(ids) > 20 {
			ids = slices.Concat(ids[:10], []string{"…"}, ids[len(ids)-10:])
		}
		first := l.tasks[ids[0]].node
		l.fail(cmp.Or(field(first, "upstream"), first), "these tasks form a cycle, so none could start: %s -> %s",
			strings.Join(ids, " -> "), ids[0])
	}
	for _, task := range tasks {
		l.scope = task.scope()
		for _, parent := range task.Upstream {
			if l.tasks[parent].IsSetup && !task.IsTeardown && task.TriggerRule != "all_success" {
				l.fail(field(task.node, "trigger_rule"), "it follows the setup task %q, so its trigger_rule must be all_success", parent)
			}
		}
		if task.Operator != "branch" {
			continue
		}
		for _, name := range elements(field(task.node, "follow")) {
			if name.Value != "" && !strings.Contains(name.Value, "{") && l.tasks[name.Value] == nil && l.groups[name.Value] == nil {
				l.failUnresolved(name, "follow", name.Value)
			}
		}
	}
}
