// Package testdb gives tests real databases: SQLite in a temporary folder, and throwaway servers on loopback.
package testdb

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/models"
)

// Database says where an empty database is. URL is empty for SQLite.
type Database struct {
	URL     string
	DataDir string
}

// Each runs test in parallel on an empty store of every kind. BARAM_TEST_DATABASES, a list with commas, narrows them.
func Each(t *testing.T, test func(t *testing.T, store *models.Store)) {
	t.Helper()
	EachDatabase(t, func(t *testing.T, database Database) { test(t, database.Open(t)) })
}

// EachDatabase is Each for tests that open the database themselves, or start a server on it.
func EachDatabase(t *testing.T, test func(t *testing.T, database Database)) {
	t.Helper()
	each(t, true, test)
}

// EachShared is EachDatabase for the kinds that several servers can share.
func EachShared(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	each(t, false, func(t *testing.T, database Database) { test(t, database.URL) })
}

// Wanted reports whether BARAM_TEST_DATABASES allows a kind of database.
func Wanted(kind string) bool {
	only := os.Getenv("BARAM_TEST_DATABASES")
	return only == "" || slices.Contains(strings.Split(only, ","), kind)
}

func each(t *testing.T, withSQLite bool, test func(t *testing.T, database Database)) {
	for _, kind := range []string{"sqlite", "postgres", "mysql"} {
		if kind == "sqlite" && !withSQLite || !Wanted(kind) {
			continue
		}
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			database := Database{DataDir: t.TempDir()}
			switch kind {
			case "postgres":
				database.URL = PostgresURL(t)
			case "mysql":
				database.URL = MySQLURL(t)
			}
			test(t, database)
		})
	}
}

// SQLite returns an empty store, for tests that do not depend on the kind of database.
func SQLite(t testing.TB) *models.Store {
	t.Helper()
	return Database{DataDir: t.TempDir()}.Open(t)
}

// Open opens the database until the test ends.
func (d Database) Open(t testing.TB) *models.Store {
	t.Helper()
	store, err := models.Open(t.Context(), d.URL, d.DataDir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	return store
}

// Need returns the path of a program that the test cannot do without. If it is missing the test is skipped, which
// `make test` reports, or fails when CI is set.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI must install %s: %v", program, err)
	}
	if err != nil {
		t.Skipf("left out: %s is not installed", program)
	}
	return path
}
