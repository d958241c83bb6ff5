package record

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Dataset is an asset: a URI that some DAG has named, or some task has updated through an alias.
type Dataset struct {
	ID int64
	// URI is as it was first written, and NormalURI as assets are compared. Only rows of release 0.1.0 may share the latter.
	URI, NormalURI string
	// Name is NormalURI unless the asset was given another.
	Name       string
	AssetGroup string
	Extra      *string // a JSON object
	CreatedAt  time.Time
}

// IsNamed reports whether the asset has a name other than its URI.
func (d Dataset) IsNamed() bool { return d.Name != d.NormalURI }

// Describe returns the asset as a task sees it.
func (d Dataset) Describe() protocol.Asset {
	extra := cmp.Or(d.Extra, new("{}"))
	return protocol.Asset{ID: d.ID, Name: d.Name, URI: d.NormalURI, Group: d.AssetGroup, Extra: json.RawMessage(*extra)}
}

// AssetAlias is a name for the assets that tasks choose as they run.
type AssetAlias struct {
	ID         int64
	Name       string
	AssetGroup string
}

// TableName is GORM's way to name the table, whose own plural would be wrong.
func (AssetAlias) TableName() string { return "asset_aliases" }

// AliasAsset says that an asset has been updated through an alias.
type AliasAsset struct {
	AliasID   int64 `gorm:"primaryKey;autoIncrement:false"`
	DatasetID int64 `gorm:"primaryKey;autoIncrement:false"`
}

// AliasEvent says that an event was added through an alias.
type AliasEvent struct {
	AliasID int64 `gorm:"primaryKey;autoIncrement:false"`
	EventID int64 `gorm:"primaryKey;autoIncrement:false"`
}

// AssetInlet ties an asset to a task that reads it.
type AssetInlet struct {
	DagID     string `gorm:"primaryKey"`
	TaskID    string `gorm:"primaryKey"`
	DatasetID int64  `gorm:"primaryKey;autoIncrement:false"`
	CreatedAt time.Time
}

// ScheduleReference is a part of a DAG's schedule that stands for other assets at other times: a reference or an alias.
type ScheduleReference struct {
	ID     int64
	DagID  string
	Kind   string
	Target string
}

// The kinds of ScheduleReference. Its Target is a name, a normal URI or an alias.
const (
	ByName  = "name"
	ByURI   = "uri"
	ByAlias = "alias"
)

// NamedAssets is what a version of a DAG names.
type NamedAssets struct {
	// Datasets holds URIs by the task that updates them, and under "" those that schedule the DAG.
	Datasets map[string][]string
	// Inlets holds URIs by the task that reads them.
	Inlets map[string][]string
	// Aliases holds the group of each alias, or "" if it is given none.
	Aliases    map[string]string
	References []ScheduleReference
	Watchers   []dag.Watcher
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
