package python

import (
	"context"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// HistoryCalls returns the calls behind what Airflow reads from its database: runs, task instances, DAGs and XComs.
func HistoryCalls(source protocol.Source) Calls {
	return Calls{
		"runs":            func(ctx context.Context, c *Call) (any, error) { return source.ListRuns(ctx, c.Runs) },
		"count_runs":      func(ctx context.Context, c *Call) (any, error) { return source.CountRuns(ctx, c.Runs.RunQuery) },
		"instances":       func(ctx context.Context, c *Call) (any, error) { return source.Instances(ctx, c.Instances) },
		"count_instances": func(ctx context.Context, c *Call) (any, error) { return source.CountInstances(ctx, c.Instances) },
		"dag":             func(ctx context.Context, c *Call) (any, error) { return source.FindDAG(ctx, c.DagID) },
		"xcoms":           func(ctx context.Context, c *Call) (any, error) { return pullXComs(ctx, source, c.XComQuery) },
	}
}
