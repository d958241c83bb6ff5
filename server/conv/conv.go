// Package conv holds the small steps by which handlers translate between a contract's types and the server's own.
package conv

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Val returns what p points to, or the zero value.
func Val[T any](p *T) T {
	var zero T
	return ValOr(p, zero)
}

// ValOr returns what p points to, or a default.
func ValOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// OrNull turns the zero value into JSON's null.
func OrNull[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// Each translates a list. The result is never nil, which would be sent as null.
func Each[From, To any](items []From, translate func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = translate(item)
	}
	return out
}

// TryEach is Each for a translation that can fail.
func TryEach[From, To any](items []From, translate func(From) (To, error)) (out []To, err error) {
	out = make([]To, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		out[i], err = translate(items[i])
	}
	return out, err
}

// Distinct returns the items sorted and without repeats.
func Distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// GroupBy keeps the order of the items within each group.
func GroupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}

// UnlessWildcard turns a path segment into a filter: ~ matches everything.
func UnlessWildcard(segment string) []string {
	if segment == "~" {
		return nil
	}
	return []string{segment}
}

// ObjectOf passes on a stored JSON object, which is empty when there is none.
func ObjectOf(stored string) json.RawMessage { return json.RawMessage(cmp.Or(stored, "{}")) }
