package models

import (
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models/record"
)

// edit carries out one of the scheduler's edits. It may be repeated in a new transaction, if the first was rolled back.
func (t *Tx) edit(edit record.Edit) error {
	db := t.DB
	switch edit := edit.(type) {
	case record.AddVersion:
		return t.addVersion(edit)
	case record.AddWarnings:
		return Insert(t, slices.Clone(edit.Warnings))
	case record.DeleteWarnings:
		like := &record.DAGWarning{DagID: edit.DagID, WarningType: edit.Type, Message: edit.Message}
		return db.Where(like).Delete(&record.DAGWarning{}).Error
	case record.DeleteDAG:
		if err := DeleteRuns(db, "dag_id = ?", edit.DagID); err != nil {
			return err
		}
		return db.Delete(&record.DAG{DagID: edit.DagID}).Error
	case record.DeleteRuns:
		return DeleteRuns(db, "id IN ?", edit.RunPKs)
	case record.PutPool:
		if err := db.Delete(&record.Pool{Name: edit.Pool.Name}).Error; err != nil {
			return err
		}
		return db.Create(&edit.Pool).Error
	case record.DeletePool:
		return db.Delete(&record.Pool{Name: edit.Name}).Error
	case record.AddBackfill:
		return t.addBackfill(edit)
	case record.UpdateBackfill:
		return db.Save(&edit.Backfill).Error
	case record.AddDatasetEvent:
		return t.addDatasetEvent(edit)
	case record.ConsumeEvents:
		return t.consumeEvents(edit)
	case record.DeleteQueuedEvents:
		return queuedEvents(db, edit).Delete(&record.QueuedEvent{}).Error
	}
	return fmt.Errorf("the edit %T is unknown", edit)
}

func (t *Tx) addVersion(edit record.AddVersion) error {
	dagID := edit.Version.DagID
	isFirst := edit.Version.Version == 1
	if err := t.DB.Create(&edit.Version).Error; err != nil {
		return err
	}
	if !isFirst {
		for _, model := range []any{&record.DAGTag{}, &record.DatasetReference{}} {
			if err := t.DB.Where("dag_id = ?", dagID).Delete(model).Error; err != nil {
				return err
			}
		}
	}
	var tags []record.DAGTag
	for _, name := range edit.Tags {
		tags = append(tags, record.DAGTag{DagID: dagID, Name: name})
	}
	if err := Insert(t, tags); err != nil {
		return err
	}
	if err := t.addDatasetReferences(dagID, edit.Datasets); err != nil || isFirst {
		return err
	}
	return t.DB.Exec(`DELETE FROM queued_events WHERE dag_id = ? AND NOT EXISTS (
		SELECT 1 FROM dataset_events e JOIN dataset_references r ON r.dataset_id = e.dataset_id
		WHERE e.id = queued_events.event_id AND r.dag_id = queued_events.dag_id AND r.task_id = '')`, dagID).Error
}

func (t *Tx) addDatasetReferences(dagID string, urisByTask map[string][]string) error {
	var references []record.DatasetReference
	for _, taskID := range slices.Sorted(maps.Keys(urisByTask)) {
		for _, uri := range urisByTask[taskID] {
			datasetID, err := t.datasetID(uri)
			if err != nil {
				return err
			}
			references = append(references, record.DatasetReference{DagID: dagID, TaskID: taskID, DatasetID: datasetID})
		}
	}
	return Insert(t, references)
}

// datasetID creates the dataset if it is new.
func (t *Tx) datasetID(uri string) (int64, error) {
	dataset := record.Dataset{URI: uri}
	err := t.DB.Where("uri = ?", uri).FirstOrCreate(&dataset).Error
	return dataset.ID, err
}

func (t *Tx) addBackfill(edit record.AddBackfill) error {
	edit.Backfill.ID = 0
	if err := t.DB.Create(edit.Backfill).Error; err != nil {
		return err
	}
	for n := range edit.Intervals {
		edit.Intervals[n].BackfillID = edit.Backfill.ID
	}
	return Insert(t, edit.Intervals)
}

func (t *Tx) addDatasetEvent(edit record.AddDatasetEvent) error {
	datasetID, err := t.datasetID(edit.URI)
	if err != nil {
		return err
	}
	edit.Event.ID = 0
	edit.Event.DatasetID = datasetID
	if err := t.DB.Create(edit.Event).Error; err != nil {
		return err
	}
	var queued []record.QueuedEvent
	for _, dagID := range edit.Consumers {
		queued = append(queued, record.QueuedEvent{DagID: dagID, EventID: edit.Event.ID})
	}
	return Insert(t, queued)
}

func (t *Tx) consumeEvents(edit record.ConsumeEvents) error {
	err := t.DB.Exec("INSERT INTO consumed_events (run_pk, event_id) SELECT r.id, q.event_id FROM dag_runs r "+
		"JOIN queued_events q ON q.dag_id = r.dag_id WHERE r.id = ?", edit.RunPK).Error
	if err != nil {
		return err
	}
	return t.DB.Where("dag_id = ?", edit.DagID).Delete(&record.QueuedEvent{}).Error
}

// queuedEvents selects the rows that a deletion names.
func queuedEvents(db *gorm.DB, filter record.DeleteQueuedEvents) *gorm.DB {
	events := db.Table("dataset_events e").Select("e.id")
	if filter.URI != "" {
		events = events.Joins("JOIN datasets d ON d.id = e.dataset_id").Where("d.uri = ?", record.Text(filter.URI))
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
