package scheduler

import (
	"context"
	"fmt"
	"time"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// WaitingOn says why a run is held, or "" if it is not. It asks the database, not the loop.
func (s *Scheduler) WaitingOn(ctx context.Context, run models.Run) (string, error) {
	if run.State.Final() {
		return "", nil
	}
	d, err := models.FindDAG(s.cfg.Store.Read(ctx), run.DagID)
	if err != nil || d.IsPaused || run.State != models.Queued {
		return holdOn(run, d.IsPaused, 0, s.cfg.Now()), err
	}
	document, err := s.cfg.Store.VersionDocument(ctx, d.DagID, d.Version)
	if err != nil {
		return "", err
	}
	// A run that could start does so in the commit that creates it, but the trigger's answer still shows it as queued.
	limit := orDefault(document.MaxActiveRuns, s.cfg.MaxActiveRuns)
	stored, err := models.FindRun(s.cfg.Store.Read(ctx).Select("state"), run.DagID, run.RunID)
	if err != nil || stored.State != models.Queued {
		return "", nil //nolint:nilerr // A run that has been deleted meanwhile is not held.
	}
	return holdOn(run, false, limit, s.cfg.Now()), nil
}

func holdOn(run models.Run, paused bool, maxActiveRuns int, now time.Time) string {
	switch {
	case paused:
		return fmt.Sprintf("DAG %s is paused; unpause it for the run to go on.", run.DagID)
	case run.State != models.Queued:
		return ""
	case run.LogicalDate.After(now.Add(clockSlack)):
		return fmt.Sprintf("Its logical date, %s, is in the future.", run.LogicalDate.Format(time.RFC3339))
	}
	return fmt.Sprintf("DAG %s has reached its max_active_runs of %d.", run.DagID, maxActiveRuns)
}

func (c Explain) apply(l *loop) ([]Reason, error) {
	r, err := l.openRun(c.RunKey)
	if err != nil {
		return nil, err
	}
	reasons := []Reason{}
	add := func(name, text string) {
		if text != "" {
			reasons = append(reasons, Reason{name, text})
		}
	}
	i := r.flow.Find(c.TaskID, c.MapIndex)
	if i == nil || i.State.Final() || i.State == models.Running {
		return reasons, nil
	}
	switch hold := holdOn(r.Run, r.dag.IsPaused, l.maxActiveRuns(r.dag), l.now); {
	case r.State.Final():
		add("Dagrun Running", "The run has ended; clear the task with reset_dag_runs, or mark the run queued.")
	case r.dag.IsPaused:
		add("Dag Not Paused", hold)
	default:
		add("Dagrun Running", hold)
	}
	add("Trigger Rule", r.flow.Explain(i))
	add("Previous Dagrun State", r.heldByPast[i.TaskID])
	if i.AwaitsExits() && i.State == models.None && r.isStopping() {
		add("Trigger Rule", "It waits for the processes of a stopped task to exit.")
	}
	switch w := r.waits[keyOf(i)]; {
	case i.State == models.Restarting:
		add("Task Instance Not Running", "The try before is still stopping.")
	case i.State == models.Queued:
		add("Executor", l.explainQueued(r.attempts[keyOf(i)]))
	case w == nil:
	case w.ticket != nil:
		for _, need := range w.ticket.Obstacles() {
			add(l.explainLimit(i, need))
		}
	case i.State == models.UpForRetry:
		add("Not In Retry Period", fmt.Sprintf("It is retried at %s.", i.Wait.Until.UTC().Format(time.RFC3339)))
	default:
		add("Ready To Reschedule", fmt.Sprintf("It is %s, and is checked again by %s.", i.Wait.Reason, i.Wait.Until.UTC().Format(time.RFC3339)))
	}
	return reasons, nil
}

func (l *loop) explainQueued(a *attempt) string {
	if remote := l.executor(a.Executor).remote; remote != nil {
		return remote.Waiting(a.ref())
	}
	return "It waits for a replica to take it."
}

func (l *loop) explainLimit(i *flow.Instance, need capacity.Need) (name, text string) {
	limit := need.Limit
	switch limit.Name {
	case "pause":
		return "", ""
	case "pool":
		if !l.pool(i.Pool).exists {
			return "Pool Slots Available", missingPoolMessage(i.Pool)
		}
		return "Pool Slots Available", fmt.Sprintf("It needs %d of the %d slots of pool %s, and %d are taken.",
			need.Slots, limit.Size(), i.Pool, limit.Used())
	case "executor":
		e := l.executor(i.Task.Executor)
		if !e.local && e.remote == nil {
			return "Executor", fmt.Sprintf("It names the executor %s, which this server has not been set up for.", e.name)
		}
		return "Executor", fmt.Sprintf("The executor has reached its parallelism of %d.", limit.Size())
	case "max_active_tasks":
		name = "Task Instance Slots Available"
	default:
		name = "Task Concurrency"
	}
	return name, fmt.Sprintf("The limit %s of %d has been reached.", limit.Name, limit.Size())
}
