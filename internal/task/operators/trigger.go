package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/tasksdk"
	"github.com/baram-dev/baram/internal/task/triggerer"
)

// The round in which a deferred task's trigger runs, in place of the task.

var errTriggerTimeout = errors.New("the trigger has not fired in time")

// triggerDetails is the content of a protocol.Wait's Trigger.
type triggerDetails struct {
	Class string `json:"class"`
	// Arguments are in the form of the runtime that has written them.
	Arguments json.RawMessage `json:"arguments"`
	// CallsBack is set if the task must run again to see to its callbacks, should the trigger make it succeed.
	CallsBack bool `json:"calls_back,omitempty"`
}

// awaitTrigger has a wait run a trigger.
func awaitTrigger(wait *protocol.Wait, details triggerDetails) {
	wait.DeferredOn, wait.Trigger = details.Class, encode(details)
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
	// IsCancelled is as in triggerer.Trigger.
	IsCancelled func() bool

	details triggerDetails
}

// Start takes what awaitTrigger has encoded, and calls done once with the round's result, which is not yet masked. If ctx ends
// first, done gets the cause.
func (t *TriggerRound) Start(ctx context.Context, details []byte, done func(protocol.Result, error)) {
	waiting, cancel := context.WithDeadlineCause(ctx, t.Trigger.Until, errTriggerTimeout)
	end := func(event triggerer.Event, err error) {
		cancel()
		if err != nil && errors.Is(context.Cause(waiting), errTriggerTimeout) {
			t.Log.Line("ERROR", "The trigger has not fired in time")
			err = nil
		}
		if err != nil {
			done(protocol.Result{}, err)
			return
		}
		done(t.resultOf(event))
	}
	trigger, err := t.prepare(waiting, details)
	if err != nil {
		end(triggerer.Event{}, err)
		return
	}
	t.Pool.Start(waiting, trigger, end)
}

func (t *TriggerRound) prepare(ctx context.Context, details []byte) (*triggerer.Trigger, error) {
	if err := json.Unmarshal(details, &t.details); err != nil {
		return nil, err
	}
	isHosted := IsHosted(t.DAG, t.Task)
	environment, err := t.Runtime.EnvironmentFor(ctx, t.Files, isHosted)
	return &triggerer.Trigger{
		Code:  triggerer.Code{Environment: environment, Airflow3: isHosted, Files: t.Files, File: t.file(), BaseURL: t.BaseURL},
		Class: t.details.Class, Owner: t.owner(), Log: t.Log, Secrets: t.Secrets,
		Order: t.order, Calls: t.calls, Messages: t.messages, IsCancelled: t.IsCancelled,
	}, err
}

func (t *TriggerRound) file() string {
	if t.Task.Python != nil {
		return t.Task.Python.File
	}
	return t.Fileloc
}

// session is made anew for each use, since thousands would be kept and few asked.
func (t *TriggerRound) session() *tasksdk.Session {
	return &tasksdk.Session{Assignment: t.Assignment, DAG: t.DAG, File: t.file(), Source: triggerView{t.Backend, t}, Masker: t.Secrets}
}

func (t *TriggerRound) order() any {
	order := struct {
		triggerDetails
		Instance tasksdk.Reply `json:"instance"`
		Until    *time.Time    `json:"until"`
	}{triggerDetails: t.details, Instance: t.session().Instance()}
	if t.Trigger.Until.Before(protocol.Never) {
		order.Until = &t.Trigger.Until
	}
	return order
}

func (t *TriggerRound) calls() python.Calls {
	return python.Lookups(triggerView{t.Backend, t}, t.Secrets, t.DAG).And(writeCalls(t.Launch))
}

func (t *TriggerRound) messages(greeting json.RawMessage) tasksdk.Handlers {
	session := t.session()
	session.Greet(greeting)
	return (&tasksdk.Try{Session: session, Backend: t.Backend}).TriggerHandlers()
}

// triggerView is the server as a trigger sees it.
type triggerView struct {
	protocol.Backend
	round *TriggerRound
}

// Instances shows a task whose time is up as scheduled, which in Airflow it is before its trigger is stopped. Providers' triggers
// cancel their job elsewhere only if they find that their task is no longer deferred.
func (v triggerView) Instances(ctx context.Context, query protocol.InstanceQuery) ([]protocol.Instance, error) {
	found, err := v.Backend.Instances(ctx, query)
	t := v.round
	if time.Now().Before(t.Trigger.Until) || query.DagID != t.DagID {
		return found, err
	}
	for n, i := range found {
		if i.RunID == t.Run.RunID && i.TaskID == t.TaskID && i.MapIndex == t.MapIndex && i.State == "deferred" {
			found[n].State = "scheduled"
		}
	}
	return found, err
}

func (t *TriggerRound) owner() string {
	task := t.TaskID
	if t.MapIndex >= 0 {
		task += fmt.Sprintf("[%d]", t.MapIndex)
	}
	return fmt.Sprintf("task %s in run %s of %s", task, t.Run.RunID, t.DagID)
}

// resultOf has the task go on with an event, unless that gives it a state. As in Airflow, its outlets then get no events, and only
// Airflow 3 retries it.
func (t *TriggerRound) resultOf(event triggerer.Event) (protocol.Result, error) {
	if event.State == "" {
		return protocol.Result{Status: protocol.Fired, Event: encode(event)}, nil
	}
	for _, key := range slices.Sorted(maps.Keys(event.XComs)) {
		if err := t.Push(key, event.XComs[key]); err != nil {
			return protocol.Result{}, err
		}
	}
	result := protocol.Result{Status: event.State, XComs: t.xcoms, Outlets: []protocol.AssetKey{}}
	switch {
	case event.State == protocol.Succeeded && t.details.CallsBack:
		result.Status = protocol.Fired
		result.Event = encode(triggerer.Event{State: event.State})
	case event.State == protocol.Failed:
		result.Error = "the trigger has marked the task as failed"
		result.NoRetry = !IsHosted(t.DAG, t.Task)
	}
	return result, nil
}
