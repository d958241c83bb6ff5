package dag

import "slices"

// Cycles lists the ids in cycles that share no task, each in running order from the task that comes first. It is empty
// only if the tasks have none.
func Cycles(tasks []*Task) [][]string {
	g := newGraph(&DAG{Tasks: tasks})
	var cycles [][]string
	for _, cycle := range g.cycles() {
		cycles = append(cycles, g.ids(cycle))
	}
	return cycles
}

func (g *graph) cycles() (cycles [][]int) {
	const sorted = -1
	walk := make([]int, len(g.tasks)) // which walk reached the task, from 1
	for _, i := range g.order {
		walk[i] = sorted
	}
	for start := range g.tasks {
		// A task that could not be sorted has an upstream task that could not be either, so a walk upward must end on
		// a task that was reached before.
		var trail []int
		i := start
		for walk[i] == 0 {
			walk[i], trail = start+1, append(trail, i)
			i = g.up[i][slices.IndexFunc(g.up[i], func(parent int) bool { return walk[parent] != sorted })]
		}
		if len(trail) > 0 && walk[i] == start+1 {
			cycle := trail[slices.Index(trail, i):]
			slices.Reverse(cycle)
			first := slices.Index(cycle, slices.Min(cycle))
			cycles = append(cycles, slices.Concat(cycle[first:], cycle[:first]))
		}
	}
	return cycles
}
