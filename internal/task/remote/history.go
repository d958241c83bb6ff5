package remote

import (
	"context"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func (b backend) Instances(ctx context.Context, query protocol.InstanceQuery) ([]protocol.Instance, error) {
	return ask[[]protocol.Instance](ctx, b, "instances", Arguments{History: query})
}

func (b backend) CountInstances(ctx context.Context, query protocol.InstanceQuery) (int, error) {
	return ask[int](ctx, b, "count_instances", Arguments{History: query})
}

func (b backend) ListRuns(ctx context.Context, listing protocol.RunListing) ([]protocol.Run, error) {
	return ask[[]protocol.Run](ctx, b, "list_runs", Arguments{Runs: listing})
}

func (b backend) CountRuns(ctx context.Context, query protocol.RunQuery) (int, error) {
	return ask[int](ctx, b, "count_runs", Arguments{History: protocol.InstanceQuery{RunQuery: query}})
}

func (b backend) FindDAG(ctx context.Context, dagID string) (protocol.DAG, error) {
	return ask[protocol.DAG](ctx, b, "find_dag", Arguments{DagID: dagID})
}

func (b backend) VariableKeys(ctx context.Context, prefix string) ([]string, error) {
	return ask[[]string](ctx, b, "variable_keys", Arguments{Key: prefix})
}
