// Package taskcontext says what a task, or a callback about one, can see: it builds the context of its templates, and
// makes sure that every secret that it looks up is masked.
package taskcontext

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// New builds the template context of an attempt, or of a whole run if a.TaskID is empty. Its lookups go to source and
// end with ctx. Hostname, LogURL and further names are the caller's to add.
func New(ctx context.Context, source protocol.Source, d *dag.DAG, a protocol.Assignment) (*templates.Context, error) {
	run := a.Run
	c := &templates.Context{
		DagID: d.ID, Timezone: d.Timezone, Airflow3: d.IsAirflow3(),
		RunAfter: run.RunAfter, ClearNumber: run.ClearNumber, TriggeringUser: run.TriggeringUser, NoLogicalDate: run.LogicalDate == nil,
		RunID: run.RunID, RunType: run.RunType, LogicalDate: orZero(run.LogicalDate), ExternalTrigger: run.ExternalTrigger,
		DataIntervalStart: orZero(run.DataIntervalStart), DataIntervalEnd: orZero(run.DataIntervalEnd),
		RunStartDate: orZero(run.StartDate),
		TaskID:       a.TaskID, MapIndex: a.MapIndex, ExpandedCount: a.ExpandedCount,
		TryNumber: a.TryNumber, MaxTries: a.MaxTries, StartDate: a.StartDate,
		Params: d.Params, ParamsSchema: d.ParamsSchema, Conf: run.Conf,
		Source:  lookups{ctx: ctx, source: source, dagID: d.ID, run: run},
		DAGCode: sync.OnceValues(func() (escape.DAGCode, error) { return readCode(ctx, source, a) }),
	}
	table, err := d.Timetable()
	if err != nil {
		return nil, err
	}
	if prev, next, ok := table.Neighbours(run.Date()); ok {
		c.PrevTick, c.NextTick = prev, next
	}
	if run.IsByAssets() {
		c.DatasetEvents = func(share *budget.Share) ([]escape.DatasetEvent, error) {
			// Their size is not known until they have been read.
			if err := valueBudget.Take(ctx, share, budget.Largest); err != nil {
				return nil, err
			}
			return datasetEvents(ctx, source, d.ID, run.RunID, d.Spellings())
		}
	}
	// These are read anew each time, since a person may answer while the task runs.
	c.Answers = func() ([]escape.Answer, error) {
		if !mayAsk(d) {
			return nil, nil
		}
		return lookups{ctx: ctx, source: source}.answers(escape.RunRef{DagID: d.ID, RunID: run.RunID})
	}
	noted := func() ([]dag.AssetKey, error) {
		return readNotes[dag.AssetKey](lookups{ctx: ctx, source: source}, escape.RunRef{DagID: d.ID, RunID: run.RunID}, inletsKey)
	}
	c.Inlets = inlets{ctx: ctx, source: source, document: d, taskID: a.TaskID, code: c.DAGCode, noted: noted}
	c.DAG, err = json.Marshal(map[string]any{
		"dag_display_name": cmp.Or(d.DisplayName, d.ID), "description": d.Description, "tags": append([]string{}, d.Tags...),
		"schedule_interval": d.Schedule, "catchup": d.CatchesUp(), "fileloc": a.Fileloc, "owner": strings.Join(d.Owners(), ", "),
	})
	if task := d.Task(a.TaskID); task != nil && err == nil {
		c.Params = Merge(d.Params, task.Params)
		// No attribute of Airflow's has the items to expand over, and each of their instances would encode them all.
		unmapped := *task
		unmapped.Mapping = dag.Mapping{}
		c.Task, err = json.Marshal(unmapped)
		c.Task = Merge(json.RawMessage(`{"retries":0,"email":null}`), c.Task) // A document leaves out what is unset.
	}
	return c, err
}

func datasetEvents(
	ctx context.Context, source protocol.Source, dagID, runID string, spellings map[string]string,
) ([]escape.DatasetEvent, error) {
	found, err := source.DatasetEvents(ctx, dagID, runID)
	protocol.Respell(found, spellings)
	return asSeen(found), err
}

func asSeen(found []protocol.DatasetEvent) []escape.DatasetEvent {
	events := make([]escape.DatasetEvent, len(found))
	for i, e := range found {
		events[i] = escape.DatasetEvent{
			URI: e.URI, Extra: e.Extra, Timestamp: e.Timestamp,
			SourceDagID: e.SourceDagID, SourceTaskID: e.SourceTaskID, SourceRunID: e.SourceRunID, SourceMapIndex: e.SourceMapIndex,
		}
	}
	return events
}

func orZero(t *time.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return *t
}

// lookups is a templates.Source over a protocol.Source.
type lookups struct {
	ctx    context.Context //nolint:containedctx // A template's lookups take none, and live only as long as it does.
	source protocol.Source
	dagID  string
	run    protocol.Run
}

func unlessMissing(err error) error {
	if errors.Is(err, protocol.ErrNotFound) {
		return nil
	}
	return err
}

func (l lookups) Variable(key string) (string, bool, error) {
	value, err := l.source.Variable(l.ctx, key)
	return value, err == nil, unlessMissing(err)
}

func (l lookups) Connection(id string) (*templates.Connection, error) {
	c, err := l.source.Connection(l.ctx, id)
	if err != nil {
		return nil, unlessMissing(err)
	}
	return &c, nil
}

func (l lookups) XComs(q templates.XComQuery) ([]templates.XCom, error) {
	query := protocol.XComQuery{
		DagID: cmp.Or(q.DagID, l.dagID), RunID: l.run.RunID, TaskIDs: q.TaskIDs, MapIndexes: q.MapIndexes, Key: q.Key,
	}
	if q.Only != nil {
		query.Offset, query.Limit = *q.Only, 1
	}
	if q.IncludePriorDates {
		query.Before = new(l.run.Date())
	}
	pull, err := FindXComs(l.ctx, l.source, query)
	xcoms := make([]templates.XCom, len(pull.XComs))
	for i, x := range pull.XComs {
		load := func(share *budget.Share) (json.RawMessage, error) { return pull.Take(l.ctx, i, share) }
		xcoms[i] = templates.XCom{TaskID: x.TaskID, MapIndex: x.MapIndex, RunID: x.RunID, Load: load}
	}
	return xcoms, unlessMissing(err)
}

func (l lookups) Trigger(ref escape.RunRef) (escape.Trigger, error) {
	run, err := l.source.FindRun(l.ctx, ref.DagID, ref.RunID)
	if err != nil {
		return escape.Trigger{}, unlessMissing(err)
	}
	trigger := escape.Trigger{Conf: run.Conf}
	if run.IsByAssets() {
		trigger.DatasetEvents, err = datasetEvents(l.ctx, l.source, ref.DagID, ref.RunID, nil)
		if err != nil {
			return trigger, err
		}
	}
	if run.HasAsked {
		trigger.Answers, err = l.answers(ref)
		if err != nil {
			return trigger, err
		}
	}
	relayed, err := l.relayedEvents(ref)
	trigger.DatasetEvents = append(trigger.DatasetEvents, relayed...)
	return trigger, err
}

func (l lookups) PreviousSuccess() (*templates.Run, error) {
	if l.run.LogicalDate == nil {
		return nil, nil
	}
	run, err := l.source.PreviousRun(l.ctx, l.dagID, *l.run.LogicalDate, "success")
	if err != nil {
		return nil, unlessMissing(err)
	}
	return &templates.Run{
		LogicalDate:       orZero(run.LogicalDate),
		DataIntervalStart: orZero(run.DataIntervalStart), DataIntervalEnd: orZero(run.DataIntervalEnd),
		StartDate: orZero(run.StartDate), EndDate: orZero(run.EndDate),
	}, nil
}
