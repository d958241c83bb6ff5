package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server/retention"
)

// onCommit passes the news of a commit to whoever waits for it.
func (a *App) onCommit(changes scheduler.Changes) {
	a.hub.Publish(changes)
	if a.scheduler.Leading() { // Every replica hears of each commit, and only one may count it.
		a.metrics.Observe(changes)
	}
	if changes.Deliveries {
		a.outbox.Wake()
	}
	if changes.FilesParsed || changes.Missed || slices.ContainsFunc(changes.Events, isOfDAG) {
		a.uploads.FilesChanged()
		a.watchers.DAGsChanged()
	}
	if changes.LogsDiscarded {
		select {
		case a.logsDiscarded <- struct{}{}:
		default:
		}
	}
}

func isOfDAG(event core.Event) bool { return event.RunID == "" }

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

func (a *App) leadsWell() bool {
	_, healthy := a.scheduler.Health()
	return healthy && a.scheduler.Leading()
}

func (a *App) applyRetention(ctx context.Context) error {
	a.cleaner.Run(ctx, retention.Policy{History: a.cfg.Retention, TaskLogs: a.cfg.TaskLogRetention, AuditLog: a.cfg.AuditLogRetention})
	return nil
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
