package protocol

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/dag"
)

// AssetKey names an asset by its name, its URI or both, or names an alias.
type AssetKey = dag.AssetKey

// Asset is an asset as Airflow 3 knows it: its URI is the normal one, and is also its name if it was given none.
type Asset struct {
	ID    int64           `json:"id"`
	Name  string          `json:"name"`
	URI   string          `json:"uri"`
	Group string          `json:"group"`
	Extra json.RawMessage `json:"extra"`
}

// DatasetEvent records that an asset was updated.
type DatasetEvent struct {
	ID int64 `json:"id,omitempty"`
	// URI is the asset's, as it was first written.
	URI            string          `json:"uri"`
	Asset          Asset           `json:"asset,omitzero"`
	Extra          json.RawMessage `json:"extra"`
	SourceDagID    string          `json:"source_dag_id,omitempty"`
	SourceRunID    string          `json:"source_run_id,omitempty"`
	SourceTaskID   string          `json:"source_task_id,omitempty"`
	SourceMapIndex int             `json:"source_map_index"`
	SourceAliases  []string        `json:"source_aliases,omitempty"`
	Timestamp      time.Time       `json:"timestamp"`
	// CreatedRuns are the runs that consumed the event, without their conf. Only Source.AssetEvents fills them in.
	CreatedRuns []Run `json:"created_runs,omitempty"`
}

// Respell gives each event the URI that a DAG's Spellings have for its asset.
func Respell(events []DatasetEvent, spellings map[string]string) {
	for i, event := range events {
		events[i].URI = cmp.Or(spellings[dag.NormalURI(event.URI)], event.URI)
	}
}

// AssetEventQuery selects the events of an asset, or those that were added through an alias. They come oldest first.
type AssetEventQuery struct {
	AssetKey
	// After and Before include the time that they name.
	After      *time.Time `json:"after,omitempty"`
	Before     *time.Time `json:"before,omitempty"`
	Descending bool       `json:"descending,omitempty"`
	Limit      int        `json:"limit,omitempty"`
}

// OutletEvent is what a successful task says of one update. Without Alias it gives the extra of an outlet's event, and
// with Alias it adds an event, for an asset that need not exist yet.
type OutletEvent struct {
	Name  string `json:"name,omitempty"`
	URI   string `json:"uri,omitempty"`
	Alias string `json:"alias,omitempty"`
	// AssetExtra is the extra of the asset, should the event create it.
	AssetExtra json.RawMessage `json:"asset_extra,omitempty"`
	Extra      json.RawMessage `json:"extra,omitempty"`
}

// CheckOutlets refuses outlets and events that cannot be stored.
func CheckOutlets(outlets []AssetKey, events []OutletEvent) error {
	for _, key := range outlets {
		if err := key.Check(); err != nil {
			return err
		}
	}
	for _, event := range events {
		err := cmp.Or(
			AssetKey{Name: event.Name, URI: event.URI}.Check(),
			AssetKey{Name: event.Name, URI: event.URI, Alias: event.Alias}.Check(),
		)
		if err != nil {
			return err
		}
	}
	return nil
}
