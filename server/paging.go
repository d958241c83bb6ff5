package server

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
)

const defaultPageRows = 100

// Page translates the paging parameters. As in Airflow, a limit past the cap is cut, not refused.
func (l Limits) Page(limit, offset int, orderBy string) models.Page {
	rows := min(cmp.Or(limit, defaultPageRows), l.PageRows)
	return models.Page{Limit: rows, Offset: offset, OrderBy: orderBy}
}

// PickFields returns a function that cuts a T down to the properties that the fields parameter names.
func PickFields[T any](fields *[]string) (func(T) any, error) {
	names := commaParam(fields)
	if len(names) == 0 {
		return func(item T) any { return item }, nil
	}
	known := jsonNames(reflect.TypeFor[T]())
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, Refuse(http.StatusBadRequest, "fields names the unknown property %.64q; choose among %s", name,
				strings.Join(known, ", "))
		}
	}
	return func(item T) any { return picked{item, names} }, nil
}

func jsonNames(t reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

type picked struct {
	item  any
	names []string
}

func (p picked) MarshalJSON() ([]byte, error) {
	whole, err := json.Marshal(p.item)
	if err != nil {
		return nil, err
	}
	var properties map[string]json.RawMessage
	if err := json.Unmarshal(whole, &properties); err != nil {
		return nil, err
	}
	maps.DeleteFunc(properties, func(name string, _ json.RawMessage) bool { return !slices.Contains(p.names, name) })
	return json.Marshal(properties)
}

// Orderings is order_by for the lists that are made in memory.
type Orderings[T any] map[string]func(a, b T) int

// Sort orders items by a name, or in reverse by a minus sign and the name.
func (o Orderings[T]) Sort(items []T, orderBy string) error {
	name, reverse := strings.CutPrefix(orderBy, "-")
	compare := o[name]
	if compare == nil {
		return Refuse(http.StatusBadRequest, "cannot order by %.64q; choose one of %s", name, strings.Join(sortedKeys(o), ", "))
	}
	slices.SortStableFunc(items, func(a, b T) int {
		if reverse {
			return compare(b, a)
		}
		return compare(a, b)
	})
	return nil
}

// By compares items by a key.
func By[T any, K cmp.Ordered](key func(T) K) func(a, b T) int {
	return func(a, b T) int { return cmp.Compare(key(a), key(b)) }
}

// ByTime puts null last, as the queries do.
func ByTime[T any](key func(T) *api.Time) func(a, b T) int {
	return By(func(item T) int64 {
		if at := key(item); at != nil {
			return at.UnixMicro()
		}
		return math.MaxInt64
	})
}

// SlicePage returns a page of a list that is in memory.
func SlicePage[T any](items []T, page models.Page) []T {
	items = items[min(page.Offset, len(items)):]
	return items[:min(page.Limit, len(items))]
}
