package v2

import (
	"time"

	"github.com/baram-dev/baram/models/record"
)

// storable returns a range that every database takes. A strict bound at the first or the last time that can be stored lies beyond
// it, where MySQL has no times. Nothing matches such a range, so one that ends before it begins takes its place.
func storable(bounds record.TimeRange) record.TimeRange {
	if bounds.From != nil && bounds.From.Year() > 9999 || bounds.To != nil && bounds.To.Year() < 1 {
		return record.TimeRange{From: new(time.Unix(1, 0).UTC()), To: new(time.Unix(0, 0).UTC())}
	}
	return bounds
}
