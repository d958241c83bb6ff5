package server

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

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

// SlicePage returns a page of a list that is in memory.
func SlicePage[T any](items []T, page models.Page) []T {
	items = items[min(page.Offset, len(items)):]
	return items[:min(page.Limit, len(items))]
}
