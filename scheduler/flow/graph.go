// Package flow decides, within one run, which task instances may start, which are skipped or fail with their upstream,
// and how a mapped task expands. It has no database, clock or goroutine: the time and outside facts are arguments.
//
// The work for a change is in proportion to the edges that it touches, since each task keeps a running tally of its
// upstream instances.
package flow

import (
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
)

// Graph is one version of a DAG, laid out for deciding. Runs share it, and it never changes.
type Graph struct {
	DAG                *dag.DAG
	nodes              []*node
	byID               map[string]*node
	setupsAndTeardowns []*node
}

// relation is why one task listens to another.
type relation int

const (
	upstream relation = iota // a direct upstream, which its trigger rule counts
	setup                    // a setup task further up, which must succeed
	source                   // a task whose XCom it expands over
	work                     // a task before a teardown task, which must have ended
	relations
)

// link joins two tasks. An aligned link is within one mapped group, where an instance hears only of its own index.
type link struct {
	node     *node
	relation relation
	aligned  bool
}

type node struct {
	index    int
	task     *dag.Task
	class    string
	priority int
	group    *dag.Group   // the mapped group that holds the task
	sources  []dag.Source // empty unless the task or its group is mapped
	// listeners hear of this task's changes; alignedTo are the aligned links in the other direction.
	listeners, alignedTo []link
	// mappedKeys are the keys of this task's XComs that others expand over.
	mappedKeys []string
	// leaf is true if the task's state decides the run's.
	leaf bool
}

// NewGraph lays out a compiled DAG.
func NewGraph(d *dag.DAG) *Graph {
	g := &Graph{DAG: d, byID: make(map[string]*node, len(d.Tasks))}
	for i, task := range d.Order() {
		n := &node{index: i, task: task, class: spec.OperatorClass(task), priority: d.Priority(task.ID), group: d.MappedGroup(task)}
		n.sources = task.Sources()
		if n.group != nil {
			n.sources = n.group.Sources()
		}
		g.nodes, g.byID[task.ID] = append(g.nodes, n), n
	}
	for _, n := range g.nodes {
		g.connect(n)
	}
	g.findLeaves()
	return g
}

func (g *Graph) connect(n *node) {
	listen := func(to *node, relation relation) {
		aligned := n.group != nil && n.group == to.group
		to.listeners = append(to.listeners, link{n, relation, aligned})
		if aligned {
			n.alignedTo = append(n.alignedTo, link{to, relation, true})
		}
	}
	for _, id := range n.task.Upstream {
		listen(g.byID[id], upstream)
	}
	if !n.task.IsTeardown && n.task.TriggerRule != "always" {
		for _, id := range g.DAG.Setups(n.task.ID) {
			if !slices.Contains(n.task.Upstream, id) {
				listen(g.byID[id], setup)
			}
		}
	}
	if n.task.IsSetup || n.task.IsTeardown {
		g.setupsAndTeardowns = append(g.setupsAndTeardowns, n)
	}
	if n.task.IsTeardown && n.task.TriggerRule != "always" {
		for _, id := range g.workBefore(n) {
			listen(g.byID[id], work)
		}
	}
	for _, sequence := range n.sources {
		for _, xcom := range sequence.XComs() {
			from := g.byID[xcom.XCom]
			listen(from, source)
			if len(from.sources) == 0 && !slices.Contains(from.mappedKeys, xcom.Key) {
				from.mappedKeys = append(from.mappedKeys, xcom.Key)
			}
		}
	}
}

// findLeaves looks past teardown tasks, as Airflow does, unless one has on_failure_fail_dagrun or there is nothing else.
func (g *Graph) findLeaves() {
	counts := func(id string) bool {
		task := g.byID[id].task
		return !task.IsTeardown || task.OnFailureFailDagrun
	}
	found := false
	for _, n := range g.nodes {
		n.leaf = counts(n.task.ID) && !slices.ContainsFunc(g.DAG.Downstream(n.task.ID), counts)
		found = found || n.leaf
	}
	if !found {
		for _, n := range g.nodes {
			n.leaf = len(g.DAG.Downstream(n.task.ID)) == 0
		}
	}
}

// MappedKeys lists the keys of a task's XComs that other tasks expand over, and which must so hold a list or an object.
func (g *Graph) MappedKeys(taskID string) []string { return g.byID[taskID].mappedKeys }
