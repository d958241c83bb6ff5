package record

import (
	"time"
)

// EventLog is one entry of the audit log.
type EventLog struct {
	ID        int64
	Event     string
	Owner     string
	DagID     *string
	RunID     *string
	TaskID    *string
	MapIndex  *int
	TryNumber *int
	Extra     *string
	CreatedAt time.Time
}
