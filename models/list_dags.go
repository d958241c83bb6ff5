package models

import (
	"slices"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// DAGView is a DAG with the hashes of its latest version.
type DAGView struct {
	record.DAG
	Document, Source string
	HasImportErrors  bool
}

// DAGFilter selects DAGs. In this and the other filters, a zero field selects everything, and Globs are the caller's
// reach: patterns of DAG ids.
type DAGFilter struct {
	Globs, IDs   []string
	Tags         []string // any of them, unless AllTags is set
	AllTags      bool
	Patterns     []string
	Bundle       *string
	Paused       *bool
	OnlyActive   bool
	LastRunState *record.State
}

var dagSorting = sorting{
	columns: map[string]string{
		"dag_id": "d.dag_id", "bundle": "d.bundle", "is_paused": "d.is_paused", "last_parsed_time": "d.last_parsed_at",
		"next_dagrun": nullsLast("d.next_interval_start"), "next_dagrun_create_after": nullsLast("d.next_run_after"),
	},
	airflow3: map[string]string{"next_dagrun_run_after": nullsLast("d.next_run_after")},
	fallback: "dag_id", unique: "d.dag_id",
}

func asDAGView(db *gorm.DB) *gorm.DB {
	return db.Joins("JOIN dag_versions v ON v.dag_id = d.dag_id AND v.version = d.version").
		Select("d.*, v.document, v.source, " +
			"EXISTS (SELECT 1 FROM import_errors e WHERE e.bundle = d.bundle AND e.filename = d.fileloc) AS has_import_errors")
}

// FindDAGView returns a DAG, or ErrNotFound.
func FindDAGView(db *gorm.DB, dagID string) (DAGView, error) {
	return first[DAGView](asDAGView(db.Table("dags d")).Where("d.dag_id = ?", dagID), refusal.NoSuchDAG(dagID))
}

// ListDAGs returns a page of DAGs, and how many match.
func ListDAGs(db *gorm.DB, f DAGFilter, page Page) ([]DAGView, int, error) {
	query := whereIn(whereGlobs(db.Table("dags d"), "d.dag_id", f.Globs), "d.dag_id", f.IDs)
	query = whereContains(query, "d.dag_id", f.Patterns)
	query = whereSet(whereSet(query, "d.bundle", f.Bundle), "d.is_paused", f.Paused)
	query = whereSet(
		query,
		"(SELECT r.state FROM dag_runs r WHERE r.dag_id = d.dag_id ORDER BY r.effective_date DESC LIMIT 1)",
		f.LastRunState,
	)
	if f.OnlyActive {
		query = query.Where("d.is_active")
	}
	const tags = "FROM dag_tags g WHERE g.dag_id = d.dag_id AND g.name IN ?"
	if len(f.Tags) > 0 && f.AllTags {
		distinct := slices.Compact(slices.Sorted(slices.Values(f.Tags)))
		query = query.Where("(SELECT COUNT(*) "+tags+") = ?", distinct, len(distinct))
	} else if len(f.Tags) > 0 {
		query = query.Where("EXISTS (SELECT 1 "+tags+")", f.Tags)
	}
	return list[DAGView](query, page, dagSorting, asDAGView)
}

// DAGsOfFile lists the DAGs that a file of a bundle last gave.
func DAGsOfFile(db *gorm.DB, bundle, fileloc string) (ids []string, err error) {
	err = db.Model(&record.DAG{}).Where("bundle = ? AND fileloc = ?", bundle, fileloc).Pluck("dag_id", &ids).Error
	return ids, err
}

// ListVersions returns a page of a DAG's versions, and how many it has.
func ListVersions(db *gorm.DB, dagID string, page Page) ([]record.DAGVersion, int, error) {
	return list[record.DAGVersion](db.Model(&record.DAGVersion{}).Where("dag_id = ?", dagID), page, sorting{
		columns:  map[string]string{"version": "version", "uploaded_at": "uploaded_at", "uploaded_by": "uploaded_by"},
		fallback: "-version", unique: "version",
	})
}

// ListWarnings returns a page of warnings, and how many match.
func ListWarnings(db *gorm.DB, globs []string, dagID, warningType *string, page Page) ([]record.DAGWarning, int, error) {
	query := whereGlobs(db.Model(&record.DAGWarning{}), "dag_id", globs)
	return list[record.DAGWarning](whereSet(whereSet(query, "dag_id", dagID), "warning_type", warningType), page, sorting{
		columns:  map[string]string{"dag_id": "dag_id", "warning_type": "warning_type", "message": "message", "timestamp": "created_at"},
		fallback: "timestamp", unique: "id",
	})
}

// visibleImportErrors keeps, as Airflow does, the errors of files that hold a DAG within the globs.
func visibleImportErrors(db *gorm.DB, globs []string) *gorm.DB {
	query := db.Model(&ImportError{})
	if len(globs) == 0 {
		return query
	}
	return query.Where("EXISTS (?)", whereGlobs(db.Table("dags d"), "d.dag_id", globs).Select("1").
		Where("d.bundle = import_errors.bundle AND d.fileloc = import_errors.filename"))
}

// ListImportErrors returns a page of import errors, and how many there are.
func ListImportErrors(db *gorm.DB, globs []string, page Page) ([]ImportError, int, error) {
	return list[ImportError](visibleImportErrors(db, globs), page, sorting{
		columns:  map[string]string{"import_error_id": "id", "timestamp": "created_at", "filename": "filename"},
		fallback: "import_error_id", unique: "id",
	})
}

// FindImportError returns an import error, or ErrNotFound.
func FindImportError(db *gorm.DB, globs []string, id int64) (ImportError, error) {
	return first[ImportError](visibleImportErrors(db, globs).Where("id = ?", id),
		refusal.New(refusal.ErrNotFound, "there is no import error %d; its file may have been mended", id))
}
