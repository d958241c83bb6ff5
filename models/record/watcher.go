package record

import "time"

// AssetWatcher is a dag.Watcher of a DAG's latest version.
type AssetWatcher struct {
	ID           int64
	DagID        string
	DatasetID    int64
	Name         string
	TriggerClass string
	TriggerKey   string
	CreatedAt    time.Time
}
