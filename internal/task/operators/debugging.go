package operators

import (
	"context"
	"time"
)

// A person may take any time at a breakpoint, so a launch that has stopped in the debugger has no time limits from then on.

// debugged is told that the task's process stops in the debugger.
func (l *Launch) debugged() {
	wasDebugged := l.wasDebugged.Swap(true)
	if !wasDebugged && l.Task.ExecutionTimeout > 0 {
		l.Logf("The task stops in the debugger, so its execution_timeout no longer applies")
	}
}

// unlessDebugged returns the function with which a time limit stops the task.
func (l *Launch) unlessDebugged(stop context.CancelCauseFunc) context.CancelCauseFunc {
	return func(cause error) {
		if !l.wasDebugged.Load() {
			stop(cause)
		}
	}
}

// withDeadline bounds an operator's time. A context's own deadline cannot be lifted, so Python gets a timer instead.
func (l *Launch) withDeadline(ctx context.Context, operator Operator, deadline time.Time, cause error) (context.Context, func()) {
	if _, isPython := operator.(pythonOperator); !isPython {
		return context.WithDeadlineCause(ctx, deadline, cause)
	}
	ctx, stop := context.WithCancelCause(ctx)
	limit := watchdog{stop: l.unlessDebugged(stop)}
	limit.stopAfter(time.Until(deadline), cause)
	return ctx, func() {
		limit.cancel()
		stop(nil)
	}
}
