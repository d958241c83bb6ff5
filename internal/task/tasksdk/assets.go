package tasksdk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// assetLookup has the fields of any message that asks about assets.
type assetLookup struct {
	Name      string     `json:"name"`
	URI       string     `json:"uri"`
	Alias     string     `json:"alias_name"`
	After     *time.Time `json:"after"`
	Before    *time.Time `json:"before"`
	Limit     int        `json:"limit"`
	Ascending bool       `json:"ascending"`
}

func (m assetLookup) key() protocol.AssetKey {
	return protocol.AssetKey{Name: m.Name, URI: m.URI, Alias: m.Alias}
}

func (s *Session) assetHandlers() Handlers {
	return Handlers{
		"GetAssetByName":            Handle(s.getAsset),
		"GetAssetByUri":             Handle(s.getAsset),
		"GetAssetsByAlias":          Handle(s.getAssetsOfAlias),
		"GetAssetEventByAsset":      Handle(s.getEvents),
		"GetAssetEventByAssetAlias": Handle(s.getEvents),
		// The scheduler fails a task that has an inactive asset before it is launched.
		"ValidateInletsAndOutlets": func(context.Context, json.RawMessage) (Reply, error) {
			return Reply{"type": "InactiveAssetsResult"}, nil
		},
	}
}

func describeAsset(asset protocol.Asset) Reply {
	return Reply{"type": "AssetResult", "name": asset.Name, "uri": asset.URI, "group": asset.Group, "extra": orObject(asset.Extra)}
}

func (s *Session) getAsset(ctx context.Context, m assetLookup) (Reply, error) {
	found, err := s.Source.Assets(ctx, m.key())
	if len(found) == 0 {
		return ErrorReply("ASSET_NOT_FOUND", map[string]any{"name": orNone(m.Name), "uri": orNone(m.URI)}), err
	}
	return describeAsset(found[0]), err
}

func (s *Session) getAssetsOfAlias(ctx context.Context, m assetLookup) (Reply, error) {
	found, err := s.Source.Assets(ctx, m.key())
	assets := make([]Reply, len(found))
	for i, asset := range found {
		assets[i] = describeAsset(asset)
	}
	return Reply{"type": "AssetsByAliasResult", "assets": assets}, err
}

// describeEvent gives what the SDK's two forms of an event share.
func (s *Session) describeEvent(event protocol.DatasetEvent) Reply {
	if event.SourceRunID != "" { // Its extra may hold the text of that run's trigger.
		s.noteRead(event.SourceDagID, event.SourceRunID)
	}
	return Reply{
		"timestamp": event.Timestamp, "extra": orObject(event.Extra), "source_dag_id": orNone(event.SourceDagID),
		"source_run_id": orNone(event.SourceRunID), "source_task_id": orNone(event.SourceTaskID), "source_map_index": event.SourceMapIndex,
	}
}

func (s *Session) getEvents(ctx context.Context, m assetLookup) (Reply, error) {
	found, err := s.Source.AssetEvents(ctx, protocol.AssetEventQuery{
		AssetKey: m.key(), After: m.After, Before: m.Before, Descending: !m.Ascending, Limit: m.Limit,
	})
	events := make([]Reply, len(found))
	for i, event := range found {
		runs := make([]Reply, len(event.CreatedRuns))
		for j, run := range event.CreatedRuns {
			runs[j] = Reply{
				"dag_id": run.DagID, "run_id": run.RunID, "state": run.State, "logical_date": run.LogicalDate,
				"start_date": cmp.Or(run.StartDate, &run.RunAfter), "end_date": run.EndDate,
				"data_interval_start": run.DataIntervalStart, "data_interval_end": run.DataIntervalEnd,
			}
			if s.dialect.hasPartitions() {
				runs[j]["partition_key"] = nil
			}
		}
		events[i] = s.describeEvent(event)
		events[i]["id"], events[i]["asset"], events[i]["created_dagruns"] = event.ID, describeAsset(event.Asset), runs
	}
	return Reply{"type": "AssetEventsResult", "asset_events": events}, err
}

// consumedEvents returns the events that triggered a run.
func (s *Session) consumedEvents(ctx context.Context, run protocol.Run) ([]Reply, error) {
	if s.runType(run) != "asset_triggered" {
		return []Reply{}, nil
	}
	found, err := s.Source.DatasetEvents(ctx, run.DagID, run.RunID)
	events := make([]Reply, len(found))
	for i, event := range found {
		aliases := make([]Reply, len(event.SourceAliases))
		for j, name := range event.SourceAliases {
			aliases[j] = Reply{"name": name}
		}
		events[i] = s.describeEvent(event)
		events[i]["asset"] = Reply{"name": event.Asset.Name, "uri": event.Asset.URI, "extra": orObject(event.Asset.Extra)}
		events[i]["source_aliases"] = aliases
	}
	return events, err
}

func orObject(value json.RawMessage) json.RawMessage {
	if len(value) == 0 || string(value) == "null" {
		return json.RawMessage("{}")
	}
	return value
}

// outlets is what the message SucceedTask says of assets.
type outlets struct {
	Outlets []struct {
		Type string `json:"type"`
		Name string `json:"name"`
		URI  string `json:"uri"`
	} `json:"task_outlets"`
	Events []struct {
		Asset        assetLookup     `json:"dest_asset_key"`
		AssetExtra   json.RawMessage `json:"dest_asset_extra"`
		Alias        string          `json:"source_alias_name"`
		Extra        json.RawMessage `json:"extra"`
		PartitionKey string          `json:"partition_key"`
	} `json:"outlet_events"`
}

func (o outlets) translate() (keys []protocol.AssetKey, events []protocol.OutletEvent, err error) {
	keys = []protocol.AssetKey{}
	for _, outlet := range o.Outlets {
		key := protocol.AssetKey{Name: outlet.Name, URI: outlet.URI, Ref: outlet.Type != "Asset"}
		if outlet.Type == "AssetAlias" {
			key = protocol.AssetKey{Alias: outlet.Name}
		}
		keys = append(keys, key)
	}
	for _, event := range o.Events {
		if event.PartitionKey != "" {
			return nil, nil, errors.New("the task gives an asset's event a partition key, and Baram does not have Airflow's partitions")
		}
		events = append(events, protocol.OutletEvent{
			Name: event.Asset.Name, URI: event.Asset.URI, Alias: event.Alias, AssetExtra: event.AssetExtra, Extra: event.Extra,
		})
	}
	return keys, events, nil
}
