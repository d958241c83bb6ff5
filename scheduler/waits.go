package scheduler

import (
	"errors"
	"slices"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// wait is an instance that has no process and no slot: it is in line for slots, or waits for a time or another DAG.
type wait struct {
	run      *run
	instance *flow.Instance
	ticket   *capacity.Ticket
	timer    timer
	watch    *protocol.Watch
}

// watchKey names a run, by id or by logical date, and one of its tasks, anyTask, or with "" the run itself.
type watchKey struct {
	dagID, runID string
	date         int64
	taskID       string
}

const anyTask = "*"

func (l *loop) newWait(r *run, i *flow.Instance) *wait {
	l.endWait(r.waits[keyOf(i)])
	w := &wait{run: r, instance: i}
	put(&r.waits, keyOf(i), w)
	return w
}

// endWait forgets a wait, which may be nil.
func (l *loop) endWait(w *wait) {
	if w == nil {
		return
	}
	delete(w.run.waits, keyOf(w.instance))
	if l.stopTimer(&w.timer); w.ticket != nil {
		l.queue.Drop(w.ticket)
	}
	for _, key := range watchKeys(w.watch) {
		if delete(l.watchers[key], w); len(l.watchers[key]) == 0 {
			delete(l.watchers, key)
		}
	}
}

// await has an instance that is up for retry or reschedule go on when its Wait is over.
func (l *loop) await(r *run, i *flow.Instance) {
	w, until := l.newWait(r, i), valueOf(i.Wait).Until
	w.watch = valueOf(i.Wait).Watch
	for _, key := range watchKeys(w.watch) {
		watchers := l.watchers[key]
		put(&watchers, w, true)
		l.watchers[key] = watchers
	}
	if w.watch != nil {
		until = l.now // What it watches may have changed since the runner looked.
	}
	l.setTimer(&w.timer, until, func() error { return l.checkWait(w) })
}

func (l *loop) checkWait(w *wait) error {
	r, i := w.run, w.instance
	l.focus = r
	if until := valueOf(i.Wait).Until; until.After(l.now) {
		db, err := l.db()
		if err != nil {
			return err
		}
		observed, err := l.cfg.Store.Observe(l.ctx, db, *w.watch)
		if errors.Is(err, models.ErrNotFound) {
			observed = []protocol.Observed{{State: protocol.Absent}}
		} else if err != nil {
			return err
		}
		if verdict, _ := w.watch.Verdict(observed); verdict == protocol.Waiting {
			l.setTimer(&w.timer, until, w.timer.fire)
			return nil
		}
	}
	l.endWait(w)
	r.flow.Wake(i)
	l.unsettle(r)
	return nil
}

func watchKeys(watch *protocol.Watch) (keys []watchKey) {
	if watch == nil {
		return nil
	}
	taskIDs := watch.TaskIDs
	if watch.GroupID != "" {
		taskIDs = []string{anyTask}
	} else if len(taskIDs) == 0 {
		taskIDs = []string{""}
	}
	for _, taskID := range taskIDs {
		if watch.RunID != "" {
			keys = append(keys, watchKey{dagID: watch.DagID, runID: watch.RunID, taskID: taskID})
		}
		for _, date := range watch.LogicalDates {
			keys = append(keys, watchKey{dagID: watch.DagID, date: date.UnixMicro(), taskID: taskID})
		}
	}
	return keys
}

// wakeWatchers has the waits on a run, or on one of its tasks, checked again if a new state may end them.
func (l *loop) wakeWatchers(r *models.Run, taskID string, state models.State) {
	if len(l.watchers) == 0 {
		return
	}
	taskIDs := []string{taskID}
	if taskID != "" {
		taskIDs = append(taskIDs, anyTask)
	}
	for _, id := range taskIDs {
		for _, key := range []watchKey{{r.DagID, r.RunID, 0, id}, {r.DagID, "", r.LogicalDate.UnixMicro(), id}} {
			for w := range l.watchers[key] {
				ends := func(states []string) bool { return slices.Contains(states, string(state)) }
				if state == models.Removed || ends(w.watch.AllowedStates) || ends(w.watch.FailedStates) || ends(w.watch.SkippedStates) {
					l.setTimer(&w.timer, l.now, w.timer.fire)
				}
			}
		}
	}
}
