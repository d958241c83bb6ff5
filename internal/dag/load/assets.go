package load

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag"
)

// assetForms lists the keys that may share an object: in a condition, a reference, an alias and an asset.
var assetForms = [][]string{{"all"}, {"any"}, {"ref"}, {"alias", "group"}, {"name", "uri", "group", "extra"}}

// checkAssets checks what a schema cannot say of an asset, or of a list or condition of them.
func (l *loader) checkAssets(n *node) {
	switch {
	case n == nil || isNull(n):
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			l.checkAssets(item)
		}
	case n.Kind == yaml.MappingNode:
		l.checkAssetObject(n)
	case len(n.Value) > dag.MaxURILength:
		l.fail(n, "an asset's URI, name or group may have at most %d characters", dag.MaxURILength)
	}
}

func (l *loader) checkAssetObject(object *node) {
	var keys []string
	for key, value := range pairs(object) {
		isKnown := slices.ContainsFunc(assetForms, func(form []string) bool { return slices.Contains(form, key.Value) })
		if !isKnown {
			return // The schema has reported it.
		}
		if key.Value != "extra" {
			l.checkAssets(value)
		}
		if !isNull(value) {
			keys = append(keys, key.Value)
		}
	}
	holdsAll := func(form []string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(form, key) })
	}
	onlyDescribes := !slices.ContainsFunc(keys, func(key string) bool { return key != "group" && key != "extra" })
	switch {
	case !slices.ContainsFunc(assetForms, holdsAll):
		l.fail(object,
			"%s cannot be in one object: write {name, uri, group, extra}, {ref}, {alias, group}, or in a schedule {all} or {any}",
			strings.Join(keys, " and "))
	case len(keys) > 0 && onlyDescribes:
		l.fail(object, "an asset needs a name or a uri")
	}
}

// checkWatchers refuses them where there is no file to run their triggers from.
func (l *loader) checkWatchers(root *node) {
	l.scope = ""
	if len(l.dag.Watchers) > 0 && (!l.dag.IsAirflow3() || !strings.HasSuffix(l.file, ".py")) {
		l.fail(field(root, "watchers"), "watchers are for Airflow 3 files: post the asset's events to the API")
	}
}

// uniqueAssets drops the repeats of a list, keeps its order, and turns an empty list into nil.
func uniqueAssets(assets []dag.Asset) (kept []dag.Asset) {
	seen := map[dag.AssetKey]bool{}
	for _, asset := range assets {
		if !seen[asset.AssetKey] {
			seen[asset.AssetKey] = true
			kept = append(kept, asset)
		}
	}
	return kept
}
