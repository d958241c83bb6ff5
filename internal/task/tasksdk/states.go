package tasksdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// stateMessage has the fields of any message of task_state_store and asset_state_store. Only the latter's have a name or a URI.
type stateMessage struct {
	Name      string          `json:"name"`
	URI       string          `json:"uri"`
	Key       string          `json:"key"`
	Value     json.RawMessage `json:"value"`
	ExpiresAt *time.Time      `json:"expires_at"`
}

// stateStores are the ends of the messages' names, after Get, Set, Delete and Clear.
var stateStores = []string{"TaskStateStore", "AssetStateStoreByName", "AssetStateStoreByUri"}

// stateHandlers gives each kind of message its handler.
func stateHandlers(get, change, clear Handler) Handlers {
	handlers := Handlers{}
	for _, store := range stateStores {
		handlers.And(Handlers{"Get" + store: get, "Set" + store: change, "Delete" + store: change, "Clear" + store: clear})
	}
	return handlers
}

// stateRefusals answers a job that is no running task, in whose name a state would be read and written.
func stateRefusals() Handlers {
	refuse := func(context.Context, json.RawMessage) (Reply, error) {
		return nil, fmt.Errorf("%w: a state store can be used only within a running task: use a variable", protocol.ErrRefused)
	}
	return stateHandlers(refuse, refuse, refuse)
}

func (t *Try) stateHandlers() Handlers {
	change := func(deleteAll bool) Handler {
		return Handle(func(ctx context.Context, m stateMessage) (Reply, error) {
			key, err := t.stateKey(ctx, m)
			if err != nil {
				return nil, err
			}
			change := protocol.StateChange{StateKey: key, Value: m.Value, DeleteAll: deleteAll, ExpiresAt: m.ExpiresAt}
			return ok, t.Backend.ChangeState(ctx, t.Ref, change)
		})
	}
	return stateHandlers(Handle(t.getState), change(false), change(true))
}

func (m stateMessage) isOfAsset() bool { return m.Name != "" || m.URI != "" }

func (t *Try) stateKey(ctx context.Context, m stateMessage) (protocol.StateKey, error) {
	key := protocol.StateKey{Key: m.Key}
	if !m.isOfAsset() {
		return key, nil
	}
	assets, err := t.Source.Assets(ctx, protocol.AssetKey{Name: m.Name, URI: m.URI})
	if err != nil {
		return key, err
	}
	if len(assets) == 0 {
		return key, fmt.Errorf("%w: no DAG names the asset %q", protocol.ErrNotFound, m.Name+m.URI)
	}
	key.AssetID = assets[0].ID
	return key, nil
}

func (t *Try) getState(ctx context.Context, m stateMessage) (Reply, error) {
	result, missing := "TaskStateStoreResult", "TASK_STORE_NOT_FOUND"
	if m.isOfAsset() {
		result, missing = "AssetStateStoreResult", "ASSET_STORE_NOT_FOUND"
	}
	var value json.RawMessage
	key, err := t.stateKey(ctx, m)
	if err == nil {
		value, err = t.Backend.ReadState(ctx, t.Ref, key)
	}
	if errors.Is(err, protocol.ErrNotFound) {
		return ErrorReply(missing, map[string]any{"key": m.Key}), nil
	}
	return Reply{"type": result, "value": value}, err
}
