package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models/record"
)

// As in Airflow 3, a name belongs to one asset, and so does a URI. Active DAGs claim pairs of the two. Of two claims that
// disagree, the one that holds keeps holding for as long as a DAG makes it. The other is inactive until then: it schedules
// nothing, and a task that has it as an inlet or outlet fails. So a name can be changed one upload at a time.

// assetConflictWarning is Airflow's type of the warning about an inactive asset.
const assetConflictWarning = "asset conflict"

// assetNames knows which name goes with which URI. Its keys and URIs are normal ones.
type assetNames struct {
	// byURI and byName hold the stored pairs, but for those whose name is the URI, as that of every other asset is.
	byURI, byName map[string]string
	claims        map[dag.AssetKey]*nameClaim
	// inactive holds the claims that did not hold when they were made, until settleAssets finds that they do.
	inactive map[dag.AssetKey]bool
}

// nameClaim is a pair that active DAGs declare.
type nameClaim struct {
	asset  dag.Asset // as the last of them describes it
	dagIDs map[string]bool
}

func (n *assetNames) nameOf(uri string) string { return cmp.Or(n.byURI[uri], uri) }

// uriOf returns the URI of the asset that has a name, or "" if none can have it.
func (n *assetNames) uriOf(name string) string {
	if uri := n.byName[name]; uri != "" || n.byURI[name] != "" {
		return uri
	}
	return name
}

func (n *assetNames) holds(pair dag.AssetKey) bool {
	return n.nameOf(pair.URI) == pair.Name && n.uriOf(pair.Name) == pair.URI
}

// rival returns the claim that keeps a pair from holding.
func (n *assetNames) rival(pair dag.AssetKey) (dag.AssetKey, bool) {
	for _, other := range []dag.AssetKey{{Name: pair.Name, URI: n.uriOf(pair.Name)}, {Name: n.nameOf(pair.URI), URI: pair.URI}} {
		if other != pair && n.claims[other] != nil && n.holds(other) {
			return other, true
		}
	}
	return dag.AssetKey{}, false
}

// conflict says why a claim is inactive, or returns "". A pair that no DAG claims any more is not held against the runs of
// earlier versions, and stands for its URI.
func (n *assetNames) conflict(key dag.AssetKey) string {
	if len(n.inactive) == 0 {
		return ""
	}
	pair := key.Normal()
	other, found := n.rival(pair)
	if !n.inactive[pair] || !found {
		return ""
	}
	cause := fmt.Sprintf("its name belongs to the URI %q", other.URI)
	if other.URI == pair.URI {
		cause = fmt.Sprintf("its URI has the name %q", other.Name)
	}
	return fmt.Sprintf("the asset with the name %q and the URI %q is inactive, since %s in another declaration; "+
		"give both the same name and URI, or use a reference", pair.Name, pair.URI, cause)
}

// resolve returns the normal URI of the asset that a key means now, or "" for none. An alias means none.
func (n *assetNames) resolve(key dag.AssetKey) string {
	switch {
	case key.Alias != "" || n.conflict(key) != "":
		return ""
	case key.URI == "":
		return n.uriOf(key.Name)
	}
	return dag.NormalURI(key.URI)
}

func (n *assetNames) set(uri, name string) {
	delete(n.byName, n.byURI[uri])
	delete(n.byURI, uri)
	if name != uri {
		put(&n.byURI, uri, name)
		put(&n.byName, name, uri)
	}
}

func (n *assetNames) claim(document *dag.DAG) {
	for asset := range document.Assets() {
		if !asset.ClaimsName() {
			continue
		}
		pair := asset.Normal()
		if n.claims[pair] == nil {
			put(&n.claims, pair, &nameClaim{})
		}
		n.claims[pair].asset = asset
		put(&n.claims[pair].dagIDs, document.ID, true)
		if !n.holds(pair) {
			put(&n.inactive, pair, true)
		}
	}
}

func (n *assetNames) release(document *dag.DAG) {
	for asset := range document.Assets() {
		if !asset.ClaimsName() {
			continue
		}
		pair := asset.Normal()
		claim := n.claims[pair]
		if claim == nil {
			continue
		}
		delete(claim.dagIDs, document.ID)
		if len(claim.dagIDs) == 0 {
			delete(n.claims, pair)
			delete(n.inactive, pair)
		}
	}
}

// takeName makes a pair hold, unless it has a rival. An asset that had the name goes by its URI from then on.
func (c *Core) takeName(pair dag.AssetKey) bool {
	if _, found := c.assets.rival(pair); found {
		return false
	}
	if former := c.assets.byName[pair.Name]; former != "" && former != pair.URI {
		c.assets.set(former, former)
		c.edit(record.DescribeAsset{URI: former, Name: former})
	}
	c.assets.set(pair.URI, pair.Name)
	return true
}

// settleAssets follows uploads and deletions of DAGs, once they are all made. It activates the claims that have no rival,
// stores what the uploaded DAGs say of their assets, and warns of what stays inactive.
func (c *Core) settleAssets(uploaded []*dagState) {
	described := map[string]dag.Asset{} // by normal URI
	warned := map[string]bool{}
	inOrder := func(a, b dag.AssetKey) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.URI, b.URI)) }
	for _, pair := range slices.SortedFunc(maps.Keys(c.assets.inactive), inOrder) {
		claim := c.assets.claims[pair]
		if c.takeName(pair) {
			delete(c.assets.inactive, pair)
			described[pair.URI] = claim.asset
		}
		maps.Copy(warned, claim.dagIDs)
	}
	for _, d := range uploaded {
		for asset := range d.latest.document.Assets() {
			if asset.Declares() && !asset.IsBareURI() && c.assets.conflict(asset.AssetKey) == "" {
				described[dag.NormalURI(asset.URI)] = asset
			}
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(described)) {
		asset := described[uri]
		extra := record.Text(cmp.Or(string(asset.Extra), "{}"))
		c.edit(record.DescribeAsset{
			URI: asset.URI, Name: c.assets.nameOf(uri), Group: cmp.Or(asset.Group, dag.DefaultAssetGroup), Extra: &extra,
		})
	}
	for _, id := range slices.Sorted(maps.Keys(warned)) {
		c.warnOfConflicts(c.dags[id])
		c.setScheduleTimer(c.dags[id]) // An asset that has become active may have queued events.
	}
}

func (c *Core) warnOfConflicts(d *dagState) {
	var warnings []record.DAGWarning
	for _, conflict := range c.assetConflicts(d) {
		warning := record.DAGWarning{DagID: d.DagID, WarningType: assetConflictWarning, Message: conflict, CreatedAt: c.now}
		warnings = append(warnings, warning)
	}
	c.edit(record.DeleteWarnings{DagID: d.DagID, Type: assetConflictWarning})
	c.edit(record.AddWarnings{Warnings: warnings})
}

// assetConflicts says why each of a DAG's inactive assets is so.
func (c *Core) assetConflicts(d *dagState) (conflicts []string) {
	for asset := range d.latest.document.Assets() {
		if conflict := c.assets.conflict(asset.AssetKey); conflict != "" {
			conflicts = append(conflicts, conflict)
		}
	}
	return distinct(conflicts)
}

// inactiveAsset says why a task may not run, if one of its inlets or outlets is inactive.
func (c *Core) inactiveAsset(task *dag.Task) string {
	for _, assets := range [][]dag.Asset{task.Inlets, task.Outlets} {
		for _, asset := range assets {
			if conflict := c.assets.conflict(asset.AssetKey); conflict != "" {
				return conflict
			}
		}
	}
	return ""
}
