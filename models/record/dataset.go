package record

import (
	"time"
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
