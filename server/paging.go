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
	"github.com/baram-dev/baram/models/record"
)

const defaultPageRows = 100

// page translates the paging parameters. As in Airflow, a limit past the cap is cut, not refused.
func (s *Server) page(limit, offset *int, orderBy *string) models.Page {
	rows := min(cmp.Or(val(limit), defaultPageRows), s.cfg.Limits.PageRows)
	return models.Page{Limit: rows, Offset: val(offset), OrderBy: val(orderBy)}
}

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

// pickFields returns a function that cuts a T down to the properties that the fields parameter names.
func pickFields[T any](fields *[]string) (func(T) any, error) {
	names := commaList(val(fields)...)
	if len(names) == 0 {
		return func(item T) any { return item }, nil
	}
	known := jsonNames(reflect.TypeFor[T]())
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, refuse(http.StatusBadRequest, "fields names the unknown property %.64q; choose among %s", name, strings.Join(known, ", "))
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

// partial answers the operations whose body has no one shape: a generated type cannot leave properties out.
type partial struct {
	body any
	etag string
}

func (p partial) write(w http.ResponseWriter) error {
	body, err := json.Marshal(p.body)
	if err != nil {
		return err
	}
	if p.etag != "" {
		w.Header().Set("ETag", p.etag)
	}
	w.Header().Set("Content-Type", mediaJSON)
	_, err = w.Write(append(body, '\n'))
	return err
}

func (p partial) VisitGetDagsResponse(w http.ResponseWriter) error       { return p.write(w) }
func (p partial) VisitGetDagResponse(w http.ResponseWriter) error        { return p.write(w) }
func (p partial) VisitGetDagDetailsResponse(w http.ResponseWriter) error { return p.write(w) }
func (p partial) VisitGetDagRunsResponse(w http.ResponseWriter) error    { return p.write(w) }
func (p partial) VisitClearDagRunResponse(w http.ResponseWriter) error   { return p.write(w) }
func (p partial) VisitGetDagRunResponse(w http.ResponseWriter) error     { return p.write(w) }

// orderings is order_by for the lists that are made in memory.
type orderings[T any] map[string]func(a, b T) int

func (o orderings[T]) sort(items []T, orderBy string) error {
	name, reverse := strings.CutPrefix(orderBy, "-")
	compare := o[name]
	if compare == nil {
		return refuse(http.StatusBadRequest, "cannot order by %.64q; choose one of %s", name, strings.Join(sortedKeys(o), ", "))
	}
	slices.SortStableFunc(items, func(a, b T) int {
		if reverse {
			return compare(b, a)
		}
		return compare(a, b)
	})
	return nil
}

func by[T any, K cmp.Ordered](key func(T) K) func(a, b T) int {
	return func(a, b T) int { return cmp.Compare(key(a), key(b)) }
}

// byTime puts null last, as the queries do.
func byTime[T any](key func(T) *api.Time) func(a, b T) int {
	return by(func(item T) int64 {
		if at := key(item); at != nil {
			return at.UnixMicro()
		}
		return math.MaxInt64
	})
}
