package models

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// Replicas talk through two tables: the inbox takes commands to the leader, and the feed brings back what it committed.

// Topic says which table a notification is about. A notification only shortens a wait.
type Topic string

// The topics.
const (
	InboxTopic Topic = "inbox"
	FeedTopic  Topic = "feed"
	LeaseTopic Topic = "lease"
)

// InboxRow is a command in the inbox. Rows commit in any order, so the leader reads them all and deletes each.
type InboxRow struct {
	ID      string
	Content []byte
}

// TableName tells GORM the table.
func (InboxRow) TableName() string { return "inbox" }

// FeedRow tells of one commit. Only the leader writes the feed, under the lease's lock, so ids commit in order.
type FeedRow struct {
	ID        int64
	Content   []byte
	CreatedAt time.Time
}

// TableName tells GORM the table.
func (FeedRow) TableName() string { return "feed" }

// Notifies reports whether Listen hears of anything.
func (s *Store) Notifies() bool { return s.listen != nil }

// Listen calls wake with the topic of each notification, until ctx ends. It misses those sent while it reconnects.
func (s *Store) Listen(ctx context.Context, wake func(Topic)) {
	for s.listen != nil && ctx.Err() == nil {
		_ = s.listen(ctx, wake) // Those who poll will report a database that is down.
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func (s *Store) notify(tx *gorm.DB, topic Topic) error {
	if s.dialect.notify == "" {
		return nil
	}
	return tx.Exec(s.dialect.notify, string(topic)).Error
}

// Post puts rows in the inbox. It does not wait for the disk: only the leader's commit acknowledges a command.
func (s *Store) Post(ctx context.Context, rows []InboxRow) error {
	return s.Write(ctx, func(tx *gorm.DB) error {
		if s.dialect.relax != "" {
			if err := tx.Exec(s.dialect.relax).Error; err != nil {
				return err
			}
		}
		if err := tx.Create(rows).Error; err != nil {
			return err
		}
		return s.notify(tx, InboxTopic)
	})
}

// Inbox returns up to limit rows, roughly the oldest.
func (s *Store) Inbox(ctx context.Context, limit int) ([]InboxRow, error) {
	var rows []InboxRow
	err := s.Read(ctx).Order("id").Limit(limit).Find(&rows).Error
	return rows, err
}

// TakeFromInbox deletes rows from the inbox, and returns those that were still there.
func (t *Tx) TakeFromInbox(ids []string) (taken []string, err error) {
	// Only the leader deletes rows, so none can go between the two statements.
	if err := t.DB.Model(&InboxRow{}).Where("id IN ?", ids).Pluck("id", &taken).Error; err != nil {
		return nil, err
	}
	return taken, t.DB.Where("id IN ?", ids).Delete(&InboxRow{}).Error
}

// Publish adds an entry to the feed.
func (t *Tx) Publish(content []byte, now time.Time) error {
	if err := t.DB.Create(&FeedRow{Content: content, CreatedAt: now}).Error; err != nil {
		return err
	}
	return t.store.notify(t.DB, FeedTopic)
}

// TrimFeed deletes the entries older than a time.
func (t *Tx) TrimFeed(before time.Time) error {
	return t.DB.Where("created_at < ?", before).Delete(&FeedRow{}).Error
}

// FeedEnd returns the id of the latest entry, or 0.
func (s *Store) FeedEnd(ctx context.Context) (id int64, err error) {
	err = s.Read(ctx).Raw("SELECT COALESCE(MAX(id), 0) FROM feed").Scan(&id).Error
	return id, err
}

// Feed returns up to limit entries that follow an id.
func (s *Store) Feed(ctx context.Context, after int64, limit int) ([]FeedRow, error) {
	var entries []FeedRow
	err := s.Read(ctx).Where("id > ?", after).Order("id").Limit(limit).Find(&entries).Error
	return entries, err
}
