package runnertest

import (
	"context"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// OpenTrigger returns the trigger with which the round before has ended.
func (b *Backend) OpenTrigger(_ context.Context, ref protocol.Ref) ([]byte, error) {
	ref.Round--
	return b.Report(ref).Wait.Trigger, nil
}

// Heartbeats finds no launch over.
func (b *Backend) Heartbeats(context.Context, []protocol.Ref) ([]protocol.Ref, error) {
	return nil, nil
}

// IsCancelled is false, since nobody clears a task here.
func (b *Backend) IsCancelled(context.Context, protocol.Ref) (bool, error) { return false, nil }
