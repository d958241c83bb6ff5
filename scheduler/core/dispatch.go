package core

import (
	"cmp"
	"maps"
	"slices"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// How an instance that has its slots becomes a launch, and how a runner takes it.

// executor is what the core knows of one.
type executor struct {
	name  string
	kind  ExecutorKind
	limit *capacity.Limit
}

// executor returns the one that a task means by a name.
func (c *Core) executor(name string) *executor {
	name, kind := c.cfg.Executors.Find(name)
	if c.executors[name] == nil {
		c.executors[name] = &executor{name: name, kind: kind, limit: capacity.NewLimit(executorLimit, 0)}
	}
	return c.executors[name]
}

// kindOf says how an attempt's present round gets to its runner.
func (c *Core) kindOf(a *attempt) ExecutorKind {
	if a.RunsTrigger {
		return LocalExecutor
	}
	return c.executor(a.Executor).kind
}

// countSlots asks the executors how many slots they have now, and begins the launches.
type countSlots struct{ Subject }

func (countSlots) apply(c *Core) (Done, error) {
	for _, name := range slices.Sorted(maps.Keys(c.executors)) {
		e := c.executors[name]
		switch e.kind {
		case LocalExecutor:
			c.queue.Resize(e.limit, c.localSlots(name))
		case RemoteExecutor:
			c.queue.Resize(e.limit, c.cfg.Executors.Slots(name))
		}
	}
	for _, message := range c.unplaced {
		c.send(message)
	}
	c.unplaced = nil
	c.send(launchNext{})
	return Done{}, nil
}

// launchNext launches the first instance that its limits let through. Each launch is a plan of its own, so that a fault
// is laid on one run.
type launchNext struct{ Subject }

func (launchNext) apply(c *Core) (Done, error) {
	ticket := c.queue.Next()
	if ticket == nil {
		return Done{}, nil
	}
	next := ticket.Owner.(contender)
	c.focus = next.run
	delete(next.run.inLine, keyOf(next.instance))
	c.launch(next.run, next.instance, ticket)
	c.send(launchNext{})
	return Done{}, nil
}

// launch begins the next try of an instance, or the next round of a try that gave up its slot.
func (c *Core) launch(r *run, i *flow.Instance, ticket *capacity.Ticket) {
	a := r.attempts[keyOf(i)]
	if a == nil {
		a = c.beginTry(r, i)
	}
	e := c.executor(i.Task.Executor)
	a.Round++
	a.State = record.Queued
	a.Live = true
	a.RunsTrigger = false
	a.Version = r.Version
	a.Executor = e.name
	a.Pool, a.PoolSlots = i.Pool, i.PoolSlots
	a.Runner, a.Claim = "", ""
	a.EndDate = nil
	i.EndDate, i.Duration = nil, nil
	r.flow.Set(i, record.Queued, c.now)
	c.touch(r)
	c.touchAttempt(a)
	c.hold(a, ticket)
	switch conflict := c.inactiveAsset(i.Task); {
	case conflict != "":
		c.release(a)
		c.fail(a, protocol.Result{Error: conflict, NoRetry: true})
	case e.kind == LocalExecutor:
		c.place(a)
	default:
		c.tellExecutor(a)
	}
}

func (c *Core) beginTry(r *run, i *flow.Instance) *attempt {
	if i.FirstStartDate != nil {
		i.WipeXComs = true // A retry starts clean.
	}
	i.CountTry()
	i.AttemptID = c.cfg.NewID()
	i.StartDate = nil
	i.Handover = nil
	a := &attempt{run: r, Attempt: record.Attempt{
		ID: i.AttemptID, RunPK: r.ID, TaskID: i.TaskID, MapIndex: i.MapIndex, TryNumber: i.TryNumber, QueuedAt: c.now,
	}}
	r.attempts[keyOf(i)] = a
	return a
}

// take records that a runner has a queued launch.
func (c *Core) take(a *attempt, runner, claim string) {
	r, i := a.run, a.instance()
	c.assign(a, runner)
	a.State = record.Running
	a.Claim = claim
	a.Version = r.Version
	c.touchAttempt(a)
	c.expectHeartbeat(a)
	if a.RunsTrigger { // Its instance stays deferred.
		return
	}
	a.StartDate = cmp.Or(a.StartDate, new(c.now))
	i.StartDate = a.StartDate
	i.FirstStartDate = cmp.Or(i.FirstStartDate, new(c.now))
	r.flow.Set(i, record.Running, c.now)
	c.touch(r)
}

func (cmd Claim) apply(c *Core) (protocol.Assignment, error) {
	isText := record.Text(cmd.ID+cmd.Runner) == cmd.ID+cmd.Runner
	if cmd.ID == "" || len(cmd.ID) > 64 || len(cmd.Runner) > 250 || !isText {
		return protocol.Assignment{}, refusal.New(refusal.ErrInvalid,
			"a claim needs an id of 1 to 64 characters, and a runner's name of up to 250")
	}
	a := c.attempts[cmd.AttemptID]
	if a == nil || cmd.Round != 0 && cmd.Round != a.Round {
		return protocol.Assignment{}, errOver
	}
	c.focus = a.run
	// A local launch is offered to one replica at a time, and a remote one to whoever comes first.
	isOffered := a.Runner == cmd.Runner || c.kindOf(a) != LocalExecutor
	switch {
	case a.State == record.Queued && isOffered:
		c.take(a, cmd.Runner, cmd.ID)
		c.tellExecutor(a)
	case a.State == record.Running && a.Claim == cmd.ID:
		c.expectHeartbeat(a) // The answer to the same claim was lost.
	default:
		return protocol.Assignment{}, errOver
	}
	return c.assignment(a), nil
}

func (c *Core) assignment(a *attempt) protocol.Assignment {
	r, i, v := a.run, a.instance(), a.run.version
	handover := valueOf(i.Handover)
	assignment := protocol.Assignment{
		Ref: a.ref(), DagID: r.DagID, Version: v.Version, Document: v.Document, Fileset: v.Fileset, Fileloc: v.Fileloc,
		TaskID: a.TaskID, MapIndex: a.MapIndex, TryNumber: a.TryNumber, MaxTries: i.MaxTries, Run: r.Describe(),
		StartDate: *a.StartDate, FirstStartDate: valueOf(i.FirstStartDate), Memo: handover.Memo, Deadline: handover.Deadline,
		Event: handover.Event,
	}
	if a.RunsTrigger {
		w := r.waits[a.key()]
		assignment.Trigger = &protocol.TriggerRound{Class: w.TriggerClass, Until: w.DueAt}
		assignment.Run.Conf, assignment.Memo = nil, nil // Thousands of triggers would each keep a copy.
		return assignment
	}
	if len(v.graph().MappedKeys(a.TaskID)) > 0 {
		assignment.MaxMapLength = c.cfg.MaxMapLength
	}
	if a.MapIndex >= 0 {
		if r.expansion == "" {
			r.expansion = c.cfg.NewID()
		}
		assignment.Expansion = r.expansion
		assignment.ExpandedCount = r.flow.Count(i.TaskID)
	}
	return assignment
}

// tellExecutor passes an attempt's new phase on to its executor, if that is a remote one.
func (c *Core) tellExecutor(a *attempt) {
	if c.kindOf(a) == RemoteExecutor {
		c.plan.Launches = append(c.plan.Launches, RemoteLaunch{c.executor(a.Executor).name, a.launch()})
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
	case a.State == record.Running:
		launch.Phase = executors.Claimed
	case a.State.Final():
		launch.Phase = executors.Stopping
	}
	return launch
}
