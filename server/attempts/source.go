package attempts

import (
	"context"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server/vault"
)

// Blob returns content by its hash.
func (b *Backend) Blob(ctx context.Context, hash string) ([]byte, error) {
	return translated(models.FindBlob(b.Store.Read(ctx), hash))
}

// Files lists a fileset.
func (b *Backend) Files(ctx context.Context, fileset string) ([]protocol.File, error) {
	rows, err := models.FindFiles(b.Store.Read(ctx), fileset)
	files := make([]protocol.File, len(rows))
	for i, row := range rows {
		files[i] = protocol.File{Path: row.Path, Hash: row.Hash}
	}
	return files, err
}

// Connection returns a connection with its secrets.
func (b *Backend) Connection(ctx context.Context, id string) (protocol.Connection, error) {
	return b.secrets().Connection(ctx, id)
}

// Variable returns a variable's value.
func (b *Backend) Variable(ctx context.Context, key string) (string, error) {
	return b.secrets().Variable(ctx, key)
}

func (b *Backend) secrets() python.Secrets {
	if b.Python == nil {
		return stored{b.Vault}
	}
	return b.Python.Search(stored{b.Vault})
}

// stored is the vault, with the protocol's errors.
type stored struct{ vault *vault.Vault }

func (s stored) Connection(ctx context.Context, id string) (protocol.Connection, error) {
	return translated(s.vault.Connection(ctx, id))
}

func (s stored) Variable(ctx context.Context, key string) (string, error) {
	return translated(s.vault.Variable(ctx, key))
}

// XComs returns the XComs that a query selects.
func (b *Backend) XComs(ctx context.Context, query protocol.XComQuery) ([]protocol.XCom, error) {
	return models.PullXComs(b.Store.Read(ctx), query)
}

// FindRun returns a run by its id.
func (b *Backend) FindRun(ctx context.Context, dagID, runID string) (protocol.Run, error) {
	return translated(models.RunForTask(b.Store.Read(ctx), record.Text(dagID), record.Text(runID)))
}

// PreviousRun returns the latest run before a logical date, in the given state unless that is empty.
func (b *Backend) PreviousRun(ctx context.Context, dagID string, before time.Time, state string) (protocol.Run, error) {
	db := b.Store.Read(ctx)
	if state != "" {
		db = db.Where("state = ?", record.Text(state))
	}
	run, err := models.FindPreviousRun(db, record.Text(dagID), record.Instant(before))
	return run.Describe(), translate(err)
}

// DatasetEvents returns the events that triggered a run.
func (b *Backend) DatasetEvents(ctx context.Context, dagID, runID string) ([]protocol.DatasetEvent, error) {
	return models.FindTriggeringEvents(b.Store.Read(ctx), dagID, runID)
}

// FilledForms returns what people have put into their answers in a run.
func (b *Backend) FilledForms(ctx context.Context, dagID, runID string) ([]protocol.FilledForm, error) {
	return models.FilledForms(b.Store.Read(ctx), record.Text(dagID), record.Text(runID))
}

// Assets returns the assets that a key names.
func (b *Backend) Assets(ctx context.Context, key protocol.AssetKey) ([]protocol.Asset, error) {
	return models.FindAssets(b.Store.Read(ctx), key)
}

// AssetEvents returns the events that a query selects.
func (b *Backend) AssetEvents(ctx context.Context, query protocol.AssetEventQuery) ([]protocol.DatasetEvent, error) {
	return models.FindAssetEvents(b.Store.Read(ctx), query)
}

// Observe returns the present states of what a watch names.
func (b *Backend) Observe(ctx context.Context, watch protocol.Watch) ([]protocol.Observed, error) {
	return translated(b.Store.Observe(ctx, b.Store.Read(ctx), watch))
}
