// Package record holds the rows that the scheduler decides on, as plain values. It does no I/O, so that the scheduler's
// core can use them: the package models reads and writes them.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
)

// Instant cuts a time to what every database keeps: microseconds, in UTC.
func Instant(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// Text makes a string safe to store: PostgreSQL refuses NUL and invalid UTF-8.
func Text(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// Hash is the name under which content is stored.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// TimeRange bounds a time at both ends, inclusively. A nil end is open.
type TimeRange struct{ From, To *time.Time }
