package models

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// EndedSession is a session that was logged out. Its row is needed until the session would have expired.
type EndedSession struct {
	ID        string
	ExpiresAt time.Time
}

// EndSession records a logout, and forgets those whose sessions have long expired.
func (s *Store) EndSession(ctx context.Context, session EndedSession) error {
	// A replica whose clock is behind may still take the session for unexpired.
	const clockSlack = 24 * time.Hour
	return s.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Where("expires_at < ?", Now().Add(-clockSlack)).Delete(&EndedSession{}).Error; err != nil {
			return err
		}
		return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&session).Error
	})
}

// HasSessionEnded reports whether a session was logged out.
func (s *Store) HasSessionEnded(ctx context.Context, id string) (bool, error) {
	var count int64
	err := s.lookup(ctx).Model(&EndedSession{}).Where("id = ?", id).Count(&count).Error
	return count > 0, err
}
