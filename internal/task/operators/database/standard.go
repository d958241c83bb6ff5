package database

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
)

// standard is a link through database/sql, which MySQL and SQLite share.
type standard struct {
	pool *sql.DB
	conn *sql.Conn
	cell func(value any, columnType string) json.RawMessage
}

func openStandard(ctx context.Context, pool *sql.DB, cell func(any, string) json.RawMessage) (standard, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		_ = pool.Close()
	}
	return standard{pool, conn, cell}, err
}

func (l standard) close() {
	_ = l.conn.Close()
	_ = l.pool.Close()
}

func (l standard) run(ctx context.Context, s Statement, rows Rows) error {
	args := make([]any, len(s.args))
	for i, arg := range s.args {
		args[i] = native(arg)
	}
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	results, err := l.conn.QueryContext(ctx, s.sent, args...)
	if err != nil {
		return err
	}
	for more := true; more; more = results.NextResultSet() {
		err = l.read(results, rows)
		if err != nil {
			abandon()
			break
		}
	}
	return cmp.Or(err, results.Err(), results.Close())
}

func (l standard) read(results *sql.Rows, rows Rows) error {
	columns, err := results.ColumnTypes()
	if err != nil {
		return err
	}
	if rows != nil && len(columns) > 0 {
		rows.Start()
	}
	values, targets, row := make([]any, len(columns)), make([]any, len(columns)), make([]json.RawMessage, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for results.Next() { // SQLite does a statement's work only as its rows are read.
		if rows == nil {
			continue
		}
		if err := results.Scan(targets...); err != nil {
			return err
		}
		for i, value := range values {
			row[i] = l.cell(value, columns[i].DatabaseTypeName())
		}
		if err := rows.Add(row); err != nil {
			return err
		}
	}
	return results.Err()
}
