package scheduler

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/cluster"
)

// longestDecision is for how long the lease is kept while the loop works on one batch. A loop that takes longer is taken
// to hang, and another replica may take over.
const longestDecision = 10 * time.Minute

var errInDoubt = errors.New("the commit may or may not have taken effect")

// transaction writes the plans of one batch after another. It begins when it is first needed, so a batch that changes
// nothing costs the database nothing.
type transaction struct {
	store *models.Store
	// ctx does not end when the scheduler is to stop, so that the last batch can commit. The store gives each statement
	// its deadline, and Scheduler.enforceStop bounds the stop.
	ctx   context.Context
	epoch int64

	// mutex is shared by the loop and by keepAlive, which must not use the connection at the same time.
	mutex sync.Mutex
	open  *models.Tx
	// unwritten holds changes that wait, so that they can share statements with later ones.
	unwritten record.Merger
	// writeFailed is true once the database has refused a plan's changes. The error may surface in a later read.
	writeFailed bool
	renewedAt   time.Time
}

// with runs statements in the transaction, and leaves the unwritten changes as they are.
func (t *transaction) with(statements func(tx *models.Tx) error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.open == nil {
		tx, err := t.store.Begin(t.ctx, t.epoch)
		if err != nil {
			return err
		}
		t.open = tx
	}
	return statements(t.open)
}

// add takes the changes of the next plan.
func (t *transaction) add(changes *record.Changes) error {
	if t.unwritten.Accepts(changes) {
		t.unwritten.Add(changes)
		return nil
	}
	if err := t.flush(); err != nil {
		return err
	}
	return t.write(changes)
}

func (t *transaction) flush() error { return t.write(t.unwritten.Take()) }

func (t *transaction) write(changes *record.Changes) error {
	if changes.IsEmpty() {
		return nil
	}
	return t.with(func(tx *models.Tx) error {
		err := tx.Save(changes)
		t.writeFailed = err != nil
		return err
	})
}

// history reads within the transaction, where it sees the plans of the batch so far.
func (t *transaction) history() models.History {
	queryWritten := func(read func(db *gorm.DB) error) error {
		return t.with(func(tx *models.Tx) error { return read(tx.DB) })
	}
	query := func(read func(db *gorm.DB) error) error {
		if err := t.flush(); err != nil {
			return err
		}
		return queryWritten(read)
	}
	return models.History{Store: t.store, Context: t.ctx, Query: query, QueryCommitted: queryWritten}
}

// commit ends the transaction, if one has begun. After an error, nobody knows whether it took effect.
func (t *transaction) commit(commit func(*models.Tx) error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.open == nil {
		return nil
	}
	if err := commit(t.open); err != nil {
		return fmt.Errorf("%w: %w", errInDoubt, err)
	}
	t.open = nil
	t.renewedAt = time.Now()
	return nil
}

// rollBack forgets all that has not been committed.
func (t *transaction) rollBack() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.open != nil {
		t.open.Rollback()
	}
	t.open = nil
	t.unwritten = record.Merger{}
	t.writeFailed = false
}

// sinceRenewal is how long ago this leader last committed.
func (t *transaction) sinceRenewal() time.Duration {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return time.Since(t.renewedAt)
}

// keepAlive renews the lease while the loop is busy deciding, until the returned function is called. Without it a large
// load would outlast the lease, and the database would end its transaction as idle, at every try on every replica.
func (t *transaction) keepAlive() (stop func()) {
	if !t.store.Shared() {
		return func() {}
	}
	began := time.Now()
	stopped := false
	var timer *time.Timer
	t.mutex.Lock()
	defer t.mutex.Unlock()
	timer = time.AfterFunc(cluster.RenewalInterval, func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if !stopped && time.Since(began) < longestDecision {
			t.renew()
			timer.Reset(cluster.RenewalInterval)
		}
	})
	return func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		stopped = true
		timer.Stop()
	}
}

// renew needs the mutex. It reports no error, since the loop meets the same one at its next statement.
func (t *transaction) renew() {
	if t.open != nil {
		// The others cannot see this yet, but they cannot take the lease either while the transaction has it locked.
		_ = t.open.Renew(t.epoch)
		return
	}
	tx, err := t.store.Begin(t.ctx, t.epoch)
	if err == nil {
		_ = tx.Commit()
	}
}
