package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/baram-dev/baram/models/record"
)

// tables holds the statements that lie between one task and the next. They are built once from GORM's schema, since
// building and parsing them for each row costs more than the rest of a commit.
type tables struct {
	renew, drop, wipe, endWait statement
	waits                      table[record.Wait]
	dags                       table[record.DAG]
	runs                       table[record.Run]
	instances                  table[record.TaskInstance]
	attempts                   table[record.Attempt]
	xcoms                      table[record.XCom]
}

func (s *Store) prepareTables(ctx context.Context) error {
	t, p := &s.tables, s.dialect.parameter
	w, rows := preparer{ctx, s.dialect, s.writer}, s.dialect.saveRows
	instance := fmt.Sprintf(" WHERE run_pk = %s AND task_id = %s AND map_index = %s", p(1), p(2), p(3))
	return errors.Join(
		t.renew.prepare(w, "UPDATE leader SET beat = beat + 1 WHERE epoch = "+p(1)),
		t.drop.prepare(w, "DELETE FROM task_instances"+instance),
		t.wipe.prepare(w, "DELETE FROM xcoms"+instance),
		t.endWait.prepare(w, "DELETE FROM waits"+instance),
		t.waits.prepare(w, rows),
		t.dags.prepare(w, rows),
		// Notes belong to the API. The other columns never change, and naming them would rewrite their indexes.
		t.runs.prepare(w, rows, "note", "dag_id", "run_id", "logical_date", "idempotency_key"),
		t.instances.prepare(w, rows, "note"),
		t.attempts.prepare(w, rows, "run_pk", "task_id", "map_index"),
		t.xcoms.prepare(w, rows),
		s.logs.table.prepare(preparer{ctx, s.dialect, s.logWriter}, mostChunks, "content"),
	)
}

// Save writes changes, each row after those that it refers to.
func (t *Tx) Save(changes *record.Changes) error {
	tables := &t.store.tables
	for _, save := range []func() error{
		func() error { return t.saveRunKeys(changes.RunKeys) },
		func() error { return tables.dags.save(t, changes.DAGs) },
		func() error { return tables.runs.save(t, changes.Runs) },
		func() error { return tables.drop.forEach(t, changes.Dropped) },
		func() error { return tables.instances.save(t, changes.Instances) },
		func() error { return t.saveWaits(changes.Waits) },
		func() error { return tables.attempts.save(t, changes.Attempts) },
		func() error { return t.saveXComs(changes.XComs) },
		func() error { return tables.wipe.forEach(t, changes.Wiped) },
		func() error { return t.saveIntervalStates(changes.IntervalStates) },
		func() error { return t.saveDeliveries(changes.Deliveries) },
		func() error { return Insert(t, slices.Clone(changes.Audits)) }, // The copies take the ids that the database gives.
	} {
		if err := save(); err != nil {
			return err
		}
	}
	for _, edit := range changes.Edits {
		if err := t.edit(edit); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) saveRunKeys(changes []record.RunKeyChange) error {
	for _, change := range changes {
		columns := map[string]any{"idempotency_key": change.IdempotencyKey, "request_hash": change.RequestHash}
		if err := t.DB.Model(&record.Run{}).Where("id = ?", change.RunPK).Updates(columns).Error; err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) saveWaits(changes []record.WaitChange) error {
	var begun []record.Wait
	var ended []record.InstanceKey
	for _, change := range changes {
		if change.Ended {
			ended = append(ended, change.Key())
		} else {
			begun = append(begun, change.Wait)
		}
	}
	if err := t.store.tables.endWait.forEach(t, ended); err != nil {
		return err
	}
	return t.store.tables.waits.save(t, begun)
}

func (t *Tx) saveXComs(xcoms []record.XCom) error {
	for n := range xcoms {
		xcoms[n].WrittenAt = Now()
	}
	return t.store.tables.xcoms.save(t, xcoms)
}

func (t *Tx) saveIntervalStates(intervals []record.BackfillInterval) error {
	for _, interval := range intervals {
		query := t.DB.Model(&record.BackfillInterval{}).Where("backfill_id = ? AND ordinal = ?", interval.BackfillID, interval.Ordinal)
		if err := query.Update("state", interval.State).Error; err != nil {
			return err
		}
	}
	return nil
}

// saveDeliveries makes them due at once, by the clock that the outbox reads.
func (t *Tx) saveDeliveries(deliveries []record.Delivery) error {
	for n := range deliveries {
		deliveries[n].NextTryAt = Now()
	}
	return Insert(t, deliveries)
}

// Insert adds any number of rows.
func Insert[T any](t *Tx, rows []T) error {
	for batch := range slices.Chunk(rows, t.store.dialect.insertRows) {
		if err := t.DB.Create(batch).Error; err != nil {
			return err
		}
	}
	return nil
}

// preparer is what statements are made for.
type preparer struct {
	ctx     context.Context
	dialect dialect
	db      *gorm.DB
}

// statement is SQL that is prepared, where the driver would otherwise parse it at each use.
type statement struct {
	text     string
	pool     *sql.DB
	prepared *sql.Stmt
}

func (st *statement) prepare(p preparer, text string) (err error) {
	st.text = text
	st.pool, err = p.db.DB()
	if err == nil && !p.dialect.shared {
		st.prepared, err = st.pool.PrepareContext(p.ctx, text)
	}
	return err
}

// exec runs the statement within a transaction, or with nil on its own.
func (st statement) exec(t *Tx, values ...any) (sql.Result, error) {
	switch {
	case t == nil && st.prepared == nil:
		return st.pool.Exec(st.text, values...)
	case t == nil:
		return st.prepared.Exec(values...)
	case st.prepared == nil:
		return t.sql.Exec(st.text, values...)
	}
	return t.sql.Stmt(st.prepared).Exec(values...)
}

func (st statement) forEach(t *Tx, instances []record.InstanceKey) error {
	for _, i := range instances {
		if _, err := st.exec(t, i.RunPK, i.TaskID, i.MapIndex); err != nil {
			return err
		}
	}
	return nil
}

// table inserts or updates rows of one type.
type table[T any] struct {
	fields []*schema.Field
	bySize []statement // for 1, 2, … rows
}

func (tb *table[T]) prepare(p preparer, mostRows int, insertOnly ...string) error {
	parsed := gorm.Statement{DB: p.db}
	if err := parsed.Parse(new(T)); err != nil {
		return err
	}
	columns, key := parsed.Schema.DBNames, parsed.Schema.PrimaryFieldDBNames
	for _, column := range columns {
		tb.fields = append(tb.fields, parsed.Schema.FieldsByDBName[column])
	}
	updated := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		return slices.Contains(key, column) || slices.Contains(insertOnly, column)
	})
	if len(updated) == 0 {
		updated = key[:1] // Every database can say "leave the row alone" this way.
	}
	tb.bySize = make([]statement, mostRows)
	var tuples []string
	for row := range tb.bySize {
		parameters := make([]string, len(columns))
		for i := range parameters {
			parameters[i] = p.dialect.parameter(row*len(columns) + i + 1)
		}
		tuples = append(tuples, "("+strings.Join(parameters, ",")+")")
		text := fmt.Sprintf("INSERT INTO %s (%s) VALUES %s %s",
			parsed.Schema.Table, strings.Join(columns, ", "), strings.Join(tuples, ","), p.dialect.replacing(key, updated))
		if err := tb.bySize[row].prepare(p, text); err != nil {
			return err
		}
	}
	return nil
}

func (tb *table[T]) save(t *Tx, rows []T) error {
	var values []any
	for batch := range slices.Chunk(rows, len(tb.bySize)) {
		values = values[:0]
		for n := range batch {
			row := reflect.ValueOf(&batch[n]).Elem()
			for _, field := range tb.fields {
				value, _ := field.ValueOf(context.Background(), row)
				values = append(values, value)
			}
		}
		if _, err := tb.bySize[len(batch)-1].exec(t, values...); err != nil {
			return fmt.Errorf("save %T: %w", batch[0], err)
		}
	}
	return nil
}

// onConflictUpdate is dialect.replacing for PostgreSQL and SQLite.
func onConflictUpdate(key, columns []string) string {
	assignments := make([]string, len(columns))
	for i, column := range columns {
		assignments[i] = column + " = excluded." + column
	}
	return fmt.Sprintf("ON CONFLICT (%s) DO UPDATE SET %s", strings.Join(key, ", "), strings.Join(assignments, ", "))
}
