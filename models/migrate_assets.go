package models

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/baram-dev/baram/internal/dag"
)

// nameDatasets is the part of migration 6 that SQL cannot say: it gives each dataset its normal URI, which is also its name.
func nameDatasets(ctx context.Context, tx *sql.Tx, d dialect) error {
	if _, err := tx.ExecContext(ctx, "UPDATE datasets SET normal_uri = uri, name = uri"); err != nil {
		return err
	}
	changed, err := readChangedURIs(ctx, tx)
	if err != nil {
		return err
	}
	update := fmt.Sprintf("UPDATE datasets SET normal_uri = %s, name = %s WHERE id = %s", d.parameter(1), d.parameter(2), d.parameter(3))
	for id, normal := range changed {
		if _, err := tx.ExecContext(ctx, update, normal, normal, id); err != nil {
			return err
		}
	}
	return nil
}

// readChangedURIs returns, by id, the normal URIs that differ from what was written.
func readChangedURIs(ctx context.Context, tx *sql.Tx) (map[int64]string, error) {
	rows, err := tx.QueryContext(ctx, "SELECT id, uri FROM datasets")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	changed := map[int64]string{}
	for rows.Next() {
		var id int64
		var uri string
		if err := rows.Scan(&id, &uri); err != nil {
			return nil, err
		}
		if normal := dag.NormalURI(uri); normal != uri {
			changed[id] = normal
		}
	}
	return changed, rows.Err()
}
