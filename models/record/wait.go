package record

import (
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// WaitKind says what ends a wait.
type WaitKind string

// A wait for another DAG also ends at its time, so that the task can notice its own timeout.
const (
	WaitForTime WaitKind = "time"
	WaitForDAG  WaitKind = "dag"
)

// Wait is why a task instance that is up for retry or reschedule does not go on. The row is deleted when the wait ends.
type Wait struct {
	RunPK    int64  `gorm:"primaryKey;autoIncrement:false"`
	TaskID   string `gorm:"primaryKey"`
	MapIndex int    `gorm:"primaryKey;autoIncrement:false"`
	Kind     WaitKind
	DueAt    time.Time
	// Watch is set on a wait for another DAG.
	Watch *protocol.Watch `gorm:"serializer:json"`
	// Reason is the task's own account of the wait, as in "waiting for the file /data/in".
	Reason string
}

// Key names the instance that waits.
func (w *Wait) Key() InstanceKey { return InstanceKey{w.RunPK, w.TaskID, w.MapIndex} }

// Handover is what one round of a try leaves for the next.
type Handover struct {
	Memo json.RawMessage `json:"memo,omitempty"`
	// Deadline is when the try's execution_timeout ends, if that goes on counting through the wait.
	Deadline time.Time `json:"deadline,omitzero"`
	// CalledBack is the type of the event whose Python callbacks the try's own process has taken on.
	CalledBack string `json:"called_back,omitempty"`
}

// DueTime brings the end of a wait within the times that every database can store. A task may ask for any.
func DueTime(until time.Time) time.Time {
	earliest := time.Unix(0, 0).UTC()
	latest := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	switch {
	case until.Before(earliest):
		return earliest
	case until.After(latest):
		return latest
	}
	// Rounded up, since a task that is woken early would only wait again.
	return Instant(until.Add(time.Microsecond - 1))
}
