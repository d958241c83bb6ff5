package circles

import (
	"slices"

	"github.com/baram-dev/baram/internal/dag"
)

// node is a DAG, an asset or an alias. The latter two are nodes so that many producers and many consumers make few edges.
type node struct {
	// name is a DAG's id, an asset's normal URI, or an alias.
	name string
	kind kind
}

type kind int

const (
	dagNode kind = iota
	assetNode
	aliasNode
)

// graph holds, for each node, those that it can set off.
type graph map[node][]node

func (g graph) add(d *dag.DAG, assets *Assets) {
	self := node{name: d.ID}
	for _, id := range Triggered(d) {
		g[self] = append(g[self], node{name: id})
	}
	g[self] = append(g[self], assets.updatedBy(d)...)
	for _, asset := range d.ScheduledBy() {
		cause := assets.nodeOf(asset.AssetKey)
		g[cause] = append(g[cause], self)
	}
}

// components numbers the nodes so that two have the same number if each leads to the other. It is Tarjan's algorithm.
func (g graph) components() map[node]int {
	order, component := map[node]int{}, map[node]int{}
	var open []node
	var visit func(node) int
	visit = func(at node) (earliest int) {
		order[at] = len(order) + 1
		earliest = order[at]
		depth := len(open)
		open = append(open, at)
		for _, next := range g[at] {
			if order[next] == 0 {
				earliest = min(earliest, visit(next))
			} else if component[next] == 0 {
				earliest = min(earliest, order[next])
			}
		}
		if earliest == order[at] {
			for _, member := range open[depth:] {
				component[member] = earliest
			}
			open = open[:depth]
		}
		return earliest
	}
	for start := range g {
		if order[start] == 0 {
			visit(start)
		}
	}
	return component
}

// shortestCircle returns the nodes that lead from start back to it, with start at the end, or nothing.
func (g graph) shortestCircle(start node, component map[node]int) []node {
	cameFrom := map[node]node{}
	for queue := []node{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g[queue[0]] {
			_, seen := cameFrom[next]
			if !seen && component[next] == component[start] {
				cameFrom[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	last, closed := cameFrom[start]
	if !closed {
		return nil
	}
	circle := []node{start}
	for at := last; at != start; at = cameFrom[at] {
		circle = append(circle, at)
	}
	slices.Reverse(circle)
	return circle
}
