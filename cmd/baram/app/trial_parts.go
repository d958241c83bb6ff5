package app

import (
	"context"
	"fmt"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/server/attempts"
)

// A Trial stands between the scheduler and its executor, and between the runner and its backend.

type trialExecutor struct {
	executors.Local
	trial *Trial
}

func (e trialExecutor) Start(assignment protocol.Assignment) { e.trial.start(assignment) }

type trialBackend struct {
	*attempts.Backend
	trial *Trial
}

func (b trialBackend) Finish(ctx context.Context, ref protocol.Ref, result protocol.Result) error {
	return b.trial.finish(ctx, ref, result)
}

// XComs gives the trial up for a value that is missing, since the task's code could catch a mere error.
func (b trialBackend) XComs(ctx context.Context, query protocol.XComQuery) ([]protocol.XCom, error) {
	found, err := b.Backend.XComs(ctx, query)
	if err != nil {
		return nil, err
	}
	if missing := b.trial.missing(query, found); missing != nil {
		b.trial.giveUp(ctx, missing)
		return nil, fmt.Errorf("%w: %w", protocol.ErrRefused, missing)
	}
	return found, nil
}

// TriggerRun makes a run that stays queued. The other DAGs are paused only for that, so the task is not to fail on it.
func (b trialBackend) TriggerRun(ctx context.Context, ref protocol.Ref, request protocol.TriggerRequest) (protocol.Run, error) {
	request.FailIfPaused = false
	run, err := b.Backend.TriggerRun(ctx, ref, request)
	if err == nil {
		fmt.Fprintf(b.trial.Log, "The DAG %s is triggered, but none of its tasks runs in this test.\n", request.DagID)
	}
	return run, err
}
