// Package escape keeps a trigger's text as text in shell commands and in SQL. It takes a Draft, whose pieces say who wrote
// them, works out where in the command or statement each piece of the trigger's stands, and escapes it for that place. Where
// that cannot be done, the error names the value and the remedy. What a person answers to a run's question counts as its
// trigger's text.
package escape

import (
	"encoding/json"
	"time"
)

// Mode says what the rendered text is for, and so how a trigger's text is escaped in it.
type Mode int

// The modes.
const (
	Text Mode = iota // Nothing is escaped.
	Shell
	PostgreSQL
	MySQL
	SQLite
	BackslashSQL // BigQuery, Hive and Spark, where only a backslash escapes a quote.
	OtherSQL     // Any other dialect. A value must be safe in PostgreSQL, MySQL and SQLite alike.
	Words        // A command line that is split at blanks and quotes, and in which nothing is expanded.
	Python
	otherCode // Perl, awk and their like.
)

func (m Mode) isSQL() bool { return PostgreSQL <= m && m <= OtherSQL }

// Context tells which text is a trigger's, for one task.
type Context struct {
	DagID, RunID string
	// Conf and DatasetEvents are what started the task's own run, with the past events of its inlets.
	// The events may be many, and most tasks need none.
	Conf          json.RawMessage
	DatasetEvents func() ([]DatasetEvent, error)
	// Answers may be nil. It returns those that were given in the task's own run.
	Answers func() ([]Answer, error)
	// Params holds the defaults, and ParamsSchema each param's JSON Schema. What they spell out is the author's text.
	Params       json.RawMessage
	ParamsSchema map[string]json.RawMessage
	// OtherRuns lists the runs whose XComs the task has read, beside those that its drafts name.
	OtherRuns []RunRef
	// MaxBytes bounds a text that escaping has made longer.
	MaxBytes int

	Source Source
	// DAGCode may be nil. It is called only when a trigger's text seems to be in what a task has made.
	DAGCode func() (DAGCode, error)
}

// Source tells of the triggers of other runs.
type Source interface {
	// Trigger returns what was chosen by whoever started another run. It is empty if that run is gone.
	Trigger(run RunRef) (Trigger, error)
	// Relayed lists the other runs whose triggers' text may be in a run's XComs, because its tasks have read theirs.
	Relayed(run RunRef) ([]RunRef, error)
}

// RunRef names a run.
type RunRef struct {
	DagID string `json:"dag_id"`
	RunID string `json:"run_id"`
}

// Trigger is what whoever starts a run, or answers its questions, can choose, apart from its id.
type Trigger struct {
	Conf          json.RawMessage
	DatasetEvents []DatasetEvent
	Answers       []Answer
}

// Answer is what a person has filled in for a task that asked.
type Answer struct {
	TaskID, User string
	// Values is a JSON object.
	Values json.RawMessage
	// Defaults and Schemas describe the form's fields. What they spell out is the author's text.
	Defaults json.RawMessage
	Schemas  map[string]json.RawMessage
}

// DatasetEvent is one of the events that caused a run.
type DatasetEvent struct {
	URI                                    string
	Extra                                  json.RawMessage
	SourceDagID, SourceTaskID, SourceRunID string
	SourceMapIndex                         int
	Timestamp                              time.Time
}
