package protocol

import (
	"context"
	"time"
)

// History answers what Python tasks ask about other runs and tasks.
type History interface {
	// Instances and CountInstances return ErrNotFound for a group that the DAG's latest version lacks.
	Instances(ctx context.Context, query InstanceQuery) ([]Instance, error)
	CountInstances(ctx context.Context, query InstanceQuery) (int, error)
	// ListRuns returns one page of runs.
	ListRuns(ctx context.Context, listing RunListing) ([]Run, error)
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

	// AnyDAG takes in the runs of every DAG, in place of DagID.
	AnyDAG bool  `json:"any_dag,omitempty"`
	ID     int64 `json:"id,omitempty"`
	// From and To bound a run's Date, and include the time that they name.
	From            *time.Time `json:"from,omitempty"`
	To              *time.Time `json:"to,omitempty"`
	Types           []string   `json:"types,omitempty"`
	ExternalTrigger *bool      `json:"external_trigger,omitempty"`
}

// LargestPage bounds the runs of a RunListing, and the instances of a detailed InstanceQuery.
const LargestPage = 1000

// RunListing asks for a page of runs, in the order of their Date and ID.
type RunListing struct {
	RunQuery
	Descending bool `json:"descending,omitempty"`
	// Limit is LargestPage unless it is set lower.
	Limit int `json:"limit,omitempty"`
	// After is the last run of the page before.
	After *RunPosition `json:"after,omitempty"`
	// WithConf asks for one run, with its conf. A conf may be large, so otherwise any but an empty one is null.
	WithConf bool `json:"with_conf,omitempty"`
}

// RunPosition is a run's place in a listing.
type RunPosition struct {
	Date time.Time `json:"date"`
	ID   int64     `json:"id"`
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
	// Page, if set, asks for a page of the instances, with their details.
	Page *InstancePage `json:"page,omitempty"`
}

// InstancePage names a page of task instances.
type InstancePage struct {
	// Limit is LargestPage unless it is set lower.
	Limit int `json:"limit,omitempty"`
	// The others name the last instance of the page before, if there was one.
	RunPK    int64  `json:"run_pk,omitempty"`
	TaskID   string `json:"task_id,omitempty"`
	MapIndex int    `json:"map_index,omitempty"`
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
	InstanceDetails
}

// InstanceDetails is what only a page of instances has.
type InstanceDetails struct {
	RunPK          int64      `json:"run_pk,omitempty"` // the run's ID
	Pool           string     `json:"pool,omitempty"`
	PoolSlots      int        `json:"pool_slots,omitempty"`
	Queue          string     `json:"queue,omitempty"`
	PriorityWeight int64      `json:"priority_weight,omitempty"`
	Note           *string    `json:"note,omitempty"`
	UpdatedAt      *time.Time `json:"updated_at,omitempty"`
	// The rest is of the latest try.
	QueuedAt         *time.Time `json:"queued_at,omitempty"`
	Hostname         string     `json:"hostname,omitempty"`
	Unixname         string     `json:"unixname,omitempty"`
	PID              int        `json:"pid,omitempty" gorm:"column:pid"`
	RenderedMapIndex string     `json:"rendered_map_index,omitempty"`
}

// DAG describes a DAG to a task.
type DAG struct {
	IsPaused bool       `json:"is_paused"`
	Bundle   string     `json:"bundle"`
	Fileloc  string     `json:"fileloc"`
	Owners   []string   `json:"owners"`
	Tags     []string   `json:"tags"`
	NextRun  *time.Time `json:"next_run"` // its logical date

	IsActive        bool       `json:"is_active"`
	DisplayName     string     `json:"display_name,omitempty"`
	Description     string     `json:"description,omitempty"`
	LastParsedAt    time.Time  `json:"last_parsed_at,omitzero"`
	NextIntervalEnd *time.Time `json:"next_interval_end,omitempty"`
	NextRunAfter    *time.Time `json:"next_run_after,omitempty"`
}
