package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// cancelCheckTime bounds the question whether a stopped trigger's task was cancelled.
const cancelCheckTime = 10 * time.Second

// handedBack ends a trigger's round so that the trigger runs again, here or elsewhere, at no cost to its task.
func handedBack() protocol.Result {
	return protocol.Result{Status: protocol.Waiting, Wait: &protocol.Wait{Until: protocol.Never}}
}

// runTrigger runs the trigger of a deferred task.
func (l *Launch) runTrigger(ctx context.Context) (protocol.Result, error) {
	r, task := l.runner, &l.task
	triggers, isServer := r.backend.(protocol.Triggers)
	if !isServer || r.Triggers == nil {
		return protocol.Result{}, errors.New("only a server runs triggers")
	}
	round := operators.TriggerRound{Launch: task, Runtime: r.Python, Pool: r.Triggers}
	err := repeat(ctx, 0, func() (err error) {
		round.Details, err = triggers.OpenTrigger(ctx, task.Ref)
		return err
	})
	if errors.Is(err, protocol.ErrOver) {
		l.stop(err)
	}
	if err != nil {
		return protocol.Result{}, fmt.Errorf("read the task's trigger: %w", err)
	}
	// A trigger's on_kill may cancel a job elsewhere. It must not do so for one that only moves to another replica.
	round.IsCancelled = func() bool {
		asking, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelCheckTime)
		defer cancel()
		isCancelled, _ := triggers.IsCancelled(asking, task.Ref)
		return isCancelled
	}
	task.Logf("Running the trigger %s on %s", task.Trigger.Class, task.Hostname)
	return round.Execute(ctx)
}

// KeepTriggersAlive sends the heartbeats of triggers' rounds, which are too many to send one each, and returns those that are over.
func (r *Runner) KeepTriggersAlive(ctx context.Context, refs []protocol.Ref) ([]protocol.Ref, error) {
	triggers, isServer := r.backend.(protocol.Triggers)
	if !isServer {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 3*r.HeartbeatInterval)
	defer cancel()
	return triggers.Heartbeats(ctx, refs)
}
