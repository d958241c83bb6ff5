package scheduler

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/minheap"
	"github.com/baram-dev/baram/internal/timetable"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// dagState is a DAG in memory. Most are idle, so what only a busy one needs is made on first use.
type dagState struct {
	models.DAG
	latest *version
	// older holds the other versions that runs in memory have.
	older map[int]*version

	// byID and byDate hold its runs that are in memory. queued and running count against max_active_runs, and so leave
	// out the runs of a backfill, which has its own.
	byID     map[string]*run
	byDate   map[int64]*run
	queued   minheap.Heap[*run]
	running  int
	backfill *backfill
	// No run's logical date is after newest, once newestKnown.
	newest      time.Time
	newestKnown bool

	// gate has no slots while the DAG is paused. Airflow 2 counts max_active_tasks across all runs, as tasks does.
	gate, tasks *capacity.Limit
	taskLimits  map[string]*capacity.Limit
	pastWaiters map[pastKey][]pastWaiter

	timer     timer // for creating runs
	touched   bool
	admitting bool
}

// version is one version of a DAG, ready for use.
type version struct {
	models.DAGVersion
	document *dag.DAG
	laidOut  *flow.Graph
}

func (v *version) graph() *flow.Graph {
	if v.laidOut == nil {
		v.laidOut = flow.NewGraph(v.document)
	}
	return v.laidOut
}

func (l *loop) openVersion(row models.DAGVersion) (*version, error) {
	document, err := l.cfg.Store.Document(l.ctx, row.Document)
	if err != nil {
		// Not %w: a missing document is a fault, not a refusal.
		return nil, fmt.Errorf("version %d of DAG %q: %s", row.Version, row.DagID, err.Error())
	}
	return &version{DAGVersion: row, document: document}, nil
}

func (l *loop) version(d *dagState, number int) (*version, error) {
	if number == d.Version {
		return d.latest, nil
	}
	if v := d.older[number]; v != nil {
		return v, nil
	}
	tx, err := l.begin()
	if err != nil {
		return nil, err
	}
	row, err := models.FindVersion(tx.DB, d.DagID, number)
	if err != nil {
		return nil, fmt.Errorf("open a run's version: %s", err.Error())
	}
	v, err := l.openVersion(row)
	if err == nil {
		put(&d.older, number, v)
	}
	return v, err
}

// put stores a value in a map that may be nil.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (l *loop) findDAG(dagID string) (*dagState, error) {
	if d := l.dags[dagID]; d != nil {
		return d, nil
	}
	return nil, models.NoSuchDAG(dagID)
}

// findActiveDAG returns a DAG that may get new runs.
func (l *loop) findActiveDAG(dagID string) (*dagState, error) {
	d, err := l.findDAG(dagID)
	if err == nil && !d.IsActive {
		err = models.Refuse(models.ErrNotFound, "DAG %q is inactive, as its bundle no longer has it; upload it again", dagID)
	}
	return d, err
}

func (l *loop) addDAG(row models.DAG) *dagState {
	d := &dagState{DAG: row, gate: capacity.NewLimit("pause", 0), tasks: capacity.NewLimit("max_active_tasks", 0)}
	l.dags[row.DagID] = d
	return d
}

// configure brings a DAG's limits, subscriptions and schedule in line with its row and its latest version.
func (l *loop) configure(d *dagState, latest *version) {
	l.forgetDatasets(d)
	d.latest = latest
	if condition := latest.document.Schedule.Datasets; condition != nil && d.IsActive {
		for _, uri := range slices.Compact(slices.Sorted(slices.Values(condition.URIs()))) {
			l.consumers[uri] = append(l.consumers[uri], d)
		}
	}
	gate := capacity.Unlimited
	if d.IsPaused {
		gate = 0
	}
	l.queue.Resize(d.gate, gate)
	l.queue.Resize(d.tasks, orDefault(latest.document.MaxActiveTasks, l.cfg.MaxActiveTasks))
	for taskID, limit := range d.taskLimits {
		size := capacity.Unlimited
		if task := latest.document.Task(taskID); task != nil && task.MaxActiveTisPerDag > 0 {
			size = task.MaxActiveTisPerDag
		}
		l.queue.Resize(limit, size)
	}
	l.plan(d)
	l.admitLater(d)
	if d.backfill != nil {
		l.advanceLater(d.backfill)
	}
}

func orDefault(value *int, fallback int) int {
	if value == nil {
		return fallback
	}
	return *value
}

func (l *loop) maxActiveRuns(d *dagState) int {
	return orDefault(d.latest.document.MaxActiveRuns, l.cfg.MaxActiveRuns)
}

func (l *loop) touchDAG(d *dagState) {
	if !d.touched {
		d.touched = true
		l.rows.DAGs = append(l.rows.DAGs, &d.DAG)
	}
}

// changeDAG records a change of a DAG's row or version.
func (l *loop) changeDAG(d *dagState, latest *version) {
	l.touchDAG(d)
	l.configure(d, latest)
	state := "active"
	if !d.IsActive {
		state = "inactive"
	} else if d.IsPaused {
		state = "paused"
	}
	l.emit(Event{DagID: d.DagID, State: state})
}

func (l *loop) emit(event Event) {
	event.At = l.now
	l.news.Changes.Events = append(l.news.Changes.Events, event)
}

func (c SetPaused) apply(l *loop) (Done, error) {
	for _, id := range c.DagIDs {
		if _, err := l.findDAG(id); err != nil {
			return Done{}, err
		}
	}
	for _, id := range c.DagIDs {
		l.pause(l.dags[id], c.Paused)
	}
	return Done{}, nil
}

func (l *loop) pause(d *dagState, paused bool) {
	if d.IsPaused == paused {
		return
	}
	d.IsPaused = paused
	l.changeDAG(d, d.latest)
	for _, r := range d.runs() {
		l.unsettle(r)
	}
}

// runs returns the DAG's runs that are in memory, oldest first.
func (d *dagState) runs() []*run {
	runs := make([]*run, 0, len(d.byID))
	for _, r := range d.byID {
		runs = append(runs, r)
	}
	slices.SortFunc(runs, func(a, b *run) int { return a.LogicalDate.Compare(b.LogicalDate) })
	return runs
}

func (c DeleteDAG) apply(l *loop) (Done, error) {
	d, err := l.findDAG(c.DagID)
	if err != nil {
		return Done{}, err
	}
	runs := d.runs()
	for _, r := range runs {
		for _, a := range r.attempts {
			if a.Live && !a.State.Final() {
				return Done{}, models.Refuse(models.ErrConflict,
					"DAG %q cannot be deleted while its tasks run; cancel run %q first, or wait for it", d.DagID, r.RunID)
			}
		}
	}
	if d.backfill != nil {
		l.forgetBackfill(d.backfill)
	}
	if err := l.deleteRuns(runs, "dag_id = ?", d.DagID); err != nil {
		return Done{}, err
	}
	for key, waits := range l.watchers {
		for w := range waits {
			if key.dagID == d.DagID {
				l.setTimer(&w.timer, l.now, w.timer.fire)
			}
		}
	}
	l.forgetDatasets(d)
	l.stopTimer(&d.timer)
	delete(l.dags, d.DagID)
	l.emit(Event{DagID: d.DagID, State: "deleted"})
	return Done{}, l.write(func(db *gorm.DB) *gorm.DB { return db.Delete(&models.DAG{DagID: d.DagID}) })
}

// intervalOf returns the interval between two times that are both set or both nil.
func intervalOf(start, end *time.Time) *timetable.Interval {
	if start == nil {
		return nil
	}
	return &timetable.Interval{Start: *start, End: *end}
}
