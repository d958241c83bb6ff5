package server

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
)

// exchange is what handlers need of a request beyond its generated type.
type exchange struct {
	operation string
	header    http.Header
	body      []byte   // as sent; nil for a multipart body
	keys      []string // of a JSON body, sorted
}

type exchangeKey struct{}

func begin(operation string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r := c.Request()
			ctx := context.WithValue(r.Context(), exchangeKey{}, &exchange{operation: operation, header: r.Header})
			c.SetRequest(r.WithContext(ctx))
			return next(c)
		}
	}
}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

// operationOf returns the operationId of a request as the contract spells it.
func operationOf(ctx context.Context) string { return exchangeOf(ctx).operation }

// pathParam returns a path parameter decoded once, as the handler gets it.
func pathParam(c echo.Context, name string) string {
	value := c.Param(name)
	if c.Request().URL.RawPath == "" { // The router saw the decoded path.
		return value
	}
	decoded, _ := url.PathUnescape(value) // net/http has refused a malformed path already.
	return decoded
}

// bodyBinder decodes the bytes that check has read and judged.
type bodyBinder struct{}

func (bodyBinder) Bind(target any, c echo.Context) error {
	body := exchangeOf(c.Request().Context()).body
	if raw, ok := target.(*json.RawMessage); ok {
		*raw = body
		return nil
	}
	if len(body) == 0 {
		return io.EOF // The generated code takes this for an optional body that was left out.
	}
	if err := json.Unmarshal(body, target); err != nil {
		return refuse(http.StatusBadRequest, "the body cannot be read: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// patchedFields returns the properties that a PATCH changes: those of its update_mask, or else all that its body has.
// It is how a handler tells null from absent.
func patchedFields(ctx context.Context, mask *[]string) (map[string]bool, error) {
	sent := exchangeOf(ctx).keys
	names := commaList(val(mask)...)
	if len(names) == 0 {
		names = sent
	}
	fields := map[string]bool{}
	for _, name := range names {
		if !slices.Contains(sent, name) {
			return nil, refuse(http.StatusBadRequest,
				"update_mask names %q, which the body lacks; send it, or take it out of the mask", name)
		}
		fields[name] = true
	}
	return fields, nil
}

// negotiate returns the offered media type that the Accept header likes best: the first on a tie or without the
// header, and "" if it likes none.
func negotiate(ctx context.Context, offers ...string) string {
	accept := commaList(exchangeOf(ctx).header.Values("Accept")...)
	if len(accept) == 0 {
		return offers[0]
	}
	weights := map[string]float64{}
	for _, entry := range accept {
		if media, params, err := mime.ParseMediaType(entry); err == nil {
			weights[media] = 1
			if q, err := strconv.ParseFloat(params["q"], 64); err == nil {
				weights[media] = q
			}
		}
	}
	best, bestWeight := "", 0.0
	for _, offer := range offers {
		family, _, _ := strings.Cut(offer, "/")
		for vagueness, pattern := range []string{offer, family + "/*", "*/*"} {
			if q, ok := weights[pattern]; ok {
				// Of two equal weights, the type that was asked for by name wins.
				if weight := q * (1 - float64(vagueness)/1e6); weight > bestWeight {
					best, bestWeight = offer, weight
				}
				break
			}
		}
	}
	return best
}

// commaList splits comma-separated values, and drops blanks.
func commaList(values ...string) []string {
	var items []string
	for _, value := range values {
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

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

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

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
