package database

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"time"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // The driver "sqlite".
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
)

type sqliteLink struct {
	standard
	handle uintptr // SQLite's own, of the connection
}

func openSQLite(ctx context.Context, conn protocol.Connection, fields extra.Fields) (link, error) {
	path := cmp.Or(conn.Host, conn.Schema) // The URI sqlite:////tmp/a.db has it in the second.
	if path == "" {
		return nil, errors.New("it has no host: set it to the path of the database's file")
	}
	query := url.Values{"_pragma": {"busy_timeout(60000)"}, "mode": {cmp.Or(fields.Text("mode"), "rwc")}}
	pool, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+query.Encode())
	if err != nil {
		return nil, err
	}
	var l sqliteLink
	l.standard, err = openStandard(ctx, pool, sqliteCell)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	err = l.conn.Raw(func(driverConn any) error {
		l.handle = uintptr(reflect.ValueOf(driverConn).Elem().FieldByName("db").Uint())
		return nil
	})
	return l, err
}

// run interrupts SQLite itself. The driver does so only until a query's first row, and offers no way to do it later.
func (l sqliteLink) run(ctx context.Context, s Statement, rows Rows) error {
	interrupted := make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		tls := libc.NewTLS()
		defer tls.Close()
		sqlite3.Xsqlite3_interrupt(tls, l.handle)
	})
	err := l.standard.run(ctx, s, rows)
	if !disarm() {
		<-interrupted // The handle must stay open until then.
	}
	return err
}

// sqliteCell writes back as text what the driver parses in the columns that are declared as times.
func sqliteCell(value any, columnType string) json.RawMessage {
	t, ok := value.(time.Time)
	switch {
	case !ok:
		return toJSON(value)
	case t.Location() != time.UTC:
		return toJSON(t.Format("2006-01-02T15:04:05.999999999-07:00"))
	case columnType == "DATE" && t.Equal(t.Truncate(24*time.Hour)):
		return toJSON(t.Format(time.DateOnly))
	}
	return toJSON(t.Format("2006-01-02T15:04:05.999999999"))
}
