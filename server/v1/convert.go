package v1

import (
	"maps"
	"slices"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models/record"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func timeRange(from, to *api.Time) record.TimeRange {
	return record.TimeRange{From: from.Std(), To: to.Std()}
}
