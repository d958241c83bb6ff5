package cluster

import (
	"context"
	"encoding/json"

	"github.com/baram-dev/baram/models"
)

// Publish adds an entry to the feed, in the transaction of the commit that it tells of.
func Publish(tx *models.Tx, entry *FeedEntry) error {
	content, err := encode(entry)
	if err != nil {
		return err
	}
	return tx.Publish(content, models.Now())
}

// TrimFeed deletes the entries that no replica can still be waiting for.
func TrimFeed(tx *models.Tx) error { return tx.TrimFeed(models.Now().Add(-2 * ReplyTimeout)) }

// findFeedEnd has a replica that begins to follow pass over what was committed before.
func (r *Replica) findFeedEnd(ctx context.Context) error {
	if r.feedCursor >= 0 {
		return nil
	}
	end, err := r.store.FeedEnd(ctx)
	if err == nil {
		r.feedCursor = end
	}
	return err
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
