package scheduler

import (
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/flow"
)

func (c Clear) apply(l *loop) ([]Affected, error) {
	namesOneTask := c.RunID != "" && !c.Past && !c.Future && len(c.TaskIDs) == 1
	if c.TryNumber != nil && !namesOneTask {
		return nil, models.Refuse(models.ErrInvalid,
			"try_number is that of one task in one run; give dag_run_id and one of task_ids, without include_past or include_future")
	}
	runs, err := l.selectRuns(c.Selection, c.states())
	if err != nil {
		return nil, err
	}
	matcherFor := c.matchers(true)
	affected := []Affected{}
	for _, r := range runs {
		l.focus = r
		target := r.dag.latest
		if c.KeepVersion {
			target = r.version
		}
		changes := c.plan(l, r, target, matcherFor(target))
		affected = append(affected, changes...)
		if len(changes) > 0 && !c.DryRun {
			l.rebase(r, target)
			l.carryOut(r, changes, "")
			l.reopen(r, c.ResetRuns)
		}
	}
	return affected, nil
}

// states lists those that a selected instance may be in, or nothing if it may be in any.
func (c Clear) states() (states []models.State) {
	if c.OnlyFailed {
		states = append(states, models.Failed, models.UpstreamFailed)
	}
	if c.OnlyRunning {
		states = append(states, models.Running)
	}
	return states
}

// plan lists what the clear does to one run, and changes nothing.
func (c Clear) plan(l *loop, r *run, target *version, matches matcher) []Affected {
	selected := c.selectIn(r, matches)
	if len(selected) == 0 {
		return nil
	}
	// Which instances the run has on the target version is found by moving a copy of it there.
	moved := r.flow
	if target.Version != r.Version {
		moved = r.flow.Draft(l.now)
		moved.Rebase(target.graph(), l.now)
	}
	var cleared []*flow.Instance
	for _, i := range selected {
		if kept := moved.Find(i.TaskID, i.MapIndex); kept != nil {
			cleared = append(cleared, kept)
		}
	}
	actions := map[taskKey]Action{}
	for _, i := range moved.WithSetupsToRepeat(cleared) {
		actions[keyOf(i)] = Cleared
	}
	for i := range moved.All() {
		before := r.flow.Find(i.TaskID, i.MapIndex)
		wasThere := before != nil && before.State != models.Removed
		isThere := i.State != models.Removed
		if isThere && !wasThere {
			actions[keyOf(i)] = Added
		} else if wasThere && !isThere {
			actions[keyOf(i)] = Removed
		}
	}
	return listChanges(r, moved, actions)
}

// selectIn returns the instances of a run that the command itself names.
func (c Clear) selectIn(r *run, matches matcher) (selected []*flow.Instance) {
	anyState := !c.OnlyFailed && !c.OnlyRunning
	foundTry := false
	for i := range r.flow.All() {
		if !matches(i) {
			continue
		}
		if c.TryNumber != nil && i.TaskID == c.TaskIDs[0] {
			if i.TryNumber != *c.TryNumber || awaitsFirstTry(i) {
				continue
			}
			foundTry = true
		}
		if anyState || c.OnlyFailed && i.Unsuccessful() || c.OnlyRunning && i.State == models.Running {
			selected = append(selected, i)
		}
	}
	if c.TryNumber != nil && !foundTry {
		return nil
	}
	return selected
}

// awaitsFirstTry reports whether an instance is as a clear leaves it. Its TryNumber is then that of a try before the clear.
func awaitsFirstTry(i *flow.Instance) bool { return !i.State.Final() && !i.HasStarted() }

// reset clears an instance. One whose try is still running restarts when that has stopped.
func (l *loop) reset(r *run, i *flow.Instance) {
	l.abort(r, i, models.Failed, "the task was cleared")
	state := models.None
	if r.attempts[keyOf(i)] != nil {
		state = models.Restarting
	}
	r.flow.Reset(i, state, l.now)
	r.expansion, r.failedFast = "", ""
	l.unsettle(r)
}

// rebase moves a run to another version.
func (l *loop) rebase(r *run, target *version) {
	if r.Version == target.Version {
		return
	}
	l.unschedule(r)
	for i := range r.flow.All() {
		if !target.graph().Fits(i) {
			l.abort(r, i, models.Failed, "the task was removed from the DAG")
		}
	}
	r.flow.Rebase(target.graph(), l.now)
	r.version, r.Version = target, target.Version
	r.heldByPast, r.expansion, r.failedFast = nil, "", ""
	// The new version has forgotten which waits were over.
	for i := range r.flow.All() {
		if i.State == models.UpForRetry || i.State == models.UpForReschedule {
			l.await(r, i)
		}
	}
	// The limits within the run are made afresh, in the sizes that the new version gives them.
	r.taskLimits = nil
	l.recount(r)
	l.change(r)
	l.unsettle(r)
}
