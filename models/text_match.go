package models

import "gorm.io/gorm"

// TextMatch is Airflow 3's two searches in a column. A row must meet one of the patterns and one of the prefixes. Either may be empty.
type TextMatch struct{ Patterns, Prefixes []string }

func (m TextMatch) where(db *gorm.DB, column string) *gorm.DB {
	return whereStartsWith(whereContains(db, column, m.Patterns), column, m.Prefixes)
}

// noOrder sorts by a property that is the same in every row. A database would take a bare constant for a column's number.
const noOrder = "id IS NULL"
