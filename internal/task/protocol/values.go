package protocol

import (
	"encoding/json"
	"time"
)

// File is one uploaded file of a fileset.
type File struct {
	Path string `json:"path"` // relative, with forward slashes
	Hash string `json:"hash"`
}

// Connection holds the address of an outside system and the credentials for it.
type Connection struct {
	ID          string `json:"conn_id"`
	Type        string `json:"conn_type"`
	Description string `json:"description,omitempty"`
	Host        string `json:"host,omitempty"`
	Port        int    `json:"port,omitempty"`
	Schema      string `json:"schema,omitempty"`
	Login       string `json:"login,omitempty"`
	Password    string `json:"password,omitempty"`
	Extra       string `json:"extra,omitempty"` // usually a JSON object
}

// XCom is a value that a task has left for others. A Result needs only Key and Value.
type XCom struct {
	RunID    string          `json:"run_id,omitempty"`
	TaskID   string          `json:"task_id,omitempty"`
	MapIndex int             `json:"map_index"`
	Key      string          `json:"key"`
	Value    json.RawMessage `json:"value"`
	// Length, in a Result, is how many items other tasks expand over, where that is not the length of Value.
	Length *int `json:"length,omitempty"`
	// Withheld is the size in bytes of a value that a query's MaxBytes has left out, and otherwise 0.
	Withheld int `json:"withheld,omitempty"`
	// WrittenAt is set in the answer to a query for the Newest.
	WrittenAt time.Time `json:"written_at,omitzero"`
}

// XComQuery selects XComs. An empty filter matches everything. The answer has later runs first; within a run it is
// ordered by task id and map index, or with no TaskIDs, newest first.
type XComQuery struct {
	DagID      string   `json:"dag_id"`
	RunID      string   `json:"run_id"`
	TaskIDs    []string `json:"task_ids,omitempty"`
	MapIndexes []int    `json:"map_indexes,omitempty"`
	Key        string   `json:"key,omitempty"`
	// Before also takes in the runs whose Date is at or before it, in place of RunID.
	Before *time.Time `json:"before,omitempty"`
	Limit  int        `json:"limit,omitempty"`
	// Offset is how many matches to pass over. It needs a Limit, and short lists of tasks and indexes.
	Offset int `json:"offset,omitempty"`
	// MaxBytes, if set, bounds the values in the answer. Each XCom that no longer fits is listed without its value.
	MaxBytes int `json:"max_bytes,omitempty"`
	// Newest puts a run's newest XComs first whatever the TaskIDs. A task's result counts as written after its other XComs.
	Newest bool `json:"newest,omitempty"`
}

// TriggerRequest asks for a run of another DAG.
type TriggerRequest struct {
	DagID       string          `json:"dag_id"`
	RunID       string          `json:"run_id,omitempty"`
	LogicalDate *time.Time      `json:"logical_date,omitempty"`
	Conf        json.RawMessage `json:"conf,omitempty"`
	// Without a LogicalDate the run has the present as one, unless NoLogicalDate is set.
	NoLogicalDate bool       `json:"no_logical_date,omitempty"`
	RunAfter      *time.Time `json:"run_after,omitempty"`
	Note          *string    `json:"note,omitempty"`
	// Reset clears a run that already has this id or logical date. Without it, such a run gives ErrRunExists.
	Reset bool `json:"reset,omitempty"`
	// FailIfPaused refuses the trigger while the DAG is paused.
	FailIfPaused bool `json:"fail_if_paused,omitempty"`
	// Earlier counts the equal requests that this launch has made before. Each of them is meant to start its own run.
	Earlier int `json:"earlier,omitempty"`
}
