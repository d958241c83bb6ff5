package core

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// Stored is what a Core is loaded from.
type Stored struct {
	*record.Live
	// Started reports whether this start of the leader has handed a launch to its own executor.
	Started func(protocol.Ref) bool
	// LeftOut holds the DAGs and runs that could not even be set aside, with the cause. Such a DAG starts nothing until it
	// has a new version, and such a run is not loaded. The Core takes out of the map what is replaced or deleted.
	LeftOut map[Subject]string
}

// Load fills an empty Core, and hands each plan to store. It returns the launches of remote executors as they were
// stored, which the plans may go on to change. Each DAG and run is a plan of its own, so that a fault is laid on it.
func (a *Agenda) Load(c *Core, now time.Time, stored Stored, store func(*Plan) error) ([]RemoteLaunch, error) {
	c.lastRunPK = stored.LastRunPK
	c.loadedAt = record.Instant(now)
	c.subscriptions = stored.Subscriptions
	c.leftOut = stored.LeftOut
	for uri, name := range stored.AssetNames {
		c.assets.set(uri, name)
	}
	for _, row := range stored.Pools {
		c.setPool(row)
	}
	// Every attempt holds its slots, and every backfill knows its runs, before any run goes on.
	var loads, continuations []Message
	for n, row := range stored.DAGs {
		loads = append(loads, loadDAG{Subject{DagID: row.DagID}, &stored.DAGs[n], new(stored.Versions[row.DagID])})
	}
	for n, row := range stored.Runs {
		subject := Subject{row.DagID, row.ID}
		if stored.LeftOut[subject] == "" {
			loads = append(loads, loadRun{subject, &stored.Runs[n]})
			continuations = append(continuations, continueRun{subject, &stored})
		}
	}
	for n, row := range stored.Backfills {
		loads = append(loads, loadBackfill{Subject{DagID: row.DagID}, &stored.Backfills[n], &stored})
	}
	if len(stored.Deadlines) > 0 {
		loads = append(loads, loadDeadlines{stored: &stored})
	}
	for _, message := range loads {
		if err := a.apply(c, now, message, store); err != nil {
			return nil, err
		}
	}
	launches := c.remoteLaunches()
	for _, message := range continuations {
		if err := a.apply(c, now, message, store); err != nil {
			return nil, err
		}
	}
	return launches, a.Finish(c, now, store)
}

func (c *Core) remoteLaunches() []RemoteLaunch {
	var launches []RemoteLaunch
	for _, id := range slices.Sorted(maps.Keys(c.attempts)) {
		a := c.attempts[id]
		if c.kindOf(a) == RemoteExecutor {
			launches = append(launches, RemoteLaunch{c.executor(a.Executor).name, a.launch()})
		}
	}
	return launches
}

// IsLive reports whether a launch has yet to report.
func (c *Core) IsLive(ref protocol.Ref) bool {
	a := c.attempts[ref.AttemptID]
	return a != nil && a.Round == ref.Round
}

type loadDAG struct {
	Subject
	row    *record.DAG
	latest *record.DAGVersion
}

func (m loadDAG) apply(c *Core) (Done, error) {
	d := c.addDAG(*m.row)
	if cause := c.leftOut[m.Subject]; cause != "" {
		d.latest = &version{DAGVersion: *m.latest, document: &dag.DAG{ID: m.DagID}, unusable: cause}
		return Done{}, nil
	}
	latest, err := c.openVersion(*m.latest)
	if err != nil {
		return Done{}, err
	}
	c.configure(d, latest)
	return Done{}, nil
}

type loadRun struct {
	Subject
	stored *record.LiveRun
}

func (m loadRun) apply(c *Core) (Done, error) {
	r, err := c.adopt(m.stored.Run, m.stored.Instances)
	if err != nil {
		return Done{}, err
	}
	for _, row := range m.stored.Attempts {
		a := &attempt{Attempt: row, run: r}
		r.attempts[a.key()] = a
		switch {
		case a.Live && a.RunsTrigger:
			c.hold(a, nil)
		case a.Live:
			c.hold(a, c.queue.Hold(nil, c.held(a)))
		}
	}
	for _, row := range m.stored.Waits {
		c.trackWait(r, row)
		// A wait is not believed against its instance: during an upgrade, a leader that knows no waits may have moved on.
		key := taskKey{row.TaskID, row.MapIndex}
		if i := r.flow.Find(row.TaskID, row.MapIndex); i == nil || !isWaiting(i) || isOfEarlierTry(row, i) {
			c.endWait(r.waits[key])
		}
	}
	return Done{}, nil
}

func isOfEarlierTry(wait record.Wait, i *flow.Instance) bool {
	return i.State == record.UpForRetry && wait.DueAt.Before(*i.EndDate)
}

type loadBackfill struct {
	Subject
	row    *record.Backfill
	stored *Stored
}

func (m loadBackfill) apply(c *Core) (Done, error) {
	b := c.addBackfill(*m.row)
	for _, interval := range m.stored.StartedIntervals[b.ID] {
		r := b.dag.byDate[interval.IntervalStart.UnixMicro()]
		if r == nil || r.State.Final() { // It has been set aside.
			c.setIntervalState(b, interval.Ordinal, record.Failed)
			continue
		}
		r.backfill = b
		b.activeRuns++
	}
	return Done{}, nil
}

// continueRun has a loaded run go on from where the database says that it was.
type continueRun struct {
	Subject
	stored *Stored
}

func (m continueRun) apply(c *Core) (Done, error) {
	r := c.runs[m.RunPK]
	c.enter(r)
	for i := range r.flow.All() {
		c.continueInstance(r, i)
	}
	c.wakeResumed(r)
	byID := func(a, b *attempt) int { return strings.Compare(a.ID, b.ID) }
	for _, a := range slices.SortedFunc(maps.Values(r.attempts), byID) {
		// The loss of one try may have ended another, through fail_fast.
		if a.Live && c.kindOf(a) == LocalExecutor {
			c.continueLocalLaunch(a, m.stored.Started(a.ref()))
		}
	}
	return Done{}, nil
}

func (c *Core) continueInstance(r *run, i *flow.Instance) {
	a := r.attempts[keyOf(i)]
	switch {
	case a != nil && a.Live:
	case i.State == record.UpForRetry && r.waits[keyOf(i)] == nil && i.EndDate.Add(i.RetryDelay()).After(c.now):
		c.beginWait(r, i, protocol.Wait{Until: i.EndDate.Add(i.RetryDelay())}) // A leader that knows no waits has stored none.
	case i.State.Final(), i.State == record.None, isWaiting(i):
	case i.State == record.Scheduled && r.State == record.Running:
		c.enqueue(r, i)
	default:
		c.set(r, i, record.None)
	}
}

func (c *Core) continueLocalLaunch(a *attempt, started bool) {
	leader := c.cfg.Replica
	isOwn := a.Claim == leader
	ranOnEarlierStart := a.Runner != leader && (NodeOf(a.Runner) == NodeOf(leader) || !c.cfg.Shared)
	switch {
	case a.State == record.Queued:
		c.placeLater(a)
	case isOwn && started:
		if a.State.Final() { // The commit that stopped it had an unknown outcome.
			c.plan.Stops = append(c.plan.Stops, Stop{a.ref(), a.Error})
		}
	case isOwn && a.State == record.Running: // The commit that launched it had an unknown outcome.
		c.plan.Starts = append(c.plan.Starts, c.assignment(a))
	case isOwn, ranOnEarlierStart:
		c.lose(a, restartedReason)
	}
}
