package models

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// connectionLifetime bounds how long a connection stays with a server that the database's address no longer names.
const connectionLifetime = 5 * time.Minute

// connector opens the connections of a pool on PostgreSQL or MySQL, and gives them to the watchdog. Its driver must dial
// with dialSocket.
type connector struct {
	driver.Connector
	watchdog *watchdog
	// timeout is what the driver may take to connect.
	timeout time.Duration
	// setup runs on each new connection, so that nothing depends on the database's own defaults.
	setup []string
	// identify selects two texts: the session's name, as watchdog.listWorking has it, and 'on' if it is read-only.
	identify string
}

// dialing is how Connect learns, through a context, which socket the driver has opened.
type dialing struct {
	watchdog *watchdog
	latest   *socket
	cancel   context.CancelFunc
}

type dialingKey struct{}

func dialSocket(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	d, watched := ctx.Value(dialingKey{}).(*dialing)
	if err != nil || !watched {
		return conn, err
	}
	d.latest = &socket{Conn: conn, watchdog: d.watchdog}
	return d.latest, nil
}

func (c connector) openPool() *sql.DB {
	pool := sql.OpenDB(c)
	pool.SetConnMaxLifetime(connectionLifetime)
	return pool
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.connect(ctx)
	if err == nil || ctx.Err() != nil {
		return conn, err
	}
	if errors.Is(err, errReadOnly) || errors.Is(err, pgconn.ErrReadOnlyConnection) {
		c.watchdog.note(errReadOnly)
	} else {
		c.watchdog.note(errUnreachable)
	}
	return nil, fmt.Errorf("%w: %w", errUnreachable, err)
}

func (c connector) connect(ctx context.Context) (driver.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout+silenceLimit)
	defer cancel()
	d := &dialing{watchdog: c.watchdog, cancel: cancel}
	endConnecting := c.watchdog.beginConnecting(d)
	defer endConnecting()
	conn, err := c.Connector.Connect(context.WithValue(ctx, dialingKey{}, d))
	if err != nil {
		return nil, err
	}
	d.latest.session, err = c.prepare(ctx, conn)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	c.watchdog.add(d.latest)
	return conn, nil
}

// prepare sets a new session up, and returns its name.
func (c connector) prepare(ctx context.Context, conn driver.Conn) (session string, err error) {
	for _, statement := range c.setup {
		_, err := conn.(driver.ExecerContext).ExecContext(ctx, statement, nil)
		if err != nil {
			return "", err
		}
	}
	rows, err := conn.(driver.QueryerContext).QueryContext(ctx, c.identify, nil)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	row := make([]driver.Value, 2)
	if err := rows.Next(row); err != nil {
		return "", err
	}
	// One driver gives a text as a string, and the other as bytes.
	session, readOnly := fmt.Sprintf("%s", row[0]), fmt.Sprintf("%s", row[1])
	if readOnly == "on" {
		return "", errReadOnly
	}
	return session, nil
}

// selectTexts runs a query of one column on a connection of its own, which the watchdog does not watch.
func selectTexts(ctx context.Context, connector driver.Connector, query string) (texts []string, err error) {
	db := sql.OpenDB(connector)
	defer db.Close()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, rows.Err()
}
