package record

import "time"

// The types of event for work that has missed a deadline.
const (
	TaskLate = "task.late"
	RunLate  = "dag_run.late"
)

// The states of a Deadline. One that is met is deleted.
const (
	DeadlinePending = "pending"
	DeadlineLate    = "late"   // Its alert is raised, and its work has yet to end.
	DeadlineMissed  = "missed" // Its alert is raised, and its work has ended.
)

// Deadline is the time by which one run, or one task in it, is to have ended. It leaves the state pending in the commit that
// writes its alert, and never returns to it.
type Deadline struct {
	ID    string `gorm:"primaryKey"`
	DagID string
	// RunPK is nil for a scheduled run that has not been created. RunID is then the id that it would have.
	RunPK    *int64
	RunID    string
	RunAfter time.Time
	// TaskID and Ordinal are those of the dag.OwnedDeadline, and the three that follow are copied from it.
	TaskID       string
	Ordinal      int
	Name         string
	Reference    string
	NeedsSuccess bool
	// CountsFrom is the time that the reference stood for.
	CountsFrom time.Time
	DueAt      time.Time
	State      string
	AlertedAt  *time.Time
	EndedAt    *time.Time
}

// DeadlineChange stores a deadline, or with Dropped deletes it.
type DeadlineChange struct {
	Deadline
	Dropped bool
}

// DeleteOldDeadlines is the Edit that deletes what was missed before a time by runs that were never created. Any other deadline
// goes with its run.
type DeleteOldDeadlines struct {
	DagID  string
	Before time.Time
}

func (DeleteOldDeadlines) isEdit() {}

// Lateness is what a Delivery tells of the deadline that was missed.
type Lateness struct {
	DeadlineID string    `json:"deadline_id"`
	Ordinal    int       `json:"ordinal"`
	Name       string    `json:"name,omitempty"`
	CountsFrom time.Time `json:"counts_from"`
	DueAt      time.Time `json:"due_at"`
	// SLATasks is set for the mail and the callback of an SLA, which are about all the tasks that missed theirs at once.
	SLATasks []string `json:"sla_tasks,omitempty"`
	// HeldBack is set if the run had not been created.
	HeldBack *HeldBackRun `json:"held_back,omitempty"`
}

// HeldBackRun has the dates of a scheduled run that is due, and that max_active_runs keeps from being created.
type HeldBackRun struct {
	IntervalStart time.Time `json:"interval_start"`
	IntervalEnd   time.Time `json:"interval_end"`
	RunAfter      time.Time `json:"run_after"`
}
