package scheduler

import (
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/flow"
)

// The commands that change task instances from outside: clearing and marking.

var failedStates = []models.State{models.Failed, models.UpstreamFailed}

func (c Clear) apply(l *loop) ([]Affected, error) {
	var states []models.State
	if c.OnlyFailed {
		states = append(states, failedStates...)
	}
	if c.OnlyRunning {
		states = append(states, models.Running)
	}
	refs, err := l.selectInstances(c.Selection, states, true, c.KeepVersion)
	if err != nil || c.DryRun {
		return affected(refs), err
	}
	return affected(refs), l.eachRun(c.DagID, refs, func(r *run, refs []models.InstanceRef) {
		if !c.KeepVersion {
			l.rebase(r)
		}
		for _, ref := range refs {
			if i := r.flow.Find(ref.TaskID, ref.MapIndex); i != nil {
				l.reset(r, i)
			}
		}
		l.reopen(r, c.ResetRuns)
	})
}

// reopen has a run go on after some of its instances were cleared.
func (l *loop) reopen(r *run, evenIfFinished bool) {
	switch {
	case !r.State.Final():
		r.Verdict, r.Error = "", ""
		l.change(r)
	case evenIfFinished:
		l.requeue(r)
	}
}

// reset clears an instance. One whose try is still running restarts when that has stopped.
func (l *loop) reset(r *run, i *flow.Instance) {
	l.abort(r, i, models.Failed, "the task was cleared")
	state := models.None
	if r.attempts[keyOf(i)] != nil {
		state = models.Restarting
	}
	r.flow.Reset(i, state, l.now)
	r.expansion = ""
	l.unsettle(r)
}

// rebase moves a run to its DAG's latest version.
func (l *loop) rebase(r *run) {
	latest := r.dag.latest
	if r.Version == latest.Version {
		return
	}
	l.unschedule(r)
	for i := range r.flow.All() {
		if !latest.graph().Fits(i) {
			l.abort(r, i, models.Failed, "the task was removed from the DAG")
		}
	}
	r.flow.Rebase(latest.graph(), l.now)
	r.version, r.Version, r.heldByPast, r.expansion = latest, latest.Version, nil, ""
	// The new version has forgotten which waits were over.
	for i := range r.flow.All() {
		if i.State == models.UpForRetry || i.State == models.UpForReschedule {
			l.await(r, i)
		}
	}
	l.change(r)
	l.unsettle(r)
}

// unschedule takes a run's instances out of line, to be judged again.
func (l *loop) unschedule(r *run) {
	for i := range r.flow.All() {
		if i.State == models.Scheduled {
			l.set(r, i, models.None)
		}
	}
}

func (c MarkTasks) apply(l *loop) ([]Affected, error) {
	if finalOf(c.State) == "" {
		return nil, models.Refuse(models.ErrInvalid, "a task can be marked success, failed or skipped, not %q", c.State)
	}
	refs, err := l.selectInstances(c.Selection, nil, false, true)
	if err != nil {
		return nil, err
	}
	if len(refs) == 0 {
		return nil, models.Refuse(models.ErrNotFound, "DAG %q has no such task instance; check the run, the task and the map index", c.DagID)
	}
	refs = slices.DeleteFunc(refs, func(ref models.InstanceRef) bool { return ref.State == c.State })
	if c.DryRun {
		return affected(refs), nil
	}
	return affected(refs), l.eachRun(c.DagID, refs, func(r *run, refs []models.InstanceRef) {
		var marked []string
		for _, ref := range refs {
			if i := r.flow.Find(ref.TaskID, ref.MapIndex); i != nil {
				l.force(r, i, c.State, "the task was marked "+string(c.State))
				marked = append(marked, ref.TaskID)
			}
		}
		if c.State != models.Failed {
			l.resumeDownstream(r, slices.Compact(marked))
		}
	})
}

// resumeDownstream clears what has failed below some tasks, as Airflow does after marking them.
func (l *loop) resumeDownstream(r *run, taskIDs []string) {
	below, cleared := setOf(r.version.document.Descendants(taskIDs...)), false
	for i := range r.flow.All() {
		if below[i.TaskID] && slices.Contains(failedStates, i.State) {
			l.reset(r, i)
			cleared = true
		}
	}
	if cleared {
		l.reopen(r, true)
	}
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func affected(refs []models.InstanceRef) []Affected {
	list := make([]Affected, len(refs))
	for i, ref := range refs {
		list[i] = Affected{RunID: ref.RunID, LogicalDate: ref.LogicalDate, TaskID: ref.TaskID, MapIndex: ref.MapIndex}
	}
	return list
}

// eachRun opens the runs of some instances, which are in order, and hands each over with its own.
func (l *loop) eachRun(dagID string, refs []models.InstanceRef, change func(*run, []models.InstanceRef)) error {
	for len(refs) > 0 {
		end := 1
		for end < len(refs) && refs[end].RunPK == refs[0].RunPK {
			end++
		}
		r, err := l.openRun(RunKey{dagID, refs[0].RunID})
		if err != nil {
			return err
		}
		// A task that is in line for slots may no longer be free to start.
		l.unschedule(r)
		change(r, refs[:end])
		refs = refs[end:]
	}
	return nil
}

// selectInstances lists the selected instances that are in one of the states, if any are given. Relatives are those of
// the DAG's latest version, or of each run's own.
func (l *loop) selectInstances(s Selection, states []models.State, withSetups, ownVersion bool) ([]models.InstanceRef, error) {
	d, err := l.findDAG(s.DagID)
	if err != nil {
		return nil, err
	}
	dates, err := l.dates(d, s)
	if err != nil {
		return nil, err
	}
	db, err := l.db()
	if err != nil {
		return nil, err
	}
	refs, err := models.FindInstanceRefs(db, d.DagID, dates, states)
	if err != nil || len(s.TaskIDs) == 0 {
		return refs, err
	}
	matchers, kept := map[int]func(models.InstanceRef) bool{}, refs[:0]
	for _, ref := range refs {
		number := d.Version
		if ownVersion {
			number = ref.Version
		}
		if matchers[number] == nil {
			v, err := l.version(d, number)
			if err != nil {
				return nil, err
			}
			matchers[number] = s.matcher(v.document, withSetups)
		}
		if matchers[number](ref) {
			kept = append(kept, ref)
		}
	}
	return kept, nil
}

func (l *loop) dates(d *dagState, s Selection) (dates models.TimeRange, err error) {
	if err := checkDates(s.From, s.To); err != nil {
		return dates, err
	}
	if s.RunID != "" {
		row, err := l.runNamed(d, s.RunID)
		if err != nil {
			return dates, err
		}
		if row == nil {
			return dates, models.NoSuchRun(d.DagID, s.RunID)
		}
		s.From, s.To = &row.LogicalDate, &row.LogicalDate
	}
	if s.From != nil && !s.Past {
		dates.From = new(models.Instant(*s.From))
	}
	if s.To != nil && !s.Future {
		dates.To = new(models.Instant(*s.To))
	}
	return dates, nil
}

// matcher tells the instances of the selection's tasks and their relatives.
func (s Selection) matcher(document *dag.DAG, withSetups bool) func(models.InstanceRef) bool {
	ids := slices.Clone(s.TaskIDs)
	if s.Downstream {
		ids = append(ids, document.Descendants(s.TaskIDs...)...)
	}
	if s.Upstream {
		ids = append(ids, document.Ancestors(s.TaskIDs...)...)
	}
	if withSetups {
		for _, id := range slices.Clone(ids) {
			ids = append(ids, document.SetupsAndTeardowns(id)...)
		}
	}
	// Within a mapped group an index depends only on the same index of the others.
	tasks, narrowed := setOf(ids), setOf(s.TaskIDs)
	for _, id := range s.TaskIDs {
		if task := document.Task(id); task != nil && document.MappedGroup(task) != nil {
			for _, member := range document.GroupTasks(document.MappedGroup(task).ID) {
				narrowed[member] = true
			}
		}
	}
	return func(ref models.InstanceRef) bool {
		return tasks[ref.TaskID] &&
			(len(s.MapIndexes) == 0 || !narrowed[ref.TaskID] || ref.MapIndex < 0 || slices.Contains(s.MapIndexes, ref.MapIndex))
	}
}
