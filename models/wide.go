package models

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"
)

// widePageBytes is the most that a page holds of a wide column at once, beside one larger value.
const widePageBytes = 4 << 20

// WideColumn is a column whose values may be megabytes long, in a table whose id has the type K. The lists leave such columns
// out, so that a page of a thousand rows stays small, and ReadWide supplies them.
type WideColumn[K comparable] struct{ table, column string }

// The wide columns.
var (
	RunConf         = WideColumn[int64]{"dag_runs", "conf"}
	BackfillConf    = WideColumn[int64]{"backfills", "conf"}
	EventExtra      = WideColumn[int64]{"dataset_events", "extra"}
	VariableSealed  = WideColumn[int64]{"variables", "sealed"}
	AttemptRendered = WideColumn[string]{"attempts", "rendered_fields"}
)

// without is the scope of a list that selects all columns but a wide one.
func without[K comparable](wide WideColumn[K]) func(*gorm.DB) *gorm.DB {
	return func(db *gorm.DB) *gorm.DB { return db.Omit(wide.column) }
}

// Wide gives the values of a wide column for the rows of one page. It holds no connection between calls, so a client that
// reads slowly keeps nobody from the database.
type Wide[K comparable] struct {
	store  *Store
	column WideColumn[K]
	small  map[K][]byte
}

// ReadWide reads the small values of some rows at once, and leaves the others until they are asked for.
func ReadWide[K comparable](ctx context.Context, store *Store, column WideColumn[K], ids []K) (*Wide[K], error) {
	w := &Wide[K]{store: store, column: column, small: map[K][]byte{}}
	isSmall := fmt.Sprintf("OCTET_LENGTH(%s) <= %d", column.column, widePageBytes/max(len(ids), 1))
	for part := range slices.Chunk(ids, 1000) {
		if err := w.read(ctx, w.small, "id IN ? AND "+isSmall, part); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// Of returns the value of a row. It is not found if the row has been deleted since it was listed.
func (w *Wide[K]) Of(ctx context.Context, id K) (value []byte, found bool, err error) {
	value, found = w.small[id]
	if found {
		return value, true, nil
	}
	large := map[K][]byte{}
	err = w.read(ctx, large, "id = ?", id)
	value, found = large[id]
	return value, found, err
}

func (w *Wide[K]) read(ctx context.Context, into map[K][]byte, condition string, argument any) error {
	rows, err := w.store.Read(ctx).Table(w.column.table).Select("id, "+w.column.column).Where(condition, argument).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id K
		var value []byte
		if err := rows.Scan(&id, &value); err != nil {
			return err
		}
		into[id] = value
	}
	return rows.Err()
}
