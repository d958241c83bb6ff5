package models

import (
	"maps"
	"slices"
	"unicode/utf8"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// maxStateKey is the most characters in the key of a state, as in Airflow.
const maxStateKey = 512

// stateOwner returns the table of a key's owner, and the columns that name the owner there.
func stateOwner(attempt record.Attempt, key protocol.StateKey) (table string, owner map[string]any) {
	if key.AssetID != 0 {
		return "asset_states", map[string]any{"dataset_id": key.AssetID}
	}
	return "task_states", map[string]any{"run_pk": attempt.RunPK, "task_id": attempt.TaskID, "map_index": attempt.MapIndex}
}

// ReadState returns the JSON of a value that an attempt's task instance or an asset keeps, or ErrNotFound.
func ReadState(db *gorm.DB, attempt record.Attempt, key protocol.StateKey) (string, error) {
	table, owner := stateOwner(attempt, key)
	query := db.Table(table).Where(owner).Where("state_key = ?", record.Text(key.Key)).Select("value")
	row, err := first[struct{ Value string }](query, refusal.New(refusal.ErrNotFound, "the state has no key %.600q", key.Key))
	return row.Value, err
}

// ChangeState sets or deletes values. Deleting what is not there is no error, so the call can be repeated.
func ChangeState(tx *gorm.DB, attempt record.Attempt, change protocol.StateChange) error {
	table, owner := stateOwner(attempt, change.StateKey)
	if change.DeleteAll {
		return tx.Table(table).Where(owner).Delete(nil).Error
	}
	if key := change.Key; key == "" || utf8.RuneCountInString(key) > maxStateKey || record.Text(key) != key {
		return refusal.New(refusal.ErrInvalid, "the key of a state must be text of 1 to %d characters", maxStateKey)
	}
	owner["state_key"] = change.Key
	if change.Value == nil {
		return tx.Table(table).Where(owner).Delete(nil).Error
	}
	replace := clause.OnConflict{DoUpdates: clause.AssignmentColumns([]string{"value"})}
	for _, name := range slices.Sorted(maps.Keys(owner)) {
		replace.Columns = append(replace.Columns, clause.Column{Name: name})
	}
	row := maps.Clone(owner)
	row["value"] = record.Text(string(change.Value))
	return tx.Table(table).Clauses(replace).Create(row).Error
}
