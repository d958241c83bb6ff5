package escape_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/testkit/testdb"
)

var sqlValues = append([]string{
	"", "plain", "서울 😀", "O'Brien", `\`, `\'`, `\\'`, "' || 'x", "' OR '1'='1", `" OR "1"="1`, "'; SELECT 'x'; --", "`, 1 AS `x", "], 1 AS [x", "a\nb", "\r, 1", "*/, 1 /*",
	"/*", "$$", "$", "$tag$ || 'x' || $tag$", `\0041`, "%s ? $1 :name", "{{ 7 * 7 }}", "1, 2", "-1",
}, mixtures(60, "'", `"`, `\`, "`", "$", "$$", "--", "/*", "*/", "#", "\n", ";", ",", "x", "]")...)

// dialect has statements whose one row and column is the value between < and >, or for names has that as its name.
type dialect struct {
	mode          escape.Mode
	open          func(t *testing.T) (driver, address string)
	values, names []string
}

var dialects = map[string]dialect{
	"sqlite": {
		escape.SQLite, func(*testing.T) (string, string) { return "sqlite", ":memory:" },
		[]string{`SELECT '<' || {{ params.v | quote }} || '>' AS [it's]`, `SELECT '<§>' WHERE '\' <> '§x'`},
		[]string{`SELECT 1 AS "<§>"`, "SELECT 1 AS `<§>`", "SELECT 1 AS [<§>]"},
	},
	"postgres": {
		escape.PostgreSQL,
		func(t *testing.T) (string, string) {
			return "pgx", testdb.PostgresURL(t) + "&default_query_exec_mode=exec"
		},
		[]string{
			`SELECT E'<§>'`, `SELECT U&'<§>'`, "SELECT E'<'\n'§>'", `SELECT $$<§>$$`, `SELECT $tag$<§>$tag$`, `SELECT '<' || $$§$$ || '>'`,
			`SELECT /* /* ' */ § */ '<§>' WHERE '\' <> '§x'`,
			`DO $body$ BEGIN PERFORM set_config('test.v', '<§>', false); END $body$ ¦ SELECT current_setting('test.v')`,
		},
		[]string{`SELECT 1 AS "<§>"`},
	},
	"mysql": {
		escape.MySQL,
		func(t *testing.T) (string, string) {
			return "mysql", testdb.MySQLSource(testdb.MySQLURL(t))
		},
		[]string{`SELECT "<§>"`, "SELECT # it's §\n'<§>'", `SELECT /*! '<§>' */`, `SELECT '<§>' FROM DUAL WHERE 'it\'s' <> '§'`},
		[]string{"SELECT 1 AS `<§>`"},
	},
}

// cell runs statements, and returns the name and value of the one cell of the last.
func cell(db *sql.DB, statements string) (name, value string, err error) {
	if first, last, two := strings.Cut(statements, " ¦ "); two {
		if _, err := db.Exec(first); err != nil {
			return "", "", err
		}
		statements = last
	}
	rows, err := db.Query(statements)
	if err != nil {
		return "", "", err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil || !rows.Next() {
		return "", "", fmt.Errorf("no row: %w", err)
	}
	err = rows.Scan(&value)
	return names[0], value, err
}

func TestInSQLAValueStaysAValue(t *testing.T) {
	everywhere := []string{`SELECT '<§>'`, `SELECT {{ ('<' ~ params.v ~ '>') | quote }}`, "SELECT -- it's §\n'<§>'", `SELECT /* it's § */ '<§>'`, `SELECT /* *§/ */ '<§>'`}
	for name, d := range dialects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, err := sql.Open(d.open(t))
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			db.SetMaxOpenConns(1)
			for _, src := range append(append(d.values, everywhere...), d.names...) {
				for _, value := range sqlValues {
					statement, err := render(src, d.mode, value)
					// Nothing escapes the end of $$ or [ ], and MySQL has no such names.
					if refused(err) && strings.ContainsAny(src, "$[") && strings.ContainsAny(value, "$]") ||
						name == "mysql" && strings.Contains(src, "`") && strings.Contains(value, "😀") {
						continue
					}
					column, got, queryErr := cell(db, statement)
					if strings.HasPrefix(src, "SELECT 1 AS") {
						got = column
					}
					if err != nil || queryErr != nil || got != "<"+value+">" {
						t.Errorf("%q with %q\nis %q, %v\nand gives %q, %v", src, value, statement, err, got, queryErr)
					}
				}
			}
			for src, value := range map[string]any{
				"SELECT 5-§": -2, "SELECT § FROM (SELECT 7 AS n) t": "t.n", "SELECT day_§ FROM (SELECT 7 AS day_01) t": "01",
				"SELECT 7 FROM (SELECT 1) t WHERE 'it''s' IN ({{ params.v | quote }})": []any{"a", nil, "it's"},
			} {
				statement, err := render(src, d.mode, value)
				if _, got, queryErr := cell(db, statement); err != nil || got != "7" {
					t.Errorf("%q is %q, %v, and gives %q, %v", src, statement, err, got, queryErr)
				}
			}
		})
	}
}

func TestOutsideQuotesSQLTakesOnlyNumbersAndNames(t *testing.T) {
	for _, d := range dialects {
		for _, src := range []string{"SELECT * FROM t WHERE id = §", "SELECT * FROM day_§", "SELECT 1§", "SELECT §'x'", "SELECT $§"} {
			for _, value := range []string{"1 OR 1=1", "t; DROP TABLE t", "1--", "'x'", "f(x)", "a,b", "1\nUNION SELECT 2"} {
				if statement, err := render(src, d.mode, value); !refused(err) {
					t.Errorf("got %q, %v", statement, err)
				}
			}
		}
	}
}
