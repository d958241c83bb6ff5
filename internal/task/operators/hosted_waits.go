package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/tasksdk"
)

// How a task on Airflow 3 gives up its slot: to poke again, for a trigger, or for a person.

// deferralPlan is what the task's process has worked out about its deferral. See baram_sdk/hosted/deferral.py.
type deferralPlan struct {
	Until *time.Time `json:"until"`
	// NeedsTrigger is false if the wait is only for Until. Event is then known beforehand, unless Until is a timeout.
	NeedsTrigger bool            `json:"needs_trigger"`
	Event        json.RawMessage `json:"event"`
	Succeeds     bool            `json:"succeeds"`
	Watch        *protocol.Watch `json:"watch"`
	CallsBack    bool            `json:"calls_back"`
	// AwaitsInput is set if the wait is for a person.
	AwaitsInput bool `json:"awaits_input"`
}

// deferring is called just before the SDK says that the task defers or awaits input.
func (p *taskProcess) deferring(_ context.Context, call *python.Call) (any, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return nil, json.Unmarshal(call.Data, &p.plan)
}

// wait returns the Pause, or the failure, of a process that has ended as waiting.
func (p *taskProcess) wait() error {
	past, ending := &p.session.Past, p.ending
	past.Resumption = tasksdk.Resumption{}
	switch {
	case ending.Deferral != nil:
		return p.deferTask(ending.Deferral, ending.Question)
	case p.mayYield():
		return p.yield(ending.RescheduleDate)
	}
	past.Reschedules++
	past.FirstReschedule = cmp.Or(past.FirstReschedule, new(time.Now().UTC()))
	return p.pause(protocol.Wait{Until: ending.RescheduleDate, Reason: "waiting for its next check"})
}

// yield has a sensor in poke mode go on in another round, since its runner is shutting down.
func (p *taskProcess) yield(until time.Time) error {
	p.session.Past.HasYielded = true
	return p.pause(protocol.Wait{Until: until, Reason: yieldReason})
}

func (p *taskProcess) deferTask(deferral *tasksdk.Deferral, question *protocol.Question) error {
	plan := p.plan
	p.session.Past.Resumption = tasksdk.Resumption{
		NextMethod: deferral.NextMethod, NextKwargs: deferral.NextKwargs, Event: plan.Event, AwaitsInput: plan.AwaitsInput,
	}
	wait := protocol.Wait{Until: *cmp.Or(plan.Until, &protocol.Never), DeferredOn: deferral.Classpath, Succeeds: plan.Succeeds}
	switch {
	case deferral.Queue != "":
		return Fatal(errors.New("triggers run on Baram's servers, and not by queue: unset [triggerer] queues_enabled"))
	case plan.AwaitsInput && question == nil:
		return Fatal(errors.New("the task awaits input, but has asked nothing: use one of Airflow's HITL operators"))
	case plan.AwaitsInput:
		wait = protocol.Wait{Until: wait.Until, Question: question, Reason: "waiting for a person's answer"}
	case question != nil:
		return Fatal(errors.New("the task has asked a person, and then deferred on a trigger of its own: wait with TaskAwaitingInput"))
	case plan.NeedsTrigger:
		wait.Watch = plan.Watch
		awaitTrigger(&wait, triggerDetails{Class: deferral.Classpath, Arguments: deferral.TriggerKwargs, CallsBack: plan.CallsBack})
	default:
		wait.Reason = "waiting for the time of its trigger"
	}
	return p.pause(wait)
}

func (h hostedLaunch) pause(wait protocol.Wait) error {
	wait.Memo = encode(h.session.Past)
	return &Pause{Wait: wait, Rescheduled: true}
}
