package dag

import (
	"slices"
)

// Setups lists the setup tasks, direct or not, that a task depends on: those upstream of it that have a teardown
// downstream of it, or no teardown at all.
func (d *DAG) Setups(id string) []string {
	g := d.graph()
	if i, ok := g.index[id]; ok {
		return g.ids(g.setups.get(g.findSetups)[i])
	}
	return nil
}

// SetupsAndTeardowns lists what is cleared along with a task, as in Airflow: for a plain task its Setups and their
// teardowns, for a setup task its teardowns, and for a teardown task nothing.
func (d *DAG) SetupsAndTeardowns(id string) []string {
	g := d.graph()
	i, ok := g.index[id]
	switch {
	case !ok || g.tasks[i].IsTeardown:
		return nil
	case g.tasks[i].IsSetup:
		return g.ids(g.teardowns(i))
	}
	var found []int
	for _, setup := range g.setups.get(g.findSetups)[i] {
		found = append(append(found, setup), g.teardowns(setup)...)
	}
	slices.Sort(found)
	return g.ids(slices.Compact(found))
}

func (g *graph) teardowns(setup int) []int {
	return slices.DeleteFunc(slices.Clone(g.down[setup]), func(i int) bool { return !g.tasks[i].IsTeardown })
}

// findSetups walks once from each setup task, because a walk from each task would be quadratic.
func (g *graph) findSetups() map[int][]int {
	if !slices.ContainsFunc(g.tasks, func(t *Task) bool { return t.IsSetup }) {
		return nil
	}
	rank := make([]int, len(g.tasks))
	for place, i := range g.order {
		rank[i] = place
	}
	setups := map[int][]int{}
	for setup, task := range g.tasks {
		if !task.IsSetup {
			continue
		}
		for _, i := range g.scope(setup, rank) {
			setups[i] = append(setups[i], setup)
		}
	}
	return setups
}

// scope lists the tasks between a setup task and its teardowns, or all that lie downstream when it has none. Rank is
// each task's place in g.order, and keeps the walk from going on above the setup task.
func (g *graph) scope(setup int, rank []int) []int {
	queue := g.teardowns(setup)
	if len(queue) == 0 {
		return reach(g.down, []int{setup})
	}
	beforeTeardown := map[int]bool{}
	for next := 0; next < len(queue); next++ {
		for _, i := range g.up[queue[next]] {
			if rank[i] > rank[setup] && !beforeTeardown[i] {
				beforeTeardown[i] = true
				queue = append(queue, i)
			}
		}
	}
	queue = []int{setup}
	for next := 0; next < len(queue); next++ {
		for _, i := range g.down[queue[next]] {
			if beforeTeardown[i] {
				delete(beforeTeardown, i)
				queue = append(queue, i)
			}
		}
	}
	return queue[1:]
}
