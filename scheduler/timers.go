package scheduler

import (
	"time"

	"github.com/baram-dev/baram/internal/minheap"
)

// timer is embedded in whatever waits for a time. None is stored: a load sets each again from the rows.
type timer struct {
	minheap.Slot
	at    time.Time
	order uint64
	fire  func() error
}

func (t *timer) Before(other *timer) bool {
	if !t.at.Equal(other.at) {
		return t.at.Before(other.at)
	}
	return t.order < other.order
}

// setTimer has fire called at a time, in place of whatever the timer was set to.
func (l *loop) setTimer(t *timer, at time.Time, fire func() error) {
	l.stopTimer(t)
	l.timersSet++
	// A time that has passed takes its turn behind the timers that are already due.
	if at.Before(l.now) {
		at = l.now
	}
	t.at, t.order, t.fire = at, l.timersSet, fire
	l.timers.Push(t)
}

func (l *loop) stopTimer(t *timer) {
	if t.InHeap() {
		l.timers.Remove(t)
	}
}

// fireTimers fires those that are due. One that a timer sets waits for the next batch, so that a catch-up of ten years
// takes its turns with everything else.
func (l *loop) fireTimers() error {
	last := l.timersSet
	for fired := 0; fired < maxBatch && l.timers.Len() > 0; fired++ {
		t := l.timers.Peek()
		if t.at.After(l.now) || t.order > last {
			break
		}
		l.timers.Remove(t)
		l.focus = nil
		if err := t.fire(); err != nil {
			return err
		}
	}
	return nil
}
