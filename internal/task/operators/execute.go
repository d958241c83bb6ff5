package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Execute runs a launch's operator within its execution_timeout, and says how it ended. The result is not yet masked.
func (r Registry) Execute(ctx context.Context, l *Launch) protocol.Result {
	err := r.execute(ctx, l)
	result := protocol.Result{XComs: l.xcoms}
	pause, paused := errors.AsType[*Pause](err)
	switch {
	case err == nil:
		result.Status, result.Skip = protocol.Succeeded, l.Skip
		result.Outlets, result.OutletEvents = l.Outlets, l.OutletEvents
	case paused:
		result.Status, result.Wait = protocol.Waiting, &pause.Wait
	case is[skipError](err):
		result.Status = protocol.Skipped
		l.Logf("%v", err)
	default:
		// A try that was stopped from outside has not failed in a way that its policy could judge.
		if l.Task.RetryPolicy != nil && !is[fatalError](err) && ctx.Err() == nil {
			err = applyPolicy(l.Task.RetryPolicy, err)
		}
		result.Status, result.Error, result.NoRetry = protocol.Failed, err.Error(), is[fatalError](err)
		if retry, ok := errors.AsType[retryError](err); ok {
			result.RetryDelay = retry.delay
		}
	}
	return result
}

func (r Registry) execute(ctx context.Context, l *Launch) error {
	operator, ok := r[l.Task.Operator]
	if !ok {
		return fmt.Errorf("this runner has no operator %q: run the same version of Baram here as on the server", l.Task.Operator)
	}
	if python, ok := r["python"].(pythonOperator); ok {
		python.anticipate(l)
	}
	timeout := time.Duration(l.Task.ExecutionTimeout)
	if l.Task.Python != nil { // Python keeps that time itself, since the task's code may catch its exception.
		timeout = 0
	}
	// As in Airflow, the timeout counts on through a deferral, and starts afresh for each poke of a rescheduled sensor.
	deadline := l.Deadline
	if deadline.IsZero() {
		deadline = time.Now().Add(timeout)
	}
	if timeout > 0 {
		if !time.Now().Before(deadline) {
			return timedOut(timeout)
		}
		var cancel context.CancelFunc
		ctx, cancel = l.withDeadline(ctx, operator, deadline, timedOut(timeout))
		defer cancel()
	}

	value, err := operator.Execute(ctx, l)
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		<-ctx.Done() // A driver that watches the deadline itself can be quicker than the context's timer.
	}
	if err != nil && ctx.Err() != nil && !is[*Pause](err) {
		err = context.Cause(ctx) // What a driver says of its broken connection would hide the reason.
	}
	if pause, ok := errors.AsType[*Pause](err); ok && timeout > 0 && !pause.Rescheduled && !l.wasDebugged.Load() {
		if !time.Now().Before(deadline) {
			err = timedOut(timeout)
		}
		pause.Until, pause.Deadline = earlier(pause.Until, deadline), deadline
	}
	if nameErr := l.nameInstance(); err == nil {
		err = nameErr
	}
	if err != nil {
		return err
	}
	if err := l.checkOutlets(); err != nil {
		return err
	}
	return l.pushResult(value)
}

func timedOut(timeout time.Duration) error {
	return fmt.Errorf("timed out: the task ran for longer than its execution_timeout of %s", timeout)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func (l *Launch) pushResult(value json.RawMessage) error {
	if !l.Task.DoXComPush || isNull(value) {
		return nil
	}
	if err := l.Limits.CheckXCom(protocol.ReturnValue, len(value)); err != nil {
		return err
	}
	if l.Task.MultipleOutputs && l.Task.Python == nil { // A task from a Python file splits its own result.
		var outputs map[string]json.RawMessage
		if json.Unmarshal(value, &outputs) != nil {
			return errors.New("multiple_outputs is set, but the result is not an object: return one, or unset it")
		}
		for _, key := range slices.Sorted(maps.Keys(outputs)) {
			if key != protocol.ReturnValue {
				l.xcoms = append(l.xcoms, protocol.XCom{Key: key, Value: outputs[key]})
			}
		}
	}
	return l.Push(protocol.ReturnValue, value)
}
