package record

import (
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// WaitKind says what ends a wait.
type WaitKind string

// Every wait also ends at its time, so that the task can notice its own timeout.
const (
	WaitForTime    WaitKind = "time"
	WaitForDAG     WaitKind = "dag"
	WaitForTrigger WaitKind = "trigger"
	WaitForPerson  WaitKind = "person"
)

// Wait is why a task instance in one of the WaitingStates does not go on. The row is deleted when the wait ends.
type Wait struct {
	RunPK    int64  `gorm:"primaryKey;autoIncrement:false"`
	TaskID   string `gorm:"primaryKey"`
	MapIndex int    `gorm:"primaryKey;autoIncrement:false"`
	Kind     WaitKind
	DueAt    time.Time
	// BeganAt is nil for a wait that release 0.1.0 began.
	BeganAt *time.Time
	// Watch is set on a wait for another DAG, and for a trigger that looks at nothing else.
	Watch *protocol.Watch `gorm:"serializer:json"`
	// Reason is the task's own account of the wait, as in "waiting for the file /data/in".
	Reason string
	// TriggerClass is set for a task that is deferred.
	TriggerClass string
	// Sealed is the trigger to run. The scheduler writes it, and neither keeps nor loads it.
	Sealed []byte
	// DefaultAnswer ends a wait for a person when its time is up.
	DefaultAnswer *protocol.Answer `gorm:"serializer:json"`
}

// Key names the instance that waits.
func (w *Wait) Key() InstanceKey { return InstanceKey{w.RunPK, w.TaskID, w.MapIndex} }

// Handover is what one round of a try leaves for the next.
type Handover struct {
	Memo json.RawMessage `json:"memo,omitempty"`
	// Deadline is when the try's execution_timeout ends, if that goes on counting through the wait.
	Deadline time.Time `json:"deadline,omitzero"`
	// Succeeds is as in protocol.Wait.
	Succeeds bool `json:"succeeds,omitempty"`
	// Event is what has ended the wait.
	Event json.RawMessage `json:"event,omitempty"`
	// CalledBack is the type of the event whose Python callbacks the try's own process has taken on.
	CalledBack string `json:"called_back,omitempty"`
}

// DueTime brings the end of a wait within the times that every database can store. A task may ask for any.
func DueTime(until time.Time) time.Time {
	earliest := time.Unix(0, 0).UTC()
	switch {
	case until.Before(earliest):
		return earliest
	case until.After(protocol.Never):
		return protocol.Never
	}
	// Rounded up, since a task that is woken early would only wait again.
	return Instant(until.Add(time.Microsecond - 1))
}
