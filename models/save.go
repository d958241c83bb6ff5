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
)

// Rows is what the scheduler has decided and not yet written. A row appears at most once.
type Rows struct {
	DAGs      []*DAG
	Runs      []*Run
	Dropped   []*TaskInstance
	Instances []*TaskInstance
	Attempts  []*Attempt
	XComs     []*XCom
	// Wiped instances lose their XComs, those above included.
	Wiped      []*TaskInstance
	Deliveries []*Delivery
	Audits     []*EventLog
}

// tables holds the statements that lie between one task and the next. They are built once from GORM's schema, since
// building and parsing them for each row costs more than the rest of a commit.
type tables struct {
	renew, drop, wipe statement
	dags              table[DAG]
	runs              table[Run]
	instances         table[TaskInstance]
	attempts          table[Attempt]
	xcoms             table[XCom]
}

func (s *Store) prepareTables(ctx context.Context) error {
	t, p := &s.tables, s.dialect.parameter
	w, rows := preparer{ctx, s.dialect, s.writer}, s.dialect.saveRows
	instance := fmt.Sprintf(" WHERE run_pk = %s AND task_id = %s AND map_index = %s", p(1), p(2), p(3))
	return errors.Join(
		t.renew.prepare(w, "UPDATE leader SET beat = beat + 1 WHERE epoch = "+p(1)),
		t.drop.prepare(w, "DELETE FROM task_instances"+instance),
		t.wipe.prepare(w, "DELETE FROM xcoms"+instance),
		t.dags.prepare(w, rows),
		// Notes belong to the API. The other columns never change, and naming them would rewrite their indexes.
		t.runs.prepare(w, rows, "note", "dag_id", "run_id", "logical_date", "idempotency_key"),
		t.instances.prepare(w, rows, "note"),
		t.attempts.prepare(w, rows, "run_pk", "task_id", "map_index"),
		t.xcoms.prepare(w, rows),
		s.logs.table.prepare(preparer{ctx, s.dialect, s.logWriter}, mostChunks, "content"),
	)
}

// Save writes rows, each after those that it refers to.
func (t *Tx) Save(rows Rows) error {
	tables := &t.store.tables
	for _, save := range []func() error{
		func() error { return tables.dags.save(t, rows.DAGs) },
		func() error { return tables.runs.save(t, rows.Runs) },
		func() error { return tables.drop.forEach(t, rows.Dropped) },
		func() error { return tables.instances.save(t, rows.Instances) },
		func() error { return tables.attempts.save(t, rows.Attempts) },
		func() error { return tables.xcoms.save(t, rows.XComs) },
		func() error { return tables.wipe.forEach(t, rows.Wiped) },
		func() error { return Insert(t, rows.Deliveries) },
		func() error { return Insert(t, rows.Audits) },
	} {
		if err := save(); err != nil {
			return err
		}
	}
	return nil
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
	if st.pool, err = p.db.DB(); err == nil && !p.dialect.shared {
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

func (st statement) forEach(t *Tx, instances []*TaskInstance) error {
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

func (tb *table[T]) save(t *Tx, rows []*T) error {
	var values []any
	for batch := range slices.Chunk(rows, len(tb.bySize)) {
		values = values[:0]
		for _, row := range batch {
			record := reflect.ValueOf(row).Elem()
			for _, field := range tb.fields {
				value, _ := field.ValueOf(context.Background(), record)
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
