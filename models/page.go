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

// Page selects part of a list. OrderBy is a name that the list's sorting knows, with a leading - to reverse it.
type Page struct {
	Limit, Offset int
	OrderBy       string
}

// sorting says how a list may be ordered.
type sorting struct {
	// columns gives the SQL for each name. Only these strings reach the query, never the caller's.
	columns map[string]string
	// fallback is the order of a page that names none.
	fallback string
	// unique breaks ties, so that paging neither repeats nor skips a row.
	unique string
}

// longTexts finds the columns of unlimited length by which a list may be ordered.
var longTexts = regexp.MustCompile(`\b(r\.conf|extra|message|filename|uploaded_by)\b`)

// nullsLast sorts a column that may be NULL alike on every database.
func nullsLast(column string) string { return column + " IS NULL, " + column }

func (s sorting) clause(orderBy string) (string, error) {
	name, reverse := strings.CutPrefix(cmp.Or(orderBy, s.fallback), "-")
	columns, ok := s.columns[name]
	if !ok {
		return "", refusal.New(
			refusal.ErrInvalid,
			"cannot order by %.64q; choose one of %s",
			name,
			strings.Join(slices.Sorted(maps.Keys(s.columns)), ", "),
		)
	}
	if reverse {
		columns = strings.ReplaceAll(columns, ",", " DESC,") + " DESC"
	}
	return columns + ", " + s.unique, nil
}

// list returns one page of a query, which must name its model or table, and the number of rows on all pages. The
// scopes apply to the page alone: they select columns, or join what no condition needs.
func list[T any](query *gorm.DB, page Page, sort sorting, scopes ...func(*gorm.DB) *gorm.DB) (rows []T, total int, err error) {
	order, err := sort.clause(page.OrderBy)
	if err != nil {
		return nil, 0, err
	}
	if query.Name() == mysqlName { // MySQL 8 fails if whole values do not fit its sort buffer. MariaDB sorts by their start anyway.
		order = longTexts.ReplaceAllString(order, "LEFT($0, 1024)")
	}
	query = query.Session(&gorm.Session{})
	if err := query.Scopes(scopes...).Order(order).Limit(page.Limit).Offset(page.Offset).Find(&rows).Error; err != nil {
		return nil, 0, err
	}
	total, err = page.total(query, len(rows))
	return rows, total, err
}

// total returns how many rows a query has, given how many were on this page.
func (p Page) total(query *gorm.DB, found int) (int, error) {
	if found < p.Limit && (found > 0 || p.Offset == 0) { // The last page tells.
		return p.Offset + found, nil
	}
	var count int64
	err := query.Count(&count).Error
	return int(count), err
}

func whereBetween[T any](db *gorm.DB, column string, from, to *T) *gorm.DB {
	if from != nil {
		db = db.Where(column+" >= ?", *from)
	}
	if to != nil {
		db = db.Where(column+" <= ?", *to)
	}
	return db
}

// whereIn keeps the rows whose column has one of the values. No values means no condition.
func whereIn[T any](db *gorm.DB, column string, values []T) *gorm.DB {
	if len(values) == 0 {
		return db
	}
	return db.Where(column+" IN ?", values)
}

// whereSet keeps the rows whose column has the value. Nil means no condition.
func whereSet[T any](db *gorm.DB, column string, value *T) *gorm.DB {
	if value == nil {
		return db
	}
	return db.Where(column+" = ?", *value)
}

// whereContains is Airflow's pattern filter: in any case, and with % and _ as wildcards.
func whereContains(db *gorm.DB, column, pattern string) *gorm.DB {
	if pattern == "" {
		return db
	}
	if db.Name() == mysqlName { // It keeps a URI as bytes, which have no case.
		column = "CAST(" + column + " AS CHAR)"
	}
	return db.Where("LOWER("+column+") LIKE LOWER(?) ESCAPE '!'", "%"+strings.ReplaceAll(pattern, "!", "!!")+"%")
}

// whereGlobs keeps the rows whose column matches one of the globs, in which * and ? are the only wildcards. No globs
// means no condition.
func whereGlobs(db *gorm.DB, column string, globs []string) *gorm.DB {
	if len(globs) == 0 {
		return db
	}
	match, translate := column+" LIKE ? ESCAPE '!'", strings.NewReplacer("!", "!!", "%", "!%", "_", "!_", "*", "%", "?", "_")
	if db.Name() == sqliteDialect.name { // Its LIKE ignores case, which would widen a token's reach.
		match, translate = column+" GLOB ?", strings.NewReplacer("[", "[[]")
	}
	patterns := make([]any, len(globs))
	for i, glob := range globs {
		patterns[i] = translate.Replace(glob)
	}
	return db.Where("("+strings.Join(slices.Repeat([]string{match}, len(globs)), " OR ")+")", patterns...)
}
