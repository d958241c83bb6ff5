package flow

import (
	"slices"
	"time"

	"github.com/baram-dev/baram/models/record"
)

// A run that has ended may lack instances that a user has deleted. It must be completed before it goes on.

// Forget takes instances out of a run that has ended. The caller deletes their rows.
func (r *Run) Forget(isDeleted func(*Instance) bool, now time.Time) {
	r.arrange(r.graph, slices.DeleteFunc(slices.Collect(r.All()), isDeleted), now)
}

// HasGaps reports whether Complete would add an instance.
func (r *Run) HasGaps() bool {
	return slices.ContainsFunc(r.tasks, func(p progress) bool { return p.isMissing() || slices.Contains(p.items, nil) })
}

// Complete adds the instances that the graph calls for and the run lacks.
func (r *Run) Complete(now time.Time) {
	for _, n := range r.graph.nodes {
		r.fillIndexes(n, now)
		if r.tasks[n.index].isMissing() {
			r.createFirst(n, now)
		}
		r.examineTaskLater(n)
	}
}

// isMissing reports whether a task has no instance that counts. Removed ones are always the last, so if the first is, all are.
func (p *progress) isMissing() bool {
	return p.whole == nil && (len(p.items) == 0 || p.items[0] != nil && p.items[0].State == record.Removed)
}

// fillIndexes adds those that are missing below a task's highest index. One that lies past the task's present length is removed.
func (r *Run) fillIndexes(n *node, now time.Time) {
	p := &r.tasks[n.index]
	for index, item := range p.items {
		if item != nil {
			continue
		}
		r.create(n, index, now)
		if p.whole != nil || index > 0 && p.items[index-1].State == record.Removed {
			r.Set(p.items[index], record.Removed, now)
		}
	}
}
