package server

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/models"
)

// Orderings is order_by for the lists that are made in memory.
type Orderings[T any] map[string]func(a, b T) int

// Check refuses a name that is none of the orderings, with or without a minus sign.
func (o Orderings[T]) Check(names ...string) error {
	for _, signed := range names {
		if name := strings.TrimPrefix(signed, "-"); o[name] == nil {
			return Refuse(http.StatusBadRequest, "cannot order by %.64q; choose one of %s", name, strings.Join(sortedKeys(o), ", "))
		}
	}
	return nil
}

// Sort orders items by some names, the first deciding. A minus sign reverses a name. Items that tie stay in their order.
func (o Orderings[T]) Sort(items []T, names ...string) error {
	if err := o.Check(names...); err != nil {
		return err
	}
	for _, signed := range slices.Backward(names) {
		name, reverse := strings.CutPrefix(signed, "-")
		compare := o[name]
		slices.SortStableFunc(items, func(a, b T) int {
			if reverse {
				return compare(b, a)
			}
			return compare(a, b)
		})
	}
	return nil
}

// Page sorts items that come in the order of their ids, and returns a page of them. The name id stands for that order.
// As in Airflow, it breaks ties in the direction of the first name.
func (o Orderings[T]) Page(items []T, page models.Page) ([]T, error) {
	names, err := page.OrderNames("id")
	if err != nil {
		return nil, err
	}
	known := maps.Clone(o)
	known["id"] = Alike
	if err := known.Check(names...); err != nil {
		return nil, err
	}
	tieBreaker := names[0]
	if at := slices.IndexFunc(names, func(name string) bool { return name == "id" || name == "-id" }); at >= 0 {
		names, tieBreaker = names[:at], names[at] // No tie is left for the names after it.
	}
	if strings.HasPrefix(tieBreaker, "-") {
		slices.Reverse(items)
	}
	err = o.Sort(items, names...)
	return SlicePage(items, page), err
}

// By compares items by a key.
func By[T any, K cmp.Ordered](key func(T) K) func(a, b T) int {
	return func(a, b T) int { return cmp.Compare(key(a), key(b)) }
}

// ByTime puts null last, as the queries do.
func ByTime[T any](key func(T) *time.Time) func(a, b T) int {
	return By(func(item T) int64 {
		if at := key(item); at != nil {
			return at.UnixMicro()
		}
		return math.MaxInt64
	})
}

// ByFlag puts false first.
func ByFlag[T any](key func(T) bool) func(a, b T) int {
	return By(func(item T) int {
		if key(item) {
			return 1
		}
		return 0
	})
}

// Alike is the order of a property that is the same in every item.
func Alike[T any](_, _ T) int { return 0 }
