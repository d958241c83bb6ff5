package models

import (
	"cmp"
	"maps"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models/record"
)

// The scheduler's edits of assets, aliases and their events.

// addAssetReferences stores what a DAG's new version names, and creates the assets and aliases that are new.
func (t *Tx) addAssetReferences(dagID string, named record.NamedAssets) error {
	var references []record.DatasetReference
	var inlets []record.AssetInlet
	err := t.eachDatasetID(named.Datasets, func(taskID string, id int64) {
		references = append(references, record.DatasetReference{DagID: dagID, TaskID: taskID, DatasetID: id})
	})
	if err != nil {
		return err
	}
	err = t.eachDatasetID(named.Inlets, func(taskID string, id int64) {
		inlets = append(inlets, record.AssetInlet{DagID: dagID, TaskID: taskID, DatasetID: id})
	})
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(named.Aliases)) {
		if _, err := t.aliasID(name, named.Aliases[name]); err != nil {
			return err
		}
	}
	if err := Insert(t, references); err != nil {
		return err
	}
	if err := Insert(t, inlets); err != nil {
		return err
	}
	if err := t.addWatchers(dagID, named.Watchers); err != nil {
		return err
	}
	return Insert(t, slices.Clone(named.References))
}

// eachDatasetID visits each task's assets once, however many ways it spells them.
func (t *Tx) eachDatasetID(urisByTask map[string][]string, visit func(taskID string, id int64)) error {
	for _, taskID := range slices.Sorted(maps.Keys(urisByTask)) {
		seen := map[int64]bool{}
		for _, uri := range urisByTask[taskID] {
			dataset, err := t.dataset(uri, nil)
			if err != nil {
				return err
			}
			if !seen[dataset.ID] {
				seen[dataset.ID] = true
				visit(taskID, dataset.ID)
			}
		}
	}
	return nil
}

// dataset returns the asset of a URI, which it creates with an extra if it is new.
func (t *Tx) dataset(uri string, extra *string) (*record.Dataset, error) {
	normal := dag.NormalURI(uri)
	dataset, err := findByURI(t.DB.Omit("extra"), uri)
	switch {
	case err != nil:
		return nil, err
	case dataset == nil:
		dataset = &record.Dataset{URI: uri, NormalURI: normal, Name: normal, AssetGroup: dag.DefaultAssetGroup, Extra: extra}
		return dataset, t.DB.Create(dataset).Error
	case dataset.NormalURI == "": // During an upgrade, a leader that knows no names has created it.
		return dataset, t.DB.Model(dataset).Updates(record.Dataset{NormalURI: normal, Name: normal}).Error
	}
	return dataset, nil
}

// aliasID creates the alias if it is new. An empty group leaves the one that it has.
func (t *Tx) aliasID(name, group string) (int64, error) {
	alias := record.AssetAlias{Name: name, AssetGroup: cmp.Or(group, dag.DefaultAssetGroup)}
	err := t.DB.Where("name = ?", name).FirstOrCreate(&alias).Error
	if err == nil && group != "" && group != alias.AssetGroup {
		err = t.DB.Model(&alias).Update("asset_group", group).Error
	}
	return alias.ID, err
}

// forgetUnscheduled drops the queued events of the assets that no longer schedule a DAG.
func (t *Tx) forgetUnscheduled(dagID string) error {
	ofDAG := func(db *gorm.DB) *gorm.DB { return db.Where("dag_id = ?", dagID) }
	return t.DB.Exec(`DELETE FROM queued_events WHERE dag_id = ? AND NOT EXISTS (
		SELECT 1 FROM dataset_events e WHERE e.id = queued_events.event_id AND e.dataset_id IN (?))`,
		dagID, scheduling(t.DB, ofDAG)).Error
}

func (t *Tx) describeAsset(edit record.DescribeAsset) error {
	if _, err := t.dataset(edit.URI, edit.Extra); err != nil {
		return err
	}
	changes := record.Dataset{Name: edit.Name, AssetGroup: edit.Group, Extra: edit.Extra}
	return t.DB.Model(&record.Dataset{}).Where("normal_uri = ?", dag.NormalURI(edit.URI)).Updates(changes).Error
}

func (t *Tx) addDatasetEvent(edit record.AddDatasetEvent) error {
	if edit.OnlyIfKnown {
		known, err := findByURI(t.DB.Omit("extra"), edit.URI)
		if err != nil || known == nil {
			return err
		}
	}
	dataset, err := t.dataset(edit.URI, edit.AssetExtra)
	if err != nil {
		return err
	}
	edit.Event.ID = 0
	edit.Event.DatasetID = dataset.ID
	if err := t.DB.Create(edit.Event).Error; err != nil {
		return err
	}
	for _, name := range edit.Aliases {
		if err := t.addToAlias(name, edit.Event); err != nil {
			return err
		}
	}
	var queued []record.QueuedEvent
	for _, dagID := range edit.Consumers {
		queued = append(queued, record.QueuedEvent{DagID: dagID, EventID: edit.Event.ID})
	}
	return Insert(t, queued)
}

func (t *Tx) addToAlias(name string, event *record.DatasetEvent) error {
	aliasID, err := t.aliasID(name, "")
	if err != nil {
		return err
	}
	err = t.DB.Clauses(clause.OnConflict{DoNothing: true}).Create(&record.AliasAsset{AliasID: aliasID, DatasetID: event.DatasetID}).Error
	if err != nil {
		return err
	}
	return t.DB.Create(&record.AliasEvent{AliasID: aliasID, EventID: event.ID}).Error
}

func (t *Tx) consumeEvents(edit record.ConsumeEvents) error {
	err := t.DB.Exec("INSERT INTO consumed_events (run_pk, event_id) SELECT r.id, q.event_id FROM dag_runs r "+
		"JOIN queued_events q ON q.dag_id = r.dag_id WHERE r.id = ?", edit.RunPK).Error
	if err != nil {
		return err
	}
	if edit.CatchUp {
		if err := t.consumeBacklog(edit); err != nil {
			return err
		}
	}
	return t.DB.Where("dag_id = ?", edit.DagID).Delete(&record.QueuedEvent{}).Error
}

// consumeBacklog gives a run the events that were never queued for its DAG, unless assets have started a run of it before.
func (t *Tx) consumeBacklog(edit record.ConsumeEvents) error {
	var earlier []int64
	err := t.DB.Model(&record.Run{}).Where("dag_id = ? AND id <> ?", edit.DagID, edit.RunPK).
		Where("run_type IN ?", []string{record.AssetRun, record.DatasetRun}).Limit(1).Pluck("id", &earlier).Error
	if err != nil || len(earlier) > 0 {
		return err
	}
	declared := t.DB.Table("dataset_references d").Joins("JOIN datasets o ON o.id = d.dataset_id").
		Joins("JOIN datasets s ON s.normal_uri = o.normal_uri").Where("d.dag_id = ? AND d.task_id = ''", edit.DagID).Select("s.id")
	aliased := t.DB.Table("schedule_references d").Joins("JOIN asset_aliases a ON a.name = d.target").
		Joins("JOIN alias_events x ON x.alias_id = a.id").Where("d.dag_id = ? AND d.kind = ?", edit.DagID, record.ByAlias).
		Select("x.event_id")
	return t.DB.Exec(`INSERT INTO consumed_events (run_pk, event_id) SELECT r.id, e.id FROM dag_runs r, dataset_events e
		WHERE r.id = ? AND (e.dataset_id IN (?) OR e.id IN (?))
		AND NOT EXISTS (SELECT 1 FROM queued_events q WHERE q.dag_id = r.dag_id AND q.event_id = e.id)`,
		edit.RunPK, declared, aliased).Error
}

// queuedEvents selects the rows that a deletion names.
func queuedEvents(db *gorm.DB, filter record.DeleteQueuedEvents) *gorm.DB {
	events := db.Table("dataset_events e").Select("e.id")
	if filter.URI != "" {
		events = events.Joins("JOIN datasets d ON d.id = e.dataset_id").Where("d.normal_uri = ?", dag.NormalURI(record.Text(filter.URI)))
	}
	if filter.Before != nil {
		events = events.Where("e.created_at < ?", record.Instant(*filter.Before))
	}
	query := db.Model(&record.QueuedEvent{}).Where("event_id IN (?)", events)
	if len(filter.DagIDs) > 0 {
		query = query.Where("dag_id IN ?", filter.DagIDs)
	}
	return query
}
