package v1

import (
	"cmp"
	"maps"
	"slices"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models/record"
)

// val returns what p points to, or the zero value.
func val[T any](p *T) T {
	var zero T
	return valOr(p, zero)
}

// valOr returns what p points to, or a default.
func valOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// orNull turns the zero value into JSON's null.
func orNull[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// each translates a list. The result is never nil, which would be sent as null.
func each[From, To any](items []From, translate func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = translate(item)
	}
	return out
}

// tryEach is each for a translation that can fail.
func tryEach[From, To any](items []From, translate func(From) (To, error)) (out []To, err error) {
	out = make([]To, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		out[i], err = translate(items[i])
	}
	return out, err
}

// distinct returns the items sorted and without repeats.
func distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

func groupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func timeRange(from, to *api.Time) record.TimeRange {
	return record.TimeRange{From: from.Std(), To: to.Std()}
}

// unlessWildcard turns a path segment into a filter: ~ matches everything.
func unlessWildcard(segment string) []string {
	if segment == "~" {
		return nil
	}
	return []string{segment}
}
