package models

import (
	"slices"
	"time"

	"gorm.io/gorm"
)

// The queries by which the scheduler fills its memory, and asks what it does not keep there.

var unfinished = []State{Queued, Running}

// Live is all that a new leader needs to go on.
type Live struct {
	DAGs          []DAG
	Versions      []DAGVersion // the latest of each DAG
	Pools         []Pool
	Subscriptions []Subscription
	Backfills     []Backfill // those that are running or paused
	// Runs are those that are unfinished or have a live attempt, and Attempts those that are live or between rounds.
	Runs      []Run
	Instances map[int64][]TaskInstance // by run
	Attempts  []Attempt
	LastRunPK int64
}

// LoadLive reads the Live state.
func LoadLive(db *gorm.DB) (*Live, error) {
	live := &Live{Instances: map[int64][]TaskInstance{}}
	var ended []Run
	var parked []Attempt
	for _, query := range []func() *gorm.DB{
		func() *gorm.DB { return db.Order("dag_id").Find(&live.DAGs) },
		func() *gorm.DB {
			return db.Joins("JOIN dags ON dags.dag_id = dag_versions.dag_id AND dags.version = dag_versions.version").Find(&live.Versions)
		},
		func() *gorm.DB { return db.Find(&live.Pools) },
		func() *gorm.DB { return db.Omit("sealed").Order("id").Find(&live.Subscriptions) },
		func() *gorm.DB {
			return db.Where("state IN ?", []string{BackfillRunning, BackfillPaused}).Order("id").Find(&live.Backfills)
		},
		func() *gorm.DB { return db.Where("state IN ?", unfinished).Find(&live.Runs) },
		func() *gorm.DB {
			return db.Where("id IN (SELECT run_pk FROM attempts WHERE live = ?) AND state NOT IN ?", true, unfinished).Find(&ended)
		},
		func() *gorm.DB { return db.Where("live = ?", true).Find(&live.Attempts) },
		func() *gorm.DB {
			return db.Where("run_pk IN (SELECT id FROM dag_runs WHERE state IN ?) AND state = ?", unfinished, UpForReschedule).Find(&parked)
		},
		func() *gorm.DB { return db.Raw("SELECT COALESCE(MAX(id), 0) FROM dag_runs").Scan(&live.LastRunPK) },
	} {
		if err := query().Error; err != nil {
			return nil, err
		}
	}
	live.Runs, live.Attempts = append(live.Runs, ended...), append(live.Attempts, parked...)
	for runs := range slices.Chunk(live.Runs, 200) {
		pks := make([]int64, len(runs))
		for i, run := range runs {
			pks[i] = run.ID
		}
		instances, err := FindInstances(db, pks...)
		if err != nil {
			return nil, err
		}
		for _, instance := range instances {
			live.Instances[instance.RunPK] = append(live.Instances[instance.RunPK], instance)
		}
	}
	return live, nil
}

// FindInstances returns all the task instances of some runs.
func FindInstances(db *gorm.DB, runPKs ...int64) ([]TaskInstance, error) {
	var instances []TaskInstance
	err := db.Where("run_pk IN ?", runPKs).Order("run_pk, task_id, map_index").Find(&instances).Error
	return instances, err
}

// FindRunBy returns the run of a DAG that has a value in one of its unique columns, or nil.
func FindRunBy(db *gorm.DB, dagID, column string, value any) (*Run, error) {
	var runs []*Run
	if err := db.Where("dag_id = ? AND "+column+" = ?", dagID, value).Find(&runs).Error; err != nil || len(runs) == 0 {
		return nil, err
	}
	return runs[0], nil
}

// XComLength returns the Length of an unmapped task's XCom, or -1 if there is none.
func XComLength(db *gorm.DB, runPK int64, taskID, key string) (int, error) {
	var lengths []int
	err := db.Model(&XCom{}).Where("run_pk = ? AND task_id = ? AND map_index = -1 AND xcom_key = ?", runPK, taskID, key).
		Pluck("length", &lengths).Error
	return append(lengths, -1)[0], err
}

// CountMappedXComs counts the instances of a mapped task that have left an XCom.
func CountMappedXComs(db *gorm.DB, runPK int64, taskID, key string) (int, error) {
	var count int64
	err := db.Model(&XCom{}).Where("run_pk = ? AND task_id = ? AND map_index >= 0 AND xcom_key = ?", runPK, taskID, key).
		Count(&count).Error
	return int(count), err
}

// FindUnsuccessful returns an instance of one of the tasks that has neither succeeded nor been passed over, or nil.
func FindUnsuccessful(db *gorm.DB, runPK int64, taskIDs []string) (*TaskInstance, error) {
	for ids := range slices.Chunk(taskIDs, 500) {
		var found []*TaskInstance
		err := db.Where("run_pk = ? AND task_id IN ? AND state NOT IN ?", runPK, ids, []State{Success, Skipped, Removed}).
			Limit(1).Find(&found).Error
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return nil, nil
}

// LatestOutcomes returns the states of a DAG's latest finished runs.
func LatestOutcomes(db *gorm.DB, dagID string, limit int) ([]State, error) {
	var states []State
	err := db.Model(&Run{}).Where("dag_id = ? AND state NOT IN ?", dagID, unfinished).
		Order("logical_date DESC").Limit(limit).Pluck("state", &states).Error
	return states, err
}

// FindRunIDs lists, by logical date, the ids of a DAG's runs in a range of logical dates. With states, it lists those that
// have an instance in one of them or with FailsRun.
func FindRunIDs(db *gorm.DB, dagID string, dates TimeRange, states []State) ([]string, error) {
	query := whereBetween(db.Table("dag_runs r").Where("r.dag_id = ?", dagID), "r.logical_date", dates.From, dates.To)
	if len(states) > 0 {
		query = query.Where("EXISTS (SELECT 1 FROM task_instances t WHERE t.run_pk = r.id AND (t.state IN ? OR t.fails_run = ?))", states, true)
	}
	var ids []string
	err := query.Order("r.logical_date").Pluck("r.run_id", &ids).Error
	return ids, err
}

// PendingEvent is an event that waits for a DAG's next run.
type PendingEvent struct {
	ID        int64
	URI       string
	CreatedAt time.Time
	// The data interval is that of the run that made the event, if there is such a run.
	DataIntervalStart, DataIntervalEnd *time.Time
}

// Interval returns the span of data that the event stands for.
func (e PendingEvent) Interval() (start, end time.Time) {
	if e.DataIntervalStart == nil {
		return e.CreatedAt, e.CreatedAt
	}
	return *e.DataIntervalStart, *e.DataIntervalEnd
}

// FindPendingEvents returns the events that are queued for a DAG, oldest first.
func FindPendingEvents(db *gorm.DB, dagID string) ([]PendingEvent, error) {
	var events []PendingEvent
	err := db.Table("queued_events q").Select("e.id, d.uri, e.created_at, r.data_interval_start, r.data_interval_end").
		Joins("JOIN dataset_events e ON e.id = q.event_id").Joins("JOIN datasets d ON d.id = e.dataset_id").
		Joins("LEFT JOIN dag_runs r ON r.dag_id = e.source_dag_id AND r.run_id = e.source_run_id").
		Where("q.dag_id = ?", dagID).Order("e.id").Scan(&events).Error
	return events, err
}
