package scheduler

import (
	"cmp"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// executor is what the loop knows of one. An executor that this server lacks is neither local nor remote, and has no slots.
type executor struct {
	name   string
	local  bool
	remote executors.Remote
	limit  *capacity.Limit
}

// executor returns the one with a name, or the default.
func (l *loop) executor(name string) *executor {
	if name = cmp.Or(name, l.cfg.DefaultExecutor); name == executors.LocalName || name == executors.SequentialName {
		name = l.cfg.Local.Name()
	}
	e := l.executors[name]
	if e == nil {
		e = &executor{name: name, local: name == l.cfg.Local.Name(), limit: capacity.NewLimit("executor", 0)}
		for _, remote := range l.cfg.Remotes {
			if remote.Name() == name {
				e.remote = remote
			}
		}
		l.executors[name] = e
	}
	return e
}

// set moves an instance to a state, and ends its wait.
func (l *loop) set(r *run, i *flow.Instance, state models.State) {
	l.endWait(r.waits[keyOf(i)])
	r.flow.Set(i, state, l.now)
	l.unsettle(r)
}

// ready takes an instance that its rules allow to start.
func (l *loop) ready(r *run, i *flow.Instance) error {
	switch a := r.attempts[keyOf(i)]; {
	case i.State != models.Scheduled:
	case a != nil && a.Live:
		l.set(r, i, models.Restarting)
	case i.Task.Operator == "empty" && a == nil:
		// As in Airflow, it takes no slot and needs no runner.
		i.TryNumber, i.AttemptID, i.StartDate = i.TryNumber+1, "", nil
		return l.succeed(r, i, protocol.Result{})
	default:
		l.enqueue(r, i)
	}
	return nil
}

func (l *loop) enqueue(r *run, i *flow.Instance) {
	w := l.newWait(r, i)
	w.ticket = l.queue.Add(w, l.needs(r, i, i.Task.Executor),
		capacity.Rank{Background: r.backfill != nil, Priority: i.PriorityWeight, Date: r.LogicalDate})
}

// needs lists the limits on an instance, which is nil for a stopping attempt whose task is gone.
func (l *loop) needs(r *run, i *flow.Instance, executor string) capacity.Needs {
	d := r.dag
	needs := capacity.Needs{{Limit: d.gate, Slots: 1}, {Limit: d.tasks, Slots: 1}, 4: {Limit: l.executor(executor).limit, Slots: 1}}
	if i == nil {
		return needs
	}
	limitPerTask(r, i, &needs)
	needs[5] = capacity.Need{Limit: l.pool(i.Pool).limit, Slots: i.PoolSlots}
	return needs
}

// limitPerTask fills in the limits that count the instances of one task.
func limitPerTask(r *run, i *flow.Instance, needs *capacity.Needs) {
	limit := func(limits *map[string]*capacity.Limit, name string, size int) capacity.Need {
		if (*limits)[i.TaskID] == nil && size > 0 {
			put(limits, i.TaskID, capacity.NewLimit(name, size))
		}
		return capacity.Need{Limit: (*limits)[i.TaskID], Slots: 1}
	}
	// A limit across runs is that of the latest version, as a limit cannot have two sizes.
	latest := cmp.Or(r.dag.latest.document.Task(i.TaskID), i.Task)
	needs[2] = limit(&r.dag.taskLimits, "max_active_tis_per_dag", latest.MaxActiveTisPerDag)
	needs[3] = limit(&r.taskLimits, "max_active_tis_per_dagrun", i.Task.MaxActiveTisPerDagrun)
}

// recount has the instances that hold slots or are in line count against the limits of their tasks as they are now. A
// new version may have added or changed one.
func (l *loop) recount(r *run) {
	for _, a := range r.attempts {
		if i := a.instance(); a.Live && i != nil {
			needs := a.ticket.Needs()
			limitPerTask(r, i, &needs)
			l.queue.Drop(a.ticket)
			a.ticket = l.queue.Hold(nil, needs)
		}
	}
	for i := range r.flow.All() {
		if w := r.waits[keyOf(i)]; w != nil && w.ticket != nil {
			l.enqueue(r, i)
		}
	}
}

// dispatch launches whatever the limits let through.
func (l *loop) dispatch() {
	for _, e := range l.executors {
		if e.local {
			l.queue.Resize(e.limit, l.localSlots())
		} else if e.remote != nil {
			l.queue.Resize(e.limit, e.remote.Slots())
		}
	}
	for ticket := l.queue.Next(); ticket != nil; ticket = l.queue.Next() {
		w := ticket.Owner.(*wait)
		delete(w.run.waits, keyOf(w.instance))
		l.focus = w.run
		l.launch(w.run, w.instance, ticket)
	}
}

// launch begins the next try of an instance, or the next round of a try that gave up its slot.
func (l *loop) launch(r *run, i *flow.Instance, ticket *capacity.Ticket) {
	a := r.attempts[keyOf(i)]
	if a == nil {
		i.WipeXComs = i.WipeXComs || i.FirstStartDate != nil // A retry starts clean.
		i.TryNumber, i.AttemptID = i.TryNumber+1, newID()
		i.StartDate, i.Wait = nil, nil
		a = &attempt{run: r, Attempt: models.Attempt{
			ID: i.AttemptID, RunPK: r.ID, TaskID: i.TaskID, MapIndex: i.MapIndex, TryNumber: i.TryNumber, QueuedAt: l.now,
		}}
		r.attempts[keyOf(i)] = a
	}
	e := l.executor(i.Task.Executor)
	a.Round++
	a.State, a.Live, a.Version, a.Executor, a.Runner, a.Claim, a.EndDate = models.Queued, true, r.Version, e.name, "", "", nil
	i.EndDate, i.Duration = nil, nil
	r.flow.Set(i, models.Queued, l.now)
	l.touch(r)
	l.touchAttempt(a)
	if l.hold(a, ticket); e.local {
		l.place(a)
	} else {
		l.tell(a)
	}
}

// take records that a runner has a queued launch.
func (l *loop) take(a *attempt, runner, claim string) {
	r, i, now := a.run, a.instance(), l.now
	l.assign(a, runner)
	a.State, a.Claim, a.Version = models.Running, claim, r.Version
	a.StartDate = cmp.Or(a.StartDate, &now)
	i.StartDate, i.FirstStartDate = a.StartDate, cmp.Or(i.FirstStartDate, &now)
	r.flow.Set(i, models.Running, now)
	l.touch(r)
	l.touchAttempt(a)
	l.expectHeartbeat(a, 0)
}

func (c Claim) apply(l *loop) (protocol.Assignment, error) {
	a := l.attempts[c.AttemptID]
	switch {
	case c.ID == "" || len(c.ID) > 64 || len(c.Runner) > 250 || models.Text(c.ID+c.Runner) != c.ID+c.Runner:
		return protocol.Assignment{}, models.Refuse(models.ErrInvalid, "a claim needs an id of 1 to 64 characters, and a runner's name of up to 250")
	case a == nil || c.Round != 0 && c.Round != a.Round:
		return protocol.Assignment{}, errOver
	case a.State == models.Queued && (a.Runner == c.Runner || !l.executor(a.Executor).local):
		l.focus = a.run
		l.take(a, c.Runner, c.ID)
		l.tell(a)
	case a.State != models.Running || a.Claim != c.ID:
		return protocol.Assignment{}, errOver
	default:
		l.expectHeartbeat(a, 0)
	}
	return a.assignment(), nil
}

func (a *attempt) assignment() protocol.Assignment {
	r, i, v := a.run, a.instance(), a.run.version
	assignment := protocol.Assignment{
		Ref: a.ref(), DagID: r.DagID, Version: v.Version, Document: v.Document, Fileset: v.Fileset, Fileloc: v.Fileloc,
		TaskID: a.TaskID, MapIndex: a.MapIndex, TryNumber: a.TryNumber, MaxTries: i.MaxTries, Run: r.Describe(),
		StartDate: *a.StartDate, FirstStartDate: valueOf(i.FirstStartDate), Memo: valueOf(i.Wait).Memo, Deadline: valueOf(i.Wait).Deadline,
	}
	if a.MapIndex >= 0 {
		if r.expansion == "" {
			r.expansion = newID()
		}
		assignment.Expansion, assignment.ExpandedCount = r.expansion, r.flow.Count(i)
	}
	return assignment
}

// tell passes an attempt's new phase on to its executor, if that is a remote one.
func (l *loop) tell(a *attempt) {
	if remote := l.executor(a.Executor).remote; remote != nil {
		launch := a.launch()
		l.after = append(l.after, func() { remote.Tell(launch) })
	}
}

func (a *attempt) launch() executors.Launch {
	launch := executors.Launch{
		Ref: a.ref(), DagID: a.run.DagID, RunID: a.run.RunID, TaskID: a.TaskID, MapIndex: a.MapIndex, TryNumber: a.TryNumber,
		Task: a.run.version.document.Task(a.TaskID), Runner: a.Runner,
	}
	switch {
	case !a.Live:
		launch.Phase = executors.Over
	case a.State == models.Running:
		launch.Phase = executors.Claimed
	case a.State.Final():
		launch.Phase = executors.Stopping
	}
	return launch
}
