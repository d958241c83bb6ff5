// Package templates renders a task's templated fields. It owns the names that a template sees: Airflow's context, macros and
// filters. The language itself is the package jinja, its dates are pytime, and escape keeps a trigger's text as text.
package templates

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// Context is what a template can know. It is plain data: nothing is parsed or looked up until
// a template names it, and rendering never changes it. A zero time is None in a template.
type Context struct {
	DagID    string
	Timezone string // The DAG's IANA zone; empty is UTC.
	// DAG and Task are JSON objects whose keys become further attributes of dag and task,
	// such as tags, owner and retries. Either may be empty.
	DAG, Task json.RawMessage

	// Airflow3 takes away the names that only Airflow 2 has, and NoLogicalDate those that need one.
	Airflow3, NoLogicalDate bool

	RunAfter                           time.Time
	ClearNumber                        int
	TriggeringUser                     string
	RunID, RunType                     string
	LogicalDate                        time.Time
	DataIntervalStart, DataIntervalEnd time.Time
	RunStartDate                       time.Time
	// ExternalTrigger makes prev_ds, next_ds and their kin the logical date, as in Airflow.
	// It is implied by the RunType "manual".
	ExternalTrigger bool
	// PrevTick and NextTick are the schedule's ticks on either side of the logical date.
	PrevTick, NextTick time.Time
	// DatasetEvents, if set, reads the events that triggered the run, and adds them to a share of a budget.
	DatasetEvents func(*budget.Share) ([]escape.DatasetEvent, error)
	// Answers, if set, reads what people have answered in the run.
	Answers func() ([]escape.Answer, error)
	// Inlets may be nil.
	Inlets Inlets

	TaskID              string
	MapIndex            int // -1 unless the task is mapped.
	ExpandedCount       int // How many instances a mapped task has.
	TryNumber, MaxTries int
	StartDate           time.Time
	Hostname, LogURL    string
	TestMode            bool // It is set under baram tasks test.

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
	// MaxSteps bounds the work of each render; 0 means about a second's.
	MaxSteps int

	// OtherRuns lists the runs whose XComs the task has read by other means than a template of this package.
	OtherRuns []escape.RunRef

	// Source may be nil, and then a template that needs it fails.
	Source Source
	// DAGCode may be nil. It is called only when a trigger's text seems to be in what a task has made.
	DAGCode func() (escape.DAGCode, error)
}

// ForEscaping returns the part of the context that tells which text is a trigger's.
func (ctx *Context) ForEscaping() *escape.Context {
	return &escape.Context{
		DagID: ctx.DagID, RunID: ctx.RunID, Conf: ctx.Conf, DatasetEvents: ctx.eventsForEscaping, Answers: ctx.Answers,
		Params: ctx.Params, ParamsSchema: ctx.ParamsSchema, OtherRuns: ctx.OtherRuns, MaxBytes: ctx.maxBytes(),
		Source: ctx.Source, DAGCode: ctx.DAGCode,
	}
}

func (ctx *Context) eventsForEscaping() ([]escape.DatasetEvent, error) {
	var share budget.Share
	defer share.Release()
	triggering, err := ctx.events(&share)
	if err != nil || ctx.Inlets == nil {
		return triggering, err
	}
	past, err := ctx.Inlets.Readable(&share)
	return append(triggering, past...), err
}

func (ctx *Context) events(share *budget.Share) ([]escape.DatasetEvent, error) {
	if ctx.DatasetEvents == nil {
		return nil, nil
	}
	return ctx.DatasetEvents(share)
}

// Source answers the lookups that a template makes while it renders. Its errors come back
// from Render wrapped. It is also where a caller learns which secrets to mask.
type Source interface {
	escape.Source
	Variable(key string) (value string, found bool, err error)
	// Connection returns nil if there is no such connection.
	Connection(id string) (*Connection, error)
	// XComs returns every match, in any order within a run, and the newest run's first.
	XComs(query XComQuery) ([]XCom, error)
	// PreviousSuccess returns the DAG's latest successful run before this one, or nil.
	PreviousSuccess() (*Run, error)
}

// Inlets reads the past events of assets, oldest first, and adds them to a share of a budget.
type Inlets interface {
	// Events returns those of the task's inlet that has a name, URI or alias.
	Events(name string, share *budget.Share) (events []escape.DatasetEvent, found bool, err error)
	// Readable returns all that the DAG's tasks may have read. Whoever may trigger a run can have posted them.
	Readable(share *budget.Share) ([]escape.DatasetEvent, error)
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
	Only              *int     // If set, only the match at this position, from 0.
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

// Response is an HTTP response, for the templates that check or filter one.
type Response struct {
	StatusCode int
	Header     http.Header
	Body       []byte
}
