package models

import (
	"encoding/json"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// FindTriggeringEvents returns the events that triggered a run, as a task sees them.
func FindTriggeringEvents(db *gorm.DB, dagID, runID string) ([]protocol.DatasetEvent, error) {
	var rows []struct {
		record.DatasetEvent
		URI string
	}
	err := db.Table("dag_runs r").Select("e.*, d.uri").Joins("JOIN consumed_events c ON c.run_pk = r.id").
		Joins("JOIN dataset_events e ON e.id = c.event_id").Joins("JOIN datasets d ON d.id = e.dataset_id").
		Where("r.dag_id = ? AND r.run_id = ?", record.Text(dagID), record.Text(runID)).Order("e.id").Scan(&rows).Error
	events := make([]protocol.DatasetEvent, len(rows))
	for i, row := range rows {
		events[i] = protocol.DatasetEvent{
			URI: row.URI, Extra: json.RawMessage(row.Extra), SourceDagID: row.SourceDagID, SourceRunID: row.SourceRunID,
			SourceTaskID: row.SourceTaskID, SourceMapIndex: row.SourceMapIndex, Timestamp: row.CreatedAt,
		}
	}
	return events, err
}
