package retention

import (
	"context"
	"time"
)

const cleanEvery = time.Hour

// Policy is how long history is kept. Zero is for ever, but logs never outlive their runs.
type Policy struct{ History, TaskLogs, AuditLog time.Duration }

func (p Policy) keeps(table Table) time.Duration {
	switch {
	case table == AuditLog:
		return p.AuditLog
	case table == TaskLog && p.TaskLogs > 0:
		return p.TaskLogs
	}
	return p.History
}

// Run applies a policy now and every hour, until ctx ends. A table that fails holds up no other, and waits for the next turn.
func (c *Cleaner) Run(ctx context.Context, policy Policy) {
	for ctx.Err() == nil {
		for _, step := range c.steps() {
			if age := policy.keeps(step.table); age > 0 {
				if _, err := c.Clean(ctx, time.Now().Add(-age), false, step.table); err != nil && ctx.Err() == nil {
					c.Logger.Error("old history was not deleted", "error", err)
				}
			}
		}
		select {
		case <-time.After(cleanEvery):
		case <-ctx.Done():
		}
	}
}
