package scheduler

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
)

const (
	// leaseTerm is how long a leader may go without a commit before another replica takes over.
	leaseTerm = 5 * time.Second
	// renewal is how often the leader renews the lease, and a follower says that it is there.
	renewal = time.Second
	// slowPoll is how often the tables between replicas are read when nothing is going on.
	slowPoll = 200 * time.Millisecond
	// replyTerm is how long a letter may go unanswered: enough for a takeover.
	replyTerm = 4 * leaseTerm
)

// relay is what a replica needs to talk to the others. Only Run's goroutine touches cursor and awaited.
type relay struct {
	cursor  int64 // the last entry of the feed that was read, or -1
	awaited map[string]*request
	woken   map[models.Topic]chan struct{}
	work    sync.WaitGroup
}

func newRelay() relay {
	return relay{cursor: -1, awaited: map[string]*request{}, woken: map[models.Topic]chan struct{}{
		models.InboxTopic: make(chan struct{}, 1), models.FeedTopic: make(chan struct{}, 1), models.LeaseTopic: make(chan struct{}, 1),
	}}
}

func (r *relay) wake(topic models.Topic) {
	select {
	case r.woken[topic] <- struct{}{}:
	default:
	}
}

// expire fails the requests whose reply is overdue.
func (r *relay) expire() {
	for id, request := range r.awaited {
		if time.Since(request.posted) > replyTerm {
			delete(r.awaited, id)
			request.fail(unavailable("no leading replica answered"))
		}
	}
}

// news is what a commit has for all replicas. It is an entry of the feed.
type news struct {
	Changes Changes
	Replies map[string]reply `json:",omitempty"` // by letter
	Offers  []offer          `json:",omitempty"`
	Stops   []stop           `json:",omitempty"`
}

// offer asks a replica to claim a launch for its local executor.
type offer struct {
	protocol.Ref
	Replica string
}

type stop struct {
	protocol.Ref
	Reason string
}

func (n *news) isEmpty() bool {
	return len(n.Changes.Events)+len(n.Replies)+len(n.Offers)+len(n.Stops) == 0 && !n.Changes.Deliveries && !n.Changes.LogsDiscarded
}

// hear acts on a commit, whether this replica made it or read of it.
func (s *Scheduler) hear(ctx context.Context, n news) {
	for _, stop := range n.Stops {
		s.cfg.Local.Stop(stop.Ref, stop.Reason)
	}
	for _, offer := range n.Offers {
		if offer.Replica == s.id {
			s.relay.work.Go(func() { s.claim(ctx, offer.Ref) })
		}
	}
	if !n.isEmpty() {
		s.cfg.OnCommit(n.Changes)
	}
	for id, reply := range n.Replies {
		if request := s.relay.awaited[id]; request != nil {
			delete(s.relay.awaited, id)
			request.take(reply)
		}
	}
}

// claim starts a launch that the leader has offered. Each offer is claimed under an id of its own, so that of two
// offers of one launch only one is started.
func (s *Scheduler) claim(ctx context.Context, ref protocol.Ref) {
	command := Claim{Ref: ref, ID: rand.Text(), Runner: s.id}
	for repeated := false; repeated || s.cfg.Local.Slots() > 0; repeated = true {
		assignment, err := Do(ctx, s, command)
		if err == nil {
			s.cfg.Local.Start(assignment)
		}
		if !isUnavailable(err) || !sleep(ctx, slowPoll) {
			return
		}
	}
}

// pollAfter returns how long to wait before reading a table again. Without notifications, that is short while there is
// traffic and grows when there is none.
func (s *Scheduler) pollAfter(idle time.Duration) time.Duration {
	if s.cfg.Store.Notifies() {
		return slowPoll
	}
	return min(max(idle/8, time.Millisecond), slowPoll)
}

// follower is the state of one spell of following.
type follower struct {
	*Scheduler
	seen              models.Lease
	since, lastLook   time.Time // when the lease last changed, and was last read
	lastJoin, lastUse time.Time
	failing           bool
}

// follow passes commands to the leader and hears its news, until this replica wins the lease or ctx ends.
func (s *Scheduler) follow(ctx context.Context) (epoch int64, won bool) {
	f := follower{Scheduler: s}
	var requests []*request
	for ctx.Err() == nil {
		epoch, won, err := f.turn(ctx, requests)
		if won {
			return epoch, true
		}
		if err != nil && !f.failing && ctx.Err() == nil {
			s.cfg.Logger.Error("cannot reach the database", "error", err)
		}
		f.failing, requests = err != nil, nil
		s.relay.expire()
		pause := s.pollAfter(time.Since(f.lastUse))
		if f.failing {
			pause = slowPoll
		}
		select {
		case first := <-s.requests:
			// Letters that this replica read as leader are still in the inbox.
			requests = slices.DeleteFunc(s.gather(first), func(r *request) bool { return r.letter != "" })
		case <-s.relay.woken[models.FeedTopic]:
		case <-s.relay.woken[models.LeaseTopic]:
			f.lastLook = time.Time{}
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return 0, false
}

func (f *follower) turn(running context.Context, requests []*request) (epoch int64, won bool, err error) {
	ctx, cancel := context.WithTimeout(running, 2*leaseTerm)
	defer cancel()
	if f.relay.cursor < 0 {
		var end int64
		if end, err = f.cfg.Store.FeedEnd(ctx); err == nil {
			f.relay.cursor = end
		}
	}
	if err == nil && len(requests) > 0 {
		f.lastUse = time.Now()
		requests, err = f.post(ctx, requests)
	}
	if err != nil {
		for _, r := range requests {
			r.fail(errNoDatabase)
		}
		return 0, false, err
	}
	if time.Since(f.lastLook) >= slowPoll {
		if epoch, won, err = f.campaign(ctx); err != nil {
			return 0, false, err
		}
	}
	// A new leader reads to the end too, for the answers to its own letters.
	err = f.readFeed(ctx, running)
	if !won && time.Since(f.lastJoin) >= renewal {
		f.lastJoin = time.Now()
		f.relay.work.Go(func() { f.join(running) })
	}
	return epoch, won, err
}

// post puts requests in the inbox. It returns those that it could not post, having answered any that is too large.
func (f *follower) post(ctx context.Context, requests []*request) (unposted []*request, err error) {
	var letters []models.Letter
	for _, r := range requests {
		content, err := r.encode()
		if err == nil {
			err = f.cfg.Store.CheckSize("the request to the leading replica", len(content))
		}
		if err != nil {
			r.fail(err)
			continue
		}
		letters, unposted = append(letters, models.Letter{ID: newID(), Content: content}), append(unposted, r)
	}
	if len(letters) == 0 {
		return nil, nil
	}
	if err := f.cfg.Store.Post(ctx, letters); err != nil {
		return unposted, err
	}
	for i, r := range unposted {
		r.posted, f.relay.awaited[letters[i].ID] = time.Now(), r
	}
	return nil, nil
}

// campaign takes the lease if it is free, has stood still for its term, or was held by an earlier start of this server.
func (f *follower) campaign(ctx context.Context) (epoch int64, won bool, err error) {
	lease, err := f.cfg.Store.Lease(ctx)
	if err != nil {
		return 0, false, err
	}
	// After an outage the leader gets a whole term to come back.
	if f.lastLook = time.Now(); lease != f.seen || f.failing || f.since.IsZero() {
		if lease.Epoch != f.seen.Epoch {
			f.lastJoin = time.Time{}
		}
		f.seen, f.since = lease, f.lastLook
	}
	if lease.Holder != "" && f.cfg.Store.Shared() && nodeOf(lease.Holder) != f.cfg.Node && time.Since(f.since) < leaseTerm {
		return 0, false, nil
	}
	return f.cfg.Store.TakeLead(ctx, lease, f.id)
}

func (f *follower) readFeed(ctx, running context.Context) error {
	const page = 64
	for {
		entries, err := f.cfg.Store.Feed(ctx, f.relay.cursor, page)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			f.relay.cursor, f.lastUse = entry.ID, time.Now()
			var n news
			if err := json.Unmarshal(entry.Content, &n); err != nil {
				return err
			}
			f.hear(running, n)
		}
		if len(entries) < page {
			return nil
		}
	}
}

// join tells the leader that this replica is there. Until it has, the leader may have written no feed.
func (s *Scheduler) join(ctx context.Context) {
	known, err := Do(ctx, s, join{Replica: s.id, Slots: s.cfg.Local.Slots()})
	if err != nil {
		return
	}
	if s.markAlive(); !known {
		s.cfg.OnCommit(Changes{Missed: true})
	}
}

func nodeOf(replica string) string {
	node, _, _ := strings.Cut(replica, ".")
	return node
}

// newID returns an id that sorts by time, which keeps the end of an index hot.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
