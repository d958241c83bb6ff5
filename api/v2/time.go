package api

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	v1 "github.com/baram-dev/baram/api"
)

// Time is an instant that is read as in /api/v1, and written as Airflow 3 writes it: with Z for UTC. One that was read from a body
// is written with the offset that it came with.
type Time struct {
	v1.Time
	zone *time.Location
}

// At wraps t.
func At(t time.Time) Time { return Time{Time: v1.At(t)} }

// AtOrNil wraps t, and keeps nil.
func AtOrNil(t *time.Time) *Time {
	if t == nil {
		return nil
	}
	return new(At(*t))
}

// Std unwraps t, and keeps nil.
func (t *Time) Std() *time.Time {
	if t == nil {
		return nil
	}
	return t.Time.Std()
}

// MarshalJSON writes t as a JSON string, with six decimals or none.
func (t Time) MarshalJSON() ([]byte, error) {
	layout := "2006-01-02T15:04:05.000000Z07:00"
	if t.Nanosecond() < int(time.Microsecond) {
		layout = time.RFC3339
	}
	return json.Marshal(t.In(cmp.Or(t.zone, time.UTC)).Format(layout))
}

// UnmarshalJSON reads a time with an offset.
func (t *Time) UnmarshalJSON(data []byte) error {
	if err := t.Time.UnmarshalJSON(data); err != nil {
		return err
	}
	text := strings.TrimSuffix(string(data), `"`)
	if offset, err := time.Parse("-07:00", text[len(text)-len("-07:00"):]); err == nil {
		_, seconds := offset.Zone()
		t.zone = time.FixedZone("", seconds)
	}
	return nil
}
