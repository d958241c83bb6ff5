package python

import (
	"context"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/internal/secrets/mask"
)

// Secrets is where connections and variables come from.
type Secrets interface {
	Connection(ctx context.Context, id string) (protocol.Connection, error)
	Variable(ctx context.Context, key string) (string, error)
}

func secretCalls(secrets Secrets, masker *mask.Masker) Calls {
	return Calls{
		"variable":   func(ctx context.Context, c *Call) (any, error) { return secrets.Variable(ctx, c.Key) },
		"connection": func(ctx context.Context, c *Call) (any, error) { return secrets.Connection(ctx, c.Key) },
		"mask":       func(_ context.Context, c *Call) (any, error) { masker.Add(c.Value); return nil, nil },
	}
}
