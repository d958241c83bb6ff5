package attempts

import (
	"context"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
)

var _ protocol.Triggers = (*Backend)(nil)

// sealTrigger encrypts the trigger of a result, whose arguments often hold a password, before the inbox or any table has it.
func (b *Backend) sealTrigger(result protocol.Result) protocol.Result {
	if result.Wait == nil || result.Wait.Trigger == nil {
		return result
	}
	// The caller keeps its own, since it may send the result again.
	wait := *result.Wait
	wait.Trigger = b.Vault.Seal(wait.Trigger)
	result.Wait = &wait
	return result
}

// OpenTrigger returns the details of the trigger that a launch is to run.
func (b *Backend) OpenTrigger(ctx context.Context, ref protocol.Ref) ([]byte, error) {
	sealed, err := b.Store.SealedTrigger(ctx, ref)
	if err != nil {
		return nil, err
	}
	details, err := b.Vault.Open(sealed)
	if err != nil {
		return nil, refusal.New(protocol.ErrRefused, "%v", err)
	}
	return details, nil
}

// Heartbeats keeps triggers' rounds alive, and returns those that are over.
func (b *Backend) Heartbeats(ctx context.Context, refs []protocol.Ref) ([]protocol.Ref, error) {
	return translated(scheduler.Do(ctx, b.Scheduler, core.Heartbeats{Refs: refs}))
}

// IsCancelled reports whether a trigger's task was cleared, marked, cancelled or deleted while this launch had the trigger.
func (b *Backend) IsCancelled(ctx context.Context, ref protocol.Ref) (bool, error) {
	attempts, err := b.Store.AttemptStates(ctx, []string{ref.AttemptID})
	if err != nil {
		return false, err
	}
	attempt, exists := attempts[ref.AttemptID]
	return !exists || attempt.Round == ref.Round && attempt.State.Final(), nil
}
