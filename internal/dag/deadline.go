package dag

import "time"

// What a deadline counts from.
const (
	FromQueued      = "queued"
	FromLogicalDate = "logical_date"
	FromFixed       = "fixed"
	// FromAverageRuntime is when the run was queued, plus the mean duration of the DAG's latest successful runs.
	FromAverageRuntime = "average_runtime"
	// FromNextInterval is the logical date of the scheduled run that follows, which is mostly the end of the run's own data
	// interval. Only a task's SLA has it.
	FromNextInterval = "sla"
)

// Deadline says by when a run or a task is to have ended.
type Deadline struct {
	After     Duration `json:"after"`
	Reference string   `json:"reference"`
	// At is set for FromFixed.
	At *time.Time `json:"at,omitempty"`
	// MaxRuns and MinRuns are set for FromAverageRuntime.
	MaxRuns int `json:"max_runs,omitempty"`
	MinRuns int `json:"min_runs,omitempty"`
	// NeedsSuccess has work that fails in time be late all the same, as it is in both Airflows.
	NeedsSuccess bool   `json:"needs_success,omitempty"`
	Name         string `json:"name,omitempty"`
}

// OwnedDeadline is a deadline with its place in the document.
type OwnedDeadline struct {
	Deadline
	// TaskID is empty for one of the DAG's own.
	TaskID string
	// Ordinal counts the deadlines of that task or of the DAG, from 0. A task's SLA comes last.
	Ordinal int
}

// AllDeadlines lists the deadlines of the DAG, and then those of its tasks.
func (d *DAG) AllDeadlines() []OwnedDeadline {
	return d.derived.deadlines.get(func() (all []OwnedDeadline) {
		for n, deadline := range d.Deadlines {
			all = append(all, OwnedDeadline{deadline, "", n})
		}
		for _, task := range d.Tasks {
			for n, deadline := range task.Deadlines {
				all = append(all, OwnedDeadline{deadline, task.ID, n})
			}
			if task.SLA != 0 {
				sla := Deadline{After: task.SLA, Reference: FromNextInterval, NeedsSuccess: true}
				all = append(all, OwnedDeadline{sla, task.ID, len(task.Deadlines)})
			}
		}
		return all
	})
}
