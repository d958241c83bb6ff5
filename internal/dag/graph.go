package dag

import (
	"fmt"
	"slices"

	"github.com/baram-dev/baram/internal/text/hint"
)

// graph indexes a DAG's tasks by their place in DAG.Tasks. The methods of DAG that read it are safe for concurrent
// use, take an unknown id as a task without edges, and return shared slices that callers must not change.
type graph struct {
	tasks      []*Task
	index      map[string]int
	up, down   [][]int
	downstream [][]string
	// order has every task after all of its upstream tasks. It lacks those in or below a cycle.
	order   []int
	ordered []*Task

	groups  map[string]*Group
	members map[string][]string // by group, with the tasks of nested groups
	mapped  map[string]*Group   // by group: the mapped group that it is or lies in

	downWeights, upWeights lazy[[]int]
	setups                 lazy[map[int][]int]
}

func (d *DAG) graph() *graph { return d.derived.graph.get(func() *graph { return newGraph(d) }) }

func newGraph(d *DAG) *graph {
	n := len(d.Tasks)
	g := &graph{
		tasks: d.Tasks, index: make(map[string]int, n),
		up: make([][]int, n), down: make([][]int, n), downstream: make([][]string, n),
	}
	for i, task := range d.Tasks {
		g.index[task.ID] = i
	}
	for i, task := range d.Tasks {
		g.up[i] = g.places(task.Upstream)
		for _, parent := range g.up[i] {
			g.down[parent] = append(g.down[parent], i)
			g.downstream[parent] = append(g.downstream[parent], task.ID)
		}
	}
	g.sort()
	g.indexGroups(d.TaskGroups)
	return g
}

func (g *graph) sort() {
	waiting := make([]int, len(g.tasks))
	for i := range g.tasks {
		waiting[i] = len(g.up[i])
		if waiting[i] == 0 {
			g.order = append(g.order, i)
		}
	}
	for next := 0; next < len(g.order); next++ {
		i := g.order[next]
		g.ordered = append(g.ordered, g.tasks[i])
		for _, child := range g.down[i] {
			waiting[child]--
			if waiting[child] == 0 {
				g.order = append(g.order, child)
			}
		}
	}
}

func (g *graph) indexGroups(groups []Group) {
	if len(groups) == 0 {
		return
	}
	g.groups, g.members, g.mapped = map[string]*Group{}, map[string][]string{}, map[string]*Group{}
	for i := range groups {
		g.groups[groups[i].ID] = &groups[i]
	}
	for _, task := range g.tasks {
		for group := g.groups[task.Group]; group != nil; group = g.groups[group.Parent] {
			g.members[group.ID] = append(g.members[group.ID], task.ID)
			if group.IsSet() {
				g.mapped[task.Group] = group
			}
		}
	}
}

// IsSet reports whether anything is mapped.
func (m Mapping) IsSet() bool { return len(m.Expand) > 0 || m.ExpandKwargs != nil }

func (g *graph) places(ids []string) []int {
	places := make([]int, 0, len(ids))
	for _, id := range ids {
		if i, ok := g.index[id]; ok {
			places = append(places, i)
		}
	}
	return places
}

func (g *graph) ids(places []int) []string {
	var ids []string
	for _, i := range places {
		ids = append(ids, g.tasks[i].ID)
	}
	return ids
}

// reach lists the tasks that lie one or more edges beyond any of from, nearest first. It costs what it visits.
func reach(edges [][]int, from []int) []int {
	seen := map[int]bool{}
	queue := slices.Clone(from)
	for next := 0; next < len(queue); next++ {
		for _, i := range edges[queue[next]] {
			if !seen[i] {
				seen[i] = true
				queue = append(queue, i)
			}
		}
	}
	return queue[len(from):]
}

// Task returns the task with this id, or nil.
func (d *DAG) Task(id string) *Task {
	if i, ok := d.graph().index[id]; ok {
		return d.Tasks[i]
	}
	return nil
}

// Downstream lists the tasks that have id among their Upstream, in the document's order.
func (d *DAG) Downstream(id string) []string {
	g := d.graph()
	if i, ok := g.index[id]; ok {
		return slices.Clip(g.downstream[i])
	}
	return nil
}

// Order lists every task after all of its upstream tasks.
func (d *DAG) Order() []*Task { return slices.Clip(d.graph().ordered) }

// Descendants lists every task downstream of any of ids, nearest first. One of ids is in it only if it lies
// downstream of another.
func (d *DAG) Descendants(ids ...string) []string {
	g := d.graph()
	return g.ids(reach(g.down, g.places(ids)))
}

// Ancestors is Descendants in the upstream direction.
func (d *DAG) Ancestors(ids ...string) []string {
	g := d.graph()
	return g.ids(reach(g.up, g.places(ids)))
}

// Group returns the task group with this id, or nil.
func (d *DAG) Group(id string) *Group { return d.graph().groups[id] }

// GroupTasks lists the tasks of a group and of the groups inside it, in the document's order.
func (d *DAG) GroupTasks(groupID string) []string { return slices.Clip(d.graph().members[groupID]) }

// MappedGroup returns the mapped group that the task lies in, at any depth, or nil.
func (d *DAG) MappedGroup(t *Task) *Group { return d.graph().mapped[t.Group] }

// IsMapped reports whether the task has one instance per item, by its own mapping or by its group's.
func (d *DAG) IsMapped(t *Task) bool { return t.IsSet() || d.MappedGroup(t) != nil }

// MappingOf returns what a task expands over, by itself or through its group.
func (d *DAG) MappingOf(t *Task) Mapping {
	if group := d.MappedGroup(t); group != nil {
		return group.Mapping
	}
	return t.Mapping
}

// groupRoots lists the tasks of a group that have no upstream task inside it.
func (g *graph) groupRoots(groupID string) []int {
	return slices.DeleteFunc(g.places(g.members[groupID]), func(i int) bool {
		return slices.ContainsFunc(g.up[i], func(parent int) bool { return g.inGroup(parent, groupID) })
	})
}

func (g *graph) inGroup(task int, groupID string) bool {
	for group := g.groups[g.tasks[task].Group]; group != nil; group = g.groups[group.Parent] {
		if group.ID == groupID {
			return true
		}
	}
	return false
}

// BranchSkips lists the direct downstream tasks that a branching task skips when it follows the tasks and groups in
// follow. As in Airflow, it spares one that also lies downstream of a followed task, such as a join.
func (d *DAG) BranchSkips(taskID string, follow []string) ([]string, error) {
	g := d.graph()
	var followed []int
	for _, id := range follow {
		if i, ok := g.index[id]; ok {
			followed = append(followed, i)
		} else if g.groups[id] != nil {
			followed = append(followed, g.groupRoots(id)...)
		} else {
			return nil, fmt.Errorf("the branch %q is neither a task nor a group of DAG %q%s",
				id, d.ID, hint.Suggest(id, d.Downstream(taskID)))
		}
	}
	spared := map[string]bool{}
	for _, id := range g.ids(append(followed, reach(g.down, followed)...)) {
		spared[id] = true
	}
	return slices.DeleteFunc(slices.Clone(d.Downstream(taskID)), func(id string) bool { return spared[id] }), nil
}
