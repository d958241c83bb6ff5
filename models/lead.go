package models

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"
)

// ErrDeposed refuses a transaction of a server that no longer leads.
var ErrDeposed = errors.New("another server has taken the lead")

// Lease says who leads. No clock is stored: a replica that sees the same lease for long enough, by its own clock, may
// take it over.
type Lease struct {
	Epoch  int64  // counts the takeovers
	Beat   int64  // counts the leaders' transactions
	Holder string // empty once it has been given up
}

// Lease returns the lease as it stands.
func (s *Store) Lease(ctx context.Context) (Lease, error) {
	return first[Lease](s.Read(ctx).Table("leader"), errors.New("the database has lost its leader row"))
}

// TakeLead gives holder the next epoch, unless the lease has changed since it was seen.
func (s *Store) TakeLead(ctx context.Context, seen Lease, holder string) (epoch int64, taken bool, err error) {
	result := s.writer.WithContext(ctx).Exec("UPDATE leader SET epoch = epoch + 1, holder = ? WHERE epoch = ? AND beat = ?",
		holder, seen.Epoch, seen.Beat)
	s.leaveIfReadOnly(result.Error)
	return seen.Epoch + 1, result.Error == nil && result.RowsAffected == 1, result.Error
}

// Resign lets another replica take over at once.
func (s *Store) Resign(ctx context.Context, epoch int64) error {
	return s.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("UPDATE leader SET holder = '' WHERE epoch = ?", epoch).Error; err != nil {
			return err
		}
		return s.notify(tx, LeaseTopic)
	})
}

// Tx is a transaction of the leader.
type Tx struct {
	DB    *gorm.DB
	store *Store
	sql   *sql.Tx
}

// Begin starts a transaction, or returns ErrDeposed. It renews the lease and locks it until the transaction ends, so
// nothing that it writes can commit after a takeover.
func (s *Store) Begin(ctx context.Context, epoch int64) (*Tx, error) {
	db := s.writer.WithContext(ctx).Begin()
	if db.Error != nil {
		return nil, db.Error
	}
	tx := &Tx{DB: db, store: s, sql: db.Statement.ConnPool.(*sql.Tx)}
	result, err := s.tables.renew.exec(tx, epoch)
	var renewed int64
	if err == nil {
		renewed, err = result.RowsAffected()
	}
	if err == nil && renewed == 0 {
		err = ErrDeposed
	}
	if err != nil {
		tx.Rollback()
		s.leaveIfReadOnly(err)
		return nil, err
	}
	return tx, nil
}

// Renew keeps the database from ending the transaction as idle.
func (t *Tx) Renew(epoch int64) error {
	_, err := t.store.tables.renew.exec(t, epoch)
	return err
}

// Commit ends the transaction. After an error, nobody knows whether it took effect.
func (t *Tx) Commit() error { return t.sql.Commit() }

// Rollback ends the transaction with no effect. It can only fail if the transaction has ended anyway.
func (t *Tx) Rollback() { _ = t.sql.Rollback() }
