package models

import (
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// ImportError says why a file of a synced folder did not load.
type ImportError struct {
	ID        int64
	Bundle    string
	Filename  string
	Message   string
	CreatedAt time.Time
}

// FindDAG returns a DAG, or ErrNotFound.
func FindDAG(db *gorm.DB, dagID string) (record.DAG, error) {
	return first[record.DAG](db.Where("dag_id = ?", dagID), refusal.NoSuchDAG(dagID))
}

// FindVersion returns one version of a DAG, or ErrNotFound.
func FindVersion(db *gorm.DB, dagID string, version int) (record.DAGVersion, error) {
	return first[record.DAGVersion](db.Where("dag_id = ? AND version = ?", dagID, version),
		refusal.New(refusal.ErrNotFound, "DAG %q has no version %d", dagID, version))
}
