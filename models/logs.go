package models

import (
	"context"
	"slices"
	"sync"

	"gorm.io/gorm"
)

// LogChunk is a piece of an attempt's log. The log is its chunks in the order of Round and Seq.
type LogChunk struct {
	AttemptID string `gorm:"primaryKey"`
	Round     int    `gorm:"primaryKey;autoIncrement:false"`
	Seq       int    `gorm:"primaryKey;autoIncrement:false"`
	Content   []byte
}

// The most chunks, and the bytes past which no more are added, in one statement.
const (
	mostChunks     = 16
	mostChunkBytes = 1 << 20
)

// logAppender lets the tasks that write at one time share a commit. A chunk that is alone waits for nothing.
type logAppender struct {
	table table[LogChunk]
	// turn is held while a group is written.
	turn sync.Mutex
	mu   sync.Mutex
	open *logGroup
}

type logGroup struct {
	chunks  []LogChunk
	bytes   int
	written chan struct{}
	err     error
}

// AppendLog stores a chunk, unless it is already there. It does not wait for the disk: on PostgreSQL the commit of the
// task's result, which follows, flushes the log too.
func (s *Store) AppendLog(ctx context.Context, chunk LogChunk) error {
	if len(chunk.Content) == 0 {
		return nil
	}
	a := &s.logs
	group, first := a.join(&chunk)
	if first {
		a.turn.Lock()
		a.mu.Lock()
		if a.open == group {
			a.open = nil
		}
		a.mu.Unlock()
		group.err = a.table.save(nil, group.chunks)
		a.turn.Unlock()
		close(group.written)
	}
	select {
	case <-group.written:
		return group.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// join adds a chunk to the group that is next to be written. Whoever is first in a group writes it.
func (a *logAppender) join(chunk *LogChunk) (group *logGroup, first bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// One statement cannot write a row twice, as it would if a runner repeated itself.
	same := func(other LogChunk) bool { return other.AttemptID == chunk.AttemptID }
	if g := a.open; g == nil || len(g.chunks) == mostChunks || g.bytes > mostChunkBytes || slices.ContainsFunc(g.chunks, same) {
		a.open, first = &logGroup{written: make(chan struct{})}, true
	}
	// The copy is for a caller who stops waiting.
	chunk.Content = slices.Clone(chunk.Content)
	a.open.chunks, a.open.bytes = append(a.open.chunks, *chunk), a.open.bytes+len(chunk.Content)
	return a.open, first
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
