package v1

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/load"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/testkit/schedulertest"
	"github.com/baram-dev/baram/testkit/testdb"
)

// BenchmarkLongHistory times lists over 1,000,000 old task instances: 100 DAGs with 400 hourly runs of 20 tasks, and
// one with 100 runs of 2,000. One instance in 100 has failed, and each has an attempt and an XCom.
func BenchmarkLongHistory(b *testing.B) {
	const lastDay = "2025-01-17T00:00:00Z"
	for _, kind := range []string{"sqlite", "postgres"} {
		b.Run(kind, func(b *testing.B) {
			database := testdb.Database{DataDir: b.TempDir()}
			if kind == "postgres" {
				database.URL = testdb.PostgresURL(b)
			}
			cfg := server.Config{Store: database.Open(b)}
			var header http.Header
			cfg.Auth, header = adminAccess(b, cfg.Store)
			seedHistory(b, cfg.Store)
			cfg.Scheduler = schedulertest.Start(b, cfg.Store, schedulertest.Options{})
			handler := newHandler(b, cfg)
			for _, call := range [][2]string{
				{"DAGs", "/dags?last_run_state=success"},
				{"stats", "/dagStats?recent_runs=10&dag_ids=d" + strings.Join(numbered(100), ",d")},
				{"runs of a DAG", "/dags/d007/dagRuns?order_by=-execution_date"},
				{"all runs by start", "/dags/~/dagRuns?order_by=-start_date"},
				{"grid 25x20", "/dags/d007/grid"},
				{"grid 100x2000", "/dags/wide/grid?limit=100"},
				{"instances of a run", "/dags/wide/dagRuns/r50/taskInstances?state=success"},
				{"instances of a DAG", "/dags/d007/dagRuns/~/taskInstances?order_by=-start_date"},
				{"all instances", "/dags/~/dagRuns/~/taskInstances"},
				{"all instances, last page", "/dags/~/dagRuns/~/taskInstances?offset=999900"},
				{"all running", "/dags/~/dagRuns/~/taskInstances?state=running"},
				{"all failed", "/dags/~/dagRuns/~/taskInstances?state=failed"},
				{"all succeeded", "/dags/~/dagRuns/~/taskInstances?state=success"},
				{"all updated lately", "/dags/~/dagRuns/~/taskInstances?updated_at_gte=" + lastDay},
				{"all ended lately", "/dags/~/dagRuns/~/taskInstances?order_by=-end_date&end_date_gte=" + lastDay},
				{"all of recent runs", "/dags/~/dagRuns/~/taskInstances?execution_date_gte=" + lastDay},
				{"all by duration", "/dags/~/dagRuns/~/taskInstances?order_by=-duration"},
				{"all by logical date", "/dags/~/dagRuns/~/taskInstances?order_by=-execution_date"},
				{"XComs of a task", "/dags/d007/dagRuns/~/taskInstances/t003/xcomEntries"},
				{"all XComs", "/dags/~/dagRuns/~/taskInstances/~/xcomEntries"},
			} {
				b.Run(call[0], func(b *testing.B) {
					var answer *httptest.ResponseRecorder
					for b.Loop() {
						request := httptest.NewRequest(http.MethodGet, apiRoot+call[1], nil)
						request.Header, answer = header, httptest.NewRecorder()
						handler.ServeHTTP(answer, request)
						if answer.Code != http.StatusOK {
							b.Fatal(answer.Body)
						}
					}
					b.ReportMetric(float64(answer.Body.Len())/1024, "KiB")
				})
			}
		})
	}
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("%03d", i))
	}
	return names
}

func seedHistory(b *testing.B, store *models.Store) {
	b.Helper()
	began := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	var rows []any
	addDAG := func(id string, tasks int) {
		source := "dag_id: " + id + "\ntasks:\n- {operator: empty, task_id: t" + strings.Join(numbered(tasks), "}\n- {operator: empty, task_id: t") + "}"
		document, _, err := load.Document("dag.yaml", []byte(source), load.Options{})
		if err != nil {
			b.Fatal(err)
		}
		compiled := dag.Encode(document)
		if err := store.PutBlobs(b.Context(), compiled); err != nil {
			b.Fatal(err)
		}
		rows = append(rows, &record.DAG{DagID: id, Version: 1, IsActive: true}, &record.DAGVersion{DagID: id, Version: 1, Document: record.Hash(compiled)})
	}
	ids := append(conv.Each(numbered(100), func(n string) string { return "d" + n }), "wide")
	for _, id := range ids[:100] {
		addDAG(id, 20)
	}
	addDAG("wide", 2000)
	for hour := range 400 {
		for _, id := range ids {
			if at := began.Add(time.Duration(hour) * time.Hour); id != "wide" || hour < 100 {
				rows = append(rows, &record.Run{
					ID: int64(len(rows)), DagID: id, RunID: fmt.Sprint("r", hour), Version: 1, RunType: record.ScheduledRun, State: record.Success,
					RunAfter: at, LogicalDate: &at, StartDate: &at, EndDate: &at, UpdatedAt: at, Conf: "{}",
				})
			}
		}
	}
	err := store.Write(b.Context(), func(tx *gorm.DB) error {
		tx.Error = tx.Exec("CREATE TABLE numbers (n INTEGER PRIMARY KEY, name TEXT)").Error
		for n, name := range numbered(2000) {
			tx.Error = tx.Exec("INSERT INTO numbers VALUES (?, ?)", n, "t"+name).Error
		}
		for _, row := range rows {
			tx.Error = tx.Create(row).Error
		}
		return tx.Exec(`INSERT INTO task_instances (run_pk, task_id, map_index, state, try_number, max_tries, clears, attempt_id, operator, pool,
				pool_slots, queue, priority_weight, first_start_date, start_date, end_date, duration, updated_at)
			SELECT r.id, n.name, -1, CASE WHEN (r.id + n.n) % 100 = 0 THEN 'failed' ELSE 'success' END, 1, 0, 0, 'attempt-' || r.id || n.name,
				'BashOperator', 'default_pool', 1, 'default', 1, r.start_date, r.start_date, r.end_date, (r.id * 31 + n.n * 17) % 1000, r.end_date
			FROM dag_runs r JOIN numbers n ON n.n < CASE WHEN r.dag_id = 'wide' THEN 2000 ELSE 20 END ORDER BY 1, 2;
			INSERT INTO attempts (id, run_pk, task_id, map_index, try_number, round, version, state, live, executor, runner, claim, hostname, unixname,
				pid, error, rendered_fields, rendered_map_index, queued_at)
			SELECT attempt_id, run_pk, task_id, -1, 1, 1, 1, state, FALSE, 'LocalExecutor', '', '', 'host', 'baram', 1, '', '{}', '', start_date FROM task_instances;
			INSERT INTO xcoms (run_pk, task_id, map_index, xcom_key, length, written_at, value)
			SELECT run_pk, task_id, -1, 'return_value', -1, end_date, '1' FROM task_instances`).Error
	})
	if err == nil && store.Dialect() == "postgres" { // Autovacuum would have, by the time that a history is this long.
		err = store.Read(b.Context()).Exec("VACUUM ANALYZE").Error
	}
	if err != nil {
		b.Fatal(err)
	}
}
