package flow

import (
	"slices"

	"github.com/baram-dev/baram/models/record"
)

// workBefore lists the tasks that must have ended before a teardown task starts: all that lie between its setup tasks
// and it, or without a setup task all that lie upstream. Its trigger rule alone would not do, since a direct upstream
// task can fail or be skipped while one further up still runs.
func (g *Graph) workBefore(teardown *node) []string {
	var setups []string
	for _, id := range teardown.task.Upstream {
		if g.byID[id].task.IsSetup {
			setups = append(setups, id)
		}
	}
	isOwnSetup := func(id string) bool { return slices.Contains(setups, id) }

	var found []string
	seen := map[string]bool{}
	toVisit := slices.Clone(teardown.task.Upstream)
	for len(toVisit) > 0 {
		id := toVisit[0]
		toVisit = toVisit[1:]
		inScope := len(setups) == 0 || slices.ContainsFunc(g.DAG.Setups(id), isOwnSetup)
		if seen[id] || !inScope {
			continue
		}
		seen[id] = true
		found = append(found, id)
		// An earlier teardown task has waited for its own work, which keeps a chain of them from costing its square.
		if task := g.byID[id].task; !task.IsTeardown || len(setups) > 0 {
			toVisit = append(toVisit, task.Upstream...)
		}
	}
	return found
}

// AwaitsExits reports whether the instance is held for as long as Facts.Stopping. A teardown task must not take a resource
// from a process that is still handling its SIGTERM, nor a setup task make one while a stopped teardown still removes it.
func (i *Instance) AwaitsExits() bool { return i.Task.IsSetup || i.Task.IsTeardown }

// ProcessesExited has Settle look again at the tasks that await exits.
func (r *Run) ProcessesExited() {
	for _, n := range r.graph.setupsAndTeardowns {
		r.examineTaskLater(n)
	}
}

// WithSetupsToRepeat adds, to instances that are to run again, the setup tasks that they depend on whose teardown has
// started, and those teardown tasks. Without them the work would run on a resource that is gone.
func (r *Run) WithSetupsToRepeat(instances []*Instance) []*Instance {
	all := slices.Clone(instances)
	seen := map[instanceKey]bool{}
	for next := 0; next < len(all); next++ {
		i := all[next]
		// Outside a mapped group, the instances of a task all have the same answer.
		key := instanceKey{i.TaskID, -1}
		if i.node.group != nil {
			key.mapIndex = i.MapIndex
		}
		if !seen[key] {
			seen[key] = true
			all = append(all, r.tornDown(i)...)
		}
	}
	return all
}

// tornDown is one step of WithSetupsToRepeat.
func (r *Run) tornDown(i *Instance) []*Instance {
	if i.Task.IsTeardown {
		return nil
	}
	setupIDs := r.graph.DAG.Setups(i.TaskID)
	if i.Task.IsSetup {
		setupIDs = append(slices.Clone(setupIDs), i.TaskID)
	}
	var found []*Instance
	for _, setupID := range setupIDs {
		var teardowns []*Instance
		for _, teardownID := range r.graph.DAG.SetupsAndTeardowns(setupID) {
			teardowns = append(teardowns, r.instancesFor(i, teardownID)...)
		}
		if slices.ContainsFunc(teardowns, (*Instance).tookEffect) {
			found = append(found, r.instancesFor(i, setupID)...)
			found = append(found, teardowns...)
		}
	}
	return found
}

// tookEffect reports whether the instance may have done its work, or part of it, since it was last cleared.
func (i *Instance) tookEffect() bool { return i.HasStarted() || i.State == record.Success }

// instancesFor returns the instances of a task that bear on another instance: within its mapped group the one of the
// same index, and otherwise all.
func (r *Run) instancesFor(i *Instance, taskID string) []*Instance {
	n := r.graph.byID[taskID]
	candidates := []*Instance{r.aligned(n, i.MapIndex)}
	if n.group == nil || n.group != i.node.group || i.MapIndex < 0 {
		candidates = slices.Collect(r.tasks[n.index].all())
	}
	return slices.DeleteFunc(candidates, func(other *Instance) bool { return other == nil || other.State == record.Removed })
}
