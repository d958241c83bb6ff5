package models

import (
	"time"

	"gorm.io/gorm"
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
func FindDAG(db *gorm.DB, dagID string) (DAG, error) {
	return first[DAG](db.Where("dag_id = ?", dagID), NoSuchDAG(dagID))
}

// FindVersion returns one version of a DAG, or ErrNotFound.
func FindVersion(db *gorm.DB, dagID string, version int) (DAGVersion, error) {
	return first[DAGVersion](db.Where("dag_id = ? AND version = ?", dagID, version),
		Refuse(ErrNotFound, "DAG %q has no version %d", dagID, version))
}
