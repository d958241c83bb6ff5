package scheduler

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/minheap"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
)

// loop is the leader's memory: every DAG, and the runs that are under way. One goroutine owns it.
type loop struct {
	*Scheduler
	// running ends when the scheduler is to stop. Transactions use ctx, which does not, so that a batch is never cut off.
	running, ctx context.Context
	epoch        int64

	dags          map[string]*dagState
	runs          map[int64]*run
	attempts      map[string]*attempt // the live ones
	pools         map[string]*pool
	backfills     map[int64]*backfill
	consumers     map[string][]*dagState // by the URI of a dataset that schedules them
	watchers      map[watchKey]map[*wait]bool
	subscriptions []models.Subscription
	lastRunPK     int64

	queue     capacity.Queue
	executors map[string]*executor
	hosts     map[string]*host
	timers    minheap.Heap[*timer]
	timersSet uint64
	renewed   time.Time
	trimmed   time.Time

	batch
}

// batch is what one commit gathers.
type batch struct {
	now  time.Time
	tx   *models.Tx
	rows models.Rows
	news news
	// unsettled runs have changes to follow, touched ones rows to write, and ended ones may leave the memory.
	unsettled, touched, ended []*run
	touchedAttempts           []*attempt
	admitting                 []*dagState
	// after is what to do once the commit has succeeded.
	after []func()
	// focus is the run being decided, which takes the blame for a panic.
	focus *run
}

func newLoop(ctx context.Context, s *Scheduler, epoch int64) *loop {
	return &loop{
		Scheduler: s, running: ctx, ctx: context.WithoutCancel(ctx), epoch: epoch,
		dags: map[string]*dagState{}, runs: map[int64]*run{}, attempts: map[string]*attempt{}, pools: map[string]*pool{},
		backfills: map[int64]*backfill{}, consumers: map[string][]*dagState{}, watchers: map[watchKey]map[*wait]bool{},
		executors: map[string]*executor{}, hosts: map[string]*host{s.id: {}},
	}
}

// step applies requests and the timers that are due in one commit, and answers the requests if that succeeds.
func (l *loop) step(requests []*request) (inDoubt bool, err error) {
	inDoubt, err = l.transact(func() error {
		fresh, err := l.takeLetters(requests)
		if err != nil {
			return err
		}
		for _, r := range fresh {
			if err := l.apply(r); err != nil {
				return fmt.Errorf("%T: %w", r.command, err)
			}
		}
		if err := l.renew(); err != nil {
			return err
		}
		return l.fireTimers()
	})
	if err == nil {
		for _, r := range requests {
			close(r.done)
		}
	}
	return inDoubt, err
}

// takeLetters returns the requests that are still to be applied. A letter leaves the inbox in the transaction that
// applies it, so it is applied once.
func (l *loop) takeLetters(requests []*request) ([]*request, error) {
	var ids, taken []string
	for _, r := range requests {
		if r.letter != "" {
			ids = append(ids, r.letter)
		}
	}
	if len(ids) == 0 {
		return requests, nil
	}
	tx, err := l.begin()
	if err == nil {
		taken, err = tx.TakeLetters(ids)
	}
	return slices.DeleteFunc(slices.Clone(requests), func(r *request) bool {
		at := slices.Index(taken, r.letter)
		if at >= 0 {
			taken = slices.Delete(taken, at, at+1)
		}
		return r.letter != "" && at < 0
	}), err
}

func (l *loop) apply(r *request) error {
	if r.letter == "" && r.isAbandoned() {
		r.err = unavailable("the caller left")
		return nil
	}
	l.focus = nil
	if r.answer, r.err = r.apply(l); r.err != nil && !isRefusal(r.err) {
		return r.err
	}
	if r.err == nil && r.audit != nil {
		entry := *r.audit
		l.rows.Audits = append(l.rows.Audits, &entry)
	}
	if r.letter == "" {
		return nil
	}
	return l.answerLetter(r)
}

func (l *loop) answerLetter(r *request) (err error) {
	if l.news.Replies == nil {
		l.news.Replies = map[string]reply{}
	}
	l.news.Replies[r.letter], err = r.reply()
	return err
}

// crash is a panic of the loop.
type crash struct {
	runPK int64
	text  string
}

func (c *crash) Error() string { return c.text }

// transact decides, follows the changes to their end, commits, and then acts. After an error the loop must be dropped.
func (l *loop) transact(decide func() error) (inDoubt bool, err error) {
	l.batch = batch{now: models.Instant(l.cfg.Now())}
	defer func() {
		if cause := recover(); cause != nil {
			failure := &crash{text: fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())}
			if err = failure; l.focus != nil {
				failure.runPK = l.focus.ID
			}
		}
		if err != nil && l.tx != nil {
			l.tx.Rollback()
		}
		l.batch = batch{}
	}()
	if err := decide(); err != nil {
		return false, err
	}
	if err := l.settle(); err != nil {
		return false, err
	}
	if err := l.publish(); err != nil {
		return false, err
	}
	if l.focus, inDoubt = nil, true; l.tx != nil {
		if err := l.commit(l.tx); err != nil {
			return true, fmt.Errorf("commit: %w", err)
		}
		l.renewed = time.Now()
	}
	for _, act := range l.after {
		act()
	}
	l.hear(l.running, l.news)
	for _, r := range l.ended {
		l.evict(r)
	}
	return false, nil
}

// settle follows every change to its end, starts what can start, and writes it all.
func (l *loop) settle() error {
	for {
		for len(l.unsettled)+len(l.admitting) > 0 {
			if len(l.unsettled) == 0 {
				l.admit(shift(&l.admitting))
			} else if err := l.settleRun(shift(&l.unsettled)); err != nil {
				return err
			}
		}
		l.dispatch()
		// Writing a change may wake a task that depends on it.
		if err := l.flush(); err != nil || len(l.unsettled) == 0 {
			return err
		}
	}
}

func shift[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

// begin returns the batch's transaction. A batch that changes nothing never starts one.
func (l *loop) begin() (tx *models.Tx, err error) {
	if l.tx == nil {
		l.tx, err = l.cfg.Store.Begin(l.ctx, l.epoch)
	}
	return l.tx, err
}

// db returns the transaction, with all that has been decided written to it.
func (l *loop) db() (*gorm.DB, error) {
	tx, err := l.begin()
	if err != nil {
		return nil, err
	}
	return tx.DB, l.flush()
}

// write runs statements of its own within the transaction, up to the first that fails.
func (l *loop) write(statements ...func(db *gorm.DB) *gorm.DB) error {
	db, err := l.db()
	for _, statement := range statements {
		if err == nil {
			err = statement(db).Error
		}
	}
	return err
}

// flush writes the rows that have changed.
func (l *loop) flush() error {
	for _, r := range l.touched {
		l.collect(r)
	}
	for _, a := range l.touchedAttempts {
		if a.touched = false; !a.run.deleted {
			l.rows.Attempts = append(l.rows.Attempts, &a.Attempt)
		}
	}
	rows := l.rows
	l.rows, l.touched, l.touchedAttempts = models.Rows{}, nil, nil
	for _, row := range rows.DAGs {
		l.dags[row.DagID].touched = false
	}
	if len(rows.DAGs)+len(rows.Runs)+len(rows.Dropped)+len(rows.Instances)+len(rows.Attempts)+len(rows.XComs)+
		len(rows.Deliveries)+len(rows.Audits) == 0 {
		return nil
	}
	tx, err := l.begin()
	if err != nil {
		return err
	}
	return tx.Save(rows)
}

// renew keeps the lease, which each transaction does anyway, and tidies up after the other replicas.
func (l *loop) renew() error {
	if !l.cfg.Store.Shared() {
		return nil
	}
	l.dropSilentHosts()
	if time.Since(l.renewed) < renewal*9/10 && time.Since(l.trimmed) < replyTerm {
		return nil
	}
	tx, err := l.begin()
	if err != nil || time.Since(l.trimmed) < replyTerm {
		return err
	}
	l.trimmed = time.Now()
	return tx.TrimFeed(models.Now().Add(-2 * replyTerm))
}

// publish writes the news to the feed, if another replica is there to read it.
func (l *loop) publish() error {
	if l.news.isEmpty() || len(l.hosts) == 1 && len(l.news.Replies) == 0 {
		return nil
	}
	content, err := encode(l.news)
	if err != nil {
		return err
	}
	tx, err := l.begin()
	if err != nil {
		return err
	}
	return tx.Publish(content, models.Now())
}

// sleepTime is how long the loop may sleep if no command comes.
func (l *loop) sleepTime() time.Duration {
	pause := longestSleep
	if l.cfg.Store.Shared() {
		pause = renewal - time.Since(l.renewed)
	}
	if l.timers.Len() > 0 {
		pause = min(pause, l.timers.Peek().at.Sub(l.cfg.Now()))
	}
	return pause
}
