package models

import (
	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// ListPools returns a page of pools, and how many match.
func ListPools(db *gorm.DB, name TextSearch, page Page) ([]record.Pool, int, error) {
	return list[record.Pool](name.apply(db.Model(&record.Pool{}), "name"), page, sorting{
		columns: map[string]string{"id": "id", "name": "name", "slots": "slots"}, fallback: "id", unique: "name",
		airflow3: map[string]string{"pool": "name"},
	})
}

// FindPool returns a pool, or ErrNotFound.
func FindPool(db *gorm.DB, name string) (record.Pool, error) {
	return first[record.Pool](db.Where("name = ?", name), refusal.New(refusal.ErrNotFound, "pool %q does not exist", name))
}

// PoolUsage counts a pool's slots by the state of the tasks that hold or want them. A try that was stopped counts as
// running until its processes have exited.
type PoolUsage struct{ Running, Queued, Scheduled, Deferred int }

// Occupied counts the slots of a pool that are taken.
func (u PoolUsage) Occupied(pool record.Pool) int {
	if pool.IncludeDeferred {
		return u.Running + u.Queued + u.Deferred
	}
	return u.Running + u.Queued
}

// Open returns how many of a pool's slots are free, and -1 if it has no limit.
func (u PoolUsage) Open(pool record.Pool) int {
	if pool.Slots < 0 {
		return -1
	}
	return max(0, pool.Slots-u.Occupied(pool)) // A pool that has shrunk may hold more than it has.
}

// ReadPoolUsage returns the usage of the pools that are in use, by name.
func ReadPoolUsage(db *gorm.DB) (map[string]PoolUsage, error) {
	var rows []struct {
		Pool  string
		State record.State
		Slots int
	}
	// One statement reads both, so that a task which starts meanwhile is counted once.
	err := db.Raw(`SELECT pool, state, sum(pool_slots) AS slots FROM attempts WHERE live = ? AND runs_trigger = ? GROUP BY pool, state
		UNION ALL SELECT pool, state, sum(pool_slots) FROM task_instances WHERE state IN ? GROUP BY pool, state`,
		true, false, []record.State{record.Scheduled, record.Deferred}).Scan(&rows).Error
	usage := map[string]PoolUsage{}
	for _, row := range rows {
		used := usage[row.Pool]
		switch row.State {
		case record.Scheduled:
			used.Scheduled += row.Slots
		case record.Deferred:
			used.Deferred += row.Slots
		case record.Queued:
			used.Queued += row.Slots
		default:
			used.Running += row.Slots
		}
		usage[row.Pool] = used
	}
	return usage, err
}
