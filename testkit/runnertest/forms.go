package runnertest

import (
	"context"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// FilledForms counts the call and finds none, since nobody answers this backend's tasks.
func (b *Backend) FilledForms(context.Context, string, string) ([]protocol.FilledForm, error) {
	return nil, b.call("FilledForms", func() error { return nil })
}
