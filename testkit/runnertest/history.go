package runnertest

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Instances finds none.
func (b *Backend) Instances(context.Context, protocol.InstanceQuery) ([]protocol.Instance, error) {
	return nil, nil
}

// CountInstances finds none.
func (b *Backend) CountInstances(context.Context, protocol.InstanceQuery) (int, error) { return 0, nil }

// ListRuns looks in Runs, by run id alone.
func (b *Backend) ListRuns(_ context.Context, listing protocol.RunListing) (found []protocol.Run, err error) {
	err = b.call("ListRuns", func() error {
		for _, id := range listing.RunIDs {
			if run, exists := b.Runs[id]; exists {
				found = append(found, run)
			}
		}
		return nil
	})
	return found, err
}

// CountRuns finds none.
func (b *Backend) CountRuns(context.Context, protocol.RunQuery) (int, error) { return 0, nil }

// FindDAG finds none.
func (b *Backend) FindDAG(context.Context, string) (protocol.DAG, error) {
	return protocol.DAG{}, protocol.ErrNotFound
}

// VariableKeys looks in Variables.
func (b *Backend) VariableKeys(_ context.Context, prefix string) (keys []string, err error) {
	err = b.call("VariableKeys", func() error {
		keys = slices.DeleteFunc(slices.Sorted(maps.Keys(b.Variables)), func(key string) bool { return !strings.HasPrefix(key, prefix) })
		return nil
	})
	return keys, err
}
