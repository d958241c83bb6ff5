package models

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
)

// sorting says how a list may be ordered.
type sorting struct {
	// columns gives the SQL for each name, as expressions parted by commas. Only these strings reach the query, never the caller's.
	columns map[string]string
	// airflow3 adds to columns, and overrides them, for a page of Airflow 3.
	airflow3 map[string]string
	// fallback is the order of a page that names none.
	fallback string
	// unique breaks ties, so that paging neither repeats nor skips a row.
	unique string
}

// mostOrders bounds the names of one OrderBy, as in Airflow.
const mostOrders = 10

// OrderNames returns the names by which a page is ordered, each with its sign. Only Airflow 3 takes several.
func (p Page) OrderNames(fallback string) ([]string, error) {
	names := []string{cmp.Or(p.OrderBy, fallback)}
	if p.Airflow3 {
		names = strings.Split(names[0], ",")
	}
	if len(names) > mostOrders {
		return nil, refusal.New(refusal.ErrInvalid, "order_by has %d names; give at most %d", len(names), mostOrders)
	}
	return names, nil
}

// longTexts finds the columns of unlimited length by which a list may be ordered.
var longTexts = regexp.MustCompile(`\b(r\.conf|extra|message|filename|uploaded_by)\b`)

// nullsLast sorts a column that may be NULL alike on every database: NULL comes after every value.
func nullsLast(column string) string { return column + " IS NULL, " + column }

// term is one expression of an order.
type term struct {
	sql                  string
	descending, nullable bool
}

// ordering is the terms of an order, the first deciding.
type ordering []term

// resolve returns the order that a page asks for.
func (s sorting) resolve(page Page) (ordering, error) {
	names, err := page.OrderNames(s.fallback)
	if err != nil {
		return nil, err
	}
	known := s.columns
	if page.Airflow3 {
		known = maps.Clone(known)
		maps.Copy(known, s.airflow3)
	}
	var order ordering
	for _, signed := range names {
		name, descending := strings.CutPrefix(signed, "-")
		columns, ok := known[name]
		if !ok {
			choices := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			return nil, refusal.New(refusal.ErrInvalid, "cannot order by %.64q; choose one of %s", name, choices)
		}
		order = order.then(columns, descending)
	}
	// Airflow 3 breaks ties in the direction of the first name.
	return order.then(s.unique, page.Airflow3 && strings.HasPrefix(names[0], "-")), nil
}

// then adds those of some expressions that the order lacks.
func (o ordering) then(columns string, descending bool) ordering {
	expressions := splitExpressions(columns)
	for i := 0; i < len(expressions); i++ {
		nullable := i+1 < len(expressions) && expressions[i] == expressions[i+1]+" IS NULL" // That is how nullsLast marks one.
		if nullable {
			i++
		}
		if !o.has(expressions[i]) {
			o = append(o, term{sql: expressions[i], descending: descending, nullable: nullable})
		}
	}
	return o
}

func (o ordering) has(sql string) bool {
	return slices.ContainsFunc(o, func(t term) bool { return t.sql == sql })
}

// splitExpressions parts SQL at the commas outside its parentheses.
func splitExpressions(sql string) (expressions []string) {
	depth, start := 0, 0
	for i, c := range sql + "," {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0 && i > start:
			expressions = append(expressions, strings.TrimSpace(sql[start:i]))
			start = i + 1
		}
	}
	return expressions
}

// with returns the order with other SQL, of the same value, for one of its expressions.
func (o ordering) with(old, sql string) ordering {
	o = slices.Clone(o)
	for i := range o {
		if o[i].sql == old {
			o[i].sql = sql
		}
	}
	return o
}

func (o ordering) reversed() ordering {
	o = slices.Clone(o)
	for i := range o {
		o[i].descending = !o[i].descending
	}
	return o
}

// sql writes the order for ORDER BY. It says NULLS LAST where the database has that, since an index can then serve it.
func (o ordering) sql(db *gorm.DB) string {
	var terms []string
	for _, t := range o {
		direction, nulls := "", " NULLS LAST"
		if t.descending {
			direction, nulls = " DESC", " NULLS FIRST"
		}
		switch {
		case !t.nullable:
			terms = append(terms, t.sql+direction)
		case db.Name() == mysqlName:
			terms = append(terms, t.sql+" IS NULL"+direction, t.sql+direction)
		default:
			terms = append(terms, t.sql+direction+nulls)
		}
	}
	clause := strings.Join(terms, ", ")
	if db.Name() == mysqlName { // MySQL 8 fails if whole values do not fit its sort buffer. MariaDB sorts by their start anyway.
		return longTexts.ReplaceAllString(clause, "LEFT($0, 1024)")
	}
	return clause
}

// after returns the condition for the rows that follow one with these values. Nil stands for NULL. The condition begins with a plain
// bound on the first term, so that an index can start there.
func (o ordering) after(values []any) (condition string, arguments []any) {
	reached, passed := o[0].bounds(values[0])
	if values[0] != nil {
		arguments = values[:1]
	}
	if len(o) == 1 {
		return passed, arguments
	}
	rest, restArguments := o[1:].after(values[1:])
	return "(" + reached + " AND (" + passed + " OR " + rest + "))", slices.Concat(arguments, arguments, restArguments)
}

// bounds returns the conditions for having reached a value and for having passed it. Each takes the value, unless that is nil.
func (t term) bounds(value any) (reached, passed string) {
	isNull := t.sql + " IS NULL"
	switch {
	case value == nil && t.descending:
		return "TRUE", t.sql + " IS NOT NULL"
	case value == nil:
		return isNull, "FALSE"
	case t.descending:
		return t.sql + " <= ?", t.sql + " < ?"
	case t.nullable:
		return "(" + t.sql + " >= ? OR " + isNull + ")", "(" + t.sql + " > ? OR " + isNull + ")"
	}
	return t.sql + " >= ?", t.sql + " > ?"
}
