package escape_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/templates/escape"
)

// Each case is run three ways: the value is printed from conf, printed from an XCom, and built into the text by a task. The
// result must be what Airflow gives, which is the value as it is.
func TestOrdinaryValuesAreNeitherRefusedNorChanged(t *testing.T) {
	const stamp, uuid = "2024-03-10T06:00:00+00:00", "3f2b8c1e-9d4a-4e7b-8a10-5c6d7e8f9a0b"
	for mode, cases := range map[escape.Mode][][2]string{
		escape.Shell: {
			{"job --day § --id 7", "2024-03-10"}, {"job --at §", stamp}, {"job --at '§'", "2024-03-10 06:00:00"}, {"job --ids §", "1 2 3"},
			{"job --ids §", "1,2,3"}, {"job --ids=§", "a-1,b-2"}, {`job --ids "§"`, "[1, 2, 3]"}, {`job --ids "§"`, "['a', 'b']"},
			{`job --vars '§'`, `{"day": "2024-03-10", "n": 1}`}, {"job §", "--full-refresh"}, {"job §", "--limit 10 --dry-run"},
			{`echo "Hello §"`, "José Núñez"}, {"echo Hello §", "José"}, {"echo Hello §", "서울 특별시"}, {`echo "§"`, "Smith & Sons (UK)"},
			{"aws s3 cp s3://lake/§ .", "sales/dt=2024-03-10/a.csv"}, {"mail -s done §", "kim+etl@example.com"},
			{`curl "§"`, "https://example.com/a?b=1&c=2"}, {"dbt run --select §", "tag:daily+"}, {"cd /data/§ && ls", "sales"},
			{"for i in §; do echo $i; done", "1 2 3"}, {`if [ "§" = "yes" ]; then echo a; fi`, "yes"}, {"export DAY=§; job", "2024-03-10"},
			{"sleep §", "5"}, {"python job.py §", "New York"}, {"python -m jobs.§", "sales"}, {"sudo -u § job", "etl"},
			{`ssh § "ls /data"`, "etl@db-1.example.com"}, {`ssh db "job --day §"`, "2024-03-10"}, {`ssh db "job --ids §"`, "1,2,3"},
			{`bash -c "job --at §"`, stamp}, {`bash job.sh §`, "New York"}, {`docker run --rm image:§ job`, "1.2.3"},
			{`docker run --rm image job §`, "python"}, {`psql -c "select * from t where day = '§'"`, "2024-03-10"},
			{`psql -c "select * from t where id in (§)"`, "1,2,3"}, {`psql -c "select * from §"`, "sales.orders"},
			{`psql -c "\copy t to '/data/§.csv'"`, "2024-03-10"}, {`psql -c "\copy t to /data/§.csv"`, "2024-03-10"},
			{`python -c "print('§')"`, "New York"}, {`python -c "print(§)"`, "[1, 2]"}, {`python -c "import job; job.run('§')"`, stamp},
			{`awk '$1 == "§"' f`, "New York"}, {`awk '/§/' f`, "2024-03-10"}, {`sed -i 's/a/§/' f`, "b.c"},
			{`bq query 'select * from §.a.b'`, "my-project"}, {`timeout § job`, "30m"}, {`echo '§' | jq .`, `{"a": 1}`},
			{`spark-submit --conf spark.app.name=§ job.py`, "manual__" + stamp}, {`/opt/§/bin/job`, "v1.2"},
		},
		escape.PostgreSQL: {
			{"select * from t where day = '§'", "2024-03-10"}, {"select * from t where at < timestamp '§'", stamp},
			{"select * from t where id = '§'::uuid", uuid}, {"select * from t where id = §", "42"}, {"select * from t where id in (§)", "1, 2"},
			{"select * from t where code in (§)", "'a','b'"}, {"select * from t where code in §", "('a', 'b')"},
			{"select * from t where id = any(array§)", "[1, 2]"}, {"select * from t where id = any('{ § }')", "1,2"},
			{"select * from §", "sales.orders"}, {"select * from sales_§", "20240310"}, {`select * from "§"`, "Order Details"},
			{"select § from t", "a, b"}, {"select § from t", "*"}, {"select * from t order by § limit 5", "day desc"},
			{"select * from t limit §", "10"}, {"select * from t where name like '%§%'", "New York"},
			{"select now() - interval '§'", "3 days"}, {"insert into t (§) values (1, 2)", "a, b"}, {"insert into t values ('§')", "Smith & Sons"},
			{"select * from a join b on a.§ = b.§", "id"}, {"select * from a, b where a.§ = b.§", "id"}, {"truncate §", "a, b"},
			{"select * from t where active = §", "True"}, {"select * from t where day > §.last_day", "s"}, {"call load('§')", "eu-west-1"},
			{"create table t (a §)", "text"}, {"select * from §", `"Sales"."Orders"`},
			{"-- run §\nselect 1", "manual__" + stamp}, {"select * from t where x = §", "-1.5"},
		},
		escape.OtherSQL: {
			{"select * from t where day = '§'", "2024-03-10"}, {"select * from §", "DB.SALES.ORDERS"},
			{"copy into t from @stage/§/", "2024-03-10"}, {"copy into t from @stage/§", "sales/2024/a.csv"},
			{"select * from t where id in (§)", "1,2"},
		},
		escape.DialectOf("mssql"): {
			{"select * from [§]", "Order Details"}, {"select * from t where a = '§'", `C:\data`}, {"select * from #§", "orders"},
		},
		escape.BackslashSQL: {
			{"select * from `§`", "my-project.sales.orders"}, {"select * from t where id in unnest(§)", "['a', 'b']"},
			{"select * from t where day = '§'", "2024-03-10"}, {"select * from p.d.t_§", "20240310"},
		},
	} {
		for _, c := range cases {
			src, value := c[0], c[1]
			want := strings.ReplaceAll(src, "§", value)
			for way, escaped := range map[string]func() (string, error){
				"conf":  func() (string, error) { return render(src, mode, value) },
				"XCom":  func() (string, error) { return relay(src, mode, value, value) },
				"built": func() (string, error) { return built(want, mode, value) },
			} {
				got, err := escaped()
				// A shell's words may have gained quotes, which change nothing here.
				if mode == escape.Shell && !strings.Contains(want, "'") {
					got = strings.ReplaceAll(got, "'", "")
				}
				if err != nil || got != want {
					t.Errorf("%s: %q is %q, %v", way, want, got, err)
				}
			}
		}
	}
}
