package python

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Secrets is where connections and variables come from.
type Secrets interface {
	Connection(ctx context.Context, id string) (protocol.Connection, error)
	Variable(ctx context.Context, key string) (string, error)
}

// Scoped returns the context for a call about a variable or a connection, whose data may narrow it.
func (c *Call) Scoped(ctx context.Context) context.Context {
	var scope protocol.SecretScope
	if json.Unmarshal(c.Data, &scope) != nil { // It has none.
		return ctx
	}
	return protocol.WithSecretScope(ctx, scope)
}

// valueInBackend returns null if only a stand-in for the database has answered, as for a variable that a parse has set.
func valueInBackend(ctx context.Context, secrets Secrets, kind, key string) (json.RawMessage, error) {
	only := &backendOnly{kind: kind}
	_, err := secrets.Variable(context.WithValue(ctx, backendOnlyKey{}, only), key)
	return only.value, err
}

// isStored tells whether the database has a variable. A parse, whose writes are not kept, only knows whether it can be read.
func isStored(ctx context.Context, secrets Secrets, key string) (bool, error) {
	if history, ok := secrets.(protocol.History); ok {
		keys, err := history.VariableKeys(ctx, key)
		return slices.Contains(keys, key), err
	}
	_, err := secrets.Variable(protocol.WithSecretScope(ctx, protocol.SecretScope{PastBackend: true}), key)
	return err == nil, err
}

func secretCalls(secrets Secrets, masker *mask.Masker) Calls {
	// Each call that adds secrets answers with the forms that Python has not heard of, to keep them out of documents.
	var told atomic.Int64
	newForms := func() []string {
		start := told.Load()
		forms := masker.Forms()
		told.Store(int64(len(forms)))
		return forms[start:]
	}
	return Calls{
		"variable":   func(ctx context.Context, c *Call) (any, error) { return secrets.Variable(c.Scoped(ctx), c.Key) },
		"connection": func(ctx context.Context, c *Call) (any, error) { return secrets.Connection(c.Scoped(ctx), c.Key) },
		"backend_variable": func(ctx context.Context, c *Call) (any, error) {
			return valueInBackend(ctx, secrets, forVariable, c.Key)
		},
		"backend_setting": func(ctx context.Context, c *Call) (any, error) {
			return valueInBackend(ctx, secrets, forSetting, c.Key)
		},
		"backend_connection": func(ctx context.Context, c *Call) (any, error) {
			return secrets.Connection(context.WithValue(ctx, backendOnlyKey{}, &backendOnly{kind: forConnection}), c.Key)
		},
		"is_stored_variable": func(ctx context.Context, c *Call) (any, error) { return isStored(ctx, secrets, c.Key) },
		"is_sensitive":       func(_ context.Context, c *Call) (any, error) { return mask.Sensitive(c.Key), nil },
		"mask": func(_ context.Context, c *Call) (any, error) {
			masker.Add(c.Value)
			return newForms(), nil
		},
		"mask_variable": func(_ context.Context, c *Call) (any, error) {
			masker.AddVariable(c.Key, c.Value)
			return newForms(), nil
		},
		"mask_connection": func(_ context.Context, c *Call) (any, error) {
			var conn protocol.Connection
			if err := json.Unmarshal(c.Data, &conn); err != nil {
				return nil, err
			}
			masker.AddConnection(conn)
			return newForms(), nil
		},
	}
}
