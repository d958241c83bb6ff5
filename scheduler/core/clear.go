package core

import (
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

func (cmd Clear) apply(c *Core) ([]Affected, error) {
	namesOneTask := cmd.RunID != "" && !cmd.Past && !cmd.Future && len(cmd.TaskIDs) == 1
	if cmd.TryNumber != nil && !namesOneTask {
		return nil, refusal.New(refusal.ErrInvalid,
			"try_number is that of one task in one run; give dag_run_id and one of task_ids, without include_past or include_future")
	}
	runs, err := c.selectRuns(cmd.Selection, cmd.states())
	if err != nil {
		return nil, err
	}
	matcherFor := cmd.matchers(true)
	var clearings []*clearing
	for _, r := range runs {
		c.focus = r
		target, err := cmd.versionFor(r)
		if err != nil {
			return nil, err
		}
		clearings = append(clearings, &clearing{run: r, target: target, selected: cmd.selectIn(r, matcherFor(target))})
	}
	if cmd.FollowMarkers {
		clearings, err = cmd.followMarkers(c, clearings)
		if err != nil {
			return nil, err
		}
	}
	affected := []Affected{}
	for _, each := range clearings {
		affected = append(affected, cmd.clearRun(c, each)...)
	}
	return affected, nil
}

// clearing is what a clear has selected in one run, and the version that the run is then to have.
type clearing struct {
	run      *run
	target   *version
	selected []*flow.Instance
}

func (cmd Clear) versionFor(r *run) (*version, error) {
	if cmd.KeepVersion {
		return r.version, r.version.check()
	}
	return r.dag.latest, r.dag.latest.check()
}

func (cmd Clear) clearRun(c *Core, each *clearing) []Affected {
	r := each.run
	c.focus = r
	changes := each.plan(c)
	if len(changes) > 0 && !cmd.DryRun {
		c.rebase(r, each.target)
		c.carryOut(r, changes, "")
		if cmd.ResetRuns || !r.State.Final() {
			r.ClearNumber++
			c.restartDeadlines(r)
		}
		c.reopen(r, cmd.ResetRuns)
	}
	if r.DagID != cmd.DagID {
		for n := range changes {
			changes[n].DagID = r.DagID
		}
	}
	return changes
}

// states lists those that a selected instance may be in, or nothing if it may be in any.
func (cmd Clear) states() (states []record.State) {
	if cmd.OnlyFailed {
		states = append(states, record.Failed, record.UpstreamFailed)
	}
	if cmd.OnlyRunning {
		states = append(states, record.Running)
	}
	return states
}

// plan lists what the clear does to one run, and changes nothing.
func (each *clearing) plan(c *Core) []Affected {
	r, target, selected := each.run, each.target, each.selected
	if len(selected) == 0 {
		return nil
	}
	// Which instances the run has on the target version is found by moving a copy of it there.
	moved := r.flow
	if target.Version != r.Version {
		moved = r.flow.Draft(c.now)
		moved.Rebase(target.graph(), c.now)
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
		wasThere := before != nil && before.State != record.Removed
		isThere := i.State != record.Removed
		if isThere && !wasThere {
			actions[keyOf(i)] = Added
		} else if wasThere && !isThere {
			actions[keyOf(i)] = Removed
		}
	}
	return listChanges(r, moved, actions)
}

// selectIn returns the instances of a run that the command itself names.
func (cmd Clear) selectIn(r *run, matches matcher) (selected []*flow.Instance) {
	anyState := !cmd.OnlyFailed && !cmd.OnlyRunning
	foundTry := false
	for i := range r.flow.All() {
		if !matches(i) {
			continue
		}
		if cmd.TryNumber != nil && i.TaskID == cmd.TaskIDs[0] {
			if i.TryNumber != *cmd.TryNumber || awaitsFirstTry(i) {
				continue
			}
			foundTry = true
		}
		if anyState || cmd.OnlyFailed && i.Unsuccessful() || cmd.OnlyRunning && i.State == record.Running {
			selected = append(selected, i)
		}
	}
	if cmd.TryNumber != nil && !foundTry {
		return nil
	}
	return selected
}

// awaitsFirstTry reports whether an instance is as a clear leaves it. Its TryNumber is then that of a try before the clear.
func awaitsFirstTry(i *flow.Instance) bool { return !i.State.Final() && !i.HasStarted() }

// reset clears an instance. One whose try is still running restarts when that has stopped.
func (c *Core) reset(r *run, i *flow.Instance) {
	c.abort(r, i, record.Failed, "the task was cleared")
	state := record.None
	if r.attempts[keyOf(i)] != nil {
		state = record.Restarting
	}
	r.flow.Reset(i, state, c.now)
	r.expansion, r.failedFast = "", ""
	c.unsettle(r)
}

// rebase moves a run to another version.
func (c *Core) rebase(r *run, target *version) {
	if r.Version == target.Version {
		return
	}
	c.unschedule(r)
	for i := range r.flow.All() {
		if !target.graph().Fits(i) {
			c.abort(r, i, record.Failed, "the task was removed from the DAG")
		}
	}
	r.flow.Rebase(target.graph(), c.now)
	r.version, r.Version = target, target.Version
	r.heldByPast = nil
	r.expansion, r.failedFast = "", ""
	c.wakeResumed(r)
	// The limits within the run are made afresh, in the sizes that the new version gives them.
	r.taskLimits = nil
	c.recount(r)
	c.change(r)
	c.unsettle(r)
}
