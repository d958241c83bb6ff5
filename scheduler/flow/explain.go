package flow

import (
	"fmt"
	"strings"
)

// namesShown is how many unfinished tasks an explanation lists.
const namesShown = 5

// Explain says which tasks of its own run a waiting instance is held by, or "" if none.
func (r *Run) Explain(i *Instance) string {
	if !i.pending() {
		return ""
	}
	p := &r.tasks[i.node.index]
	heard := r.heard(i.node, i.MapIndex)
	switch {
	case judge(i.Task.TriggerRule, heard[upstream]) == wait:
		return fmt.Sprintf("The trigger rule %s waits for upstream %s.", i.Task.TriggerRule, r.unfinishedAmong(i, i.Task.Upstream))
	case !heard[setup].done():
		return fmt.Sprintf("It waits for setup %s.", r.unfinishedAmong(i, r.graph.DAG.Setups(i.TaskID)))
	case !heard[work].done():
		return fmt.Sprintf("The teardown waits for %s.", r.unfinishedAmong(i, r.graph.workBefore(i.node)))
	case !p.heard[source].done():
		var ids []string
		for _, sequence := range i.node.sources {
			for _, xcom := range sequence.XComs() {
				ids = append(ids, xcom.XCom)
			}
		}
		return fmt.Sprintf("It expands over the result of %s.", r.unfinishedAmong(i, ids))
	}
	return ""
}

func (r *Run) unfinishedAmong(waiting *Instance, taskIDs []string) string {
	var names []string
	for _, id := range taskIDs {
		for _, i := range r.instancesFor(waiting, id) {
			if !i.State.Final() {
				names = append(names, fmt.Sprintf("%s (%s)", id, i.State))
				break
			}
		}
	}
	if len(names) > namesShown {
		names = append(names[:namesShown], fmt.Sprintf("and %d more", len(names)-namesShown))
	}
	return strings.Join(names, ", ")
}
