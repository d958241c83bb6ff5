package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/baram-dev/baram/internal/task/operators/database"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// query holds the arguments that the sql operator and the sql sensor share.
type query struct {
	ConnID     string          `json:"conn_id"`
	Database   string          `json:"database"`
	SQL        texts           `json:"sql"`
	Parameters json.RawMessage `json:"parameters"`
	Autocommit bool            `json:"autocommit"`
	Split      *bool           `json:"split_statements"`

	conn protocol.Connection
	// scripts holds the statements of each text in SQL.
	scripts [][]database.Statement
}

func sqlQuery(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := struct {
		query
		ReturnLast bool `json:"return_last"`
		Show       bool `json:"show_return_value_in_logs"`
	}{ReturnLast: true}
	if err := args.prepare(ctx, l, &args); err != nil {
		return nil, err
	}
	// As in Airflow, a list of texts gives a list of results whatever return_last says.
	result := rowSets{limits: l.Limits, several: !args.ReturnLast || !isString(l.args["sql"])}
	err := args.run(ctx, l, func(lastOfText bool) database.Rows {
		if (l.Task.DoXComPush || args.Show) && (lastOfText || !args.ReturnLast) {
			return result.next()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if args.Show {
		l.Logf("The result is: %s", result.json())
	}
	return result.json(), nil
}

// prepare renders args, which embeds q, and finds whatever is wrong with the parameters before any statement runs.
func (q *query) prepare(ctx context.Context, l *Launch, args any) error {
	var dialect escape.Mode
	err := l.render(ctx, args, func() (_ escape.Mode, err error) {
		q.conn, err = l.connection(ctx, q.ConnID)
		if err == nil {
			dialect, err = database.Dialect(q.conn)
		}
		return dialect, err
	})
	if err != nil {
		return err
	}
	q.conn.Schema = cmp.Or(q.Database, q.conn.Schema)
	empty := true
	for _, text := range q.SQL {
		statements, err := database.Prepare(text, dialect, q.Parameters, q.Split == nil || *q.Split)
		if err != nil {
			return err
		}
		q.scripts, empty = append(q.scripts, statements), empty && len(statements) == 0
	}
	if empty {
		return errors.New("sql holds no statement: check what its template gives")
	}
	return nil
}

// run runs every statement and commits. rows says where the rows of the next statement go.
func (q *query) run(ctx context.Context, l *Launch, rows func(lastOfText bool) database.Rows) error {
	session, err := database.Open(ctx, q.conn, database.Options{
		Autocommit: q.Autocommit, Notice: func(message string) { l.Logf("%s", message) },
	})
	if err != nil {
		return err
	}
	defer session.Close()
	for i, script := range q.scripts {
		for j, statement := range script {
			l.Logf("Running: %s", l.excerpt(statement.SQL, 16<<10))
			if err := session.Run(ctx, statement, rows(j == len(script)-1)); err != nil {
				if len(q.scripts) > 1 {
					return fmt.Errorf("the statement at line %d of item %d in sql: %w", statement.Line, i+1, err)
				}
				return fmt.Errorf("the statement at line %d: %w", statement.Line, err)
			}
		}
	}
	return session.Commit(ctx)
}

// rowSets builds the result as rows arrive, so that one over the limit fails before the commit and in bounded memory.
type rowSets struct {
	limits  Limits
	several bool
	// done is the earlier statements' results with a comma after each, and rows the present one's, or nil for no query.
	done, rows []byte
	started    bool
}

func (r *rowSets) next() *rowSets {
	if r.started {
		r.done = append(append(r.done, r.present()...), ',')
	}
	r.rows, r.started = nil, true
	return r
}

func (r *rowSets) Start() { r.rows = []byte{} }

func (r *rowSets) Add(row []json.RawMessage) error {
	if len(r.rows) > 0 {
		r.rows = append(r.rows, ',')
	}
	r.rows = append(r.rows, encode(row)...)
	return r.limits.CheckXCom(protocol.ReturnValue, len(r.done)+len(r.rows)+len("[[]]"))
}

func (r *rowSets) present() []byte {
	if r.rows == nil {
		return []byte("null")
	}
	return fmt.Appendf(nil, "[%s]", r.rows)
}

func (r *rowSets) json() json.RawMessage {
	if r.several {
		return fmt.Appendf(nil, "[%s%s]", r.done, r.present())
	}
	return r.present()
}
