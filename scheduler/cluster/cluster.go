// Package cluster is how replicas that share a database agree on a leader and talk to it. The lease says who leads, the
// inbox takes commands to the leader, and the feed brings back what it has committed. All three are tables.
package cluster

import (
	"context"
	"log/slog"
	"time"

	"github.com/baram-dev/baram/models"
)

const (
	// LeaseTimeout is how long a leader may go without a commit before another replica takes over.
	LeaseTimeout = 5 * time.Second
	// RenewalInterval is how often the leader renews the lease, and a follower says that it is there.
	RenewalInterval = time.Second
	// SlowPoll is how often the tables are read when nothing is going on.
	SlowPoll = 200 * time.Millisecond
	// ReplyTimeout is how long a command in the inbox may go unanswered: enough for a takeover.
	ReplyTimeout = 4 * LeaseTimeout
	// MaxBatch is how many commands are read, posted or committed together.
	MaxBatch = 512
)

// Replica is one server's part in the cluster. But for Listen and ReadInbox, its methods are for one goroutine.
type Replica struct {
	// ID is the node and, after a dot, this start. It sorts after those of the node's earlier starts.
	ID string
	// Requests holds the commands that wait to be applied or posted.
	Requests chan *Request

	store  *models.Store
	newID  func() string
	logger *slog.Logger
	// feedCursor is the last entry of the feed that was read. With skipsFeed, it is to move to the end unheard.
	feedCursor int64
	skipsFeed  bool
	// posted holds the requests that wait for their reply, by their id in the inbox.
	posted map[string]*Request
	woken  map[models.Topic]chan struct{}
}

// New returns a replica for a new start of a node. newID is models.NewID, but for tests that must replay.
func New(store *models.Store, node string, newID func() string, logger *slog.Logger) *Replica {
	r := &Replica{
		ID:        node + "." + newID(),
		Requests:  make(chan *Request, MaxBatch),
		store:     store,
		newID:     newID,
		logger:    logger,
		skipsFeed: true,
		posted:    map[string]*Request{},
		woken:     map[models.Topic]chan struct{}{},
	}
	for _, topic := range []models.Topic{models.InboxTopic, models.FeedTopic, models.LeaseTopic} {
		r.woken[topic] = make(chan struct{}, 1)
	}
	return r
}

// Listen lets the database's notifications shorten the replica's waits, until ctx ends.
func (r *Replica) Listen(ctx context.Context) {
	r.store.Listen(ctx, func(topic models.Topic) {
		select {
		case r.woken[topic] <- struct{}{}:
		default: // It is awake already.
		}
	})
}

// Gather returns a request and those that are waiting behind it.
func (r *Replica) Gather(first *Request) []*Request {
	requests := []*Request{first}
	for len(requests) < MaxBatch && len(r.Requests) > 0 {
		requests = append(requests, <-r.Requests)
	}
	return requests
}

// pollInterval returns how long to wait before reading a table again. Without notifications, that is short while there
// is traffic and grows when there is none.
func (r *Replica) pollInterval(lastTraffic time.Time) time.Duration {
	if r.store.Notifies() {
		return SlowPoll
	}
	return min(max(time.Since(lastTraffic)/8, time.Millisecond), SlowPoll)
}
