package scheduler

import (
	"cmp"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/minheap"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// clockSlack is how far ahead a logical date may be, as from a client whose clock is fast, for its run to start at once.
const clockSlack = time.Second

// run is a run in memory: one that is unfinished, has a live attempt, or is being changed in this batch.
type run struct {
	models.Run
	minheap.Slot // in its DAG's queue
	dag          *dagState
	version      *version
	flow         *flow.Run
	// backfill is set while the run serves an interval of a backfill that is under way.
	backfill *backfill
	// counted is true while it is among its DAG's running runs, which a run that has ended is until its processes exit.
	counted bool
	// failedFast is the task whose failure has stopped the others, so that its further instances need not look for any.
	failedFast string

	// attempts holds those that are live or between rounds, and waits the instances that wait for slots or a time.
	attempts   map[taskKey]*attempt
	waits      map[taskKey]*wait
	taskLimits map[string]*capacity.Limit
	heldByPast map[string]string // by task, the reason
	// expansion changes whenever what its mapped tasks expand over may have.
	expansion string

	timer                                timer // for its logical date, and then for dagrun_timeout
	changed, touched, unsettled, deleted bool
}

type taskKey struct {
	taskID   string
	mapIndex int
}

func keyOf(i *flow.Instance) taskKey { return taskKey{i.TaskID, i.MapIndex} }

// Before orders a DAG's queued runs.
func (r *run) Before(other *run) bool { return r.LogicalDate.Before(other.LogicalDate) }

// isStopping reports whether the processes of a try that was stopped may still be running.
func (r *run) isStopping() bool {
	for _, a := range r.attempts {
		if a.Live && a.State.Final() {
			return true
		}
	}
	return false
}

// createRun makes a queued run on the DAG's latest version, which the caller must then enter.
func (l *loop) createRun(d *dagState, row models.Run) *run {
	l.lastRunPK++
	row.ID, row.DagID, row.Version, row.State = l.lastRunPK, d.DagID, d.Version, models.Queued
	row.Conf, row.CreatedAt = cmp.Or(row.Conf, "{}"), l.now
	r := l.remember(d, d.latest, row, nil)
	l.change(r)
	l.wakePastWaiters(d)
	return r
}

func (l *loop) remember(d *dagState, v *version, row models.Run, instances []models.TaskInstance) *run {
	r := &run{Run: row, dag: d, version: v, attempts: map[taskKey]*attempt{}}
	l.focus = r
	r.flow = flow.NewRun(v.graph(), &r.Run, instances, l.now)
	l.runs[r.ID] = r
	if r.LogicalDate.After(d.newest) {
		d.newest = r.LogicalDate
	}
	put(&d.byID, r.RunID, r)
	put(&d.byDate, r.LogicalDate.UnixMicro(), r)
	l.touch(r)
	return r
}

// adopt takes a stored run into memory.
func (l *loop) adopt(row models.Run, instances []models.TaskInstance) (*run, error) {
	d := l.dags[row.DagID]
	v, err := l.version(d, row.Version)
	if err != nil {
		return nil, err
	}
	r := l.remember(d, v, row, instances)
	l.ended = append(l.ended, r)
	return r, nil
}

// openRun returns a run, from the database if it is not in memory.
func (l *loop) openRun(key RunKey) (*run, error) {
	d, err := l.findDAG(key.DagID)
	if err != nil {
		return nil, err
	}
	if r := d.byID[key.RunID]; r != nil {
		l.focus = r
		return r, nil
	}
	row, err := l.runNamed(d, key.RunID)
	if err != nil || row == nil {
		return nil, cmp.Or(err, models.NoSuchRun(key.DagID, key.RunID))
	}
	instances, err := models.FindInstances(l.tx.DB, row.ID)
	if err != nil {
		return nil, err
	}
	return l.adopt(*row, instances)
}

// runNamed and runAt return a DAG's run, or nil. They need no flush, as whatever is unwritten is in memory.
func (l *loop) runNamed(d *dagState, runID string) (*models.Run, error) {
	return l.lookUp(d, d.byID[runID], "run_id", models.Text(runID))
}

func (l *loop) runAt(d *dagState, logicalDate time.Time) (*models.Run, error) {
	return l.lookUp(d, d.byDate[logicalDate.UnixMicro()], "logical_date", logicalDate)
}

// isAfterAllRuns asks the database once for each DAG.
func (l *loop) isAfterAllRuns(d *dagState, date time.Time) (bool, error) {
	if !d.newestKnown {
		tx, err := l.begin()
		if err != nil {
			return false, err
		}
		stored, err := models.NewestLogicalDate(tx.DB, d.DagID)
		if err != nil {
			return false, err
		}
		if d.newestKnown = true; stored.After(d.newest) {
			d.newest = stored
		}
	}
	return date.After(d.newest), nil
}

func (l *loop) lookUp(d *dagState, known *run, column string, value any) (*models.Run, error) {
	if known != nil {
		return &known.Run, nil
	}
	tx, err := l.begin()
	if err != nil {
		return nil, err
	}
	return models.FindRunBy(tx.DB, d.DagID, column, value)
}

// evict drops a run from memory if nothing more can happen to it.
func (l *loop) evict(r *run) {
	if l.runs[r.ID] != r || !r.deleted && (!r.State.Final() || len(r.attempts) > 0) {
		return
	}
	for _, w := range r.waits {
		l.endWait(w)
	}
	d := r.dag
	delete(l.runs, r.ID)
	delete(d.byID, r.RunID)
	delete(d.byDate, r.LogicalDate.UnixMicro())
	if len(d.byID) == 0 {
		d.byID, d.byDate, d.older, d.pastWaiters = nil, nil, nil, nil
	}
}

// touch notes that a run's instances may have changed, and change that its own row has.
func (l *loop) touch(r *run) {
	if !r.touched {
		r.touched = true
		l.touched = append(l.touched, r)
	}
}

func (l *loop) change(r *run) {
	r.changed, r.UpdatedAt = true, l.now
	l.touch(r)
}

// collect moves a run's changes to the batch, and wakes whoever waits for them.
func (l *loop) collect(r *run) {
	if r.touched = false; r.deleted {
		return
	}
	changed, dropped := r.flow.TakeChanges()
	for _, i := range dropped {
		l.rows.Dropped = append(l.rows.Dropped, &i.TaskInstance)
	}
	for _, i := range changed {
		if l.rows.Instances = append(l.rows.Instances, &i.TaskInstance); i.WipeXComs {
			i.WipeXComs, l.rows.Wiped = false, append(l.rows.Wiped, &i.TaskInstance)
		}
		if i.State != models.None || i.Clears > 0 {
			l.emit(Event{DagID: r.DagID, RunID: r.RunID, TaskID: i.TaskID, MapIndex: i.MapIndex, TryNumber: i.TryNumber, State: string(i.State)})
		}
		l.wakeWatchers(&r.Run, i.TaskID, i.State)
		if i.State.Final() {
			l.wakePastWaitersOf(r, i.TaskID)
		}
	}
	if r.changed {
		r.changed, l.rows.Runs = false, append(l.rows.Runs, &r.Run)
		l.emit(Event{DagID: r.DagID, RunID: r.RunID, State: string(r.State)})
		l.wakeWatchers(&r.Run, "", r.State)
	}
}

// enter gives a run its place: in its DAG's queue, or among the running.
func (l *loop) enter(r *run) {
	switch d := r.dag; {
	case r.State.Final():
		// max_active_runs is exact: the next run does not start beside a process that is still handling its SIGTERM.
		r.counted = r.isStopping() && !r.deleted && r.BackfillID == nil
		if r.counted {
			d.running++
		}
	case r.State == models.Running:
		r.counted = r.backfill == nil
		if r.counted {
			d.running++
		}
		l.setRunTimeout(r)
		l.unsettle(r)
	case r.backfill != nil:
		l.start(r)
	case r.LogicalDate.After(l.now.Add(clockSlack)):
		l.setTimer(&r.timer, r.LogicalDate, func() error {
			l.enter(r)
			return nil
		})
	default:
		d.queued.Push(r)
		l.admitLater(d)
	}
}

// leave undoes enter.
func (l *loop) leave(r *run) {
	d := r.dag
	l.stopTimer(&r.timer)
	if r.InHeap() {
		d.queued.Remove(r)
	}
	if r.counted {
		r.counted = false
		d.running--
	}
	l.admitLater(d)
	l.setRunTimer(d)
}

func (l *loop) admitLater(d *dagState) {
	if !d.admitting && d.queued.Len() > 0 {
		d.admitting = true
		l.admitting = append(l.admitting, d)
	}
}

// admit starts a DAG's oldest queued runs, as far as max_active_runs allows.
func (l *loop) admit(d *dagState) {
	for d.admitting = false; !d.IsPaused && d.queued.Len() > 0; {
		if d.running < l.maxActiveRuns(d) {
			r := d.queued.Peek()
			d.queued.Remove(r)
			l.start(r)
		} else if stuck := l.stuckRun(d); stuck != nil {
			l.requeue(stuck)
		} else {
			return
		}
	}
}

// stuckRun returns the latest running run that can only wait for an earlier one which is queued, or nil. It must give
// up its place, or clearing a task with depends_on_past could leave each waiting for the other.
func (l *loop) stuckRun(d *dagState) (stuck *run) {
	for key, waiters := range d.pastWaiters {
		if earlier := l.runs[key.runPK]; earlier == nil || !earlier.InHeap() {
			continue
		}
		for _, w := range waiters {
			r := w.run
			if r.State == models.Running && r.counted && r.Verdict == "" && !r.unsettled && len(r.attempts)+len(r.waits) == 0 && (stuck == nil || stuck.Before(r)) {
				stuck = r
			}
		}
	}
	return stuck
}

func (l *loop) start(r *run) {
	now := l.now
	r.State, r.StartDate = models.Running, &now
	l.change(r)
	l.enter(r)
}

// requeue puts a run back in the queue. Tasks that are running go on.
func (l *loop) requeue(r *run) {
	l.leave(r)
	l.unschedule(r)
	r.State, r.Verdict, r.Error, r.StartDate, r.EndDate = models.Queued, "", "", nil, nil
	l.change(r)
	l.enter(r)
}

// unsettle notes that a run's instances have changed, so that the changes are followed and written.
func (l *loop) unsettle(r *run) {
	l.touch(r)
	l.settleLater(r)
}

func (l *loop) settleLater(r *run) {
	if !r.unsettled {
		r.unsettled = true
		l.unsettled = append(l.unsettled, r)
	}
}

// settleRun follows the changes within a run, and ends it if they were the last.
func (l *loop) settleRun(r *run) error {
	if r.unsettled = false; r.State != models.Running || r.deleted {
		return nil
	}
	l.focus = r
	if !r.dag.IsPaused {
		step, err := r.flow.Settle(l.now, facts{l, r})
		if err != nil {
			return err
		}
		l.touch(r)
		if len(step.Problems) > 0 {
			r.Error = models.Text(strings.Join(step.Problems, "; "))
			l.change(r)
		}
		for _, i := range step.Concluded {
			l.abort(r, i, cmp.Or(finalOf(i.State), models.Failed), "the task is no longer to run")
		}
		for _, i := range step.Ready {
			if err := l.ready(r, i); err != nil {
				return err
			}
		}
		if len(r.heldByPast) > 0 {
			l.admitLater(r.dag)
		}
	}
	return l.conclude(r)
}

// finalOf returns the state that an attempt takes when its instance is put in a state, or "" if that is not one of theirs.
func finalOf(state models.State) models.State {
	if state == models.Success || state == models.Failed || state == models.Skipped {
		return state
	}
	return ""
}
