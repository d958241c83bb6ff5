package record

import (
	"fmt"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/dag"
)

// The types of event that a callback or subscription hears of.
const (
	TaskSucceeded     = "task.succeeded"
	TaskFailed        = "task.failed"
	TaskRetrying      = "task.retrying"
	TaskAwaitingInput = "task.awaiting_input"
	RunSucceeded      = "dag_run.succeeded"
	RunFailed         = "dag_run.failed"
)

// The states of a Delivery. The scheduler writes it as pending.
const (
	DeliveryPending   = "pending"
	DeliveryDelivered = "delivered"
	DeliveryFailed    = "failed"
)

// Subscription is a server-wide receiver of events.
type Subscription struct {
	ID          int64
	Types       []string `gorm:"serializer:json"` // empty means all
	Dags        []string `gorm:"serializer:json"` // globs; empty means all
	Description string
	Sealed      []byte // a dag.Target, as JSON
	CreatedAt   time.Time
}

// Wants reports whether the subscription hears of an event.
func (s Subscription) Wants(eventType, dagID string) bool {
	matches := func(glob string) bool { return dag.GlobCovers(glob, dagID) }
	return (len(s.Types) == 0 || slices.Contains(s.Types, eventType)) &&
		(len(s.Dags) == 0 || slices.ContainsFunc(s.Dags, matches))
}

// Delivery is one message of the outbox, written in the transaction of the change that it announces. Exactly one of
// SubscriptionID, Target and Email says where it goes.
type Delivery struct {
	ID           string
	Type         string
	DagID        string
	Version      int
	RunID        string
	TaskID       string // empty for a run's event
	MapIndex     int
	TryNumber    int
	SubjectState State
	SubjectError string
	// Late is set for TaskLate and RunLate.
	Late *Lateness `gorm:"serializer:json"`

	SubscriptionID *int64
	Target         *dag.Target `gorm:"serializer:json"`
	Email          []string    `gorm:"serializer:json"`

	// Receiver is the same for deliveries that one slow party would hold up together.
	Receiver string

	State        string
	Tries        int
	EarlierTries int // how many of the tries came before the latest redelivery
	NextTryAt    time.Time
	LastStatus   int // of the last HTTP answer, or 0
	LastError    string
	CreatedAt    time.Time
	FinishedAt   *time.Time
}

// Address fills in Receiver, from where the delivery goes.
func (d *Delivery) Address() {
	var name string
	switch {
	case d.SubscriptionID != nil:
		name = fmt.Sprint("subscription ", *d.SubscriptionID)
	case d.Target == nil:
		name = "email"
	case d.Target.Python != "":
		name = "python " + d.DagID
	default:
		name = "target " + d.Target.ConnID + " " + d.Target.URL
	}
	d.Receiver = Hash([]byte(name))
}
