// Package budget bounds the memory that large values take at one time, by making their readers take turns.
package budget

import (
	"context"
	"sync"
	"time"
)

// linger is how long a reader keeps its turn while it hands its values to someone who may never take them.
const linger = time.Second

// Largest is a size that passes every gate. A reader takes it for a value whose size it cannot know beforehand.
const Largest = 4<<20 + 1

// Budget admits any number of readers of up to 1 MiB, eight readers of more, and among those one reader of over 4 MiB.
//
// A reader does not know beforehand how much it will read. If it took bytes from a common total, two readers that each
// held half could wait for each other. So a reader passes the gates in order as it grows, and nobody behind the last
// gate waits at all.
type Budget struct{ gates []gate }

// gate is a semaphore for the readers that hold more than a number of bytes.
type gate struct {
	over  int
	seats chan struct{}
}

// New returns a budget that nobody has a share of.
func New() *Budget {
	return &Budget{gates: []gate{
		{over: 1 << 20, seats: make(chan struct{}, 8)},
		{over: Largest - 1, seats: make(chan struct{}, 1)},
	}}
}

// Share is what one reader holds of one budget. The zero value holds nothing. A reader must release its share before it
// takes another, or it could wait for itself.
type Share struct {
	mu     sync.Mutex
	bytes  int
	passed []gate
	timer  *time.Timer
}

// Take adds to a share, and waits until there is room for that or ctx ends.
func (b *Budget) Take(ctx context.Context, share *Share, bytes int) error {
	share.mu.Lock()
	defer share.mu.Unlock()
	share.bytes += bytes
	for _, next := range b.gates[len(share.passed):] {
		if share.bytes <= next.over {
			break
		}
		select {
		case next.seats <- struct{}{}:
			share.passed = append(share.passed, next)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// Release gives back all that the share holds.
func (s *Share) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
	}
	for _, passed := range s.passed {
		<-passed.seats
	}
	s.bytes, s.passed, s.timer = 0, nil, nil
}

// ReleaseSoon is for a reader that is about to write to another process. Its share goes back within a second even if that
// process has stopped reading, so that one stalled client cannot hold up the rest.
func (s *Share) ReleaseSoon() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.passed) > 0 && s.timer == nil {
		s.timer = time.AfterFunc(linger, s.Release)
	}
}
