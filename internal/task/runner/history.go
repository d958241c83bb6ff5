package runner

import (
	"context"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func (b patientBackend) Instances(ctx context.Context, query protocol.InstanceQuery) ([]protocol.Instance, error) {
	return ask(ctx, b, func() ([]protocol.Instance, error) { return b.lookups.Instances(ctx, query) })
}

func (b patientBackend) CountInstances(ctx context.Context, query protocol.InstanceQuery) (int, error) {
	return ask(ctx, b, func() (int, error) { return b.lookups.CountInstances(ctx, query) })
}

func (b patientBackend) ListRuns(ctx context.Context, listing protocol.RunListing) ([]protocol.Run, error) {
	return ask(ctx, b, func() ([]protocol.Run, error) { return b.lookups.ListRuns(ctx, listing) })
}

func (b patientBackend) CountRuns(ctx context.Context, query protocol.RunQuery) (int, error) {
	return ask(ctx, b, func() (int, error) { return b.lookups.CountRuns(ctx, query) })
}

func (b patientBackend) FindDAG(ctx context.Context, dagID string) (protocol.DAG, error) {
	return ask(ctx, b, func() (protocol.DAG, error) { return b.lookups.FindDAG(ctx, dagID) })
}

func (b patientBackend) VariableKeys(ctx context.Context, prefix string) ([]string, error) {
	return ask(ctx, b, func() ([]string, error) { return b.lookups.VariableKeys(ctx, prefix) })
}
