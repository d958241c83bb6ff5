package models

import (
	"path"
	"slices"
	"time"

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

// DeliveryPending is the state in which the scheduler writes a Delivery.
const DeliveryPending = "pending"

// Subscription is a server-wide receiver of events.
type Subscription struct {
	ID        int64
	Types     []string `gorm:"serializer:json"` // empty means all
	Dags      []string `gorm:"serializer:json"` // globs; empty means all
	Target    []byte   // a sealed dag.Target
	CreatedAt time.Time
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

	State      string
	Tries      int
	NextTryAt  time.Time
	LastError  string
	CreatedAt  time.Time
	FinishedAt *time.Time
}
