package resources

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// Orders holds, by name, the ways to sort a list that no database can sort. Besides them, id is the order in which the rows come.
type Orders[T any] map[string]func(a, b T) int

// Alike is the order of a property that is the same in every row.
func Alike[T any](_, _ T) int { return 0 }

// Page sorts rows, and returns a page of them. As in Airflow, the id breaks ties, in the direction of the first order.
func (o Orders[T]) Page(rows []T, page models.Page) ([]T, error) {
	names := []string{cmp.Or(page.OrderBy, "id")}
	if page.Airflow3 {
		names = strings.Split(names[0], ",")
	}
	if len(names) > mostOrders {
		return nil, server.Refuse(http.StatusBadRequest, "order_by has %d names; give at most %d", len(names), mostOrders)
	}
	lastResort := "id"
	if strings.HasPrefix(names[0], "-") {
		lastResort = "-id"
	}
	orders, err := conv.TryEach(append(names, lastResort), func(name string) (func(i, j int) int, error) { return o.byPlace(rows, name) })
	if err != nil {
		return nil, err
	}
	places := make([]int, len(rows))
	for i := range places {
		places[i] = i
	}
	for _, order := range slices.Backward(orders) {
		slices.SortStableFunc(places, order)
	}
	places = places[min(page.Offset, len(places)):]
	return conv.Each(places[:min(page.Limit, len(places))], func(i int) T { return rows[i] }), nil
}

// mostOrders bounds the names of one order_by, as in Airflow.
const mostOrders = 10

// byPlace returns an order that compares the rows at two places.
func (o Orders[T]) byPlace(rows []T, order string) (func(i, j int) int, error) {
	name, reverse := strings.CutPrefix(order, "-")
	compare := cmp.Compare[int]
	if name != "id" {
		if o[name] == nil {
			names := slices.AppendSeq([]string{"id"}, maps.Keys(o))
			slices.Sort(names)
			return nil, server.Refuse(http.StatusBadRequest, "cannot order by %.64q; choose one of %s", name, strings.Join(names, ", "))
		}
		compare = func(i, j int) int { return o[name](rows[i], rows[j]) }
	}
	if reverse {
		return func(i, j int) int { return compare(j, i) }, nil
	}
	return compare, nil
}
