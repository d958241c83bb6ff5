package protocol

import (
	"context"
	"time"
)

// History answers what Airflow 3's tasks ask about other runs and tasks.
type History interface {
	// Instances and CountInstances return ErrNotFound for a group that the DAG's latest version lacks.
	Instances(ctx context.Context, query InstanceQuery) ([]Instance, error)
	CountInstances(ctx context.Context, query InstanceQuery) (int, error)
	CountRuns(ctx context.Context, query RunQuery) (int, error)
	// FindDAG describes a DAG's latest version.
	FindDAG(ctx context.Context, dagID string) (DAG, error)
	// VariableKeys lists the stored variables whose keys have a prefix, in order.
	VariableKeys(ctx context.Context, prefix string) ([]string, error)
}

// RunQuery selects runs of a DAG. An empty filter matches everything.
type RunQuery struct {
	DagID        string      `json:"dag_id"`
	RunIDs       []string    `json:"run_ids,omitempty"`
	LogicalDates []time.Time `json:"logical_dates,omitempty"`
	// Before leaves out the runs whose logical date is not earlier.
	Before *time.Time `json:"before,omitempty"`
	// States are the runs'. In an InstanceQuery they are the instances', which may be NoState.
	States []string `json:"states,omitempty"`
}

// NoState is the state of an instance that has none yet.
const NoState = "none"

// InstanceQuery selects task instances within the runs that it names. They come by run, task and map index.
type InstanceQuery struct {
	RunQuery
	TaskIDs  []string `json:"task_ids,omitempty"`
	GroupID  string   `json:"group_id,omitempty"`
	MapIndex *int     `json:"map_index,omitempty"`
	// Only, if set, asks for one instance.
	Only Choice `json:"only,omitempty"`
}

// Choice picks one of the instances that a query selects.
type Choice string

// The choices.
const (
	OfLatestRun Choice = "of_latest_run" // by logical date
	LastToEnd   Choice = "last_to_end"
)

// Instance describes a task instance to another task.
type Instance struct {
	RunID       string     `json:"run_id"`
	LogicalDate *time.Time `json:"logical_date"`
	TaskID      string     `json:"task_id"`
	MapIndex    int        `json:"map_index"`
	State       string     `json:"state"`
	TryNumber   int        `json:"try_number"`
	MaxTries    int        `json:"max_tries"`
	AttemptID   string     `json:"attempt_id"`
	Operator    string     `json:"operator"`
	StartDate   *time.Time `json:"start_date"`
	EndDate     *time.Time `json:"end_date"`
	Duration    *float64   `json:"duration"` // seconds
}

// DAG describes a DAG to a task.
type DAG struct {
	IsPaused bool       `json:"is_paused"`
	Bundle   string     `json:"bundle"`
	Fileloc  string     `json:"fileloc"`
	Owners   []string   `json:"owners"`
	Tags     []string   `json:"tags"`
	NextRun  *time.Time `json:"next_run"` // its logical date
}
