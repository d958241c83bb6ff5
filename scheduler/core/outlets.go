package core

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// How a task's success becomes events of assets.

// updateOutlets records an event for each outlet of a successful task, and those that it has added through aliases.
func (c *Core) updateOutlets(r *run, i *flow.Instance, result protocol.Result) error {
	if len(i.Task.Outlets)+len(result.Outlets)+len(result.OutletEvents)+len(result.OutletExtras) == 0 {
		return nil
	}
	newEvent := func(extra json.RawMessage) *record.DatasetEvent {
		return &record.DatasetEvent{
			Extra: objectText(extra), SourceDagID: r.DagID, SourceRunID: r.RunID, SourceTaskID: i.TaskID, SourceMapIndex: i.MapIndex,
		}
	}
	extras := map[string]json.RawMessage{} // by normal URI
	for uri, extra := range result.OutletExtras {
		extras[dag.NormalURI(uri)] = extra
	}
	for _, event := range result.OutletEvents {
		if event.Alias == "" {
			extras[c.assets.resolve(dag.AssetKey{Name: event.Name, URI: event.URI})] = event.Extra
		}
	}
	for _, edit := range c.outletsOf(i.Task, result) {
		uri := dag.NormalURI(edit.URI)
		edit.Event = newEvent(extras[uri])
		if err := c.recordEvent(edit, c.leavesOf(uri)); err != nil {
			return err
		}
	}
	for _, added := range groupByAliases(result.OutletEvents) {
		edit := record.AddDatasetEvent{
			URI:        added.URI,
			Event:      newEvent(added.Extra),
			Aliases:    added.aliases,
			AssetExtra: new(objectText(added.AssetExtra)),
		}
		if err := c.recordAliasEvent(added.Name, edit); err != nil {
			return err
		}
	}
	return nil
}

// outletsOf begins the edit of each outlet's event, in the order of their URIs.
func (c *Core) outletsOf(task *dag.Task, result protocol.Result) (edits []record.AddDatasetEvent) {
	keys := slices.Clone(result.Outlets)
	creates := map[dag.AssetKey]bool{}
	for _, outlet := range task.Outlets {
		creates[outlet.AssetKey] = outlet.Declares()
		if result.Outlets == nil {
			keys = append(keys, outlet.AssetKey)
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(result.OutletExtras)) {
		if key := (dag.AssetKey{URI: record.Text(uri)}); key.Check() == nil { // The runner has checked it.
			creates[key] = true
			keys = append(keys, key)
		}
	}
	seen := map[dag.AssetKey]bool{}
	for _, key := range keys {
		uri := c.assets.resolve(key)
		if uri != "" && !seen[key.Normal()] {
			seen[key.Normal()] = true
			edits = append(edits, record.AddDatasetEvent{URI: cmp.Or(key.URI, uri), OnlyIfKnown: !creates[key]})
		}
	}
	slices.SortStableFunc(edits, func(a, b record.AddDatasetEvent) int { return cmp.Compare(a.URI, b.URI) })
	return edits
}

// recordAliasEvent records an event that a task has added to aliases. Its asset takes the name that the task gave it, if any.
// Where a DAG's claim is in the way, the task means an inactive asset, whose event only the aliases' consumers hear of.
func (c *Core) recordAliasEvent(name string, edit record.AddDatasetEvent) error {
	pair := dag.AssetKey{Name: name, URI: edit.URI}.Normal()
	isActive := name == "" || c.assets.holds(pair)
	if !isActive && c.takeName(pair) {
		isActive = true
		c.edit(record.DescribeAsset{URI: edit.URI, Name: name, Extra: edit.AssetExtra})
	}
	var leaves []dag.AssetKey
	if isActive {
		leaves = c.leavesOf(pair.URI)
	}
	for _, alias := range edit.Aliases {
		leaves = append(leaves, dag.AssetKey{Alias: alias})
	}
	return c.recordEvent(edit, leaves)
}

// aliasEvent is an event with all the aliases that it was added to.
type aliasEvent struct {
	protocol.OutletEvent
	aliases []string
}

// groupByAliases picks out the events that were added to aliases. As in Airflow, those that are alike but for the alias are one.
func groupByAliases(events []protocol.OutletEvent) (grouped []aliasEvent) {
	type likeness struct{ name, uri, assetExtra, extra string }
	positions := map[likeness]int{}
	for _, event := range events {
		if event.Alias == "" {
			continue
		}
		event.URI = cmp.Or(event.URI, event.Name)
		like := likeness{event.Name, dag.NormalURI(event.URI), withSortedKeys(event.AssetExtra), withSortedKeys(event.Extra)}
		at, found := positions[like]
		if !found {
			at = len(grouped)
			positions[like] = at
			grouped = append(grouped, aliasEvent{OutletEvent: event})
		}
		if !slices.Contains(grouped[at].aliases, event.Alias) {
			grouped[at].aliases = append(grouped[at].aliases, event.Alias)
		}
	}
	return grouped
}

// objectText returns an extra as it is stored, with an empty object for none.
func objectText(extra json.RawMessage) string {
	if len(extra) == 0 || string(extra) == "null" {
		return "{}"
	}
	return record.Text(string(extra))
}

// withSortedKeys writes equal extras alike.
func withSortedKeys(extra json.RawMessage) string {
	decoder := json.NewDecoder(bytes.NewReader([]byte(objectText(extra))))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return string(extra)
	}
	sorted, _ := json.Marshal(value) // It has just been decoded.
	return string(sorted)
}
