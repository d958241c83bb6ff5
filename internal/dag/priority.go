package dag

import (
	"math"
	"math/bits"
	"slices"
)

// Priority is Airflow's priority_weight_total: the task's weight, plus by its weight_rule that of every task
// downstream or upstream of it. Like Airflow's, it stays within 32 bits.
func (d *DAG) Priority(id string) int {
	g := d.graph()
	i, ok := g.index[id]
	if !ok {
		return 0
	}
	var total int
	switch g.tasks[i].WeightRule {
	case "absolute":
		total = g.tasks[i].PriorityWeight
	case "upstream":
		total = g.upWeights.get(func() []int { return g.reachableWeights(g.up, g.order) })[i]
	default:
		total = g.downWeights.get(func() []int {
			leavesFirst := slices.Clone(g.order)
			slices.Reverse(leavesFirst)
			return g.reachableWeights(g.down, leavesFirst)
		})[i]
	}
	return min(max(total, math.MinInt32), math.MaxInt32)
}

// reachableWeights sums, for each task, its own weight and that of all that it reaches by edges. The order has every
// task after those that it reaches.
//
// Adding up the neighbours' totals would count the far side of a diamond twice, so this needs the reachable sets.
// It builds them for 64 targets at a time, which takes one word of memory per task.
func (g *graph) reachableWeights(edges [][]int, order []int) []int {
	totals := make([]int, len(g.tasks))
	reached := make([]uint64, len(g.tasks))
	for ; len(order) > 0; order = order[min(64, len(order)):] {
		targets := order[:min(64, len(order))]
		clear(reached)
		for bit, i := range targets {
			reached[i] = 1 << bit
		}
		// Neighbours in the order mostly reach nearly the same targets, so the sum is updated by the difference.
		var last uint64
		sum := 0
		for _, i := range order {
			set := reached[i]
			for _, next := range edges[i] {
				set |= reached[next]
			}
			reached[i] = set
			if set == 0 {
				continue
			}
			for gained := set &^ last; gained != 0; gained &= gained - 1 {
				sum += g.tasks[targets[bits.TrailingZeros64(gained)]].PriorityWeight
			}
			for lost := last &^ set; lost != 0; lost &= lost - 1 {
				sum -= g.tasks[targets[bits.TrailingZeros64(lost)]].PriorityWeight
			}
			last = set
			totals[i] += sum
		}
	}
	return totals
}
