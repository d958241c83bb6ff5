package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/internal/text/hint"
)

// groupEntry is a task group along with where it was written.
type groupEntry struct {
	dag.Group
	node   *node
	parent *groupEntry
	depth  int // 1 at the top
	// mapped is the mapped group that this one is or lies in.
	mapped *groupEntry
	// members are the tasks inside, at any depth. Roots and leaves are worked out when an edge first needs them.
	members, roots, leaves []*taskEntry
}

func (g *groupEntry) scope() string { return fmt.Sprintf("group %q", g.ID) }

// loadGroups returns the groups with every parent before its children, whatever order they were written in.
func (l *loader) loadGroups(items []*node) (groups []*groupEntry) {
	var pending []*groupEntry
	written := map[string]int{}
	for _, item := range items {
		group := &groupEntry{node: item}
		if object := l.convert(nil, item, spec.Get().Group, "a group"); object != nil {
			l.decode(item, object[:len(object)-1], &group.Group)
			pending = append(pending, group)
			written[group.ID]++
		} else {
			l.incomplete = true
		}
	}
	for range maxDepth {
		pending = slices.DeleteFunc(pending, func(group *groupEntry) bool {
			group.parent = l.groups[group.Parent]
			if group.parent == nil {
				group.parent = l.shortGroups[group.Parent]
			}
			if group.Parent != "" && (group.parent == nil || group.parent.depth == maxDepth) {
				return false
			}
			if written[group.ID] == 1 {
				l.shortGroups[group.ID] = group
			}
			if l.addGroup(group) {
				groups = append(groups, group)
			}
			return true
		})
	}
	for _, group := range pending {
		l.scope = group.scope()
		if at := field(group.node, "parent"); written[group.Parent] == 1 || l.findGroup(at) != nil {
			l.fail(at, "its parents form a circle, are unknown, or nest more than %d deep", maxDepth)
		}
	}
	l.incomplete = l.incomplete || len(pending) > 0
	return groups
}

func (l *loader) addGroup(group *groupEntry) bool {
	l.scope, group.depth = group.scope(), 1
	at := field(group.node, "group_id")
	if parent := group.parent; parent != nil {
		group.ID, group.Parent = l.memberID(parent, group.ID, at), parent.ID
		group.depth, group.mapped = parent.depth+1, parent.mapped
	}
	if first := l.groups[group.ID]; first != nil {
		return l.fail(at, "the group_id is used twice: it is also on line %d", field(first.node, "group_id").Line)
	}
	if group.PrefixGroupID != nil && *group.PrefixGroupID {
		group.PrefixGroupID = nil
	}
	if group.IsSet() {
		l.checkMapping(group.node, group.Mapping, group.mapped)
		group.mapped = group
	}
	l.groups[group.ID] = group
	return true
}

// memberID is the full id of a task or group that was written as id inside group.
func (l *loader) memberID(group *groupEntry, id string, at *node) string {
	if id == "" || group.PrefixGroupID != nil || strings.HasPrefix(id, group.ID+".") {
		return id
	}
	id = group.ID + "." + id
	if utf8.RuneCountInString(id) > dag.MaxIDLength {
		l.fail(at, "with its group's prefix the id has more than %d characters", dag.MaxIDLength)
	}
	return id
}

// findGroup resolves a group's full id, or the id as written when only one group has it.
func (l *loader) findGroup(name *node) *groupEntry {
	if group := l.groups[name.Value]; group != nil {
		return group
	}
	group := l.shortGroups[name.Value]
	if group == nil && !l.incomplete && !l.full() {
		advice := hint.Suggest(name.Value, slices.Sorted(maps.Keys(l.groups)))
		if advice == "" {
			advice = ": declare it in task_groups, and name a nested group by its full id"
		}
		l.fail(name, "unknown group %s%s", describe(name), advice)
	}
	return group
}

// holds reports whether inner is g or lies inside it.
func (g *groupEntry) holds(inner *groupEntry) bool {
	for inner != nil && inner != g {
		inner = inner.parent
	}
	return inner != nil
}

// findEnds works out where edges to and from the group attach: to the tasks with no upstream task in the group, and
// from those with no downstream task in it. As in Airflow, what follows a group does not wait for its teardowns.
func (l *loader) findEnds(g *groupEntry) {
	if g.roots != nil {
		return
	}
	inside := func(task *taskEntry) (parents []*taskEntry) {
		for _, id := range task.Upstream {
			if parent := l.tasks[id]; g.holds(parent.group) {
				parents = append(parents, parent)
			}
		}
		return parents
	}
	// A task that is not a teardown is a leaf unless work follows it, or it is a setup that only teardowns follow.
	inner := map[*taskEntry]bool{}
	g.roots = []*taskEntry{}
	for _, task := range g.members {
		parents := inside(task)
		if len(parents) == 0 {
			g.roots = append(g.roots, task)
		}
		for _, parent := range parents {
			inner[parent] = inner[parent] || !task.IsTeardown || parent.IsSetup
		}
	}
	g.leaves = slices.DeleteFunc(slices.Clone(g.members), func(task *taskEntry) bool { return task.IsTeardown || inner[task] })
}
