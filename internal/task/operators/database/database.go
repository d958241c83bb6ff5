// Package database runs a task's SQL on the PostgreSQL, MySQL or SQLite database that a connection names. It splits
// scripts, binds parameters written as Python's drivers take them, and gives rows as JSON.
package database

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// Dialect tells which SQL a connection's database speaks.
func Dialect(conn protocol.Connection) (escape.Mode, error) {
	switch strings.ToLower(conn.Type) {
	case "postgres", "postgresql":
		return escape.PostgreSQL, nil
	case "mysql", "mariadb":
		return escape.MySQL, nil
	case "sqlite":
		return escape.SQLite, nil
	}
	return 0, fmt.Errorf("connection %q has the type %q: SQL needs postgres, mysql or sqlite", conn.ID, conn.Type)
}

// Rows takes what a statement gives.
type Rows interface {
	// Start begins a set of rows. A statement that is no query has none, and a text that was not split may have several.
	Start()
	// Add takes a row, which it must not keep. Its error stops the statement.
	Add(row []json.RawMessage) error
}

// link is a connection to one kind of database.
type link interface {
	// run drops the rows if rows is nil. When ctx ends it stops the statement, on the server too.
	run(ctx context.Context, s Statement, rows Rows) error
	close()
}

// Options configure a Session.
type Options struct {
	// Autocommit commits each statement by itself.
	Autocommit bool
	// Notice, if set, gets what the server says beside its answers.
	Notice func(message string)
}

// Session is one connection, on which a transaction begins with the first statement.
type Session struct {
	link          link
	dialect       escape.Mode
	autocommit    bool
	inTransaction bool
}

// Open connects.
func Open(ctx context.Context, conn protocol.Connection, options Options) (*Session, error) {
	dialect, err := Dialect(conn)
	if err != nil {
		return nil, err
	}
	fields, err := extra.Of(conn)
	if err != nil {
		return nil, err
	}
	s := &Session{dialect: dialect, autocommit: options.Autocommit}
	switch dialect {
	case escape.PostgreSQL:
		s.link, err = openPostgres(ctx, conn, fields, options)
	case escape.MySQL:
		s.link, err = openMySQL(ctx, conn, fields, options)
	default:
		s.link, err = openSQLite(ctx, conn, fields)
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %q: %w", conn.ID, err)
	}
	return s, nil
}

// Run runs a statement. As with Python's drivers, a script may commit, and what follows is then a new transaction.
func (s *Session) Run(ctx context.Context, statement Statement, rows Rows) error {
	switch {
	case statement.kind == begins && s.inTransaction && s.dialect == escape.SQLite:
		return nil // The others only warn of a second BEGIN.
	case !s.inTransaction && !s.autocommit && statement.kind != begins && statement.kind != configures:
		if err := s.begin(ctx, statement); err != nil {
			return err
		}
	}
	if statement.kind == begins || statement.kind == ends {
		s.inTransaction = statement.kind == begins
	}
	return s.link.run(ctx, statement, rows)
}

func (s *Session) begin(ctx context.Context, first Statement) error {
	s.inTransaction = true
	switch {
	case s.dialect == escape.MySQL:
		return nil // It has autocommit off, which outlasts the commit that comes with each DDL statement.
	case s.dialect == escape.SQLite && first.kind != reads:
		// A transaction that reads before it writes does not wait for another writer, but fails.
		return s.link.run(ctx, command("BEGIN IMMEDIATE", begins), nil)
	}
	return s.link.run(ctx, command("BEGIN", begins), nil)
}

// Commit commits what is open.
func (s *Session) Commit(ctx context.Context) error {
	if !s.inTransaction {
		return nil
	}
	if err := s.Run(ctx, command("COMMIT", ends), nil); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

// Close disconnects, which rolls back what was not committed.
func (s *Session) Close() { s.link.close() }

// Test connects and runs a query. It creates no SQLite file.
func Test(ctx context.Context, conn protocol.Connection) error {
	query := "SELECT 1"
	if dialect, _ := Dialect(conn); dialect == escape.SQLite {
		conn.Extra, query = `{"mode": "rw"}`, "SELECT count(*) FROM sqlite_master"
	}
	s, err := Open(ctx, conn, Options{Autocommit: true})
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Run(ctx, command(query, reads), nil)
}
