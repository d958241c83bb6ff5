package operators

import (
	"context"
	"time"
)

// watchdog stops a Python process that has passed a time limit. One goroutine at a time may use it.
type watchdog struct {
	stop  context.CancelCauseFunc
	timer *time.Timer
}

// stopAfter replaces the limit.
func (w *watchdog) stopAfter(limit time.Duration, cause error) {
	w.cancel()
	w.timer = time.AfterFunc(limit, func() { w.stop(cause) })
}

func (w *watchdog) cancel() {
	if w.timer != nil {
		w.timer.Stop()
	}
}
