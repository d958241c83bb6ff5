package models

import (
	"encoding/json"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/protocol"
)

// Dataset is a URI that some DAG has produced or waited for.
type Dataset struct {
	ID        int64
	URI       string
	CreatedAt time.Time
}

// DatasetReference ties a dataset to a task that updates it or, with an empty TaskID, to a DAG that it schedules.
type DatasetReference struct {
	DagID     string `gorm:"primaryKey"`
	TaskID    string `gorm:"primaryKey"`
	DatasetID int64  `gorm:"primaryKey;autoIncrement:false"`
	CreatedAt time.Time
}

// DatasetEvent records an update of a dataset. The source fields are empty, and the index -1, for one made by the API.
type DatasetEvent struct {
	ID             int64
	DatasetID      int64
	Extra          string // a JSON object
	SourceDagID    string
	SourceRunID    string
	SourceTaskID   string
	SourceMapIndex int
	CreatedAt      time.Time
}

// QueuedEvent is an event that waits to be part of a DAG's next run.
type QueuedEvent struct {
	DagID   string `gorm:"primaryKey"`
	EventID int64  `gorm:"primaryKey;autoIncrement:false"`
}

// ConsumedEvent is an event that triggered a run.
type ConsumedEvent struct {
	RunPK   int64 `gorm:"primaryKey;autoIncrement:false"`
	EventID int64 `gorm:"primaryKey;autoIncrement:false"`
}

// FindTriggeringEvents returns the events that triggered a run, as a task sees them.
func FindTriggeringEvents(db *gorm.DB, dagID, runID string) ([]protocol.DatasetEvent, error) {
	var rows []struct {
		DatasetEvent
		URI string
	}
	err := db.Table("dag_runs r").Select("e.*, d.uri").Joins("JOIN consumed_events c ON c.run_pk = r.id").
		Joins("JOIN dataset_events e ON e.id = c.event_id").Joins("JOIN datasets d ON d.id = e.dataset_id").
		Where("r.dag_id = ? AND r.run_id = ?", Text(dagID), Text(runID)).Order("e.id").Scan(&rows).Error
	events := make([]protocol.DatasetEvent, len(rows))
	for i, row := range rows {
		events[i] = protocol.DatasetEvent{
			URI: row.URI, Extra: json.RawMessage(row.Extra), SourceDagID: row.SourceDagID, SourceRunID: row.SourceRunID,
			SourceTaskID: row.SourceTaskID, SourceMapIndex: row.SourceMapIndex, Timestamp: row.CreatedAt,
		}
	}
	return events, err
}
