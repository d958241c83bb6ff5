package cluster

import (
	"context"
	"slices"
	"time"

	"github.com/baram-dev/baram/models"
)

// Follower is a replica for as long as it does not lead.
type Follower struct {
	*Replica
	// Hear is given each entry of the feed.
	Hear func(*FeedEntry)
	// Join is called once a RenewalInterval, and at once when there is a new leader. It must not block.
	Join func()

	lease                 leaseWatch
	joinedAt, lastTraffic time.Time
}

// Follow passes commands to the leader and hears its commits, until this replica wins the lease or ctx ends.
func (f *Follower) Follow(ctx context.Context) (epoch int64, won bool) {
	f.SkipFeed()
	var requests []*Request
	failing := false
	for ctx.Err() == nil {
		epoch, won, err := f.turn(ctx, requests)
		if won {
			return epoch, true
		}
		if err != nil && !failing && ctx.Err() == nil {
			f.logger.Error("cannot reach the database", "error", err)
		}
		failing = err != nil
		f.FailOverdue()
		pause := f.pollInterval(f.lastTraffic)
		if failing {
			f.lease.changedAt = time.Time{} // After an outage the leader gets a whole LeaseTimeout to come back.
			pause = SlowPoll
		}
		requests = f.wait(ctx, pause)
	}
	return 0, false
}

// SkipFeed passes over all that has been committed so far. What a replica has heard as the leader it must not hear again.
func (f *Follower) SkipFeed() { f.skipsFeed = true }

// wait returns after a pause, or sooner with requests to post or on a notification.
func (f *Follower) wait(ctx context.Context, pause time.Duration) []*Request {
	select {
	case first := <-f.Requests:
		// Those that this replica read from the inbox as the leader are still there.
		return slices.DeleteFunc(f.Gather(first), func(r *Request) bool { return r.InboxID != "" })
	case <-f.woken[models.FeedTopic]:
	case <-f.woken[models.LeaseTopic]:
		f.lease.readAt = time.Time{}
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return nil
}

// turn posts requests, looks at the lease and reads the feed.
func (f *Follower) turn(ctx context.Context, requests []*Request) (epoch int64, won bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*LeaseTimeout)
	defer cancel()
	if err := f.Post(ctx, requests); err != nil {
		return 0, false, err
	}
	if time.Since(f.lease.readAt) >= SlowPoll {
		lastEpoch := f.lease.seen.Epoch
		epoch, won, err = f.campaign(ctx, &f.lease)
		if err != nil {
			return 0, false, err
		}
		if f.lease.seen.Epoch != lastEpoch {
			f.joinedAt = time.Time{}
		}
	}
	// A new leader reads to the end too, for the replies to its own requests.
	err = f.CatchUp(ctx)
	if !won && time.Since(f.joinedAt) >= RenewalInterval {
		f.joinedAt = time.Now()
		f.Join()
	}
	return epoch, won, err
}

// Post puts requests in the inbox, or answers them with the reason why it cannot.
func (f *Follower) Post(ctx context.Context, requests []*Request) error {
	// The cursor is set first, or a quick reply could lie before it.
	if err := f.findFeedEnd(ctx); err != nil {
		FailAll(requests, ErrNoDatabase)
		return err
	}
	if len(requests) > 0 {
		f.lastTraffic = time.Now()
	}
	return f.post(ctx, requests)
}

// CatchUp hears the new entries of the feed. It follows a Post.
func (f *Follower) CatchUp(ctx context.Context) error {
	return f.readFeed(ctx, func(entry *FeedEntry) {
		f.lastTraffic = time.Now()
		f.Hear(entry)
	})
}
