package circles

import (
	"cmp"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/bundle"
)

// Assets knows what names and aliases stand for. Its URIs are normal ones.
type Assets struct {
	names, uris map[string]string // by URI, and by name
	// Aliased holds the URIs of the assets that have been updated through each alias so far.
	Aliased map[string][]string
}

// NewAssets starts from the stored names, by URI, and adds those that uploaded DAGs give.
func NewAssets(stored map[string]string, dags []bundle.DAG) *Assets {
	a := &Assets{names: map[string]string{}, uris: map[string]string{}, Aliased: map[string][]string{}}
	for uri, name := range stored {
		a.names[uri], a.uris[name] = name, uri
	}
	for _, d := range dags {
		for asset := range d.Assets() {
			if asset.ClaimsName() {
				uri := dag.NormalURI(asset.URI)
				a.names[uri], a.uris[asset.Name] = asset.Name, uri
			}
		}
	}
	return a
}

func (a *Assets) nodeOf(key dag.AssetKey) node {
	if key.Alias != "" {
		return node{key.Alias, aliasNode}
	}
	return node{cmp.Or(dag.NormalURI(key.URI), a.uris[key.Name], key.Name), assetNode}
}

// updatedBy lists the assets and aliases that a DAG's tasks can update, with repeats.
func (a *Assets) updatedBy(d *dag.DAG) (nodes []node) {
	seen := map[dag.AssetKey]bool{}
	for _, task := range d.Tasks {
		for _, outlet := range task.Outlets {
			if seen[outlet.AssetKey] {
				continue
			}
			seen[outlet.AssetKey] = true
			nodes = append(nodes, a.nodeOf(outlet.AssetKey))
			for _, uri := range a.Aliased[outlet.Alias] {
				nodes = append(nodes, node{uri, assetNode})
			}
		}
	}
	return nodes
}

// Updated lists the URIs, names and aliases by which a schedule can wait for a DAG's tasks, with repeats.
func (a *Assets) Updated(d *dag.DAG) (targets []string) {
	for _, updated := range a.updatedBy(d) {
		targets = append(targets, updated.name)
		if name := a.names[updated.name]; name != "" && updated.kind == assetNode {
			targets = append(targets, name)
		}
	}
	return targets
}
