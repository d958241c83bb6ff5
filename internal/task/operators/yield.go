package operators

import (
	"context"
	"encoding/json"

	"github.com/baram-dev/baram/internal/task/python"
)

// A sensor in poke mode yields when its runner shuts down: it gives up its slot as one in reschedule mode does, and so keeps its
// try. It does so between two pokes, or at the latest when it is stopped.

const yieldReason = "waiting for another runner, since this one is shutting down"

// IsLeaving reports whether the runner is shutting down.
func (l *Launch) IsLeaving() bool {
	select {
	case <-l.Leaving:
		return true
	default:
		return false
	}
}

// mayYield reports whether the task is a Python sensor in poke mode, on a runner that is shutting down.
func (l *Launch) mayYield() bool { return l.isSensing.Load() && l.IsLeaving() }

// sensing is told whether a Python sensor is in its loop of pokes, and answers whether it is to yield.
func (l *Launch) sensing(_ context.Context, call *python.Call) (any, error) {
	var isSensing bool
	err := json.Unmarshal(call.Data, &isSensing)
	l.isSensing.Store(isSensing)
	return l.mayYield(), err
}
