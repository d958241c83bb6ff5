package scheduler

import (
	"fmt"
	"time"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/flow"
)

// What ends a run before its tasks do: a cancel, a mark, dagrun_timeout, fail_fast and deletion.

func (c CancelRun) apply(l *loop) (models.Run, error) {
	r, err := l.openRun(c.RunKey)
	if err != nil {
		return models.Run{}, err
	}
	if r.State.Final() {
		return models.Run{}, models.Refuse(models.ErrConflict, "run %q has already ended, as %s", r.RunID, r.State)
	}
	if err := l.end(r, models.Failed, "the run was cancelled"); err != nil {
		return models.Run{}, err
	}
	return l.stored(r)
}

func (c MarkRun) apply(l *loop) (models.Run, error) {
	r, err := l.openRun(c.RunKey)
	switch {
	case err != nil:
	case c.State == models.Queued:
		l.requeue(r)
	case c.State == models.Success, c.State == models.Failed:
		err = l.end(r, c.State, "the run was marked "+string(c.State))
	default:
		err = models.Refuse(models.ErrInvalid, "a run can be marked success, failed or queued, not %q", c.State)
	}
	if err != nil {
		return models.Run{}, err
	}
	return l.stored(r)
}

// stored returns a run with its present note, which the loop does not keep.
func (l *loop) stored(r *run) (models.Run, error) {
	db, err := l.db()
	if err != nil {
		return models.Run{}, err
	}
	return models.FindRun(db, r.DagID, r.RunID)
}

// end gives a run its verdict. As in Airflow, success marks every task, and failure fails those that have started and
// skips the rest.
func (l *loop) end(r *run, verdict models.State, reason string) error {
	return l.stop(r, verdict, reason, func(i *flow.Instance) {
		switch {
		case i.State == models.Removed, i.State == verdict:
		case verdict == models.Success:
			l.force(r, i, models.Success, false, reason)
		case i.State.Final():
		case i.HasStarted():
			l.force(r, i, models.Failed, true, reason)
		default:
			l.force(r, i, models.Skipped, true, reason)
		}
	})
}

// stop hands a run's instances to endInstance, and ends the run with its verdict as soon as all have ended. Teardown
// tasks are left to run first, unless the run has not started or is stopped a second time.
func (l *loop) stop(r *run, verdict models.State, reason string, endInstance func(*flow.Instance)) error {
	spareTeardowns := r.State == models.Running && r.Verdict == ""
	for i := range r.flow.All() {
		isTeardown := i.Task != nil && i.Task.IsTeardown
		if !isTeardown || !spareTeardowns && !i.State.Final() {
			endInstance(i)
		}
	}
	r.Verdict, r.Error = verdict, reason
	l.setRunTimeout(r)
	l.change(r)
	l.unsettle(r)
	return l.conclude(r)
}

// setRunTimeout sets the timer for a running run's dagrun_timeout. The teardown tasks of a run that has been stopped
// get that time afresh, so that they neither lose their chance nor hang for ever.
func (l *loop) setRunTimeout(r *run) {
	timeout := time.Duration(r.version.document.DagrunTimeout)
	if timeout == 0 || r.State != models.Running {
		l.stopTimer(&r.timer)
		return
	}
	deadline := r.StartDate.Add(timeout)
	if r.Verdict != "" {
		deadline = l.now.Add(timeout)
	}
	l.setTimer(&r.timer, deadline, func() error { return l.timeOut(r, timeout) })
}

// timeOut skips whatever has not ended and fails the run, as Airflow does.
func (l *loop) timeOut(r *run, timeout time.Duration) error {
	l.focus = r
	reason := fmt.Sprintf("the run took longer than its dagrun_timeout of %s", timeout)
	return l.stop(r, models.Failed, reason, func(i *flow.Instance) {
		if !i.State.Final() {
			l.force(r, i, models.Skipped, true, reason)
		}
	})
}

// failFast stops a run after one of its tasks has failed for good. As in Airflow, running tasks fail and the others are
// skipped, but for teardown tasks and the other instances of the failed task.
func (l *loop) failFast(r *run, failed *flow.Instance) {
	if r.failedFast == failed.TaskID {
		return
	}
	r.failedFast = failed.TaskID
	reason := fmt.Sprintf("task %s failed, and the DAG has fail_fast", failed.TaskID)
	for i := range r.flow.All() {
		switch {
		case i.State.Final(), i.TaskID == failed.TaskID, i.Task.IsTeardown:
			continue
		case i.State == models.Running:
			l.force(r, i, models.Failed, true, reason)
		default:
			l.force(r, i, models.Skipped, true, reason)
		}
		r.Error = reason
		l.change(r)
	}
}

func (c DeleteRun) apply(l *loop) (Done, error) {
	d, err := l.findDAG(c.DagID)
	if err != nil {
		return Done{}, err
	}
	row, err := l.runNamed(d, c.RunID)
	if err != nil {
		return Done{}, err
	}
	if row == nil {
		return Done{}, models.NoSuchRun(c.DagID, c.RunID)
	}
	var inMemory []*run
	if r := d.byID[c.RunID]; r != nil {
		inMemory = append(inMemory, r)
	}
	if err := l.deleteRuns(inMemory, "id = ?", row.ID); err != nil {
		return Done{}, err
	}
	l.wakePastWaiters(d)
	l.wakeWatchers(row, "", protocol.Absent)
	l.emit(Event{DagID: c.DagID, RunID: c.RunID, State: "deleted"})
	return Done{}, nil
}

// deleteRuns deletes the runs that a condition selects, of which the caller gives those that are in memory. Their
// stopped attempts keep their slots until they report.
func (l *loop) deleteRuns(inMemory []*run, condition string, args ...any) error {
	for _, r := range inMemory {
		for i := range r.flow.All() {
			l.abort(r, i, models.Failed, "the run was deleted")
		}
		l.leave(r)
		if err := l.closeInterval(r, models.Skipped); err != nil {
			return err
		}
	}
	db, err := l.db()
	if err != nil {
		return err
	}
	for _, r := range inMemory {
		for _, a := range r.attempts { // Nothing would ever delete what they add to their logs.
			l.forgetStart(a)
		}
		r.deleted = true
		l.evict(r)
	}
	l.news.Changes.LogsDiscarded = true
	return models.DeleteRuns(db, condition, args...)
}
