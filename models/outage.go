package models

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// IsOutage reports whether a query failed because the database is out of reach, read-only, shutting down or out of
// resources, so that the same query may succeed later.
func IsOutage(err error) bool {
	if errors.Is(err, errUnreachable) || isReadOnly(err) {
		return true
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		const connection, resources, operator, system, idleInTransaction = "08", "53", "57", "58", "25P03"
		return slices.Contains([]string{connection, resources, operator, system}, failure.Code[:2]) || failure.Code == idleInTransaction
	}
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		const diskFull, noMemory, tooManyConnections, tableFull = 1021, 1041, 1040, 1114
		const lockTimeout, lockTaken, deadlock = 1205, 3572, 1213
		const shuttingDown, killed, idle = 1053, 1927, 4031
		return slices.Contains([]uint16{
			diskFull, noMemory, tooManyConnections, tableFull, lockTimeout, lockTaken, deadlock, shuttingDown, killed, idle,
		}, failure.Number)
	}
	if failure, ok := errors.AsType[*modernc.Error](err); ok {
		return slices.Contains([]int{codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN, codes.SQLITE_BUSY}, failure.Code()&0xff)
	}
	_, onTheNetwork := errors.AsType[*net.OpError](err)
	return onTheNetwork || slices.ContainsFunc([]error{driver.ErrBadConn, io.ErrUnexpectedEOF, pgconn.ErrConnClosed, mysql.ErrInvalidConn},
		func(broken error) bool { return errors.Is(err, broken) })
}

// isReadOnly reports whether a write failed because the server is a standby, or has been made read-only.
func isReadOnly(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code == "25006"
	}
	const serverOption, readOnlyTransaction, readOnlyMode = 1290, 1792, 1836
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains([]uint16{serverOption, readOnlyTransaction, readOnlyMode}, failure.Number)
}
