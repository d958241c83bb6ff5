package operators_test

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// The tests in this file hold the operator to what Airflow gives through psycopg2, mysqlclient and sqlite3.

func TestSQLBindsAsPsycopg2Does(t *testing.T) {
	onDatabase(t, "postgres", func(t *testing.T, b sqlBench) {
		for _, c := range [][3]string{
			{`select %(r)s is null or 'eu' = %(r)s`, `{r: null}`, `[[true]]`},
			{`select %(r)s is null or 'eu' = %(r)s`, `{r: us}`, `[[false]]`},
			{`select concat('a', %(r)s), json_build_object(%(r)s, %(n)s)`, `{r: b, "n": 1.5}`, `[["ab",{"b":1.5}]]`},
			{`select unnest(%s)`, `[[a, b]]`, `[["a"],["b"]]`},
			{`select sum(i) from unnest(%s) as i`, `[[1, -3]]`, `[[-2]]`},
			{`select %s, %s, %s::int[]`, `[[a, null], [[1, 2], [3, 4]], []]`, `[[["a",null],[[1,2],[3,4]],[]]]`},
			{`select date %s + interval %s`, `["2024-03-10", 1 day]`, `[["2024-03-11T00:00:00"]]`},
			{`set local application_name = %s; show application_name`, `[etl]`, `[["etl"]]`},
			{`create view v as select %s as n; select n from v`, `[a]`, `[["a"]]`},
			{`select 1-%s, %s::text, %s + 1`, `[-2, -2, 100000000000000000000]`, `[[3,"-2",100000000000000000001]]`},
			{`select * from (values (1, 2), (2, 1)) as v order by %s`, `[2]`, `[[2,1],[1,2]]`},
			{`select %s; select '100%%', 7 %% 4`, `[1]`, `[["100%",3]]`},
			{`select %s`, `["100%% %s"]`, `[["100%% %s"]]`},
			{`select 2 in %s, 'c' not in %s`, `[[1, 2], [a, b]]`, `[[true,true]]`},
			{`select date '2024-03-10' = any(%s), 2 = any(%s), 2 <> all(%s)`, `[["2024-03-10"], ["2", null], []]`, `[[true,true,true]]`},
		} {
			b.run(c[0], "parameters: "+c[1]).Succeeds(t, c[2])
		}
		b.run(`insert into t values (%(id)s, 'a'); select id from t`, "parameters: {id: 1}, split_statements: false").Succeeds(t, `[[1]]`)
		b.run(`select %s`, `parameters: ["a\0b"]`).Fails(t, "NUL")
		b.run(`copy t from stdin`, "execution_timeout: 20").Fails(t, "COPY")
		b.run(`copy t to stdout`, "").Fails(t, "COPY")
		if log := b.run(`select %s = ''`, "parameters: [private]").Log; strings.Contains(log, "private") {
			t.Errorf("the log is:\n%s", log)
		}
	})
}

func TestSQLRefusesAPlaceholderInQuotes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		if b.kind == "sqlite" { // Python's driver for SQLite has no placeholders with %.
			b.run(`select strftime('%s', '1970-01-02')`, "parameters: [1]").Succeeds(t, `[["86400"]]`)
			return
		}
		b.run(`insert into t values (1, '%(n)s days')`, `parameters: {"n": 3}`).Fails(t, "%(n)s stands inside quotes")
		b.run(`insert into t values (2, '%s days')`, `parameters: [3]`).Fails(t, "%s stands inside quotes")
	})
}

func TestSQLParameterStaysInItsPlace(t *testing.T) {
	onDatabase(t, "postgres", func(t *testing.T, b sqlBench) {
		parts := []string{"'", `\`, `"`, "$$", "--", "/*", "*/", "\n", ";", "%s", "%%", "$1", "中", "é", "뀀", " or ", ")", "}", ","}
		random := rand.New(rand.NewPCG(1, 2))
		values := []string{quote(""), quote(`\'; drop table t; --`), quote(`中\'; drop table t; --`)}
		for range 100 {
			var value strings.Builder
			for range 1 + random.IntN(6) {
				value.WriteString(parts[random.IntN(len(parts))])
			}
			values = append(values, quote(value.String()))
		}
		list := "[" + strings.Join(values, ",") + "]"
		// parameters is a template field, so each text loses its last newline, as it does in Airflow 2.10.5.
		rendered := make([]string, len(values))
		for i, value := range values {
			rendered[i] = strings.TrimSuffix(value[:len(value)-1], `\n`) + `"`
		}
		want := "[" + strings.Join(rendered, ",") + "]"
		for _, setting := range []string{
			"standard_conforming_strings = on", "standard_conforming_strings = off", "backslash_quote = on",
			"client_encoding = SJIS", "client_encoding = GBK", "client_encoding = LATIN1",
		} {
			set := "set " + setting + "; "
			b.run(set+"select "+strings.Repeat("%s, ", len(values)-1)+"%s", "parameters: "+list).Succeeds(t, "["+want+"]")
			b.run(set+"select %(v)s, bool_and(v = any(%(v)s)) from unnest(%(v)s) as v", "parameters: {v: "+list+"}").
				Succeeds(t, "[["+want+",true]]")
		}

		// A string on the next line continues a literal, and would take over its rule for backslashes.
		b.run("select %s\n'\\', %s", `parameters: ['\', ", 1 --"]`).Fails(t, "syntax error")
		// With this setting the server would take the placeholder to be inside the quotes, and the trigger's quote to end them.
		const off = "set standard_conforming_strings = off; "
		b.run(off+`select '\', %s`, `parameters: [", 1 --"]`).Fails(t, "standard_conforming_strings")
		a := b.task(off+`select '{{ dag_run.conf.v }}'`, "")
		a.Run.Conf = []byte(`{"v": "\\', 1 --"}`)
		b.Run(a).Fails(t, "standard_conforming_strings")
	})
}

func TestSQLKeepsPostgreSQLsSettings(t *testing.T) {
	onDatabase(t, "postgres", func(t *testing.T, b sqlBench) {
		conn := b.Connections["db"]
		b.run(`alter database "`+conn.Schema+`" set datestyle = 'SQL, DMY'`, "").Succeeds(t, "")
		b.run(`select date '01/02/2024'`, "").Succeeds(t, `[["2024-02-01"]]`)
		for _, name := range []string{"hostaddr", "sslcrl", "service"} {
			conn.Extra = `{"sslmode": "disable", "` + name + `": "x"}`
			b.Connections["db"] = conn
			b.run("select 1", "").Fails(t, "the extra "+name)
		}
	})
}

func TestSQLOnMySQLAsMysqlclient(t *testing.T) {
	onDatabase(t, "mysql", func(t *testing.T, b sqlBench) {
		b.run(`select 1, 2 union select 2, 1 order by %s`, "parameters: [2]").Succeeds(t, `[[2,1],[1,2]]`)
		b.run(`create table u (name varchar(%(n)s)); select '100%%', 1-%(m)s`, `parameters: {"n": 9, m: -1}`).Succeeds(t, `[["100%",2]]`)
		conn := b.Connections["db"]
		conn.Extra = `{"init_command": "set time_zone = '+09:00'"}`
		b.Connections["db"] = conn
		b.run(`select from_unixtime(0)`, "").Succeeds(t, `[["1970-01-01T09:00:00"]]`)
	})
}

func TestSQLitePragmaTakesEffect(t *testing.T) {
	onDatabase(t, "sqlite", func(t *testing.T, b sqlBench) {
		b.run(`create table u (id references t on delete cascade); insert into t values (1, 'a'); insert into u values (1)`, "").
			Succeeds(t, "")
		b.run(`pragma foreign_keys = on; delete from t; select count(*) from u`, "").Succeeds(t, `[[0]]`)
		b.run(`vacuum`, "").Succeeds(t, "")
	})
}

func TestSQLPassesOverNoExtraThatProtectsTheConnection(t *testing.T) {
	for kind, refusals := range map[string]map[string]string{
		"mysql": {
			`{"ssl": true}`:                "the extra ssl is not an object",
			`{"ssl": {"capath": "certs"}}`: "capath in the extra ssl",
			`{"ssl_ca": "ca.pem"}`:         "the extra ssl_ca",
		},
		"postgres": {
			`{"gssencmode": "require"}`: "the extra gssencmode",
			`{"require_auth": "gss"}`:   "require_auth",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			onDatabase(t, kind, func(t *testing.T, b sqlBench) {
				conn := b.Connections["db"]
				for extra, want := range refusals {
					conn.Extra = extra
					b.Connections["db"] = conn
					b.run("select 1", "").Fails(t, want)
				}
			})
		})
	}
}
