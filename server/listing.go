package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/baram-dev/baram/models"
)

// listingBuffer is how much of a page is gathered before it is sent. A smaller page goes out whole, or as an error.
const listingBuffer = 1 << 20

// Listing is a page whose items may be large. Each item is completed as its turn comes to be sent, so the memory that a
// request takes depends neither on the page's size nor on how fast the client reads.
type Listing struct {
	// Name is the property that holds the items, and Total counts those of all pages.
	Name  string
	Total int
	// Properties are the page's further ones.
	Properties map[string]any

	count int
	item  func(i int) (item any, found bool, err error)
}

// WithItems gives a listing count items, each of which is made when its turn comes. One that is not found is left out.
func (l Listing) WithItems(count int, item func(i int) (item any, found bool, err error)) Listing {
	l.count, l.item = count, item
	return l
}

// Completed gives a listing one item for each id. complete makes it from the id's position and its value in a wide column. The
// zero id stands for no row, and has no value. An item whose row is deleted before its turn is left out.
func Completed[K comparable](
	ctx context.Context,
	l Listing,
	store *models.Store,
	column models.WideColumn[K],
	ids []K,
	complete func(i int, value []byte) (any, error),
) (Listing, error) {
	wide, err := models.ReadWide(ctx, store, column, ids)
	l.count = len(ids)
	l.item = func(i int) (item any, found bool, err error) {
		var none K
		var value []byte
		if ids[i] != none {
			value, found, err = wide.Of(ctx, ids[i])
			if err != nil || !found {
				return nil, false, err
			}
		}
		item, err = complete(i, value)
		return item, true, err
	}
	return l, err
}

// Write sends the page. After an error in the middle of a large page, the client is left with JSON that does not end.
func (l Listing) Write(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", MediaJSON)
	var pending bytes.Buffer
	fmt.Fprintf(&pending, `{%q:[`, l.Name)
	separator := ""
	for i := range l.count {
		item, found, err := l.item(i)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		encoded, err := json.Marshal(item)
		if err != nil {
			return err
		}
		pending.WriteString(separator)
		pending.Write(encoded)
		separator = ","
		if pending.Len() < listingBuffer {
			continue
		}
		if _, err := pending.WriteTo(w); err != nil {
			return err
		}
	}
	fmt.Fprintf(&pending, `],"total_entries":%d`, l.Total)
	for _, name := range sortedKeys(l.Properties) {
		encoded, err := json.Marshal(l.Properties[name])
		if err != nil {
			return err
		}
		fmt.Fprintf(&pending, `,%q:%s`, name, encoded)
	}
	pending.WriteString("}\n")
	_, err := pending.WriteTo(w)
	return err
}
