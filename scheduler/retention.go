package scheduler

import (
	"time"

	"github.com/baram-dev/baram/models"
)

// DeleteOldRuns deletes those of a batch from models.OldRuns that are still old and unneeded, and answers with how many.
// The batch was found outside the loop, and any of its runs may have been cleared or marked since.
type DeleteOldRuns struct {
	DagID  string
	Before time.Time
	IDs    []int64
}

func (c DeleteOldRuns) apply(l *loop) (int, error) {
	db, err := l.db()
	if err != nil {
		return 0, err
	}
	rows, err := models.StillOldRuns(db, c.DagID, c.Before, c.IDs)
	if err != nil {
		return 0, err
	}
	var ids []int64
	for _, row := range rows {
		// A run in memory may have changes of this batch still to follow, whatever its row says.
		if l.runs[row.ID] == nil {
			ids = append(ids, row.ID)
			l.emit(Event{DagID: row.DagID, RunID: row.RunID, State: "deleted"})
		}
	}
	if len(ids) == 0 {
		return 0, nil
	}
	return len(ids), l.deleteRuns(nil, "id IN ?", ids)
}
