package models

import (
	"fmt"
	"path"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/dag"
)

// The types of event that a callback or subscription hears of.
const (
	TaskSucceeded = "task.succeeded"
	TaskFailed    = "task.failed"
	TaskRetrying  = "task.retrying"
	RunSucceeded  = "dag_run.succeeded"
	RunFailed     = "dag_run.failed"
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
	matches := func(glob string) bool {
		ok, _ := path.Match(glob, dagID)
		return ok
	}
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

// BeforeCreate is called by GORM, and fills in Receiver.
func (d *Delivery) BeforeCreate(*gorm.DB) error {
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
	return nil
}

// NoSuchSubscription is the refusal for an unknown subscription.
func NoSuchSubscription(id int64) error {
	return Refuse(ErrNotFound, "webhook %d does not exist", id)
}

// FindSubscription returns a subscription, or ErrNotFound.
func FindSubscription(db *gorm.DB, id int64) (Subscription, error) {
	return first[Subscription](db.Where("id = ?", id), NoSuchSubscription(id))
}

// FindDelivery returns a delivery, or ErrNotFound.
func FindDelivery(db *gorm.DB, id string) (Delivery, error) {
	return first[Delivery](db.Where("id = ?", Text(id)), Refuse(ErrNotFound, "delivery %q does not exist", id))
}
