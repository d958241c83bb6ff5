package models

import (
	"context"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// CheckCode returns ErrNotFound unless a hash is that of an attempt's own document, of its fileset or of a file in that.
// A clear may have moved the run to another version between a claim and its repeat, so the run's version counts too.
func (s *Store) CheckCode(ctx context.Context, ref protocol.Ref, hash string) error {
	var found int
	err := s.Read(ctx).Raw(`SELECT COUNT(*) FROM attempts a
		JOIN dag_runs r ON r.id = a.run_pk
		JOIN dag_versions v ON v.dag_id = r.dag_id AND v.version IN (a.version, r.version)
		WHERE a.id = @id AND (v.document = @hash OR v.fileset = @hash
			OR EXISTS (SELECT 1 FROM files f WHERE f.fileset = v.fileset AND f.hash = @hash))`,
		map[string]any{"id": ref.AttemptID, "hash": record.Text(hash)}).Scan(&found).Error
	if err == nil && found == 0 {
		return refusal.New(refusal.ErrNotFound, "the attempt's version of its DAG has nothing with the hash %.64q", hash)
	}
	return err
}
