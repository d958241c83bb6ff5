package models

import (
	"database/sql"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// describeSchema has a line for each table, column, index and foreign key.
const describeSchema = `
WITH tables AS (SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite_%')
SELECT format('%s: clustered=%d', name, wr) FROM tables
UNION ALL
SELECT format('%s: column %s %s not_null=%d default=%s key=%d', t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk)
FROM tables t, pragma_table_xinfo(t.name) c
UNION ALL
SELECT format('%s: index %s unique=%d column %d is %s', t.name, i.name, i."unique", c.seqno, c.name)
FROM tables t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
UNION ALL
SELECT format('%s: %s references %s.%s on delete %s', t.name, k."from", k."table", k."to", k.on_delete)
FROM tables t, pragma_foreign_key_list(t.name) k`

// schemaAfter runs scripts on an empty SQLite database. It takes any name as a type, which keeps $KEY apart from $TEXT.
func schemaAfter(t *testing.T, folder fs.FS, scripts ...string) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := sql.Open("sqlite", ":memory:")
	check(err)
	defer db.Close()
	db.SetMaxOpenConns(1) // Each connection would have a database of its own.
	typeOf := func(name string) string {
		switch name {
		case "CLUSTERED":
			return "WITHOUT ROWID"
		case "PARTIAL":
			return "WHERE"
		case "GENERATED":
			return "VIRTUAL"
		case "ID", "OWNID":
			return "TYPE_" + name + " PRIMARY KEY"
		}
		return "TYPE_" + name
	}
	for _, name := range scripts {
		script, err := fs.ReadFile(folder, name)
		check(err)
		_, err = db.Exec(strings.Join(statementsFor("sqlite", os.Expand(string(script), typeOf)), ";\n"))
		check(err)
	}
	rows, err := db.Query(describeSchema)
	check(err)
	defer rows.Close()
	var lines []string
	for rows.Next() {
		var line string
		check(rows.Scan(&line))
		lines = append(lines, line+"\n")
	}
	check(rows.Err())
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func TestTheSchemaFileIsWhatTheMigrationsMake(t *testing.T) {
	var migrations []string
	for _, pattern := range []string{"migrations/*.sql", "migrations/logs/*.sql"} {
		names, err := fs.Glob(migrationFiles, pattern)
		if err != nil {
			t.Fatal(err)
		}
		migrations = append(migrations, names...)
	}
	migrated := schemaAfter(t, migrationFiles, migrations...)
	if !strings.Contains(migrated, "dag_runs: column conf TYPE_TEXT") {
		t.Fatalf("the description misses a column:\n%s", migrated)
	}
	written := schemaAfter(t, os.DirFS("."), "schema.sql")
	if written != migrated {
		t.Errorf("bring schema.sql up to date:\n%s", udiff.Unified("schema.sql", "migrations", written, migrated))
	}
}
