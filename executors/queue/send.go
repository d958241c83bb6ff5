package queue

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/baram-dev/baram/executors/queue/broker"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	redialPause = 500 * time.Millisecond
	// maxBatch is how many messages wait for the broker's answer together.
	maxBatch = 500
)

// Run sends until ctx ends, and outlasts any fault of the broker.
func (e *Executor) Run(ctx context.Context) error {
	for {
		err := e.cfg.Dial.Use(ctx, func(conn broker.Conn) error {
			return (&sender{Executor: e, conn: conn, sent: map[string]int{}}).run(ctx)
		})
		if ctx.Err() == nil {
			e.setFault(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(redialPause):
		}
	}
}

func (e *Executor) setFault(err error) {
	e.mu.Lock()
	before := e.fault
	e.fault = err
	e.mu.Unlock()
	if err != nil && (before == nil || before.Error() != err.Error()) {
		e.cfg.Logger.Error("cannot reach the broker, and will go on trying", "error", err)
	} else if err == nil && before != nil {
		e.cfg.Logger.Info("the broker is back")
	}
}

// sender is the work of one connection. It cannot know what an earlier one, or an earlier leader, left in a queue. So it
// empties each queue before its first message, and sends everything anew.
type sender struct {
	*Executor
	conn broker.Conn
	// sent counts each queue's messages since it was emptied.
	sent map[string]int
}

func (s *sender) run(ctx context.Context) error {
	s.mu.Lock()
	s.unsent = nil
	all := slices.Collect(maps.Values(s.offers))
	s.mu.Unlock()
	s.again(all)
	ticker := time.NewTicker(s.cfg.CheckInterval)
	defer ticker.Stop()
	for {
		if err := s.flush(ctx); err != nil {
			return err
		}
		s.setFault(nil)
		select {
		case <-s.wake:
		case <-ticker.C:
			if err := s.check(ctx); err != nil {
				return err
			}
			ticker.Reset(s.cfg.CheckInterval) // A slow check must not be followed by another at once.
		case <-ctx.Done():
			return nil
		}
	}
}

// again has offers sent once more, before any new ones.
func (s *sender) again(offers []*offer) {
	for _, o := range offers {
		o.position, o.missed = 0, false
	}
	slices.SortFunc(offers, func(a, b *offer) int { return cmp.Compare(a.order, b.order) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsent = append(offers, s.unsent...)
}

func (s *sender) flush(ctx context.Context) error {
	byQueue := map[string][]*offer{}
	s.mu.Lock()
	for _, o := range s.unsent {
		if s.offers[o.ref] == o {
			byQueue[o.queue] = append(byQueue[o.queue], o)
		}
	}
	s.unsent = nil
	s.mu.Unlock()
	for queue, offers := range byQueue {
		if _, emptied := s.sent[queue]; !emptied {
			if err := s.conn.Purge(ctx, queue); err != nil {
				return err
			}
		}
		for batch := range slices.Chunk(offers, maxBatch) {
			refs := make([]protocol.Ref, len(batch))
			for i, o := range batch {
				s.sent[queue]++
				refs[i], o.position = o.ref, s.sent[queue]
			}
			if err := s.conn.Send(ctx, queue, refs); err != nil {
				return err
			}
		}
	}
	return nil
}

// check looks for lost messages. A queue keeps its order, so one that holds n messages holds the last n that were sent.
// Any earlier one has been taken or lost, and if its launch is still unclaimed at the next check, it is sent again. A
// message that merely waits is never repeated, however long that takes.
func (s *sender) check(ctx context.Context) error {
	byQueue := map[string][]*offer{}
	s.mu.Lock()
	for _, o := range s.offers {
		if o.position > 0 {
			byQueue[o.queue] = append(byQueue[o.queue], o)
		}
	}
	s.mu.Unlock()
	s.countWorkers(ctx, len(byQueue) > 0)
	for queue, sent := range s.sent {
		offers := byQueue[queue]
		depth, err := s.conn.Depth(ctx, queue)
		if err != nil {
			return err
		}
		if depth > 2*len(offers) { // Most are of launches that were cancelled while no worker came.
			if err := s.conn.Purge(ctx, queue); err != nil {
				return err
			}
			s.again(offers)
			continue
		}
		if len(offers) == 0 {
			delete(s.sent, queue)
		}
		var lost []*offer
		for _, o := range offers {
			gone := o.position <= sent-depth
			if gone && o.missed {
				lost = append(lost, o)
			}
			o.missed = gone
		}
		if len(lost) > 0 {
			s.cfg.Logger.Warn(
				"tasks left their queue and no worker claimed them, so they are sent again",
				"queue",
				queue,
				"tasks",
				len(lost),
			)
			s.again(lost)
		}
	}
	return nil
}

// countWorkers keeps at hand what Waiting needs, since that may not wait for the database.
func (s *sender) countWorkers(ctx context.Context, needed bool) {
	var workers map[string]int
	if needed {
		ctx, cancel := context.WithTimeout(ctx, s.cfg.CheckInterval)
		defer cancel()
		workers, _ = s.cfg.Workers(ctx) // Without an answer, Waiting says less.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.workers = workers
}
