package models

import "gorm.io/gorm"

// ListBackfills returns a page of backfills, and how many match.
func ListBackfills(db *gorm.DB, globs []string, dagID, state *string, page Page) ([]Backfill, int, error) {
	query := whereGlobs(db.Model(&Backfill{}), "dag_id", globs)
	return list[Backfill](whereSet(whereSet(query, "dag_id", dagID), "state", state), page, sorting{
		columns: map[string]string{
			"id": "id", "dag_id": "dag_id", "state": "state", "from_date": "from_date", "to_date": "to_date", "created_at": "created_at",
		},
		fallback: "id", unique: "id",
	})
}

// FindBackfill returns a backfill, or ErrNotFound.
func FindBackfill(db *gorm.DB, id int64) (Backfill, error) {
	return first[Backfill](db.Where("id = ?", id), Refuse(ErrNotFound, "backfill %d does not exist", id))
}

// CountIntervals counts the intervals of backfills by state. One whose run has yet to start counts as Queued.
func CountIntervals(db *gorm.DB, backfillIDs []int64) (map[int64]map[State]int, error) {
	var rows []struct {
		BackfillID      int64
		State, RunState State
		Intervals       int
	}
	err := db.Table("backfill_intervals i").Where("i.backfill_id IN ?", backfillIDs).
		Joins("JOIN backfills b ON b.id = i.backfill_id").
		Joins("LEFT JOIN dag_runs r ON i.state = ? AND r.dag_id = b.dag_id AND r.logical_date = i.interval_start", Running).
		Group("i.backfill_id, i.state, r.state").
		Select("i.backfill_id, i.state, COALESCE(r.state, '') AS run_state, COUNT(*) AS intervals").Scan(&rows).Error
	counts := map[int64]map[State]int{}
	for _, row := range rows {
		if counts[row.BackfillID] == nil {
			counts[row.BackfillID] = map[State]int{}
		}
		if row.RunState == Queued {
			row.State = Queued
		}
		counts[row.BackfillID][row.State] += row.Intervals
	}
	return counts, err
}
