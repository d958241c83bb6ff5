package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
)

// SQLiteFiles names the files of a data folder that make up the database. The logs come last, so that a copy taken in
// this order has the whole log of every try that it knows to have ended.
func SQLiteFiles() []string { return []string{"baram.db", "logs.db"} }

const snapshotPattern = ".snapshot-*"

// Snapshot copies one of SQLiteFiles as it stands at one moment, without holding up its writer. The copy lies beside
// the original, and has no name left, so closing it frees its space.
func (s *Store) Snapshot(ctx context.Context, name string) (*os.File, error) {
	if s.dialect.name != sqliteDialect.name {
		return nil, refusal.New(
			refusal.ErrConflict,
			"this server's database is %s, and Baram backs up only SQLite; use the database's own tools",
			s.dialect.name,
		)
	}
	var mainFile string
	if err := s.Read(ctx).Raw("SELECT file FROM pragma_database_list WHERE name = 'main'").Scan(&mainFile).Error; err != nil {
		return nil, err
	}
	dir := filepath.Dir(mainFile)
	removeAbandonedSnapshots(dir)
	snapshot, err := os.CreateTemp(dir, snapshotPattern)
	if err != nil {
		return nil, err
	}
	defer os.Remove(snapshot.Name())
	// The store's readers are query_only, which forbids even writing another file.
	source, err := sql.Open(
		"sqlite",
		(&url.URL{Scheme: "file", Path: filepath.Join(dir, name)}).String()+"?mode=ro&_pragma=busy_timeout(5000)",
	)
	if err == nil {
		_, err = source.ExecContext(ctx, "VACUUM INTO ?", snapshot.Name())
		err = errors.Join(err, source.Close())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("copy %s: %w", name, err), snapshot.Close())
	}
	return snapshot, nil
}

// removeAbandonedSnapshots frees what a server left that died while it copied.
func removeAbandonedSnapshots(dir string) {
	entries, _ := os.ReadDir(dir) // A fault of the folder shows when the copy is made.
	for _, entry := range entries {
		matches, _ := filepath.Match(snapshotPattern, entry.Name())
		if info, err := entry.Info(); matches && err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
