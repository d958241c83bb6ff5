package models

import (
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models/record"
)

// Load is the work that the database holds at one moment. Reading it costs in proportion to what is unfinished.
type Load struct {
	Tasks []TaskLoad
	Pools []record.Pool
	// Runs counts the unfinished runs, and Deliveries the undelivered messages, by state.
	Runs, Deliveries map[string]int
	ImportErrors     int64
	// Each of these is when the longest wait of its kind began, or zero if nothing waits.
	ScheduledSince, QueuedSince, DeliveryPendingSince, RunDueSince time.Time
}

// TaskLoad counts the unfinished task instances that have the same state, pool and queue.
type TaskLoad struct {
	State            record.State
	Pool, Queue      string
	Instances, Slots int
}

// ActiveStates are those of the task instances that a Load counts.
func ActiveStates() []record.State {
	return append([]record.State{record.Scheduled, record.Queued, record.Running}, record.WaitingStates...)
}

// ReadLoad reads the Load.
func ReadLoad(db *gorm.DB) (load Load, err error) {
	tasks := func(states ...record.State) *gorm.DB {
		const inRunningRuns = "run_pk IN (SELECT id FROM dag_runs WHERE state = ?) AND state IN ?"
		return db.Model(&record.TaskInstance{}).Where(inRunningRuns, record.Running, states)
	}
	deliveries := func(states ...string) *gorm.DB { return db.Model(&record.Delivery{}).Where("state IN ?", states) }
	load.Runs = map[string]int{string(record.Queued): 0, string(record.Running): 0}
	load.Deliveries = map[string]int{record.DeliveryPending: 0, record.DeliveryFailed: 0}
	err = errors.Join(
		tasks(ActiveStates()...).Group("state, pool, queue").
			Select("state, pool, queue, count(*) AS instances, sum(pool_slots) AS slots").Scan(&load.Tasks).Error,
		db.Find(&load.Pools).Error,
		countByState(db.Model(&record.Run{}).Where("state IN ?", []record.State{record.Queued, record.Running}), load.Runs),
		countByState(deliveries(record.DeliveryPending, record.DeliveryFailed), load.Deliveries),
		db.Model(&ImportError{}).Count(&load.ImportErrors).Error,
		earliest(tasks(record.Scheduled), "updated_at", &load.ScheduledSince),
		earliest(tasks(record.Queued), "updated_at", &load.QueuedSince),
		// Ordered by the bare column, the query would walk the index of every delivery's age.
		earliest(deliveries(record.DeliveryPending).Order("lower(state)"), "created_at", &load.DeliveryPendingSince),
		earliest(
			db.Model(&record.DAG{}).Where("is_active AND NOT is_paused AND next_run_after < ?", Now()),
			"next_run_after",
			&load.RunDueSince,
		),
	)
	return load, err
}

func countByState(query *gorm.DB, counts map[string]int) error {
	var rows []struct {
		State string
		Total int
	}
	err := query.Select("state, count(*) AS total").Group("state").Scan(&rows).Error
	for _, row := range rows {
		counts[row.State] = row.Total
	}
	return err
}

// earliest stands in for min(), whose result SQLite does not read as a time.
func earliest(query *gorm.DB, column string, into *time.Time) error {
	return firstTime(query.Order(column), column, into)
}

// firstTime reads a column of a query's first row, if it has one.
func firstTime(query *gorm.DB, column string, into *time.Time) error {
	var times []time.Time
	err := query.Limit(1).Pluck(column, &times).Error
	if len(times) > 0 {
		*into = times[0]
	}
	return err
}
