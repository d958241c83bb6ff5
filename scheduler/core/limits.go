package core

import (
	"cmp"
	"maps"
	"slices"

	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// Which limits hold a task instance back, and its place in line for their slots.

// The names of the limits. Those that a DAG sets have the name of their field.
const (
	pauseLimit       = "pause"
	activeTasksLimit = "max_active_tasks"
	perDAGLimit      = "max_active_tis_per_dag"
	perRunLimit      = "max_active_tis_per_dagrun"
	executorLimit    = "executor"
	poolLimit        = "pool"
)

// The place of each limit within a capacity.Needs.
const (
	pauseNeed = iota
	activeTasksNeed
	perDAGNeed
	perRunNeed
	executorNeed
	poolNeed
)

// contender is the owner of a ticket that is in line.
type contender struct {
	run      *run
	instance *flow.Instance
}

// enqueue puts an instance in line for its slots, in place of any ticket that it has.
func (c *Core) enqueue(r *run, i *flow.Instance) {
	c.stopWaiting(r, keyOf(i))
	rank := capacity.Rank{Background: r.backfill != nil, Priority: i.PriorityWeight, Date: r.turn}
	if a := r.attempts[keyOf(i)]; a != nil {
		rank.Resumed = a.State == record.Deferred || a.State == record.AwaitingInput
	}
	ticket := c.queue.Add(contender{r, i}, c.needs(r, i), rank)
	put(&r.inLine, keyOf(i), ticket)
}

// stopWaiting takes an instance out of line, and ends its wait.
func (c *Core) stopWaiting(r *run, key taskKey) {
	if ticket := r.inLine[key]; ticket != nil {
		c.queue.Drop(ticket)
		delete(r.inLine, key)
	}
	if w := r.waits[key]; w != nil {
		c.endWait(w)
	}
}

// needs lists the limits on an instance that is to start.
func (c *Core) needs(r *run, i *flow.Instance) capacity.Needs {
	needs := c.sharedNeeds(r, i.Task.Executor, i.Pool, i.PoolSlots)
	addTaskLimits(r, i, &needs)
	return needs
}

// held lists the limits whose slots a live attempt has. They are those of its launch, since the instance of a stopping
// attempt may have moved to another version, or be gone.
func (c *Core) held(a *attempt) capacity.Needs {
	needs := c.sharedNeeds(a.run, a.Executor, a.Pool, a.PoolSlots)
	if i := a.instance(); i != nil {
		addTaskLimits(a.run, i, &needs)
	}
	return needs
}

// countWhileWaiting has a deferred task count against its pool, if that has include_deferred. In Airflow 3 it also counts against
// the limits on its task, and so does one that awaits input.
func (c *Core) countWhileWaiting(w *wait) {
	i := w.run.flow.Find(w.TaskID, w.MapIndex)
	if i == nil || i.State != record.Deferred && i.State != record.AwaitingInput {
		return
	}
	var needs capacity.Needs
	if p := c.pool(i.Pool); p.IncludeDeferred && i.State == record.Deferred {
		needs[poolNeed] = capacity.Need{Limit: p.limit, Slots: i.PoolSlots}
	}
	if w.run.version.document.IsAirflow3() {
		addTaskLimits(w.run, i, &needs)
	}
	if w.ticket != nil {
		c.queue.Drop(w.ticket)
	}
	w.ticket = c.queue.Hold(nil, needs)
}

// sharedNeeds lists the limits that a task shares with others.
func (c *Core) sharedNeeds(r *run, executor, pool string, poolSlots int) capacity.Needs {
	return capacity.Needs{
		pauseNeed:       {Limit: r.dag.pauseLimit, Slots: 1},
		activeTasksNeed: {Limit: c.activeTasks(r), Slots: 1},
		executorNeed:    {Limit: c.executor(executor).limit, Slots: 1},
		poolNeed:        {Limit: c.pool(pool).limit, Slots: poolSlots},
	}
}

// activeTasks returns the max_active_tasks that a run counts against. Airflow 3 counts within each run, and Airflow 2 across all.
func (c *Core) activeTasks(r *run) *capacity.Limit {
	if !r.version.document.IsAirflow3() {
		return r.dag.activeTasks
	}
	if r.activeTasks == nil {
		r.activeTasks = capacity.NewLimit(activeTasksLimit, r.dag.activeTasks.Size())
	}
	return r.activeTasks
}

// addTaskLimits fills in the limits that count the instances of one task.
func addTaskLimits(r *run, i *flow.Instance, needs *capacity.Needs) {
	need := func(limits *map[string]*capacity.Limit, name string, size int) capacity.Need {
		if (*limits)[i.TaskID] == nil && size > 0 {
			put(limits, i.TaskID, capacity.NewLimit(name, size))
		}
		return capacity.Need{Limit: (*limits)[i.TaskID], Slots: 1}
	}
	// A limit across runs is that of the latest version, as a limit cannot have two sizes.
	latest := cmp.Or(r.dag.latest.document.Task(i.TaskID), i.Task)
	needs[perDAGNeed] = need(&r.dag.taskLimits, perDAGLimit, latest.MaxActiveTisPerDag)
	needs[perRunNeed] = need(&r.taskLimits, perRunLimit, i.Task.MaxActiveTisPerDagrun)
}

// resizeLimits gives a DAG's limits the sizes that its row and its latest version call for.
func (c *Core) resizeLimits(d *dagState) {
	document := d.latest.document
	if d.IsPaused {
		c.queue.Resize(d.pauseLimit, 0)
	} else {
		c.queue.Resize(d.pauseLimit, capacity.Unlimited)
	}
	c.queue.Resize(d.activeTasks, orDefault(document.MaxActiveTasks, c.cfg.MaxActiveTasks))
	for _, r := range d.runs() {
		if r.activeTasks != nil {
			c.queue.Resize(r.activeTasks, d.activeTasks.Size())
		}
	}
	for _, taskID := range slices.Sorted(maps.Keys(d.taskLimits)) {
		size := capacity.Unlimited
		if task := document.Task(taskID); task != nil && task.MaxActiveTisPerDag > 0 {
			size = task.MaxActiveTisPerDag
		}
		c.queue.Resize(d.taskLimits[taskID], size)
	}
}

// recount has the instances that hold slots or are in line count against the limits of their tasks as they are now. A
// new version may have added or changed one.
func (c *Core) recount(r *run) {
	for i := range r.flow.All() {
		if a := r.attempts[keyOf(i)]; a != nil && a.ticket != nil && a.instance() == i {
			needs := a.ticket.Needs()
			needs[activeTasksNeed].Limit = c.activeTasks(r)
			addTaskLimits(r, i, &needs)
			c.queue.Drop(a.ticket)
			a.ticket = c.queue.Hold(nil, needs)
		}
		if w := r.waits[keyOf(i)]; w != nil {
			c.countWhileWaiting(w)
		}
		if r.inLine[keyOf(i)] != nil {
			c.enqueue(r, i)
		}
	}
}
