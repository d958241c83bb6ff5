package models

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
)

// plannedForValues has PostgreSQL plan each query for its own values. After a few uses of a statement it would keep one plan for any
// values, and so read all of the history to find its last day.
func plannedForValues(db *gorm.DB) *gorm.DB {
	if db.Name() != postgresDialect.name {
		return db
	}
	db = db.WithContext(db.Statement.Context) // This gives it a Statement of its own.
	db.Statement.ConnPool = unpreparedQueries{db.Statement.ConnPool}
	return db
}

// unpreparedQueries sends queries as unnamed statements, of which PostgreSQL keeps no plan.
type unpreparedQueries struct{ gorm.ConnPool }

func (u unpreparedQueries) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return u.ConnPool.QueryContext(ctx, query, append([]any{pgx.QueryExecModeCacheDescribe}, args...)...)
}
