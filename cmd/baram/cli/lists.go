package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

// collect gathers every page of a list.
func collect[Body, Row any](fetch func(limit, offset *int) (*Body, error), open func(*Body) ([]Row, int)) ([]Row, error) {
	var all []Row
	for row, err := range baram.All(func(limit, offset *int) ([]Row, int, error) {
		body, err := fetch(limit, offset)
		if err != nil {
			return nil, 0, err
		}
		rows, total := open(body)
		return rows, total, nil
	}) {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}

func (c *call) dags(filter api.GetDagsParams) ([]api.DAG, error) {
	return collect(func(limit, offset *int) (*api.DAGCollection, error) {
		filter.Limit, filter.Offset = limit, offset
		return c.api.GetDags(c.ctx, &filter)
	}, func(body *api.DAGCollection) ([]api.DAG, int) { return body.Dags, body.TotalEntries })
}

func (c *call) instances(dagID, runID string) ([]api.TaskInstance, error) {
	return collect(func(limit, offset *int) (*api.TaskInstanceCollection, error) {
		return c.api.GetTaskInstances(c.ctx, dagID, runID, &api.GetTaskInstancesParams{Limit: limit, Offset: offset})
	}, func(body *api.TaskInstanceCollection) ([]api.TaskInstance, int) {
		return body.TaskInstances, body.TotalEntries
	})
}

func namesOf[Row any](rows []Row, name func(Row) string) []string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = name(row)
	}
	return names
}

// completers offer the values of an argument, by its name in a command's Use. The DAG is always the first.
var completers = map[string]func(c *call) ([]string, error){
	"DAG_ID": func(c *call) ([]string, error) {
		dags, err := c.dags(api.GetDagsParams{})
		return namesOf(dags, func(dag api.DAG) string { return dag.DagID }), err
	},
	"TASK_ID": func(c *call) ([]string, error) { return c.taskIDs(c.args[0]) },
	"RUN": func(c *call) ([]string, error) {
		latest, err := c.api.GetDagRuns(c.ctx, c.args[0], &api.GetDagRunsParams{OrderBy: new("-execution_date")})
		return namesOf(val(latest).DagRuns, func(run api.DAGRun) string { return run.DagRunID }), err
	},
	"CONN_ID": func(c *call) ([]string, error) {
		conns, err := c.connections()
		return namesOf(conns, func(conn api.ConnectionCollectionItem) string { return conn.ConnectionID }), err
	},
	"KEY": func(c *call) ([]string, error) {
		variables, err := c.variables()
		return namesOf(variables, func(variable api.VariableCollectionItem) string { return variable.Key }), err
	},
	"POOL": func(c *call) ([]string, error) {
		pools, err := c.pools()
		return namesOf(pools, func(pool api.Pool) string { return pool.Name }), err
	},
}

func completeArguments(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	names := strings.Fields(cmd.Use)[1:]
	if len(args) >= len(names) || completers[strings.Trim(names[len(args)], "[]")] == nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
	defer cancel()
	c := &call{cmd: cmd, ctx: ctx, args: args}
	var values []string
	if _, err := c.connect(); err == nil {
		values, _ = completers[strings.Trim(names[len(args)], "[]")](c) // A prompt is no place for an error.
	}
	return values, cobra.ShellCompDirectiveNoFileComp
}
