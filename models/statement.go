package models

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/baram-dev/baram/models/record"
)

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

// prepare makes the statements for up to mostRows rows. Rows whose key the database gives are only ever inserted.
func (tb *table[T]) prepare(p preparer, mostRows int, insertOnly ...string) error {
	parsed := gorm.Statement{DB: p.db}
	if err := parsed.Parse(new(T)); err != nil {
		return err
	}
	var columns []string
	for _, column := range parsed.Schema.DBNames {
		if field := parsed.Schema.FieldsByDBName[column]; !field.AutoIncrement {
			columns = append(columns, column)
			tb.fields = append(tb.fields, field)
		}
	}
	var onConflict string
	if len(columns) == len(parsed.Schema.DBNames) {
		key := parsed.Schema.PrimaryFieldDBNames
		updated := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
			return slices.Contains(key, column) || slices.Contains(insertOnly, column)
		})
		if len(updated) == 0 {
			updated = key[:1] // Every database can say "leave the row alone" this way.
		}
		onConflict = p.dialect.replacing(key, updated)
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES ", parsed.Schema.Table, strings.Join(columns, ", "))
	tb.bySize = make([]statement, mostRows)
	var tuples []string
	for row := range tb.bySize {
		parameters := make([]string, len(columns))
		for i := range parameters {
			parameters[i] = p.dialect.parameter(row*len(columns) + i + 1)
		}
		tuples = append(tuples, "("+strings.Join(parameters, ",")+")")
		text := insert + strings.Join(tuples, ",") + " " + onConflict
		if err := tb.bySize[row].prepare(p, text); err != nil {
			return err
		}
	}
	return nil
}

func (tb *table[T]) save(t *Tx, rows []T) error {
	values := make([]any, 0, min(len(rows), len(tb.bySize))*len(tb.fields))
	for batch := range slices.Chunk(rows, len(tb.bySize)) {
		values = values[:0]
		for n := range batch {
			row := reflect.ValueOf(&batch[n]).Elem()
			for _, field := range tb.fields {
				values = append(values, columnValue(field, row))
			}
		}
		if _, err := tb.bySize[len(batch)-1].exec(t, values...); err != nil {
			return fmt.Errorf("save %T: %w", batch[0], err)
		}
	}
	return nil
}

// columnValue gives a row's field as a type that drivers take as it is. Leaving that to GORM and database/sql costs
// about as much as SQLite's own work on the row.
func columnValue(field *schema.Field, row reflect.Value) driver.Value {
	value := field.ReflectValueOf(context.Background(), row)
	if field.Serializer != nil && !value.IsZero() {
		serialized, _ := field.ValueOf(context.Background(), row)
		return serialized
	}
	value = reflect.Indirect(value)
	switch {
	case field.Serializer != nil, !value.IsValid():
		return nil
	case value.Kind() == reflect.String:
		return value.String()
	case value.CanInt():
		return value.Int()
	}
	return value.Interface()
}

// onConflictUpdate is dialect.replacing for PostgreSQL and SQLite.
func onConflictUpdate(key, columns []string) string {
	assignments := make([]string, len(columns))
	for i, column := range columns {
		assignments[i] = column + " = excluded." + column
	}
	return fmt.Sprintf("ON CONFLICT (%s) DO UPDATE SET %s", strings.Join(key, ", "), strings.Join(assignments, ", "))
}
