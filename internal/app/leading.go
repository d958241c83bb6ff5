package app

import (
	"context"
	"sync"
	"time"

	"github.com/baram-dev/baram/scheduler"
)

// onCommit passes the news of a commit to whoever waits for it.
func (a *App) onCommit(changes scheduler.Changes) {
	a.hub.Publish(changes)
	if changes.Deliveries {
		a.outbox.Wake()
	}
	if changes.LogsDiscarded {
		select {
		case a.logsDiscarded <- struct{}{}:
		default:
		}
	}
}

// whileLeading runs each piece of the leader's work until ctx ends, starting again one that fails.
func (a *App) whileLeading(ctx context.Context) {
	var work sync.WaitGroup
	for _, run := range a.leaderWork {
		work.Go(func() {
			for err := run(ctx); err != nil && ctx.Err() == nil; err = run(ctx) {
				a.log.Error("background work failed, and will start again", "error", err)
				select {
				case <-time.After(5 * time.Second):
				case <-ctx.Done():
					return
				}
			}
		})
	}
	work.Wait()
}

// sweepLogs deletes the logs of deleted runs.
func (a *App) sweepLogs(ctx context.Context) error {
	for {
		if err := a.store.SweepLogs(ctx); err != nil {
			return err
		}
		select {
		case <-a.logsDiscarded:
		case <-ctx.Done():
			return nil
		}
	}
}
