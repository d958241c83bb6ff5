package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// cancelCheckTime bounds the question whether a stopped trigger's task was cancelled.
const cancelCheckTime = 10 * time.Second

// startTrigger runs the trigger of a deferred task, and calls ended once its result is delivered.
func (l *Launch) startTrigger(ctx context.Context, ended func()) {
	detach := context.AfterFunc(ctx, func() { l.stop(context.Cause(ctx)) })
	log := l.openLog(ctx)
	work, release, err := l.load()
	end := func(result protocol.Result, err error) {
		defer ended()
		defer l.stop(nil)
		defer detach()
		release()
		result = l.concludeTrigger(result, err)
		log.close()
		l.finish(ctx, result)
	}
	var round *operators.TriggerRound
	var details []byte
	if err == nil {
		round, details, err = l.openTrigger(work)
	}
	if err != nil {
		end(protocol.Result{}, err)
		return
	}
	l.task.Logf("Running the trigger %s on %s", l.task.Trigger.Class, l.task.Hostname)
	round.Start(work, details, end)
}

func (l *Launch) openTrigger(ctx context.Context) (round *operators.TriggerRound, details []byte, err error) {
	r, ref := l.runner, l.task.Ref
	triggers, isServer := r.backend.(protocol.Triggers)
	if !isServer || r.Triggers == nil {
		return nil, nil, errors.New("only a server runs triggers")
	}
	err = repeat(ctx, 0, func() (err error) {
		details, err = triggers.OpenTrigger(ctx, ref)
		return err
	})
	if errors.Is(err, protocol.ErrOver) {
		l.stop(err)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read the task's trigger: %w", err)
	}
	// A trigger's on_kill may cancel a job elsewhere. It must not do so for one that only moves to another replica.
	isCancelled := func() bool {
		asking, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelCheckTime)
		defer cancel()
		isCancelled, _ := triggers.IsCancelled(asking, ref)
		return isCancelled
	}
	return &operators.TriggerRound{Launch: &l.task, Runtime: r.Python, Pool: r.Triggers, IsCancelled: isCancelled}, details, nil
}

// concludeTrigger hands a trigger that was stopped back, so that it runs again at no cost to its task, if that still waits.
func (l *Launch) concludeTrigger(result protocol.Result, err error) protocol.Result {
	// Until now its process has masked these, for all its triggers at once.
	l.task.Secrets.AddEnvironment(os.Environ())
	if err != nil && l.work.Err() != nil {
		l.task.Logf("The trigger is stopped: %v", context.Cause(l.work))
		return protocol.Result{Status: protocol.Waiting, Wait: &protocol.Wait{Until: protocol.Never}}
	}
	if err != nil {
		result = failure(err)
	}
	l.conclude(&result)
	return result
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
