package core

import (
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// Callbacks are rows of the outbox, written in the commit of the change that they announce.

func (c *Core) announceTask(r *run, i *flow.Instance, eventType, reason string) {
	c.announceInstance(&r.Run, &i.TaskInstance, i.Task, eventType, reason, i.CalledBack)
}

func (c *Core) announceInstance(r *record.Run, i *record.TaskInstance, task *dag.Task, eventType, reason, calledBack string) {
	targets, sendsEmail := task.OnSuccessCallback, false
	switch eventType {
	case record.TaskFailed:
		targets, sendsEmail = task.OnFailureCallback, task.EmailOnFailure
	case record.TaskRetrying:
		targets, sendsEmail = task.OnRetryCallback, task.EmailOnRetry
	}
	if calledBack == eventType {
		targets = slices.DeleteFunc(slices.Clone(targets), func(target dag.Target) bool { return target.Python != "" })
	}
	message := record.Delivery{
		Type: eventType, TaskID: i.TaskID, MapIndex: i.MapIndex, TryNumber: i.TryNumber, SubjectState: i.State, SubjectError: reason,
	}
	c.announce(r, message, targets)
	if sendsEmail && len(task.Email) > 0 {
		message.Email = task.Email
		c.deliver(r, message)
	}
}

// The claim commits by itself, so that a mark or a crash before the try's result cannot have the callbacks run again.
func (cmd ClaimCallbacks) apply(c *Core) (Done, error) {
	a := c.launched(cmd.Ref)
	if a == nil || a.State != record.Running {
		return Done{}, errOver
	}
	i := a.instance()
	handover := valueOf(i.Handover)
	handover.CalledBack = record.TaskFailed
	if cmd.OfRetry {
		handover.CalledBack = record.TaskRetrying
	}
	i.Handover = &handover
	a.run.flow.Touch(i, c.now)
	c.touch(a.run)
	return Done{}, nil
}

func (c *Core) announceRun(r *record.Run, document *dag.DAG) {
	eventType, targets := record.RunSucceeded, document.OnSuccessCallback
	if r.State == record.Failed {
		eventType, targets = record.RunFailed, document.OnFailureCallback
	}
	c.announce(r, record.Delivery{Type: eventType, MapIndex: -1, SubjectState: r.State, SubjectError: r.Error}, targets)
}

// announce sends a message to a DAG's own targets, and to the server-wide subscriptions that want it.
func (c *Core) announce(r *record.Run, message record.Delivery, targets []dag.Target) {
	for _, target := range targets {
		message.Target = &target
		c.deliver(r, message)
	}
	message.Target = nil
	for _, subscription := range c.subscriptions {
		if subscription.Wants(message.Type, r.DagID) {
			message.SubscriptionID = &subscription.ID
			c.deliver(r, message)
		}
	}
}

func (c *Core) deliver(r *record.Run, message record.Delivery) {
	message.ID = c.cfg.NewID()
	message.DagID = r.DagID
	message.Version = r.Version
	message.RunID = r.RunID
	message.State = record.DeliveryPending
	message.CreatedAt = c.now
	message.Address()
	c.plan.Changes.Deliveries = append(c.plan.Changes.Deliveries, message)
	c.plan.WakeOutbox = true
}

func (ReloadSubscriptions) apply(c *Core) (Done, error) {
	subscriptions, err := c.history.Subscriptions()
	c.subscriptions = subscriptions
	c.plan.WakeOutbox = true
	return Done{}, err
}
