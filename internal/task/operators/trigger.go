package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/tasksdk"
	"github.com/baram-dev/baram/internal/task/triggerer"
)

// The round in which a deferred task's trigger runs, in place of the task.

var errTriggerTimeout = errors.New("the trigger has not fired in time")

// triggerDetails is the content of a protocol.Trigger.
type triggerDetails struct {
	Class string `json:"class"`
	// Arguments are in the form of the runtime that has written them.
	Arguments json.RawMessage `json:"arguments"`
	// CallsBack is set if the task must run again to see to its callbacks, should the trigger make it succeed.
	CallsBack bool `json:"calls_back,omitempty"`
}

// awaitTrigger has a wait run a trigger.
func awaitTrigger(wait *protocol.Wait, details triggerDetails) {
	wait.Trigger = &protocol.Trigger{Class: details.Class, Details: encode(details)}
	wait.Reason = "waiting for the trigger " + details.Class[strings.LastIndex(details.Class, ".")+1:]
}

// isEndedByTrigger reports whether the event that a round starts with has given the task its state.
func isEndedByTrigger(event json.RawMessage) bool {
	var fired triggerer.Event
	return json.Unmarshal(event, &fired) == nil && fired.State != ""
}

// TriggerRound is a launch that runs its task's trigger.
type TriggerRound struct {
	*Launch
	Runtime *python.Runtime
	Pool    *triggerer.Pool
	// Details are those of the protocol.Trigger.
	Details []byte
	// IsCancelled is as in triggerer.Trigger.
	IsCancelled func() bool
}

// Execute returns the round's result, which is not yet masked. When ctx ends it returns the cause instead.
func (t TriggerRound) Execute(ctx context.Context) (protocol.Result, error) {
	waiting, cancel := context.WithDeadlineCause(ctx, t.Trigger.Until, errTriggerTimeout)
	defer cancel()
	var details triggerDetails
	if err := json.Unmarshal(t.Details, &details); err != nil {
		return protocol.Result{}, err
	}
	event, err := t.await(waiting, details)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return protocol.Result{}, context.Cause(ctx)
	case waiting.Err() != nil:
		t.Log.Line("ERROR", "The trigger has not fired in time")
		return protocol.Result{Status: protocol.Fired, Event: encode(triggerer.Event{})}, nil
	default:
		return protocol.Result{}, err
	}
	if event.State == "" {
		return protocol.Result{Status: protocol.Fired, Event: encode(event)}, nil
	}
	return t.endAsTold(event, details)
}

func (t TriggerRound) await(ctx context.Context, details triggerDetails) (triggerer.Event, error) {
	code := triggerer.Code{Airflow3: IsHosted(t.DAG, t.Task), Files: t.Files, File: t.Fileloc, BaseURL: t.BaseURL}
	if t.Task.Python != nil {
		code.File = t.Task.Python.File
	}
	var err error
	code.Environment, err = t.Runtime.EnvironmentFor(ctx, t.Files, code.Airflow3)
	if err != nil {
		return triggerer.Event{}, err
	}
	session := &tasksdk.Session{Assignment: t.Assignment, DAG: t.DAG, File: code.File, Source: t.Backend, Masker: t.Secrets}
	order := struct {
		triggerDetails
		Instance tasksdk.Reply `json:"instance"`
		Until    any           `json:"until"`
	}{triggerDetails: details, Instance: session.Instance()}
	if t.Trigger.Until.Before(protocol.Never) {
		order.Until = t.Trigger.Until
	}
	return t.Pool.Run(ctx, &triggerer.Trigger{
		Code: code, Class: details.Class, Owner: t.owner(), Order: encode(order), Log: t.Log, Secrets: t.Secrets,
		IsCancelled: t.IsCancelled,
		Calls: func() python.Calls {
			return python.Lookups(t.Backend, t.Secrets, t.DAG).And(writeCalls(t.Launch))
		},
		Messages: func(greeting json.RawMessage) tasksdk.Handlers {
			session.Greet(greeting)
			return (&tasksdk.Try{Session: session, Backend: t.Backend}).TriggerHandlers()
		},
	})
}

func (t TriggerRound) owner() string {
	task := t.TaskID
	if t.MapIndex >= 0 {
		task += fmt.Sprintf("[%d]", t.MapIndex)
	}
	return fmt.Sprintf("task %s in run %s of %s", task, t.Run.RunID, t.DagID)
}

// endAsTold ends a task that its trigger has given a state. As in Airflow, its outlets then get no events, and only Airflow 3
// retries it.
func (t TriggerRound) endAsTold(event triggerer.Event, details triggerDetails) (protocol.Result, error) {
	for _, key := range slices.Sorted(maps.Keys(event.XComs)) {
		if err := t.Push(key, event.XComs[key]); err != nil {
			return protocol.Result{}, err
		}
	}
	result := protocol.Result{Status: event.State, XComs: t.xcoms, Outlets: []protocol.AssetKey{}}
	switch {
	case event.State == protocol.Succeeded && details.CallsBack:
		result.Status = protocol.Fired
		result.Event = encode(triggerer.Event{State: event.State})
	case event.State == protocol.Failed:
		result.Error = "the trigger has marked the task as failed"
		result.NoRetry = !IsHosted(t.DAG, t.Task)
	}
	return result, nil
}
