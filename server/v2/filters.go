package v2

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server/conv"
)

const (
	defaultPageRows  = 50
	defaultBatchRows = 100
)

// everything is the page of a list that has no pages.
var everything = models.Page{Limit: math.MaxInt32, Airflow3: true}

// page translates the paging parameters. As in Airflow 3, a limit of 0 asks only for the count.
func (s *Server) page(limit, offset *int, orderBy *[]string) models.Page {
	return models.Page{
		Limit: min(conv.ValOr(limit, defaultPageRows), s.cfg.Limits.PageRows), Offset: conv.Val(offset),
		OrderBy: strings.Join(conv.Val(orderBy), ","), Airflow3: true,
	}
}

// batchPage translates the paging properties of a list whose filters are in the body.
func (s *Server) batchPage(limit, offset *int, orderBy *string) models.Page {
	return s.page(new(conv.ValOr(limit, defaultBatchRows)), offset, &[]string{conv.Val(orderBy)})
}

// textSearch joins the two parameters that search one text. One that matches every text still asks that there is a text.
func textSearch(pattern, prefix *string) (search models.TextSearch) {
	if pattern == nil && prefix == nil {
		return search
	}
	search.Patterns = patterns(pattern)
	if search.Patterns == nil {
		search.Patterns = []string{""}
	}
	if prefix != nil {
		search.Prefixes = prefixes(prefix)
	}
	return search
}

// patterns returns the alternatives of a search, and none for one that matches everything.
func patterns(search *string) []string {
	text := conv.Val(search)
	if text == "~" {
		return nil
	}
	alternatives := conv.Each(strings.Split(text, "|"), strings.TrimSpace)
	alternatives = slices.DeleteFunc(alternatives, func(alternative string) bool { return alternative == "" })
	if !strings.Contains(text, "|") || len(alternatives) == 0 {
		return []string{text}
	}
	return alternatives
}

// prefixes returns the alternatives of a search by prefix. As in Airflow, each ends at its last letter or digit.
func prefixes(search *string) []string {
	return conv.Each(patterns(search), func(prefix string) string {
		return strings.TrimRightFunc(prefix, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	})
}

// timeRange joins the four bounds of a time. Stored times are whole microseconds, so a strict bound is the next of those.
func timeRange(gte, gt, lte, lt *api.Time) record.TimeRange {
	bounds := record.TimeRange{From: gte.Std(), To: lte.Std()}
	if gt != nil && (gte == nil || !gt.Std().Before(*bounds.From)) {
		bounds.From = new(record.Instant(*gt.Std()).Add(time.Microsecond))
	}
	if lt != nil && (lte == nil || !lt.Std().After(*bounds.To)) {
		bounds.To = new(record.Instant(*lt.Std()).Add(-time.Microsecond))
	}
	// A strict bound at the first or the last time that can be stored lies beyond it, where MySQL has no times.
	if bounds.From != nil && bounds.From.Year() > 9999 || bounds.To != nil && bounds.To.Year() < 1 {
		return record.TimeRange{From: new(time.Unix(1, 0).UTC()), To: new(time.Unix(0, 0).UTC())} // Nothing matches it.
	}
	return bounds
}

// numberRange joins the four bounds of a number. A strict bound is the next number that a float64 can hold.
func numberRange(gte, gt, lte, lt *float64) (least, most *float64) {
	least, most = gte, lte
	if gt != nil && (gte == nil || *gt >= *gte) {
		least = new(math.Nextafter(*gt, math.MaxFloat64))
	}
	if lt != nil && (lte == nil || *lt <= *lte) {
		most = new(math.Nextafter(*lt, -math.MaxFloat64))
	}
	return least, most
}

// nullableStates reads the states in a body, where null stands for none.
func nullableStates(names *[]*string) []record.State {
	return statesOf(new(conv.Each(conv.Val(names), func(name *string) string { return conv.ValOr(name, string(record.None)) })))
}

func statesOf(names *[]string) []record.State {
	return conv.Distinct(conv.Each(conv.Val(names), func(name string) record.State {
		if name == "no_status" {
			return record.None
		}
		return record.State(name)
	}))
}
