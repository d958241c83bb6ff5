package runner

import (
	"context"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func (b patientBackend) FilledForms(ctx context.Context, dagID, runID string) ([]protocol.FilledForm, error) {
	return ask(ctx, b, func() ([]protocol.FilledForm, error) { return b.lookups.FilledForms(ctx, dagID, runID) })
}
