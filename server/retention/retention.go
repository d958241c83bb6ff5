// Package retention deletes old history, on request and by the server's settings. What may go is decided in models;
// this package gives the order, and takes runs through the scheduler, which may load one at any moment.
package retention

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
)

// Table is a kind of history, by its name in the API.
type Table string

// The tables that a setting of their own governs.
const (
	TaskLog  Table = "task_log"
	AuditLog Table = "audit_log"
)

// Count is how much of a table was deleted.
type Count struct {
	Table   Table
	Deleted int64
}

// Cleaner deletes history. Replicas may clean at the same time.
type Cleaner struct {
	Store     *models.Store
	Scheduler *scheduler.Scheduler
	// Environments, if set, deletes this machine's Python environments that were last used before a time.
	Environments func(before time.Time, dryRun bool) int
	Logger       *slog.Logger
}

type step struct {
	table  Table
	remove func(models.Purge, context.Context) (int64, error)
}

func (c *Cleaner) steps() []step {
	return []step{
		// Files go before versions, and so outlive their version by one clean: a rollback may just have read it.
		{"uploaded_file", models.Purge.Files},
		// These two go before the runs that would take them along, so that a large run is deleted in smaller parts.
		{TaskLog, models.Purge.TaskLogs},
		{"xcom", models.Purge.XComs},
		{"dag_run", c.runs},
		{"backfill", models.Purge.Backfills},
		{"dataset_event", models.Purge.DatasetEvents},
		{"dag_version", models.Purge.Versions},
		{"webhook_delivery", models.Purge.Deliveries},
		{"token", models.Purge.Tokens},
		{AuditLog, models.Purge.AuditLog},
		{"python_environment", c.environments},
	}
}

// Clean deletes from the tables, or from all if none is named, what is older than before.
func (c *Cleaner) Clean(ctx context.Context, before time.Time, dryRun bool, tables ...Table) (counts []Count, err error) {
	purge := models.Purge{Store: c.Store, Before: record.Instant(before), DryRun: dryRun, GoneRuns: map[int64]bool{}}
	for _, step := range c.steps() {
		if len(tables) > 0 && !slices.Contains(tables, step.table) {
			continue
		}
		deleted, err := step.remove(purge, ctx)
		if deleted > 0 && !dryRun {
			c.Logger.Info("deleted old history", "table", step.table, "count", deleted, "before", purge.Before)
		}
		if err != nil {
			return counts, fmt.Errorf("clean %s: %w", step.table, err)
		}
		counts = append(counts, Count{step.table, deleted})
	}
	return counts, nil
}

func (c *Cleaner) runs(purge models.Purge, ctx context.Context) (int64, error) {
	return purge.EachDAG(ctx, func(dagID string) (total int64, err error) {
		for after := (*models.OldRun)(nil); ; {
			batch, err := models.OldRuns(c.Store.Read(ctx), dagID, purge.Before, after)
			if err != nil || len(batch) == 0 {
				return total, err
			}
			command := core.DeleteOldRuns{DagID: dagID, Before: purge.Before}
			for _, run := range batch {
				command.IDs = append(command.IDs, run.ID)
			}
			deleted := len(batch)
			if purge.DryRun {
				for _, id := range command.IDs {
					purge.GoneRuns[id] = true
				}
			} else {
				deleted, err = scheduler.Do(ctx, c.Scheduler, command)
			}
			if err != nil {
				return total, err
			}
			total, after = total+int64(deleted), &batch[len(batch)-1]
		}
	})
}

func (c *Cleaner) environments(purge models.Purge, _ context.Context) (int64, error) {
	if c.Environments == nil {
		return 0, nil
	}
	return int64(c.Environments(purge.Before, purge.DryRun)), nil
}
