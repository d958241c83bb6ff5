package scheduler

import (
	"context"
	"slices"
	"time"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
)

// loop drives one Core from its load to the first fault: it gathers plans, commits them, and acts on them.
type loop struct {
	*Scheduler
	// running ends when the scheduler is to stop.
	running context.Context
	core    *core.Core
	agenda  core.Agenda
	tx      *transaction
	// feedTrimmedAt is when old entries of the feed were last deleted.
	feedTrimmedAt time.Time

	batch
}

// batch is what one commit gathers.
type batch struct {
	plans []plannedStep
	// applying is the request whose command is being decided, or nil.
	applying *cluster.Request
	// fromInbox holds the requests that get their answer through the feed.
	fromInbox []*cluster.Request
	// lastStoredRunPK tells the runs that this batch creates from those that are in the database.
	lastStoredRunPK int64
}

// plannedStep is a plan, and the request that it answers or nil.
type plannedStep struct {
	*core.Plan
	request *cluster.Request
}

func newLoop(ctx context.Context, s *Scheduler, epoch int64) *loop {
	tx := &transaction{store: s.cfg.Store, ctx: context.WithoutCancel(ctx), epoch: epoch}
	return &loop{Scheduler: s, running: ctx, tx: tx, core: core.New(s.coreConfig(tx.history()))}
}

// step applies requests and the timers that are due in one commit, and answers the requests if that succeeds.
func (l *loop) step(requests []*cluster.Request) error {
	err := l.transact(l.core.LastRunPK(), func(now time.Time) error {
		fresh, err := l.takeFromInbox(requests)
		if err != nil {
			return err
		}
		for _, request := range fresh {
			if err := l.apply(now, request); err != nil {
				return err
			}
		}
		if err := l.agenda.FireTimers(l.core, now, cluster.MaxBatch, l.store); err != nil {
			return err
		}
		if err := l.agenda.Finish(l.core, now, l.store); err != nil {
			return err
		}
		return l.renewLease()
	}, nil)
	if err != nil {
		return err
	}
	for _, request := range requests {
		close(request.Done)
	}
	return nil
}

// transact has decide gather plans, commits them, and then acts. beforeActing, if set, comes between the two. After an
// error the loop must be dropped.
func (l *loop) transact(lastStoredRunPK int64, decide func(now time.Time) error, beforeActing func()) error {
	stopKeepingAlive := l.tx.keepAlive()
	defer stopKeepingAlive()
	defer l.tx.rollBack()
	l.batch = batch{lastStoredRunPK: lastStoredRunPK}
	defer func() { l.batch = batch{} }()

	err := decide(record.Instant(l.cfg.Now()))
	if err == nil {
		err = l.tx.flush()
	}
	if err != nil {
		return l.findCulprit(err)
	}
	entry, err := l.feedEntry()
	if err != nil {
		return err
	}
	if err := l.publish(entry); err != nil {
		return err
	}
	// From here on an error may hide a commit that succeeded. The next load finds out.
	if err := l.tx.commit(l.commit); err != nil {
		return err
	}
	l.core.Committed()
	if beforeActing != nil {
		beforeActing()
	}
	l.act()
	l.hear(l.running, entry)
	return nil
}

func (l *loop) takeFromInbox(requests []*cluster.Request) (fresh []*cluster.Request, err error) {
	if !slices.ContainsFunc(requests, func(r *cluster.Request) bool { return r.InboxID != "" }) {
		return requests, nil
	}
	err = l.tx.with(func(tx *models.Tx) error {
		fresh, err = cluster.TakeFromInbox(tx, requests)
		return err
	})
	return fresh, err
}

// apply decides one request. A refusal is its answer, and any other error fails the batch.
func (l *loop) apply(now time.Time, request *cluster.Request) error {
	if request.InboxID != "" {
		l.fromInbox = append(l.fromInbox, request)
	}
	if request.Refusal != nil {
		request.Err = request.Refusal
		return nil //nolint:nilerr // A refusal is the request's answer, and no fault of the batch.
	}
	if request.IsAbandoned() {
		request.Err = cluster.Unavailable("the caller left")
		return nil
	}
	l.applying = request
	answer, plan, err := request.Apply(l.core, now)
	if plan == nil {
		return err
	}
	request.Answer, request.Err = answer, err
	if err == nil && request.Audit != nil {
		plan.Changes.Audits = append(plan.Changes.Audits, *request.Audit)
	}
	l.agenda.Note(plan)
	err = l.store(plan)
	l.applying = nil
	return err
}

// store adds a plan to the batch.
func (l *loop) store(plan *core.Plan) error {
	l.plans = append(l.plans, plannedStep{plan, l.applying})
	return l.tx.add(&plan.Changes)
}

// renewLease begins a transaction, which renews the lease, if none has been committed of late. It also trims the feed.
func (l *loop) renewLease() error {
	if !l.cfg.Store.Shared() {
		return nil
	}
	if time.Since(l.feedTrimmedAt) >= cluster.ReplyTimeout {
		l.feedTrimmedAt = time.Now()
		return l.tx.with(cluster.TrimFeed)
	}
	if l.tx.sinceRenewal() < cluster.RenewalInterval*9/10 {
		return nil
	}
	return l.tx.with(func(*models.Tx) error { return nil })
}

// feedEntry gathers what the batch has for all replicas. Its plans must be written, since an answer may need an id that
// the database gives.
func (l *loop) feedEntry() (*cluster.FeedEntry, error) {
	entry := &cluster.FeedEntry{Replies: map[string]cluster.Reply{}}
	var events []core.Event
	for _, plan := range l.plans {
		events = append(events, plan.Events...)
		entry.Offers = append(entry.Offers, plan.Offers...)
		entry.Stops = append(entry.Stops, plan.Stops...)
		entry.Changes.Deliveries = entry.Changes.Deliveries || plan.WakeOutbox
		entry.Changes.LogsDiscarded = entry.Changes.LogsDiscarded || plan.LogsDiscarded
		entry.Changes.FilesParsed = entry.Changes.FilesParsed || plan.FilesParsed
	}
	entry.Changes.Events = lastEvents(events)
	for _, request := range l.fromInbox {
		reply, err := cluster.ReplyTo(request)
		if err != nil {
			return nil, err
		}
		entry.Replies[request.InboxID] = reply
	}
	return entry, nil
}

// lastEvents leaves out the states that something has only passed through within a commit, which nobody could have read.
// A deletion is always told.
func lastEvents(events []core.Event) []core.Event {
	type subject struct {
		dagID, runID, taskID string
		mapIndex             int
	}
	told := make(map[subject]bool, len(events))
	// Those that are kept gather at the end of the same slice.
	first := len(events)
	for _, event := range slices.Backward(events) {
		key := subject{event.DagID, event.RunID, event.TaskID, event.MapIndex}
		if !told[key] || event.State == core.Deleted {
			told[key] = true
			first--
			events[first] = event
		}
	}
	return events[first:]
}

// publish writes an entry to the feed, if another replica is there to read it.
func (l *loop) publish(entry *cluster.FeedEntry) error {
	if entry.IsEmpty() || !l.core.HasFollowers() && len(entry.Replies) == 0 {
		return nil
	}
	return l.tx.with(func(tx *models.Tx) error { return cluster.Publish(tx, entry) })
}

// act tells the executors what the batch has committed. A process cannot be rolled back, so it starts only now.
func (l *loop) act() {
	for _, plan := range l.plans {
		for _, assignment := range plan.Starts {
			l.started.Store(assignment.Ref, true)
			l.cfg.Local.Start(assignment)
		}
		for _, ref := range plan.Released {
			l.started.Delete(ref)
		}
		for _, question := range plan.Questions {
			l.questions.put(question)
		}
		for _, launch := range plan.Launches {
			executorSet{&l.cfg}.remote(launch.Executor).Tell(launch.Launch)
		}
	}
}

// sleepTime is how long the loop may sleep if no command comes.
func (l *loop) sleepTime() time.Duration {
	pause := longestSleep
	if l.cfg.Store.Shared() {
		pause = cluster.RenewalInterval - l.tx.sinceRenewal()
	}
	if due, ok := l.agenda.NextDue(); ok {
		pause = min(pause, due.Sub(l.cfg.Now()))
	}
	return pause
}
