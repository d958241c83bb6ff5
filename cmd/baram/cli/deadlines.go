package cli

import (
	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
)

func listLateCommand() *cobra.Command {
	const columns = "dag_id run_id=dag_run_id task_id name state due_at ended_at"
	var state *choiceFlag
	cmd := listing("list-late [DAG_ID]", "List the runs and tasks that are late", columns, func(c *call) ([]api.Deadline, error) {
		filter := api.GetDeadlinesParams{DagID: unlessZero(c.arg(0)), State: &[]api.DeadlineState{api.DeadlineState(state.value)}}
		return collect(func(limit, offset *int) (*api.DeadlineCollection, error) {
			filter.Limit, filter.Offset = limit, offset
			return c.api.GetDeadlines(c.ctx, &filter)
		}, func(body *api.DeadlineCollection) ([]api.Deadline, int) { return body.Deadlines, body.TotalEntries })
	})
	state = addChoice(cmd, "state", "", "which deadlines to list", "late", "missed", "pending")
	return cmd
}
