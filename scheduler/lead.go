package scheduler

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/baram-dev/baram/models"
)

// longestSleep bounds how late a timer is after the machine was suspended or its clock was set.
const longestSleep = 10 * time.Second

var (
	errNoDatabase = unavailable("the database is not answering")
	errFailed     = unavailable("the change could not be stored, and the server's log has the cause")
)

func isUnavailable(err error) bool { return errors.Is(err, models.ErrUnavailable) }

// leader is the state of one spell of leading.
type leader struct {
	*Scheduler
	epoch int64
	// loop is nil from a fault until the next load.
	loop *loop
	// broken holds, by primary key, the runs whose deciding has panicked. The next load fails them.
	broken map[int64]bool
}

// lead runs the loop until another replica takes over or ctx ends.
func (s *Scheduler) lead(ctx context.Context, epoch int64) {
	s.cfg.Logger.Debug("leading", "epoch", epoch)
	term, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	s.leading.Store(true)
	work.Go(func() { s.cfg.WhileLeading(term) })
	if s.cfg.Store.Shared() {
		work.Go(func() { s.readInbox(term) })
	}
	err := (&leader{Scheduler: s, epoch: epoch, broken: map[int64]bool{}}).serve(ctx)
	s.leading.Store(false)
	cancel()
	if errors.Is(err, models.ErrDeposed) {
		s.cfg.Logger.Warn("another replica has taken the lead")
	} else {
		parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		if err := s.cfg.Store.Resign(parting, epoch); err != nil {
			s.cfg.Logger.Warn("cannot give up the lead, so the next leader must wait for the lease to end", "error", err)
		}
	}
	work.Wait()
	// What it heard as leader it must not hear again.
	s.relay.cursor = -1
}

func (ld *leader) serve(ctx context.Context) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for pause := time.Duration(0); ; {
		var requests []*request
		select {
		case first := <-ld.requests:
			requests = ld.gather(first)
		case <-timer.C:
		case <-ctx.Done():
			return nil
		}
		err := ld.handle(ctx, requests)
		ld.relay.expire()
		switch {
		case errors.Is(err, models.ErrDeposed):
			return err
		case err != nil:
			// The pause keeps a fault that lasts from turning the loop into a spin.
			pause = min(max(2*pause, 20*time.Millisecond), time.Second)
			ld.cfg.Logger.Error("the scheduler could not commit, and will load its state again", "error", err)
			if !sleep(ctx, pause) {
				return nil
			}
			timer.Reset(0)
		default:
			pause = 0
			ld.markAlive()
			timer.Reset(ld.loop.sleepTime())
		}
	}
}

// gather returns a request and those that are waiting behind it.
func (s *Scheduler) gather(first *request) []*request {
	requests := []*request{first}
	for len(requests) < maxBatch && len(s.requests) > 0 {
		requests = append(requests, <-s.requests)
	}
	return requests
}

// handle answers requests, having loaded the state if need be. If a batch fails before its commit, its requests are
// tried one by one, so that one which the database refuses does not take the others with it.
func (ld *leader) handle(ctx context.Context, requests []*request) error {
	failAll := func(requests []*request, answer error) {
		for _, r := range requests {
			r.fail(answer)
		}
	}
	if ld.loop == nil {
		if err := ld.load(ctx); err != nil {
			failAll(requests, errNoDatabase)
			return err
		}
	}
	inDoubt, err := ld.loop.step(requests)
	if err == nil {
		return nil
	}
	if crash, ok := errors.AsType[*crash](err); ok && crash.runPK != 0 {
		ld.broken[crash.runPK] = true
	}
	if ld.loop = nil; inDoubt || len(requests) <= 1 || errors.Is(err, models.ErrDeposed) {
		failAll(requests, errFailed)
		return err
	}
	for i := range requests {
		if err := ld.load(ctx); err != nil {
			failAll(requests[i:], errNoDatabase)
			return err
		}
		_ = ld.handle(ctx, requests[i:i+1]) // The first error tells the story.
	}
	return err
}

// load fills the memory, unless it is full.
func (ld *leader) load(ctx context.Context) error {
	if ld.loop != nil {
		return nil
	}
	l := newLoop(ctx, ld.Scheduler, ld.epoch)
	if _, err := l.transact(func() error { return l.load(ld.broken) }); err != nil {
		if crash, ok := errors.AsType[*crash](err); ok && crash.runPK != 0 {
			ld.broken[crash.runPK] = true
		}
		return err
	}
	clear(ld.broken)
	ld.loop = l
	// A commit of unknown outcome may have taken effect with nobody told.
	ld.cfg.OnCommit(Changes{Deliveries: true, LogsDiscarded: true, Missed: true})
	return nil
}

// readInbox hands other replicas' commands to the loop, until ctx ends.
func (s *Scheduler) readInbox(ctx context.Context) {
	var lastUse time.Time
	for ctx.Err() == nil {
		letters, err := s.cfg.Store.Inbox(ctx, maxBatch)
		if err == nil && len(letters) > 0 {
			if lastUse = time.Now(); s.deliver(ctx, letters) {
				continue
			}
			lastUse = time.Time{}
		}
		select {
		case <-s.relay.woken[models.InboxTopic]:
		case <-time.After(s.pollAfter(time.Since(lastUse))):
		case <-ctx.Done():
		}
	}
}

// deliver waits until the loop has dealt with the letters, and reports whether they have all left the inbox.
func (s *Scheduler) deliver(ctx context.Context, letters []models.Letter) bool {
	requests := make([]*request, len(letters))
	for i, letter := range letters {
		requests[i] = decodeLetter(letter)
		requests[i].abandoned = ctx.Done()
		select {
		case s.requests <- requests[i]:
		case <-ctx.Done():
			return false
		}
	}
	all := true
	for _, r := range requests {
		select {
		case <-r.done:
		case <-ctx.Done():
			return false
		}
		if errors.Is(r.err, errFailed) {
			// It would fail again and again. Its sender gets the same answer as a caller on this replica would.
			_, _ = Do(ctx, s, discard{r.letter})
		}
		all = all && !isUnavailable(r.err)
	}
	return all
}

// discard takes a letter out of the inbox, if it is still there, and answers that it failed.
type discard struct{ Letter string }

func (c discard) apply(l *loop) (Done, error) {
	tx, err := l.begin()
	if err != nil {
		return Done{}, err
	}
	taken, err := tx.TakeLetters([]string{c.Letter})
	if err != nil || len(taken) == 0 {
		return Done{}, err
	}
	return Done{}, l.answerLetter(&request{letter: c.Letter, err: errFailed})
}
