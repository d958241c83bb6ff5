package scheduler

import (
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/flow"
)

// The commands that end a run from outside.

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
// skips the rest. Teardown tasks are left to run first, unless the run has not started or is ended a second time.
func (l *loop) end(r *run, verdict models.State, reason string) error {
	spareTeardowns := r.State == models.Running && r.Verdict == ""
	for i := range r.flow.All() {
		switch {
		case i.State == models.Removed, i.State == verdict, i.Task.IsTeardown && (spareTeardowns || i.State.Final()):
		case verdict == models.Success:
			l.force(r, i, models.Success, reason)
		case i.State.Final():
		case hasStarted(i):
			l.force(r, i, models.Failed, reason)
		default:
			l.force(r, i, models.Skipped, reason)
		}
	}
	r.Verdict, r.Error = verdict, reason
	l.change(r)
	l.unsettle(r)
	return l.conclude(r)
}

func hasStarted(i *flow.Instance) bool { return i.FirstStartDate != nil || i.State == models.Queued }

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
