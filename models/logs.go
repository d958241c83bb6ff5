package models

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// LogChunk is a piece of an attempt's log. The log is its chunks in the order of Round and Seq.
type LogChunk struct {
	AttemptID string `gorm:"primaryKey"`
	Round     int    `gorm:"primaryKey;autoIncrement:false"`
	Seq       int    `gorm:"primaryKey;autoIncrement:false"`
	Content   []byte
}

// AppendLog stores a chunk, unless it is already there. It does not wait for the disk: on PostgreSQL the commit of the
// task's result, which follows, flushes the log too.
func (s *Store) AppendLog(ctx context.Context, chunk LogChunk) error {
	insert := func(db *gorm.DB) error { return db.Clauses(clause.OnConflict{DoNothing: true}).Create(&chunk).Error }
	if s.dialect.relax == "" {
		return insert(s.logWriter.WithContext(ctx))
	}
	return s.logWriter.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Exec(s.dialect.relax).Error; err != nil {
			return err
		}
		return insert(tx)
	})
}

// ReadLog returns up to limit chunks that follow the chunk (round, seq). Round 0 reads from the start.
func (s *Store) ReadLog(ctx context.Context, attemptID string, round, seq, limit int) ([]LogChunk, error) {
	var chunks []LogChunk
	later := gorm.Expr("(round, seq) > (?, ?)", round, seq)
	if s.dialect.name == mysqlName { // It would read the whole log to compare pairs.
		later = gorm.Expr("(round > ? OR round = ? AND seq > ?)", round, round, seq)
	}
	err := s.logReader.WithContext(ctx).Where("attempt_id = ? AND ?", attemptID, later).
		Order("round, seq").Limit(limit).Find(&chunks).Error
	return chunks, err
}

// SweepLogs deletes the logs of deleted runs, a few at a time so that running tasks can write between.
func (s *Store) SweepLogs(ctx context.Context) error {
	for {
		var ids []string
		if err := s.Read(ctx).Table("discarded_logs").Limit(100).Pluck("attempt_id", &ids).Error; err != nil || len(ids) == 0 {
			return err
		}
		if err := s.logWriter.WithContext(ctx).Where("attempt_id IN ?", ids).Delete(&LogChunk{}).Error; err != nil {
			return err
		}
		err := s.Write(ctx, func(tx *gorm.DB) error {
			return tx.Exec("DELETE FROM discarded_logs WHERE attempt_id IN ?", ids).Error
		})
		if err != nil {
			return err
		}
	}
}
