package taskcontext

import (
	"context"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Masking returns a source that adds the secrets of each connection and variable that it hands out to masker.
func Masking(source protocol.Source, masker *mask.Masker) protocol.Source {
	return masking{source, masker}
}

type masking struct {
	protocol.Source
	masker *mask.Masker
}

func (m masking) Connection(ctx context.Context, id string) (protocol.Connection, error) {
	conn, err := m.Source.Connection(ctx, id)
	if err == nil {
		m.masker.AddConnection(conn)
	}
	return conn, err
}

func (m masking) Variable(ctx context.Context, key string) (string, error) {
	value, err := m.Source.Variable(ctx, key)
	if err == nil {
		m.masker.AddVariable(key, value)
	}
	return value, err
}
