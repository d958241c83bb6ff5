package models

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// moveWaits is the part of migration 4 that SQL cannot say alike on every database: it makes a row of each wait that
// was stored as JSON. Like a migration's file, it names no type that may change, and never changes once released.
func moveWaits(ctx context.Context, tx *sql.Tx, d dialect) error {
	waits, err := readWaitsFromJSON(ctx, tx)
	if err != nil {
		return err
	}
	// MySQL may have kept the rows of an attempt at this migration that was interrupted.
	if _, err := tx.ExecContext(ctx, "DELETE FROM waits"); err != nil {
		return err
	}
	var parameters []string
	for n := 1; n <= 7; n++ {
		parameters = append(parameters, d.parameter(n))
	}
	insert := "INSERT INTO waits (run_pk, task_id, map_index, kind, due_at, watch, reason) VALUES (" + strings.Join(parameters, ", ") + ")"
	for _, values := range waits {
		if _, err := tx.ExecContext(ctx, insert, values...); err != nil {
			return err
		}
	}
	return nil
}

func readWaitsFromJSON(ctx context.Context, tx *sql.Tx) ([][]any, error) {
	rows, err := tx.QueryContext(ctx, "SELECT run_pk, task_id, map_index, wait FROM task_instances "+
		"WHERE state IN ('up_for_retry', 'up_for_reschedule') AND wait IS NOT NULL")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var waits [][]any
	for rows.Next() {
		var runPK, mapIndex int64
		var taskID, stored string
		if err := rows.Scan(&runPK, &taskID, &mapIndex, &stored); err != nil {
			return nil, err
		}
		var wait struct {
			Until  time.Time       `json:"until"`
			Watch  json.RawMessage `json:"watch"`
			Reason string          `json:"reason"`
		}
		if err := json.Unmarshal([]byte(stored), &wait); err != nil {
			return nil, fmt.Errorf("the wait of task %q: %w", taskID, err)
		}
		kind, watch := "time", sql.NullString{}
		if wait.Watch != nil {
			kind, watch = "dag", sql.NullString{String: string(wait.Watch), Valid: true}
		}
		reason := strings.ReplaceAll(wait.Reason, "\x00", "\uFFFD") // PostgreSQL takes NUL only escaped, as JSON had it.
		waits = append(waits, []any{runPK, taskID, mapIndex, kind, storableTime(wait.Until), watch, reason})
	}
	return waits, rows.Err()
}

// storableTime rounds a time up to a microsecond, within the years that every database can store.
func storableTime(t time.Time) time.Time {
	latest := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	micros := t.Add(time.Microsecond - 1).UnixMicro()
	return time.UnixMicro(min(max(micros, 0), latest)).UTC()
}
