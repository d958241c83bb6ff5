// Package schedulertest gives the tests of other packages a running scheduler with the real local executor.
package schedulertest

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/executors/local"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/server/attempts"
	"github.com/baram-dev/baram/server/vault"
)

// Options are all optional.
type Options struct {
	OnCommit func(scheduler.Changes)
	// Vault is needed by tasks that use connections or variables.
	Vault *vault.Vault
	// Remotes are the executors beside the local one.
	Remotes []executors.Remote
	Now     func() time.Time
}

// Start runs a scheduler until the test ends.
func Start(t testing.TB, store *models.Store, options Options) *scheduler.Scheduler {
	t.Helper()
	processes, err := process.Open(t.TempDir(), time.Second)
	if err != nil {
		t.Fatal(err)
	}
	b := &attempts.Backend{Store: store, Vault: options.Vault}
	executor := local.New(runner.New(b, processes, runner.Options{}), 32)
	b.Scheduler = scheduler.New(scheduler.Config{
		Store: store, Local: executor, Remotes: options.Remotes, OnCommit: options.OnCommit, Now: options.Now,
		Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		b.Scheduler.Run(ctx)
	}()
	t.Cleanup(func() {
		executor.Drain(ctx, 0)
		stop()
		<-stopped
		if err := processes.Close(); err != nil {
			t.Error(err)
		}
	})
	<-b.Scheduler.Ready()
	return b.Scheduler
}
