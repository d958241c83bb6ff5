package models

import (
	"time"

	"gorm.io/gorm"
)

// Dates bound the times of runs or of task instances.
type Dates struct{ Logical, Start, End, Updated TimeRange }

// apply takes the alias of the table that has the start, end and update. The logical date is always the run's.
func (d Dates) apply(query *gorm.DB, table string) *gorm.DB {
	query = whereBetween(query, "r.logical_date", d.Logical.From, d.Logical.To)
	query = whereBetween(query, table+".start_date", d.Start.From, d.Start.To)
	query = whereBetween(query, table+".end_date", d.End.From, d.End.To)
	return whereBetween(query, table+".updated_at", d.Updated.From, d.Updated.To)
}

// RunFilter selects runs.
type RunFilter struct {
	Globs, DagIDs []string
	States        []State
	Dates         Dates
}

var runSorting = sorting{
	columns: map[string]string{
		"id": "r.id", "state": "r.state", "dag_id": "r.dag_id", "dag_run_id": "r.run_id", "run_type": "r.run_type",
		"execution_date": "r.logical_date", "logical_date": "r.logical_date", "updated_at": "r.updated_at",
		"start_date": nullsLast("r.start_date"), "end_date": nullsLast("r.end_date"),
		"external_trigger": "r.external_trigger", "conf": "r.conf",
	},
	fallback: "id", unique: "r.id",
}

// ListRuns returns a page of runs, and how many match.
func ListRuns(db *gorm.DB, f RunFilter, page Page) ([]Run, int, error) {
	query := whereIn(whereGlobs(db.Table("dag_runs r"), "r.dag_id", f.Globs), "r.dag_id", f.DagIDs)
	return list[Run](f.Dates.apply(whereIn(query, "r.state", f.States), "r"), page, runSorting)
}

// FindRunAt returns the run with a logical date, or ErrNotFound.
func FindRunAt(db *gorm.DB, dagID string, logical time.Time) (Run, error) {
	return first[Run](db.Where("dag_id = ? AND logical_date = ?", dagID, logical),
		Refuse(ErrNotFound, "DAG %q has no run with the logical date %s", dagID, logical.Format(time.RFC3339Nano)))
}

// CountRuns counts runs by DAG and state. DAGs that do not exist are left out.
func CountRuns(db *gorm.DB, globs, dagIDs []string) (map[string]map[State]int, error) {
	var rows []struct {
		DagID string
		State State
		Runs  int
	}
	err := whereGlobs(db.Table("dags d"), "d.dag_id", globs).Where("d.dag_id IN ?", dagIDs).
		Joins("LEFT JOIN dag_runs r ON r.dag_id = d.dag_id").Group("d.dag_id, r.state").
		Select("d.dag_id, COALESCE(r.state, '') AS state, COUNT(r.id) AS runs").Scan(&rows).Error
	counts := map[string]map[State]int{}
	for _, row := range rows {
		if counts[row.DagID] == nil {
			counts[row.DagID] = map[State]int{}
		}
		counts[row.DagID][row.State] = row.Runs
	}
	return counts, err
}

// SetRunNote changes the note of a run. Nil takes it away.
func SetRunNote(tx *gorm.DB, runPK int64, note *string) error {
	return tx.Model(&Run{}).Where("id = ?", runPK).UpdateColumn("note", note).Error
}
