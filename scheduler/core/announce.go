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

// alert is a deadline that has just become late.
type alert struct {
	*deadline
	work progress
}

// announceLate tells of one run's alerts. heldBack is set if the run has not been created.
func (c *Core) announceLate(r *record.Run, document *dag.DAG, alerts []alert, heldBack *record.HeldBackRun) {
	var sla record.Lateness
	var slaTasks, addresses []string
	for _, a := range alerts {
		late := record.Lateness{
			DeadlineID: a.ID, Ordinal: a.Ordinal, Name: a.Name, CountsFrom: a.CountsFrom, DueAt: a.DueAt, HeldBack: heldBack,
		}
		message := record.Delivery{
			Type: record.RunLate, TaskID: a.TaskID, MapIndex: -1, TryNumber: a.work.tryNumber, SubjectState: a.work.state, Late: &late,
		}
		if a.TaskID == "" {
			c.announce(r, message, document.OnDeadlineCallback)
			continue
		}
		task := document.Task(a.TaskID)
		message.Type = record.TaskLate
		c.announce(r, message, task.OnDeadlineCallback)
		if a.Reference == dag.FromNextInterval {
			sla = late
			slaTasks = append(slaTasks, a.TaskID)
			addresses = append(addresses, task.Email...)
		}
	}
	if len(slaTasks) > 0 {
		sla.SLATasks = slaTasks
		c.announceSLAMiss(r, document, &sla, addresses)
	}
}

// announceSLAMiss makes one call and one mail of the SLAs that were missed together, as Airflow 2 does.
func (c *Core) announceSLAMiss(r *record.Run, document *dag.DAG, late *record.Lateness, addresses []string) {
	message := record.Delivery{Type: record.TaskLate, MapIndex: -1, SubjectState: r.State, Late: late}
	for _, target := range document.SLAMissCallback {
		message.Target = &target
		c.deliver(r, message)
	}
	if len(addresses) > 0 {
		slices.Sort(addresses)
		message.Target, message.Email = nil, slices.Compact(addresses)
		c.deliver(r, message)
	}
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
