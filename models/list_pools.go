package models

import "gorm.io/gorm"

// ListPools returns a page of pools, and how many there are.
func ListPools(db *gorm.DB, page Page) ([]Pool, int, error) {
	return list[Pool](db.Model(&Pool{}), page, sorting{
		columns: map[string]string{"id": "id", "name": "name", "slots": "slots"}, fallback: "id", unique: "name",
	})
}

// FindPool returns a pool, or ErrNotFound.
func FindPool(db *gorm.DB, name string) (Pool, error) {
	return first[Pool](db.Where("name = ?", name), Refuse(ErrNotFound, "pool %q does not exist", name))
}

// PoolState names the task instances of one pool that are in one state.
type PoolState struct {
	Pool  string
	State State
}

// SumSlots adds up the slots that the task instances of unfinished runs hold or wait for.
func SumSlots(db *gorm.DB) (map[PoolState]int, error) {
	var rows []struct {
		PoolState
		Slots int
	}
	err := instances(db).Where("r.state IN ? AND t.state IN ?", []State{Queued, Running}, []State{Scheduled, Queued, Running, Restarting}).
		Group("t.pool, t.state").Select("t.pool, t.state, SUM(t.pool_slots) AS slots").Scan(&rows).Error
	sums := map[PoolState]int{}
	for _, row := range rows {
		sums[row.PoolState] = row.Slots
	}
	return sums, err
}
