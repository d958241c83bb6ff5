package scheduler

import (
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/flow"
)

// Callbacks are rows of the outbox, written in the commit of the change that they announce.

func (l *loop) announceTask(r *run, i *flow.Instance, eventType, reason string) {
	task := i.Task
	targets, mail := task.OnSuccessCallback, false
	switch eventType {
	case models.TaskFailed:
		targets, mail = task.OnFailureCallback, task.EmailOnFailure
	case models.TaskRetrying:
		targets, mail = task.OnRetryCallback, task.EmailOnRetry
	}
	message := models.Delivery{
		Type: eventType, TaskID: i.TaskID, MapIndex: i.MapIndex, TryNumber: i.TryNumber, SubjectState: i.State, SubjectError: reason,
	}
	if l.announce(r, message, targets); mail && len(task.Email) > 0 {
		message.Email = task.Email
		l.send(r, message)
	}
}

func (l *loop) announceRun(r *run) {
	eventType, targets := models.RunSucceeded, r.version.document.OnSuccessCallback
	if r.State == models.Failed {
		eventType, targets = models.RunFailed, r.version.document.OnFailureCallback
	}
	l.announce(r, models.Delivery{Type: eventType, MapIndex: -1, SubjectState: r.State, SubjectError: r.Error}, targets)
}

func (l *loop) announce(r *run, message models.Delivery, targets []dag.Target) {
	for _, target := range targets {
		message.Target = &target
		l.send(r, message)
	}
	message.Target = nil
	for _, subscription := range l.subscriptions {
		if subscription.Wants(message.Type, r.DagID) {
			message.SubscriptionID = &subscription.ID
			l.send(r, message)
		}
	}
}

func (l *loop) send(r *run, message models.Delivery) {
	message.ID, message.DagID, message.Version, message.RunID = newID(), r.DagID, r.Version, r.RunID
	message.State, message.CreatedAt, message.NextTryAt = models.DeliveryPending, l.now, models.Now()
	l.rows.Deliveries = append(l.rows.Deliveries, &message)
	l.news.Changes.Deliveries = true
}

func (ReloadSubscriptions) apply(l *loop) (Done, error) {
	db, err := l.db()
	if err != nil {
		return Done{}, err
	}
	l.subscriptions, l.news.Changes.Deliveries = nil, true
	return Done{}, db.Omit("sealed").Order("id").Find(&l.subscriptions).Error
}
