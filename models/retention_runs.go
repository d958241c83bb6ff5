package models

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models/record"
)

// A batch of runs ends with the one that brings it to this many task instances, since the scheduler waits for it.
const (
	batchRuns      = 100
	batchInstances = 1000
)

// OldRun is a run that retention may delete.
type OldRun struct {
	ID            int64
	EffectiveDate time.Time
	Instances     int
}

// OldRuns returns the next batch of a DAG's runs that ended before a time and that nothing needs, oldest first, after
// the given one.
func OldRuns(db *gorm.DB, dagID string, before time.Time, after *OldRun) ([]OldRun, error) {
	needed, err := findNeeded(db, dagID)
	if err != nil {
		return nil, err
	}
	query := idleRuns(db, dagID, before).Where("dag_id = ? AND effective_date < ?", dagID, needed.latest).
		Where("logical_date IS NULL OR logical_date < ?", needed.firstDated)
	if after != nil {
		query = query.Where("effective_date >= ? AND (effective_date > ? OR id > ?)", after.EffectiveDate, after.EffectiveDate, after.ID)
	}
	// The last success stays for prev_data_interval_end_success and its kin, from which incremental loads go on. They pass
	// over runs without a logical date, so one of those cannot take its place.
	var runs []OldRun
	err = query.Where("state <> ? OR EXISTS (SELECT 1 FROM dag_runs later WHERE later.dag_id = dag_runs.dag_id AND "+
		"later.effective_date > dag_runs.effective_date AND (later.logical_date IS NOT NULL OR dag_runs.logical_date IS NULL) AND "+
		stateOffIndex("later")+" = ?)", record.Success, record.Success).
		Select("id, effective_date, (SELECT count(*) FROM task_instances WHERE run_pk = dag_runs.id) AS instances").
		Order("effective_date, id").Limit(batchRuns).Scan(&runs).Error
	instances := 0
	for i, run := range runs {
		instances += run.Instances
		if instances >= batchInstances {
			return runs[:i+1], err
		}
	}
	return runs, err
}

// stateOffIndex hides a run's state from its index, which would have the database read every finished run of a DAG.
func stateOffIndex(table string) string { return "lower(" + table + ".state)" }

// StillOldRuns returns those of a batch that may still be deleted. Only the scheduler can rely on the answer.
func StillOldRuns(db *gorm.DB, dagID string, before time.Time, ids []int64) ([]record.Run, error) {
	needed, err := findNeeded(db, dagID)
	if err != nil {
		return nil, err
	}
	// Given the DAG and the date too, SQLite would walk all the DAG's runs in place of looking up the ids.
	var runs []record.Run
	err = idleRuns(db, dagID, before).Where("id IN ?", ids).Select("id", "dag_id", "run_id", "run_after", "logical_date").Find(&runs).Error
	return slices.DeleteFunc(runs, func(run record.Run) bool { return run.DagID != dagID || needed.has(run) }), err
}

// idleRuns selects the runs that ended before a time, and of which nothing is under way.
func idleRuns(db *gorm.DB, dagID string, before time.Time) *gorm.DB {
	return endedBefore(db.Model(&record.Run{}), before).
		Where("NOT EXISTS (SELECT 1 FROM attempts WHERE run_pk = dag_runs.id AND live)").
		// A webhook's templates read the run.
		Where("run_id NOT IN (SELECT run_id FROM deliveries WHERE state = ? AND dag_id = ?)", record.DeliveryPending, dagID)
}

func endedBefore(runs *gorm.DB, before time.Time) *gorm.DB {
	return runs.Where(stateOffIndex("dag_runs")+" IN ? AND end_date < ?", []record.State{record.Success, record.Failed}, before)
}

// neededRuns says from which dates on a DAG's runs stay: firstDated for those with a logical date, and latest for all.
type neededRuns struct{ firstDated, latest time.Time }

func (n neededRuns) has(run record.Run) bool {
	return !run.Date().Before(n.latest) || run.LogicalDate != nil && !run.LogicalDate.Before(n.firstDated)
}

func findNeeded(db *gorm.DB, dagID string) (needed neededRuns, err error) {
	needed.firstDated, err = firstNeededDate(db, dagID)
	if err != nil {
		return needed, err
	}
	past := db.Model(&record.Run{}).Where("dag_id = ? AND effective_date < ?", dagID, Now())
	err = firstTime(past.Order("effective_date DESC"), "effective_date", &needed.latest)
	return needed, err
}

// firstNeededDate returns the date of the run before the earliest that a DAG has yet to deal with, which depends_on_past
// reads, or zero if there is none. The runs after it are needed too: the schedule and backfills pass over a date that
// has a run, and without it would run that date again.
func firstNeededDate(db *gorm.DB, dagID string) (time.Time, error) {
	due := []time.Time{Now()}
	for column, query := range map[string]*gorm.DB{
		"logical_date":        db.Model(&record.Run{}).Where("state IN ? AND logical_date IS NOT NULL", unfinished),
		"from_date":           db.Model(&record.Backfill{}).Where("state IN ?", []string{record.BackfillRunning, record.BackfillPaused}),
		"last_interval_end":   db.Model(&record.DAG{}).Where("last_interval_end IS NOT NULL AND NOT is_active"), // It may come back.
		"next_interval_start": db.Model(&record.DAG{}).Where("next_interval_start IS NOT NULL"),
	} {
		var dates []time.Time
		if err := query.Where("dag_id = ?", dagID).Pluck(column, &dates).Error; err != nil {
			return time.Time{}, err
		}
		due = append(due, dates...)
	}
	var needed time.Time
	earlier := db.Model(&record.Run{}).Where("dag_id = ? AND logical_date < ?", dagID, slices.MinFunc(due, time.Time.Compare))
	err := firstTime(earlier.Order("logical_date DESC"), "logical_date", &needed)
	return needed, err
}
