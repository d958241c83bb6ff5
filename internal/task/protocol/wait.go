package protocol

import (
	"encoding/json"
	"slices"
	"time"
)

// Never is the Until of a wait that has no timeout. Every database can store it.
var Never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Wait says when a waiting task is launched again: at Until, or as soon as Watch has a verdict, Trigger fires or Question is answered.
type Wait struct {
	Until time.Time `json:"until"`
	// Beside a Trigger, a Watch only says from when on that has to run.
	Watch *Watch `json:"watch,omitempty"`
	// Trigger describes Python code to run, for the runtime that wrote it. The server encrypts it before it reaches the scheduler.
	Trigger  []byte    `json:"trigger,omitempty"`
	Question *Question `json:"question,omitempty"`
	// DeferredOn gives the task the state deferred. It is the class of the Trigger, or of the one that the wait stands in for.
	DeferredOn string `json:"deferred_on,omitempty"`
	// Succeeds has a task that only waits for a time succeed then, with no further round and no events for its outlets.
	Succeeds bool `json:"succeeds,omitempty"`
	// Reason is shown to someone who asks why the task is waiting.
	Reason string `json:"reason,omitempty"`
	// Memo is handed to the next round.
	Memo json.RawMessage `json:"memo,omitempty"`
	// Deadline is when the try's execution_timeout ends, if that goes on counting through the wait. It is handed on too.
	Deadline time.Time `json:"deadline,omitzero"`
}

// Watch names runs of a DAG, or tasks within them, and the states that end a wait on them.
type Watch struct {
	DagID string `json:"dag_id"`
	// The runs are named either by RunID or by LogicalDates.
	RunID        string      `json:"run_id,omitempty"`
	LogicalDates []time.Time `json:"logical_dates,omitempty"`
	// With neither TaskIDs nor GroupID, the runs themselves are watched.
	TaskIDs []string `json:"task_ids,omitempty"`
	GroupID string   `json:"group_id,omitempty"`
	// MustExist makes Observe return ErrNotFound when the DAG's latest version lacks one of the tasks, or the group.
	MustExist bool `json:"must_exist,omitempty"`

	AllowedStates []string `json:"allowed_states"`
	FailedStates  []string `json:"failed_states,omitempty"`
	SkippedStates []string `json:"skipped_states,omitempty"`
}

// Observed is the state of one watched run or task instance. What does not exist yet has the state Absent.
type Observed struct {
	RunID  string `json:"run_id,omitempty"`
	TaskID string `json:"task_id,omitempty"`
	State  string `json:"state"`
}

// Absent is the observed state of a run or task instance that does not exist.
const Absent = "absent"

// Verdict judges what was observed, and returns the subject that decided a failure or a skip. As in Airflow, one failed
// subject fails the wait, otherwise one skipped subject skips it, and success needs them all.
func (w Watch) Verdict(observed []Observed) (Status, Observed) {
	in := func(states []string) func(Observed) bool {
		return func(o Observed) bool { return slices.Contains(states, o.State) }
	}
	if i := slices.IndexFunc(observed, in(w.FailedStates)); i >= 0 {
		return Failed, observed[i]
	}
	if i := slices.IndexFunc(observed, in(w.SkippedStates)); i >= 0 {
		return Skipped, observed[i]
	}
	for _, o := range observed {
		if !slices.Contains(w.AllowedStates, o.State) {
			return Waiting, o
		}
	}
	if len(observed) == 0 {
		return Waiting, Observed{State: Absent}
	}
	return Succeeded, Observed{}
}
