package models

import (
	"errors"
	"slices"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"
	modernc "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrDamaged is the fault of a stored value that is missing or cannot be read.
var ErrDamaged = errors.New("the database is damaged")

// IsRefusedForGood reports whether a statement failed because of the data that it writes or reads, so that it will fail
// the same way however often it is tried. An error that is not known to be of this kind is not.
func IsRefusedForGood(err error) bool {
	if IsOutage(err) { // A failure to connect may carry any code.
		return false
	}
	// GORM translates the commonest violations of constraints.
	for _, kind := range []error{ErrDamaged, gorm.ErrDuplicatedKey, gorm.ErrForeignKeyViolated, gorm.ErrCheckConstraintViolated} {
		if errors.Is(err, kind) {
			return true
		}
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		const badData, constraint, limitExceeded, raisedByTrigger = "22", "23", "54", "P0"
		const corruptData, corruptIndex = "XX001", "XX002"
		return slices.Contains([]string{badData, constraint, limitExceeded, raisedByTrigger}, failure.Code[:2]) ||
			slices.Contains([]string{corruptData, corruptIndex}, failure.Code)
	}
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		const badData, constraint, raisedByTrigger = "22", "23", "45"
		const rowTooLarge, wrongValue, corruptIndex, checkViolated = 1118, 1366, 1712, 3819
		return slices.Contains([]string{badData, constraint, raisedByTrigger}, string(failure.SQLState[:2])) ||
			slices.Contains([]uint16{rowTooLarge, wrongValue, corruptIndex, checkViolated}, failure.Number)
	}
	if failure, ok := errors.AsType[*modernc.Error](err); ok {
		lasting := []int{codes.SQLITE_CONSTRAINT, codes.SQLITE_TOOBIG, codes.SQLITE_MISMATCH, codes.SQLITE_CORRUPT}
		return slices.Contains(lasting, failure.Code()&0xff)
	}
	return false
}
