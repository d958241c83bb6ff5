package core

import (
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// Which runs and task instances a Selection names.

// selectRuns opens the selected runs, oldest first. With states, it leaves out runs that have no instance in one of them.
func (c *Core) selectRuns(s Selection, states []record.State) ([]*run, error) {
	d, err := c.findWithDocument(s.DagID)
	if err != nil {
		return nil, err
	}
	ids, err := c.selectRunIDs(d, s, states)
	if err != nil {
		return nil, err
	}
	runs := make([]*run, len(ids))
	for n, id := range ids {
		runs[n], err = c.openRun(RunKey{d.DagID, id})
		if err != nil {
			return nil, err
		}
	}
	return runs, nil
}

func (c *Core) selectRunIDs(d *dagState, s Selection, states []record.State) ([]string, error) {
	if err := checkDates(s.From, s.To); err != nil {
		return nil, err
	}
	if s.RunID != "" {
		row, err := c.runNamed(d, s.RunID)
		switch {
		case err != nil:
			return nil, err
		case row == nil:
			return nil, refusal.NoSuchRun(d.DagID, s.RunID)
		case !s.Past && !s.Future:
			return []string{row.RunID}, nil
		case row.LogicalDate == nil:
			return nil, refusal.New(refusal.ErrInvalid,
				"run %q has no logical date, so no run is before or after it; leave out include_past and include_future", s.RunID)
		}
		s.From, s.To, s.Dateless = row.LogicalDate, row.LogicalDate, false
	}
	var dates record.TimeRange
	if s.From != nil && !s.Past {
		dates.From = new(record.Instant(*s.From))
	}
	if s.To != nil && !s.Future {
		dates.To = new(record.Instant(*s.To))
	}
	return c.history.RunIDs(d.DagID, dates, s.Dateless || s.From == nil && s.To == nil, states)
}

// matcher tells the instances of a selection's tasks and their relatives. Removed instances never match.
type matcher func(*flow.Instance) bool

func (s Selection) matcher(document *dag.DAG, isClear bool) matcher {
	isEveryTask := len(s.TaskIDs)+len(s.Instances) == 0
	whole, single := map[string]bool{}, map[taskKey]bool{}
	choose := func(taskIDs []string, mapIndexes []int) {
		narrowed := withMappedGroups(document, taskIDs)
		for _, id := range s.withRelatives(document, taskIDs, isClear) {
			if len(mapIndexes) == 0 || !narrowed[id] {
				whole[id] = true
				continue
			}
			for _, index := range mapIndexes {
				single[taskKey{id, index}] = true
			}
			// No index narrows a task that has not expanded, unless its instances are named one by one.
			if s.Instances[id] == nil {
				single[taskKey{id, -1}] = true
			}
		}
	}
	choose(s.TaskIDs, s.MapIndexes)
	for id, mapIndexes := range s.Instances {
		choose([]string{id}, mapIndexes)
	}
	return func(i *flow.Instance) bool {
		return i.State != record.Removed && (isEveryTask || whole[i.TaskID] || single[keyOf(i)])
	}
}

// withRelatives adds to some tasks those that the selection takes along. A clear takes their setups and teardowns too. A mark in
// Airflow 3 leaves the teardowns below them to run.
func (s Selection) withRelatives(document *dag.DAG, taskIDs []string, isClear bool) []string {
	ids := slices.Clone(taskIDs)
	if s.Downstream {
		isSpared := func(id string) bool { return !isClear && document.IsAirflow3() && document.Task(id).IsTeardown }
		ids = append(ids, slices.DeleteFunc(document.Descendants(taskIDs...), isSpared)...)
	}
	if s.Upstream {
		ids = append(ids, document.Ancestors(taskIDs...)...)
	}
	if isClear {
		for _, id := range slices.Clone(ids) {
			ids = append(ids, document.SetupsAndTeardowns(id)...)
		}
	}
	return ids
}

// withMappedGroups adds to some tasks the others of their mapped groups, in which an index depends only on the same index.
func withMappedGroups(document *dag.DAG, taskIDs []string) map[string]bool {
	tasks := setOf(taskIDs)
	for _, id := range taskIDs {
		if task := document.Task(id); task != nil && document.MappedGroup(task) != nil {
			for _, member := range document.GroupTasks(document.MappedGroup(task).ID) {
				tasks[member] = true
			}
		}
	}
	return tasks
}

// matchers makes a selection's matcher once for each version.
func (s Selection) matchers(isClear bool) func(*version) matcher {
	made := map[int]matcher{}
	return func(v *version) matcher {
		if made[v.Version] == nil {
			made[v.Version] = s.matcher(v.document, isClear)
		}
		return made[v.Version]
	}
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
