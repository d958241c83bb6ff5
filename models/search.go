package models

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// TextSearch is Airflow 3's pair of searches in a text. The text must have one of the patterns, as for whereContains, and begin
// with one of the prefixes. The zero TextSearch is no condition. Any other leaves out NULL, even if it matches every text.
type TextSearch struct {
	Patterns, Prefixes []string
}

// IsSet reports whether the search is a condition.
func (s TextSearch) IsSet() bool { return len(s.Patterns)+len(s.Prefixes) > 0 }

func (s TextSearch) apply(query *gorm.DB, column string) *gorm.DB {
	return whereStartsWith(whereContains(query, column, s.Patterns), column, s.Prefixes)
}

// Matcher returns the same search for texts that are not in a column.
func (s TextSearch) Matcher() func(text string) bool {
	wildcards := strings.NewReplacer("%", ".*", "_", ".")
	var alternatives []string
	for _, pattern := range s.Patterns {
		alternatives = append(alternatives, wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, ""))))
	}
	patterns := regexp.MustCompile("(?is)" + strings.Join(alternatives, "|"))
	return func(text string) bool {
		begins := slices.ContainsFunc(s.Prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
		return (begins || len(s.Prefixes) == 0) && patterns.MatchString(text)
	}
}

// whereJSONContains keeps the rows whose JSON has a text, in the same case, and with % and _ as wildcards. Airflow searches JSON that
// has a space after each colon and comma, while Baram keeps it as it was sent, so such spaces count on neither side.
func whereJSONContains(query *gorm.DB, column, text string) *gorm.DB {
	if text == "" {
		return query
	}
	column = "REPLACE(REPLACE(" + column + ", ': ', ':'), ', ', ',')"
	text = strings.NewReplacer(": ", ":", ", ", ",").Replace(text)
	if query.Name() == sqliteDialect.name { // Its LIKE ignores case.
		glob := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "%", "*", "_", "?").Replace(text)
		return query.Where(column+" GLOB ?", "*"+glob+"*")
	}
	return query.Where(column+" LIKE ? ESCAPE '!'", "%"+strings.ReplaceAll(text, "!", "!!")+"%")
}

// amongMany returns the condition that an expression is one of some texts, which may be more than a statement can have values.
func amongMany(db *gorm.DB, expression string, texts []string) (condition string, argument any) {
	list, _ := json.Marshal(append([]string{}, texts...)) // Texts always have a form in JSON.
	switch db.Name() {
	case mysqlName: // Its driver writes the values into the statement, so their number has no limit.
		return expression + " IN ?", texts
	case sqliteDialect.name:
		return expression + " IN (SELECT value FROM json_each(?))", string(list)
	}
	return expression + " IN (SELECT json_array_elements_text(CAST(? AS json)))", string(list)
}
