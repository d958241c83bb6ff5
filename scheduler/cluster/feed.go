package cluster

import (
	"context"
	"encoding/json"

	"github.com/baram-dev/baram/internal/text/rawjson"
	"github.com/baram-dev/baram/models"
)

// Publish adds an entry to the feed, in the transaction of the commit that it tells of.
func Publish(tx *models.Tx, entry *FeedEntry) error {
	content, err := rawjson.Marshal(entry)
	if err != nil {
		return err
	}
	return tx.Publish(content, models.Now())
}

// TrimFeed deletes the entries that no replica can still be waiting for.
func TrimFeed(tx *models.Tx) error { return tx.TrimFeed(models.Now().Add(-2 * ReplyTimeout)) }

// findFeedEnd has a replica that begins to follow pass over what was committed before, but for the replies to its requests.
func (r *Replica) findFeedEnd(ctx context.Context) (err error) {
	if !r.skipsFeed {
		return nil
	}
	if len(r.posted) > 0 {
		err = r.FindReplies(ctx)
	} else {
		r.feedCursor, err = r.store.FeedEnd(ctx)
	}
	r.skipsFeed = err != nil
	return err
}

// FindReplies reads the feed only for the replies to posted requests. A leader needs it after a commit of unknown outcome,
// which may have applied what it had posted as a follower.
func (r *Replica) FindReplies(ctx context.Context) error {
	if len(r.posted) == 0 {
		return nil
	}
	return r.readFeed(ctx, r.TakeReplies)
}

// readFeed hands each new entry to hear.
func (r *Replica) readFeed(ctx context.Context, hear func(*FeedEntry)) error {
	const page = 64
	for {
		rows, err := r.store.Feed(ctx, r.feedCursor, page)
		if err != nil {
			return err
		}
		for _, row := range rows {
			r.feedCursor = row.ID
			var entry FeedEntry
			if err := json.Unmarshal(row.Content, &entry); err != nil {
				return err
			}
			hear(&entry)
		}
		if len(rows) < page {
			return nil
		}
	}
}
