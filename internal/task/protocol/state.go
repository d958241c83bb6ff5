package protocol

import (
	"context"
	"encoding/json"
	"time"
)

// States is Airflow 3's task_state_store and asset_state_store: JSON values that outlast a try. Both methods return ErrOver once
// the attempt has ended.
type States interface {
	// ReadState returns ErrNotFound for a key that has no value.
	ReadState(ctx context.Context, ref Ref, key StateKey) (json.RawMessage, error)
	ChangeState(ctx context.Context, ref Ref, change StateChange) error
}

// StateKey names a value of an asset, or without AssetID, of the attempt's own task instance.
type StateKey struct {
	AssetID int64  `json:"asset_id,omitempty"`
	Key     string `json:"key,omitempty"`
}

// StateChange sets a value, or without one deletes it. DeleteAll deletes every value of the asset or the task instance.
type StateChange struct {
	StateKey
	Value     json.RawMessage `json:"value,omitempty"`
	DeleteAll bool            `json:"delete_all,omitempty"`
	// ExpiresAt is only kept for the API to show. Airflow does not heed it when it reads, and a task's state goes with its run.
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
}
