package tasksdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Launch takes what a task reports as it runs.
type Launch interface {
	SetRendered(fields map[string]json.RawMessage) error
	SetMapIndex(name string)
}

// Try answers the one process that runs a task, and collects how it ends.
type Try struct {
	*Session
	Backend protocol.Backend
	Launch  Launch
	// Ended is called when the process has said how the try ends, which it does before its callbacks.
	Ended func(Ending)

	ending   Ending
	triggers []protocol.TriggerRequest
}

// Ending is how a task's process has ended its part of a try.
type Ending struct {
	Status protocol.Status
	// Error is set only for a failure that the process itself does not know of.
	Error error

	// Of a success. MappedResult is the task's result, if other tasks expand over it and its JSON does not show its length.
	Skip         []string
	Outlets      []protocol.AssetKey
	OutletEvents []protocol.OutletEvent
	MappedResult *protocol.XCom

	// Of a failure.
	Retry       bool
	RetryDelay  *time.Duration
	RetryReason string

	// Of a wait: when to poke again, or else how the task goes on, and what it has asked of a person.
	RescheduleDate time.Time
	Deferral       *Deferral
	Question       *protocol.Question
}

// Deferral has the fields of the message DeferTask. AwaitInputTask has the last two.
type Deferral struct {
	Classpath     string          `json:"classpath"`
	TriggerKwargs json.RawMessage `json:"trigger_kwargs"`
	Queue         string          `json:"queue"`
	NextMethod    string          `json:"next_method"`
	NextKwargs    json.RawMessage `json:"next_kwargs"`
}

// Variables takes what a task or a callback writes to variables.
type Variables struct {
	Set    func(ctx context.Context, key, value, description string) error
	Delete func(ctx context.Context, key string) error
}

type variable struct {
	Key         string `json:"key"`
	Value       string `json:"value"`
	Description string `json:"description"`
}

var ok = Reply{"type": "OKResponse", "ok": true}

// Handlers answers the messages that change a variable.
func (v Variables) Handlers() Handlers {
	return Handlers{
		"PutVariable": Handle(func(ctx context.Context, m variable) (Reply, error) {
			return nil, v.Set(ctx, m.Key, m.Value, m.Description)
		}),
		"DeleteVariable": Handle(func(ctx context.Context, m variable) (Reply, error) {
			err := v.Delete(ctx, m.Key)
			if errors.Is(err, protocol.ErrNotFound) {
				return ok, nil
			}
			return ok, err
		}),
	}
}

// VariablesOf writes variables in the name of a running attempt.
func VariablesOf(backend protocol.Backend, ref protocol.Ref) Variables {
	return Variables{
		Set: func(ctx context.Context, key, value, description string) error {
			return backend.SetVariable(ctx, ref, key, value, description)
		},
		Delete: func(ctx context.Context, key string) error { return backend.DeleteVariable(ctx, ref, key) },
	}
}

// report has the fields of any message by which a task tells of itself.
type report struct {
	outlets
	Deferral
	RenderedFields    map[string]json.RawMessage `json:"rendered_fields"`
	RenderedMapIndex  string                     `json:"rendered_map_index"`
	State             protocol.Status            `json:"state"`
	RetryDelaySeconds *float64                   `json:"retry_delay_seconds"`
	RetryReason       string                     `json:"retry_reason"`
	RescheduleDate    time.Time                  `json:"reschedule_date"`
	// Tasks holds ids, or pairs of an id and a map index.
	Tasks []json.RawMessage `json:"tasks"`
}

// Handlers answers every message of a task.
func (t *Try) Handlers() Handlers {
	return t.Session.Handlers().And(VariablesOf(t.Backend, t.Ref).Handlers()).And(t.stateHandlers()).And(Handlers{
		"SetXCom":             Handle(t.setXCom),
		"DeleteXCom":          Handle(t.deleteXCom),
		"TriggerDagRun":       Handle(t.triggerRun),
		"SkipDownstreamTasks": Handle(t.skipDownstream),
		"SetRenderedFields": Handle(func(_ context.Context, m report) (Reply, error) {
			return nil, t.Launch.SetRendered(m.RenderedFields)
		}),
		"SetRenderedMapIndex": Handle(func(_ context.Context, m report) (Reply, error) {
			t.Launch.SetMapIndex(m.RenderedMapIndex)
			return nil, nil
		}),

		"SucceedTask": t.ends(func(e *Ending, m report) {
			e.Status = protocol.Succeeded
			e.Outlets, e.OutletEvents, e.Error = m.translate()
		}),
		"TaskState": t.ends(func(e *Ending, m report) {
			e.Status = protocol.Failed
			if m.State == protocol.Skipped {
				e.Status = protocol.Skipped
			}
		}),
		"RetryTask": t.ends(func(e *Ending, m report) {
			e.Status, e.Retry, e.RetryReason = protocol.Failed, true, m.RetryReason
			if m.RetryDelaySeconds != nil {
				e.RetryDelay = new(dag.Seconds(*m.RetryDelaySeconds))
			}
		}),
		"RescheduleTask": t.ends(func(e *Ending, m report) {
			e.Status, e.RescheduleDate = protocol.Waiting, m.RescheduleDate
		}),
		"DeferTask":      t.ends(suspend),
		"AwaitInputTask": t.ends(suspend),
		// The question is stored with the wait that follows it.
		"CreateHITLDetailPayload": Handle(func(_ context.Context, m protocol.Question) (Reply, error) {
			t.ending.Question = &m
			return nil, nil
		}),
	})
}

func suspend(e *Ending, m report) {
	e.Status, e.Deferral = protocol.Waiting, &m.Deferral
}

// ends makes the handler of a message that ends the try.
func (t *Try) ends(read func(*Ending, report)) Handler {
	return func(_ context.Context, message json.RawMessage) (Reply, error) {
		var m report
		err := json.Unmarshal(message, &m)
		if err != nil {
			return nil, err
		}
		if m.RenderedMapIndex != "" {
			t.Launch.SetMapIndex(m.RenderedMapIndex)
		}
		read(&t.ending, m)
		if t.ending.Error != nil {
			t.ending.Status = protocol.Failed
		}
		t.Ended(t.ending)
		return nil, nil
	}
}

func (t *Try) checkOwn(m xcomMessage) error {
	if m.DagID != t.DagID || m.RunID != t.Run.RunID || m.TaskID != t.TaskID || m.mapIndex() != t.MapIndex {
		return fmt.Errorf("%w: a task may change only its own XComs, and not %q of the task %s: use the API for that",
			protocol.ErrRefused, m.Key, m.TaskID)
	}
	return nil
}

func (t *Try) setXCom(ctx context.Context, m xcomMessage) (Reply, error) {
	err := t.checkOwn(m)
	if err == nil && m.MappedLength != nil && t.MaxMapLength > 0 && *m.MappedLength > t.MaxMapLength {
		err = fmt.Errorf("%w: other tasks expand over this task's result, which has %d items; the limit, max_map_length, is %d",
			protocol.ErrRefused, *m.MappedLength, t.MaxMapLength)
	}
	if err == nil && m.Key == skipKey && t.MapIndex >= 0 {
		err = t.skipWithinIndex(m.Value)
	}
	if err != nil {
		return nil, err
	}
	// A tuple, or what an XCom backend has stored elsewhere, is not written as a list.
	if m.MappedLength != nil && m.Value[0] != '[' {
		t.ending.MappedResult = &protocol.XCom{Key: m.Key, Value: m.Value, Length: m.MappedLength}
	}
	return nil, t.Backend.PutXCom(ctx, t.Ref, m.Key, m.Value)
}

func (t *Try) deleteXCom(ctx context.Context, m xcomMessage) (Reply, error) {
	if err := t.checkOwn(m); err != nil {
		return nil, err
	}
	return nil, t.Backend.DeleteXCom(ctx, t.Ref, m.Key)
}

func (t *Try) skipDownstream(_ context.Context, m report) (Reply, error) {
	for _, task := range m.Tasks {
		var id string
		var index int
		if json.Unmarshal(task, &id) != nil {
			if err := json.Unmarshal(task, &[]any{&id, &index}); err != nil {
				return nil, err
			}
		}
		t.ending.Skip = append(t.ending.Skip, id)
	}
	return nil, nil
}

// skipKey is the XCom in which a branch notes its choice. One that is mapped says it in no other way.
const skipKey = "skipmixin_key"

// skipWithinIndex applies a mapped instance's choice, which in Airflow reaches only its direct children's instances of
// the same index.
func (t *Try) skipWithinIndex(note json.RawMessage) error {
	var choice struct {
		Followed *[]string `json:"followed"`
		Skipped  []string  `json:"skipped"`
	}
	if json.Unmarshal(note, &choice) != nil {
		return fmt.Errorf("%w: the XCom backend has stored this mapped branch's choice where Baram cannot read it", protocol.ErrRefused)
	}
	group := t.DAG.MappedGroup(t.DAG.Task(t.TaskID))
	t.ending.Skip = nil
	for _, id := range t.DAG.Downstream(t.TaskID) {
		child := t.DAG.Task(id)
		isSkipped := slices.Contains(choice.Skipped, id) || choice.Followed != nil && !slices.Contains(*choice.Followed, id)
		switch {
		case !isSkipped || !t.DAG.IsMapped(child):
		case group != nil && group == t.DAG.MappedGroup(child):
			t.ending.Skip = append(t.ending.Skip, id)
		default:
			return fmt.Errorf("%w: a mapped task can skip an instance of %s only if one mapped group holds both: put them in one",
				protocol.ErrRefused, id)
		}
	}
	return nil
}

type trigger struct {
	DagID        string          `json:"dag_id"`
	RunID        string          `json:"run_id"`
	LogicalDate  *time.Time      `json:"logical_date"`
	RunAfter     *time.Time      `json:"run_after"`
	Conf         json.RawMessage `json:"conf"`
	Reset        bool            `json:"reset_dag_run"`
	Note         *string         `json:"note"`
	PartitionKey string          `json:"partition_key"`
}

func (t *Try) triggerRun(ctx context.Context, m trigger) (Reply, error) {
	if m.PartitionKey != "" {
		return nil, fmt.Errorf("%w: Baram does not have Airflow's partitions", protocol.ErrRefused)
	}
	request := protocol.TriggerRequest{
		DagID: m.DagID, RunID: m.RunID, LogicalDate: m.LogicalDate, NoLogicalDate: m.LogicalDate == nil, RunAfter: m.RunAfter,
		Conf: orObject(m.Conf), Reset: m.Reset, Note: m.Note,
	}
	for _, earlier := range t.triggers {
		if earlier.DagID == m.DagID && earlier.RunID == m.RunID {
			request.Earlier++
		}
	}
	t.triggers = append(t.triggers, request)
	_, err := t.Backend.TriggerRun(ctx, t.Ref, request)
	if errors.Is(err, protocol.ErrRunExists) {
		return ErrorReply("DAGRUN_ALREADY_EXISTS", nil), nil
	}
	return ok, err
}

// TriggerHandlers answers a deferred task's trigger, which may write variables and the task's XComs.
func (t *Try) TriggerHandlers() Handlers {
	writes := VariablesOf(t.Backend, t.Ref).Handlers().And(Handlers{"SetXCom": Handle(t.setXCom), "DeleteXCom": Handle(t.deleteXCom)})
	return t.Session.Handlers().And(t.stateHandlers()).And(writes)
}
