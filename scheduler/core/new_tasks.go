package core

import (
	"slices"

	"github.com/baram-dev/baram/scheduler/flow"
)

func (cmd AddNewTasks) apply(c *Core) ([]Affected, error) {
	runs, err := c.selectRuns(Selection{DagID: cmd.DagID, RunID: cmd.RunID}, nil)
	if err != nil {
		return nil, err
	}
	r, command := runs[0], Clear{Selection: Selection{DagID: cmd.DagID}, ResetRuns: true, DryRun: cmd.DryRun}
	target, err := command.versionFor(r)
	if err != nil {
		return nil, err
	}
	each := &clearing{run: r, target: target}
	moved := each.moved(c)
	added := slices.DeleteFunc(slices.Collect(moved.All()), func(i *flow.Instance) bool { return each.move(i) != Added })
	if len(added) == 0 {
		return []Affected{}, nil
	}
	return command.carryOut(c, each, each.changes(moved, added)), nil
}
