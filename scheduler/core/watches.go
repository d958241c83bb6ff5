package core

import (
	"cmp"
	"maps"
	"slices"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// How a change in one DAG reaches the waits of others.

// checkWatch resumes an instance if what it watches in another DAG has come to a verdict.
type checkWatch struct{ Resume }

// checkWatchLater uses a timer, so that one change with thousands of watchers is spread over several commits.
func (c *Core) checkWatchLater(w *wait) {
	c.setTimer(&w.checkTimer, c.now, checkWatch{w.resume()})
}

func (m checkWatch) apply(c *Core) (Done, error) {
	w := c.findWait(m.Resume)
	observed, err := c.history.Observe(*w.Watch)
	if err != nil {
		return Done{}, err
	}
	verdict, _ := w.Watch.Verdict(observed)
	if verdict != protocol.Waiting {
		c.send(w.wakeUp())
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
