package models

import (
	"cmp"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// RunDates are what a row that belongs to a run shows of that run.
type RunDates struct {
	RunAfter    time.Time
	LogicalDate *time.Time
}

// Date is the logical date, or without one, when the run is due.
func (d RunDates) Date() time.Time { return *cmp.Or(d.LogicalDate, &d.RunAfter) }

// Dates bound the times of runs or of task instances. Logical and RunAfter are those of the run.
type Dates struct {
	Logical, RunAfter, Start, End, Updated record.TimeRange
	// In Airflow 3 a run without a logical date is outside every bound of that, and a start or end that has not come lies ahead.
	// Otherwise Logical bounds a run's Date, and what has not come is outside every bound.
	Airflow3 bool
}

// applyToRuns bounds what only a run has.
func (d Dates) applyToRuns(runs *gorm.DB) *gorm.DB {
	logical := "r.effective_date"
	if d.Airflow3 {
		logical = "r.logical_date"
	}
	runs = whereBetween(runs, logical, d.Logical.From, d.Logical.To)
	return whereBetween(runs, "r.run_after", d.RunAfter.From, d.RunAfter.To)
}

// apply bounds the start, end and update of the table with this alias.
func (d Dates) apply(query *gorm.DB, table string) *gorm.DB {
	query = d.whereHappens(query, table+".start_date", d.Start)
	query = d.whereHappens(query, table+".end_date", d.End)
	return whereBetween(query, table+".updated_at", d.Updated.From, d.Updated.To)
}

func (d Dates) whereHappens(query *gorm.DB, column string, bounds record.TimeRange) *gorm.DB {
	isOver := bounds.To != nil && bounds.To.Before(Now())
	if !d.Airflow3 || isOver {
		return whereBetween(query, column, bounds.From, bounds.To)
	}
	if bounds.From != nil {
		query = query.Where("("+column+" >= ? OR "+column+" IS NULL)", *bounds.From)
	}
	if bounds.To != nil {
		query = query.Where("("+column+" <= ? OR "+column+" IS NULL)", *bounds.To)
	}
	return query
}

// writtenSince returns a time before which no row within the bounds was last written, or nil if there is none.
func (d Dates) writtenSince() *time.Time {
	if d.Airflow3 {
		return d.Updated.From
	}
	return cmp.Or(d.Updated.From, d.End.From, d.Start.From)
}

// RunFilter selects runs.
type RunFilter struct {
	Globs, DagIDs []string
	States        []record.State
	Types         []string
	Patterns      []string // of the run's id
	Dates         Dates
}

var runSorting = sorting{
	columns: map[string]string{
		"id": "r.id", "state": "r.state", "dag_id": "r.dag_id", "dag_run_id": "r.run_id", "run_type": "r.run_type",
		"execution_date": "r.effective_date", "logical_date": "r.effective_date", "run_after": "r.run_after", "updated_at": "r.updated_at",
		"start_date": nullsLast("r.start_date"), "end_date": nullsLast("r.end_date"),
		"external_trigger": "r.external_trigger", "conf": "r.conf",
	},
	airflow3: map[string]string{"run_id": "r.run_id", "logical_date": nullsLast("r.logical_date")},
	fallback: "id", unique: "r.id",
}

// ListRuns returns a page of runs without their RunConf, and how many match.
func ListRuns(db *gorm.DB, f RunFilter, page Page) ([]record.Run, int, error) {
	query := whereIn(whereGlobs(db.Table("dag_runs r"), "r.dag_id", f.Globs), "r.dag_id", f.DagIDs)
	query = whereIn(whereIn(query, "r.state", f.States), "r.run_type", f.Types)
	query = f.Dates.applyToRuns(whereContains(query, "r.run_id", f.Patterns))
	return list[record.Run](f.Dates.apply(query, "r"), page, runSorting, without(RunConf))
}

// FindRunAt returns the run with a logical date, or else one without that was due then, or ErrNotFound.
func FindRunAt(db *gorm.DB, dagID string, logical time.Time) (record.Run, error) {
	return first[record.Run](db.Where("dag_id = ? AND effective_date = ?", dagID, logical).Order("logical_date IS NULL, id"),
		refusal.New(refusal.ErrNotFound, "DAG %q has no run with the logical date %s", dagID, logical.Format(time.RFC3339Nano)))
}

// RunStates are all the states of a run.
var RunStates = []record.State{record.Queued, record.Running, record.Success, record.Failed}

// CountRuns counts runs by DAG and state. DAGs that do not exist are left out.
func CountRuns(db *gorm.DB, globs, dagIDs []string) (map[string]map[record.State]int, error) {
	var known []string
	if err := whereGlobs(db.Table("dags"), "dag_id", globs).Where("dag_id IN ?", dagIDs).Pluck("dag_id", &known).Error; err != nil {
		return nil, err
	}
	counts := map[string]map[record.State]int{}
	for _, id := range known {
		counts[id] = map[record.State]int{}
	}
	var rows []struct {
		DagID string
		State record.State
		Runs  int
	}
	// Naming every state lets the index on state and DAG answer alone.
	err := db.Table("dag_runs").Where("state IN ? AND dag_id IN ?", RunStates, known).
		Group("state, dag_id").Select("state, dag_id, COUNT(*) AS runs").Scan(&rows).Error
	for _, row := range rows {
		counts[row.DagID][row.State] = row.Runs
	}
	return counts, err
}

// basicRunColumns name a run and say how it went.
const basicRunColumns = "r.dag_id, r.run_id, r.state, r.run_after, r.logical_date, r.start_date, r.end_date, " +
	"r.data_interval_start, r.data_interval_end"

// RecentRuns returns the names, states and times of a DAG's latest runs, the latest first.
func RecentRuns(db *gorm.DB, dagID string, limit int) (runs []record.Run, err error) {
	all := db.Table("dag_runs r").Select(basicRunColumns).Where("r.dag_id = ?", dagID)
	err = all.Order("r.effective_date DESC").Limit(limit).Find(&runs).Error
	return runs, err
}

// SetRunNote changes the note of a run. Nil takes it away.
func SetRunNote(tx *gorm.DB, runPK int64, note *string) error {
	return tx.Model(&record.Run{}).Where("id = ?", runPK).UpdateColumn("note", note).Error
}
