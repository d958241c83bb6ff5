package escape

import (
	"strings"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// quotation is what the quote filter was given: one value, or the items of a list.
type quotation []quotedItem

type quotedItem struct {
	text, typeName string
	// pieces is the text by origin, which matters where a second interpreter reads it.
	pieces []Piece
}

// QuoteFilter is the filter quote, which quotes for a shell. That text is what Text mode prints and what other filters
// see; the other modes quote the items anew for the place where they land.
func QuoteFilter(c *jinja.Call) jinja.Value {
	v := c.Bind("value")[0]
	values := []jinja.Value{v}
	if v.IsList() {
		values = c.S.Items(v)
	}
	items, words := make(quotation, len(values)), make([]string, len(values))
	for i, item := range values {
		text := c.S.Str(item)
		c.S.ReserveText(2, len(text)+3*strings.Count(text, "'")+64)
		items[i] = quotedItem{text: text, typeName: item.TypeName(), pieces: piecesOf(c.S.Parts(item))}
		words[i] = shellWord(text)
	}
	return c.S.Quote(strings.Join(words, " "), v, items)
}
