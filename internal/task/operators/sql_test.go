package operators_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/connect/connuri"
	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/testkit/runnertest"
	"github.com/baram-dev/baram/testkit/testdb"
)

// sqlBench has the connection db to an empty database, with the table t.
type sqlBench struct {
	*runnertest.Bench
	kind string
}

var sqlAddresses = map[string]func(testing.TB) string{
	"postgres": testdb.PostgresURL, "mysql": testdb.MySQLURL,
	"sqlite": func(t testing.TB) string { return "sqlite:///" + filepath.Join(t.TempDir(), "a%20b%3F.db") },
}

func newSQLBench(t *testing.T, kind string) sqlBench {
	b := sqlBench{runnertest.New(t, runner.Options{Limits: operators.Limits{XCom: 1 << 20}}), kind}
	conn, err := connuri.Parse("db", sqlAddresses[kind](t))
	if err != nil {
		t.Fatal(err)
	}
	b.Connections["db"] = conn
	b.run("create table t (id int primary key, name varchar(200))", "").Succeeds(t, "")
	return b
}

func eachDatabase(t *testing.T, test func(t *testing.T, b sqlBench)) {
	t.Parallel()
	for kind := range sqlAddresses {
		t.Run(kind, func(t *testing.T) { onDatabase(t, kind, test) })
	}
}

func onDatabase(t *testing.T, kind string, test func(t *testing.T, b sqlBench)) {
	t.Parallel()
	test(t, newSQLBench(t, kind))
}

func (b sqlBench) task(sql, fields string) protocol.Assignment {
	return b.Task("operator: sql, conn_id: db, sql: " + quote(sql) + ", " + fields)
}

func (b sqlBench) run(sql, fields string) runnertest.Report { return b.Run(b.task(sql, fields)) }

func TestSQLResults(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		b.Uploads = map[string]string{
			"sql/load.sql": "\ufeff-- Loads a day; that is all.\r\ninsert into t values (1, '{{ ds }};');\r\ninsert into t values (2, '바람 🌬');\r\n",
		}
		b.run("sql/load.sql", "").Succeeds(t, "")
		b.run("select 0; select * from t order by id;", "").Succeeds(t, `[[1,"2024-03-10;"],[2,"바람 🌬"]]`)
		b.run("select 0; select * from t where id = 9", "").Succeeds(t, `[]`)
		b.run("select 0; delete from t where id = 9; select 1", "return_last: false").Succeeds(t, `[[[0]],null,[[1]]]`)
		b.run("delete from t where id = 2; select count(*) from t", "split_statements: false").Succeeds(t, `[[1]]`)
		b.run("select 1", "do_xcom_push: false").Succeeds(t, "")
		b.Run(b.Task(`operator: sql, conn_id: db, sql: ["select 1; select 2", "select 3"]`)).Succeeds(t, `[[[2]],[[3]]]`)
		b.run("-- nothing", "").Fails(t, "no statement")
	})
}

func TestSQLTypes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		b.run(`create table kinds (n bigint, d decimal(10, 2), day date, at timestamp, blank int);
			insert into kinds values (%s, %s, %s, %s, %s); select * from kinds`,
			`parameters: [9007199254740993, 1.25, "{{ ds }}", "2024-03-10 06:00:00", null]`).
			Succeeds(t, `[[9007199254740993,1.25,"2024-03-10","2024-03-10T06:00:00",null]]`)
		own := map[string][3]string{
			"postgres": {
				`set timezone = 'Asia/Seoul'; select %(yes)s, %(list)s::text[], 2 = any(%(ids)s), %(object)s::json, %(empty)s::text, 'NaN'::float,
					'2024-03-10Z'::timestamptz, 'hi'::bytea, array[1, null], date '2024-03-10' - %(one)s`,
				`{"yes": true, list: ['a"\', "", null], ids: [1, 2], object: {z: 1, a: 2}, empty: "", one: 1}`,
				`[[true,["a\"\\","",null],true,{"z":1,"a":2},"","NaN","2024-03-10T09:00:00+09:00","aGk=",[1,null],"2024-03-09"]]`,
			},
			"mysql": {
				`select 2 in %s, 2 not in %s, x'6869', cast(18446744073709551615 as unsigned), 0.5e0`, `[[1, 2], []]`,
				`[[1,1,"aGk=",18446744073709551615,0.5]]`,
			},
			"sqlite": {`select 2 in :ids, 2 not in :none, x'6869', 9e999`, `{ids: [1, 2], none: []}`, `[[1,1,"aGk=","+Inf"]]`},
		}[b.kind]
		b.run(own[0], "parameters: "+own[1]).Succeeds(t, own[2])
	})
}

func TestSQLRoutines(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		report := b.run(map[string]string{
			"postgres": `do $$ begin insert into t values (7, 'a'); raise notice 'loaded %', 7; end $$;`,
			"mysql":    `create procedure p() begin if true then insert into t values (7, 'a'); end if; select 1; select 2; end; call p();`,
			"sqlite":   `create view v as select 1; create trigger g instead of delete on v begin insert into t values (7, 'a'); end; delete from v;`,
		}[b.kind]+"select id from t", "")
		report.Succeeds(t, `[[7]]`)
		if b.kind == "postgres" && !strings.Contains(report.Log, "NOTICE: loaded 7") {
			t.Errorf("the log is:\n%s", report.Log)
		}
	})
}

// endless gives rows without end.
var endless = map[string]string{
	"postgres": "select generate_series(1, 1e12) as i",
	"mysql":    "select seq as i from seq_1_to_1000000000000",
	"sqlite":   "with recursive n(i) as (select 1 union all select i + 1 from n) select i from n",
}

func TestSQLTransaction(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		b.run("create table u (id int); insert into t values (1, 'a');\n\ninsert into t values (1, 'b')", "").Fails(t, "the statement at line 3")
		b.run("insert into t values (2, 'a'); "+endless[b.kind], "").Fails(t, "over the limit of 1 MiB")
		b.run("insert into t values (3, 'a'); select %s, %s", "parameters: [1], autocommit: true").Fails(t, "more placeholders")
		b.run("insert into t values (4, 'a'); nonsense", "autocommit: true").Fails(t, "nonsense")
		b.run("begin; insert into t values (5, 'a'); commit; insert into t values (6, 'a'); nonsense", "").Fails(t, "nonsense")
		b.run("insert into t values (7, 'a'); savepoint s; insert into t values (8, 'a'); rollback to s", "").Succeeds(t, "")
		b.run("insert into t values (9, 'a'); commit", "").Succeeds(t, "")
		b.run("select id from t order by id", "").Succeeds(t, `[[4],[5],[7],[9]]`)
	})
}

func TestSQLKeepsATriggersText(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		text := quote(`\'); drop table t; -- "%s ? :a $1 $$ {{ ds }} \`)
		a := b.task(`insert into t values (1, '{{ dag_run.conf.v }}'), (2, {{ dag_run.conf.v | quote }}), (3, %s);
			select name from t order by id`, `parameters: ["{{ dag_run.conf.v }}"]`)
		a.Run.Conf = []byte(`{"v": ` + text + `}`)
		b.Run(a).Succeeds(t, `[[`+text+`],[`+text+`],[`+text+`]]`)
	})
}

func TestSQLStopsOnTheServer(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		a := b.task("insert into t values (1, 'a'); select sum(i) as busy from ("+endless[b.kind]+") as numbers", "")
		launch, wait := b.Start(a)
		b.AwaitText(a.Ref, "as busy")
		launch.Stop("cancelled")
		wait().Fails(t, "cancelled")
		// This waits for the lock on the row, which only the end of the first transaction frees.
		b.run("insert into t values (1, 'b'); select name from t", "execution_timeout: 1m").Succeeds(t, `[["b"]]`)
	})
}

func TestSQLStopsBetweenRows(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		b.run("select 1 union all select sum(i) from ("+endless[b.kind]+") as numbers", "execution_timeout: 0.3").Fails(t, "execution_timeout")
	})
}

func TestSQLSensor(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		for fields, want := range map[string]protocol.Status{
			`"select count(*) from t"`:                protocol.Waiting,
			`"select id from t"`:                      protocol.Waiting,
			`"select id from t", fail_on_empty: true`: protocol.Failed,
			`"select 0.00, 1"`:                        protocol.Waiting,
			`"select null"`:                           protocol.Waiting,
			`"select ''"`:                             protocol.Waiting,
			`"select 1 > %s", parameters: [2]`:        protocol.Waiting,
			`"select 3 > %s", parameters: [2]`:        protocol.Succeeded,
			`"select 'ready'"`:                        protocol.Succeeded,
			`"select * from missing"`:                 protocol.Failed,
		} {
			if report := b.Run(b.Task("operator: sql_sensor, conn_id: db, sql: " + fields)); report.Status != want {
				t.Errorf("%s: got %s, want %s; the log is:\n%s", fields, report.Status, want, report.Log)
			}
		}
	})
}

func TestSQLConnections(t *testing.T) {
	eachDatabase(t, func(t *testing.T, b sqlBench) {
		conn := b.Connections["db"]
		if err := operators.TestConnection(t.Context(), conn); err != nil {
			t.Error(err)
		}
		conn.Schema += "_missing"
		if err := operators.TestConnection(t.Context(), conn); err == nil || !strings.Contains(err.Error(), "_missing") {
			t.Errorf("a database that is not there gives %v", err)
		}
		if b.kind != "sqlite" {
			b.run("select 1", "database: elsewhere").Fails(t, "elsewhere")
			conn.Extra = `{"sslmode": "require", "ssl_mode": "REQUIRED", "iam": false}`
			b.Connections["db"] = conn
			b.run("select 1", "").Fails(t, "TLS")
		}
		b.Connections["db"] = protocol.Connection{Type: "oracle"}
		b.run("select 1", "").Fails(t, `has the type "oracle"`)
	})
}
