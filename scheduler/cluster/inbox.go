package cluster

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

// post puts a follower's requests in the inbox. It answers those that it cannot post.
func (r *Replica) post(ctx context.Context, requests []*Request) error {
	var rows []models.InboxRow
	var encoded []*Request
	for _, request := range requests {
		content, err := encodeRequest(request)
		if err == nil {
			err = r.store.CheckSize("the request to the leading replica", len(content))
		}
		if err != nil {
			request.Fail(err)
			continue
		}
		rows = append(rows, models.InboxRow{ID: r.newID(), Content: content})
		encoded = append(encoded, request)
	}
	if len(rows) == 0 {
		return nil
	}
	if err := r.store.Post(ctx, rows); err != nil {
		FailAll(encoded, ErrNoDatabase)
		return err
	}
	for n, request := range encoded {
		request.postedAt = time.Now()
		r.posted[rows[n].ID] = request
	}
	return nil
}

// TakeReplies answers the posted requests to which an entry of the feed replies.
func (r *Replica) TakeReplies(entry *FeedEntry) {
	for id, reply := range entry.Replies {
		if request := r.posted[id]; request != nil {
			delete(r.posted, id)
			reply.answer(request)
		}
	}
}

// FailOverdue answers the posted requests whose reply has not come within ReplyTimeout.
func (r *Replica) FailOverdue() {
	for id, request := range r.posted {
		if time.Since(request.postedAt) > ReplyTimeout {
			delete(r.posted, id)
			request.Fail(Unavailable("no leading replica answered"))
		}
	}
}

// ReadInbox hands other replicas' commands to the leader's Requests, until ctx ends.
func (r *Replica) ReadInbox(ctx context.Context) {
	var lastTraffic time.Time
	for ctx.Err() == nil {
		requests, err := r.PeekInbox(ctx)
		if err == nil && len(requests) > 0 {
			lastTraffic = time.Now()
			if r.deliver(ctx, requests) {
				continue
			}
			lastTraffic = time.Time{} // The loop is in trouble, and polling fast would not help it.
		}
		select {
		case <-r.woken[models.InboxTopic]:
		case <-time.After(r.pollInterval(lastTraffic)):
		case <-ctx.Done():
		}
	}
}

// PeekInbox returns the oldest requests in the inbox, and leaves them there.
func (r *Replica) PeekInbox(ctx context.Context) ([]*Request, error) {
	rows, err := r.store.Inbox(ctx, MaxBatch)
	requests := make([]*Request, len(rows))
	for n, row := range rows {
		requests[n] = decodeRequest(row)
	}
	return requests, err
}

// deliver waits until the loop has dealt with the requests, and reports whether they have all left the inbox.
func (r *Replica) deliver(ctx context.Context, requests []*Request) (allTaken bool) {
	for _, request := range requests {
		select {
		case r.Requests <- request:
		case <-ctx.Done():
			return false
		}
	}
	allTaken = true
	for _, request := range requests {
		select {
		case <-request.Done:
		case <-ctx.Done():
			return false
		}
		if errors.Is(request.Err, refusal.ErrUnavailable) {
			allTaken = false
		}
	}
	return allTaken
}

// TakeFromInbox returns the requests that are still to be applied. One from the inbox is deleted there in the transaction
// that applies it, so it is applied once, however often it is read.
func TakeFromInbox(tx *models.Tx, requests []*Request) ([]*Request, error) {
	var ids []string
	for _, request := range requests {
		if request.InboxID != "" {
			ids = append(ids, request.InboxID)
		}
	}
	taken, err := tx.TakeFromInbox(ids)
	if err != nil {
		return nil, err
	}
	var fresh []*Request
	for _, request := range requests {
		at := slices.Index(taken, request.InboxID)
		if at >= 0 {
			taken = slices.Delete(taken, at, at+1) // The same row may have been read twice.
		}
		if at >= 0 || request.InboxID == "" {
			fresh = append(fresh, request)
		}
	}
	return fresh, nil
}
