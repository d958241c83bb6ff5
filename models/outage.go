package models

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// IsOutage reports whether a query failed because the database is out of reach, shutting down or out of resources,
// so that the same query may succeed later.
func IsOutage(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes: connection exception, insufficient resources, operator intervention and system error.
		return slices.ContainsFunc([]string{"08", "53", "57", "58"}, func(class string) bool { return strings.HasPrefix(failure.Code, class) })
	}
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		const diskFull, noMemory, tooManyConnections, shuttingDown, tableFull, lockTimeout, deadlock, killed = 1021, 1041, 1040, 1053, 1114, 1205, 1213, 1927
		return slices.Contains([]uint16{diskFull, noMemory, tooManyConnections, shuttingDown, tableFull, lockTimeout, deadlock, killed}, failure.Number)
	}
	if failure, ok := errors.AsType[*modernc.Error](err); ok {
		return slices.Contains([]int{codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN, codes.SQLITE_BUSY}, failure.Code()&0xff)
	}
	_, dialing := errors.AsType[*net.OpError](err)
	return dialing || slices.ContainsFunc([]error{driver.ErrBadConn, io.ErrUnexpectedEOF, pgconn.ErrConnClosed, mysql.ErrInvalidConn},
		func(broken error) bool { return errors.Is(err, broken) })
}
