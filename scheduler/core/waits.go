package core

import (
	"cmp"
	"maps"
	"slices"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// An instance that is up for retry or reschedule has no process and no slot. It has a record.Wait, which only Resume ends,
// unless the instance itself is stopped, marked or cleared.

// wait is a record.Wait in memory.
type wait struct {
	record.Wait
	run *run
	// dueTimer sends Resume, and checkTimer has a watch looked at again.
	dueTimer, checkTimer timer
}

// Resume ends an instance's wait, of whatever kind. The instance starts once its rules and limits allow. If it has no
// wait, nothing changes, so a repeat is harmless.
type Resume struct {
	Subject
	TaskID   string
	MapIndex int
}

func (w *wait) resume() Resume { return Resume{w.run.subject(), w.TaskID, w.MapIndex} }

func (c *Core) findWait(m Resume) *wait {
	if r := c.runs[m.RunPK]; r != nil {
		return r.waits[taskKey{m.TaskID, m.MapIndex}]
	}
	return nil
}

func (m Resume) apply(c *Core) (Done, error) {
	w := c.findWait(m)
	if w == nil {
		return Done{}, nil
	}
	c.endWait(w)
	w.run.flow.Wake(w.run.flow.Find(m.TaskID, m.MapIndex))
	c.unsettle(w.run)
	return Done{}, nil
}

// beginWait stores what an instance waits for.
func (c *Core) beginWait(r *run, i *flow.Instance, asked protocol.Wait) {
	row := record.Wait{
		RunPK: r.ID, TaskID: i.TaskID, MapIndex: i.MapIndex,
		Kind: record.WaitForTime, DueAt: record.DueTime(asked.Until), Reason: record.Text(asked.Reason),
	}
	if asked.Watch != nil {
		row.Kind = record.WaitForDAG
		row.Watch = asked.Watch
	}
	c.plan.Changes.Waits = append(c.plan.Changes.Waits, record.WaitChange{Wait: row})
	c.trackWait(r, row)
}

// trackWait sets the timers and subscriptions of a stored wait.
func (c *Core) trackWait(r *run, row record.Wait) {
	w := &wait{Wait: row, run: r}
	put(&r.waits, taskKey{row.TaskID, row.MapIndex}, w)
	c.setTimer(&w.dueTimer, row.DueAt, w.resume())
	if row.Kind != record.WaitForDAG {
		return
	}
	for _, key := range watchKeys(row.Watch) {
		watchers := c.watchers[key]
		put(&watchers, w, true)
		c.watchers[key] = watchers
	}
	c.checkWatchLater(w) // What it watches may have changed since the runner looked.
}

func (c *Core) endWait(w *wait) {
	delete(w.run.waits, taskKey{w.TaskID, w.MapIndex})
	c.stopTimer(&w.dueTimer)
	c.stopTimer(&w.checkTimer)
	for _, key := range watchKeys(w.Watch) {
		delete(c.watchers[key], w)
		if len(c.watchers[key]) == 0 {
			delete(c.watchers, key)
		}
	}
	c.plan.Changes.Waits = append(c.plan.Changes.Waits, record.WaitChange{Wait: w.Wait, Ended: true})
}

// isWaiting reports whether an instance has a wait, or has had one and not yet started again.
func isWaiting(i *flow.Instance) bool {
	return i.State == record.UpForRetry || i.State == record.UpForReschedule
}

// wakeResumed tells a run's flow which of its waits are over, after a load or a change of version has made it forget.
func (c *Core) wakeResumed(r *run) {
	for i := range r.flow.All() {
		if isWaiting(i) && r.waits[keyOf(i)] == nil {
			r.flow.Wake(i)
		}
	}
}

// checkWatch resumes an instance if what it watches in another DAG has come to a verdict.
type checkWatch struct{ Resume }

// checkWatchLater uses a timer, so that one change with thousands of watchers is spread over several commits.
func (c *Core) checkWatchLater(w *wait) {
	c.setTimer(&w.checkTimer, c.now, checkWatch{w.resume()})
}

func (m checkWatch) apply(c *Core) (Done, error) {
	watch := c.findWait(m.Resume).Watch
	observed, err := c.history.Observe(*watch)
	if err != nil {
		return Done{}, err
	}
	verdict, _ := watch.Verdict(observed)
	if verdict != protocol.Waiting {
		c.send(m.Resume)
	}
	return Done{}, nil
}

// watchKey names a run, by id or by logical date, and one of its tasks, anyTask, or with "" the run itself.
type watchKey struct {
	dagID, runID string
	date         int64
	taskID       string
}

const anyTask = "*"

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
func (c *Core) wakeWatchers(r *record.Run, taskID string, state record.State) {
	if len(c.watchers) == 0 {
		return
	}
	taskIDs := []string{taskID}
	if taskID != "" {
		taskIDs = append(taskIDs, anyTask)
	}
	for _, id := range taskIDs {
		keys := []watchKey{{dagID: r.DagID, runID: r.RunID, taskID: id}}
		if r.LogicalDate != nil {
			keys = append(keys, watchKey{dagID: r.DagID, date: r.LogicalDate.UnixMicro(), taskID: id})
		}
		for _, key := range keys {
			for _, w := range inOrder(c.watchers[key]) {
				if mayEnd(w.Watch, state) {
					c.checkWatchLater(w)
				}
			}
		}
	}
}

// wakeWatchersOfDAG has every wait on a DAG checked again.
func (c *Core) wakeWatchersOfDAG(dagID string) {
	waits := map[*wait]bool{}
	for key, watchers := range c.watchers {
		if key.dagID == dagID {
			maps.Copy(waits, watchers)
		}
	}
	for _, w := range inOrder(waits) {
		c.checkWatchLater(w)
	}
}

func mayEnd(watch *protocol.Watch, state record.State) bool {
	isAmong := func(states []string) bool { return slices.Contains(states, string(state)) }
	return state == record.Removed || isAmong(watch.AllowedStates) || isAmong(watch.FailedStates) || isAmong(watch.SkippedStates)
}

// inOrder keeps Go's random order of maps out of a plan.
func inOrder(waits map[*wait]bool) []*wait {
	return slices.SortedFunc(maps.Keys(waits), func(a, b *wait) int {
		return cmp.Or(cmp.Compare(a.RunPK, b.RunPK), cmp.Compare(a.TaskID, b.TaskID), cmp.Compare(a.MapIndex, b.MapIndex))
	})
}
