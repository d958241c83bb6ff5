package python

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Secrets is where connections and variables come from.
type Secrets interface {
	Connection(ctx context.Context, id string) (protocol.Connection, error)
	Variable(ctx context.Context, key string) (string, error)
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
		"variable":     func(ctx context.Context, c *Call) (any, error) { return secrets.Variable(ctx, c.Key) },
		"connection":   func(ctx context.Context, c *Call) (any, error) { return secrets.Connection(ctx, c.Key) },
		"is_sensitive": func(_ context.Context, c *Call) (any, error) { return mask.Sensitive(c.Key), nil },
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
