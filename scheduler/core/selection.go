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

func (s Selection) matcher(document *dag.DAG, withSetups bool) matcher {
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
	return func(i *flow.Instance) bool {
		taskMatches := len(s.TaskIDs) == 0 || tasks[i.TaskID]
		indexMatches := len(s.MapIndexes) == 0 || !narrowed[i.TaskID] || i.MapIndex < 0 || slices.Contains(s.MapIndexes, i.MapIndex)
		return i.State != record.Removed && taskMatches && indexMatches
	}
}

// matchers makes a selection's matcher once for each version.
func (s Selection) matchers(withSetups bool) func(*version) matcher {
	made := map[int]matcher{}
	return func(v *version) matcher {
		if made[v.Version] == nil {
			made[v.Version] = s.matcher(v.document, withSetups)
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
