package models

import "time"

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
