// Package templates renders a task's templated fields. It owns the names that a template
// sees (Airflow's context, macros and filters) and the rule that a trigger's text stays text
// in shell commands and SQL. The language itself is package jinja.
package templates

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/task/protocol"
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

// Context is what a template can know. It is plain data: nothing is parsed or looked up until
// a template names it, and rendering never changes it. A zero time is None in a template.
type Context struct {
	DagID    string
	Timezone string // The DAG's IANA zone; empty is UTC.
	// DAG and Task are JSON objects whose keys become further attributes of dag and task,
	// such as tags, owner and retries. Either may be empty.
	DAG, Task json.RawMessage

	RunID, RunType                     string
	LogicalDate                        time.Time
	DataIntervalStart, DataIntervalEnd time.Time
	RunStartDate                       time.Time
	// ExternalTrigger makes prev_ds, next_ds and their kin the logical date, as in Airflow.
	// It is implied by the RunType "manual".
	ExternalTrigger bool
	// PrevTick and NextTick are the schedule's ticks on either side of the logical date.
	PrevTick, NextTick time.Time
	DatasetEvents      []DatasetEvent

	TaskID              string
	MapIndex            int // -1 unless the task is mapped.
	ExpandedCount       int // How many instances a mapped task has.
	TryNumber, MaxTries int
	StartDate           time.Time
	Hostname, LogURL    string

	// Params holds the defaults alone, the task's over the DAG's. Conf is laid over them here,
	// because what came from the trigger must stay distinguishable.
	Params, Conf json.RawMessage
	// ParamsSchema holds each param's JSON Schema. The values that one lists are the author's text.
	ParamsSchema map[string]json.RawMessage

	// Extra holds further top-level names, such as mapped or event. They hide built-in names.
	Extra map[string]json.RawMessage
	// Marked lists the names in Extra that may hold a trigger's text.
	Marked []string
	// Response, if set, is the name response.
	Response *Response

	// MaxBytes bounds each rendered string; 0 means 4 MiB.
	MaxBytes int

	// OtherRuns lists the runs whose XComs the task has read by other means than a template of this package.
	OtherRuns []RunRef

	// Source may be nil, and then a template that needs it fails.
	Source Source
	// DAGCode may be nil. It is called only when a trigger's text seems to be in what a task has made.
	DAGCode func() (DAGCode, error)
}

// Source answers the lookups that a template makes while it renders. Its errors come back
// from Render wrapped. It is also where a caller learns which secrets to mask.
type Source interface {
	Variable(key string) (value string, found bool, err error)
	// Connection returns nil if there is no such connection.
	Connection(id string) (*Connection, error)
	// XComs returns every match, in any order within a run, and the newest run's first.
	XComs(query XComQuery) ([]XCom, error)
	// PreviousSuccess returns the DAG's latest successful run before this one, or nil.
	PreviousSuccess() (*Run, error)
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

// Trigger is what whoever starts a run can choose, apart from its id.
type Trigger struct {
	Conf          json.RawMessage
	DatasetEvents []DatasetEvent
}

// Connection is a connection with its secrets in the clear. Port 0 and empty fields are None.
type Connection = protocol.Connection

// XComQuery selects XComs from the run that has this run's id.
type XComQuery struct {
	DagID             string
	TaskIDs           []string // Nil means any task.
	MapIndexes        []int    // Nil means any index.
	Key               string   // Empty means any key.
	IncludePriorDates bool     // Also search the runs with an earlier logical date.
}

// XCom is one match of an XComQuery.
type XCom struct {
	TaskID   string
	MapIndex int
	Value    json.RawMessage
	RunID    string
	// Load, if set, stands for Value. It is called at most once, and adds the value to the render's share of a budget.
	Load func(*budget.Share) (json.RawMessage, error)
}

// Run is an earlier run of the DAG.
type Run struct {
	LogicalDate, DataIntervalStart, DataIntervalEnd, StartDate, EndDate time.Time
}

// DatasetEvent is one of the events that caused a run.
type DatasetEvent struct {
	URI                                    string
	Extra                                  json.RawMessage
	SourceDagID, SourceTaskID, SourceRunID string
	SourceMapIndex                         int
	Timestamp                              time.Time
}

// Response is an HTTP response, for the templates that check or filter one.
type Response struct {
	StatusCode int
	Header     http.Header
	Body       []byte
}
