package dag

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// MaxURILength is the most bytes in the URI, name or group of an asset or alias. PostgreSQL's index holds little more.
const MaxURILength = 2500

// DefaultAssetGroup is the group of an asset or alias that is given none.
const DefaultAssetGroup = "asset"

// AssetKey is one way to name assets:
//   - URI alone is the asset with that URI, whatever its name.
//   - Name and URI are that asset too, and claim the name for it.
//   - Ref, with Name or URI, is whichever asset has that at the time. It creates none.
//   - Alias stands for the assets that tasks update through it.
type AssetKey struct {
	Name  string `json:"name,omitempty"`
	URI   string `json:"uri,omitempty"`
	Alias string `json:"alias,omitempty"`
	Ref   bool   `json:"ref,omitempty"`
}

// Declares reports whether the key creates its asset, unlike a reference or an alias.
func (k AssetKey) Declares() bool { return k.URI != "" && !k.Ref }

// ClaimsName reports whether the key ties a name to a URI.
func (k AssetKey) ClaimsName() bool { return k.Name != "" && k.URI != "" }

// Normal returns the key with the URI by which assets are compared.
func (k AssetKey) Normal() AssetKey {
	k.URI = NormalURI(k.URI)
	return k
}

// Check refuses a key that cannot be stored.
func (k AssetKey) Check() error {
	if k.Name+k.URI+k.Alias == "" {
		return errors.New("an asset needs a URI or a name")
	}
	for _, text := range []string{k.Name, k.URI, k.Alias} {
		if len(text) > MaxURILength {
			return fmt.Errorf("an asset's URI or name may have at most %d characters, unlike %.100q", MaxURILength, text)
		}
		if strings.ContainsRune(text, 0) {
			return fmt.Errorf("an asset's URI or name must not hold a NUL character, unlike %.100q", text)
		}
	}
	return nil
}

// Asset is an asset, a reference or an alias as a document has it.
type Asset struct {
	AssetKey
	Group string
	Extra json.RawMessage // an object
}

type assetObject struct {
	Name  string          `json:"name,omitempty"`
	URI   string          `json:"uri,omitempty"`
	Ref   *AssetKey       `json:"ref,omitempty"`
	Alias string          `json:"alias,omitempty"`
	Group string          `json:"group,omitempty"`
	Extra json.RawMessage `json:"extra,omitempty"`
}

// IsBareURI reports whether the document says nothing of the asset but its URI.
func (a Asset) IsBareURI() bool {
	return a.Declares() && a.Name == "" && a.Group == "" && a.Extra == nil
}

// MarshalJSON writes a bare URI as a string, and anything else as an object.
func (a Asset) MarshalJSON() ([]byte, error) {
	switch {
	case a.IsBareURI():
		return rawjson.Marshal(a.URI)
	case a.Ref:
		return rawjson.Marshal(assetObject{Ref: &AssetKey{Name: a.Name, URI: a.URI}})
	}
	return rawjson.Marshal(assetObject{Name: a.Name, URI: a.URI, Alias: a.Alias, Group: a.Group, Extra: a.Extra})
}

// UnmarshalJSON reads either form. As in Airflow, an asset that has only a name has it as its URI too.
func (a *Asset) UnmarshalJSON(raw []byte) error {
	*a = Asset{}
	if raw[0] == '"' {
		return json.Unmarshal(raw, &a.URI)
	}
	var object assetObject
	if err := json.Unmarshal(raw, &object); err != nil {
		return err
	}
	if object.Ref != nil {
		a.AssetKey = AssetKey{Name: object.Ref.Name, URI: object.Ref.URI, Ref: true}
		return nil
	}
	a.AssetKey = AssetKey{Name: object.Name, URI: cmp.Or(object.URI, object.Name), Alias: object.Alias}
	a.Group = object.Group
	if string(object.Extra) != "{}" {
		a.Extra = object.Extra
	}
	return nil
}

// DatasetCondition is one asset, reference or alias, or all or any of several conditions.
type DatasetCondition struct {
	Asset
	All []DatasetCondition
	Any []DatasetCondition
}

// IsLeaf reports whether the condition is its Asset.
func (c DatasetCondition) IsLeaf() bool { return c.AssetKey != AssetKey{} }

// Met reports whether the condition holds when updated tells which of its leaves have new events.
func (c DatasetCondition) Met(updated func(AssetKey) bool) bool {
	if c.IsLeaf() {
		return updated(c.AssetKey)
	}
	for _, one := range c.Any {
		if one.Met(updated) {
			return true
		}
	}
	for _, each := range c.All {
		if !each.Met(updated) {
			return false
		}
	}
	return len(c.All) > 0
}

func (c DatasetCondition) appendLeaves(leaves []Asset) []Asset {
	if c.IsLeaf() {
		return append(leaves, c.Asset)
	}
	for _, parts := range [][]DatasetCondition{c.All, c.Any} {
		for _, part := range parts {
			leaves = part.appendLeaves(leaves)
		}
	}
	return leaves
}

type datasetRule struct {
	All []DatasetCondition `json:"all,omitempty"`
	Any []DatasetCondition `json:"any,omitempty"`
}

// MarshalJSON writes a leaf as its Asset, and any other condition as an object with all or any.
func (c DatasetCondition) MarshalJSON() ([]byte, error) {
	if c.IsLeaf() {
		return c.Asset.MarshalJSON()
	}
	return rawjson.Marshal(datasetRule{c.All, c.Any})
}

// UnmarshalJSON also reads a bare list as all.
func (c *DatasetCondition) UnmarshalJSON(raw []byte) error {
	*c = DatasetCondition{}
	switch raw[0] {
	case '"':
		return c.Asset.UnmarshalJSON(raw)
	case '[':
		return json.Unmarshal(raw, &c.All)
	}
	var rule datasetRule
	if err := json.Unmarshal(raw, &rule); err != nil {
		return err
	}
	if rule.All == nil && rule.Any == nil {
		return c.Asset.UnmarshalJSON(raw)
	}
	c.All, c.Any = rule.All, rule.Any
	return nil
}

// ScheduledBy lists the assets, references and aliases in the DAG's schedule, with repeats.
func (d *DAG) ScheduledBy() []Asset {
	if d.Schedule.Datasets == nil {
		return nil
	}
	return d.Schedule.Datasets.appendLeaves(nil)
}

// Assets yields all that the DAG's schedule, inlets and outlets name, with repeats.
func (d *DAG) Assets() iter.Seq[Asset] {
	return func(yield func(Asset) bool) {
		yieldAll := func(assets []Asset) bool {
			for _, asset := range assets {
				if !yield(asset) {
					return false
				}
			}
			return true
		}
		if !yieldAll(d.ScheduledBy()) {
			return
		}
		for _, task := range d.Tasks {
			if !yieldAll(task.Inlets) || !yieldAll(task.Outlets) {
				return
			}
		}
	}
}

// Spellings holds, by normal URI, how the DAG's schedule writes each. Its tasks look their events up by that.
func (d *DAG) Spellings() map[string]string {
	spellings := map[string]string{}
	for _, asset := range d.ScheduledBy() {
		spellings[NormalURI(asset.URI)] = asset.URI
	}
	return spellings
}
