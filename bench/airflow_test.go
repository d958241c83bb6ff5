package bench

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
	"github.com/baram-dev/baram/testkit/testdb"
)

// airflow is the newest Apache Airflow on PyPI, with LocalExecutor on PostgreSQL, tuned for short tasks.
type airflow struct {
	*airflowtest.Server
	b  *testing.B
	db *pgx.Conn
}

func installAirflow(b *testing.B) (interpreter string) {
	folder := harness.Root(".tools", "airflow")
	interpreter = filepath.Join(folder, "bin", "python")
	for _, command := range [][]string{
		{"python3", "-m", "venv", folder},
		{interpreter, "-m", "pip", "install", "uv"},
		{interpreter, "-m", "uv", "pip", "install", "--upgrade", "apache-airflow", "sqlalchemy<2.1", "psycopg2-binary", "psycopg[binary]", "asyncpg"},
	} {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			b.Fatalf("%v: %v\n%s", command, err, output)
		}
	}
	return interpreter
}

func startAirflow(b *testing.B) *airflow {
	url := testdb.StartPostgres(b).NewDatabase(b)
	_, address, _ := strings.Cut(url, "://")
	address, _, _ = strings.Cut(address, "?")
	server := airflowtest.Serve(b, installAirflow(b), harness.Root("bench", "testdata"),
		"DATABASE__SQL_ALCHEMY_CONN=postgresql+psycopg2://"+address, "CORE__PARALLELISM=32",
		"SCHEDULER__MAX_TIS_PER_QUERY=32", "SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME=0.05")
	db, err := pgx.Connect(b.Context(), url)
	check(b, err)
	b.Cleanup(func() { _ = db.Close(context.Background()) })
	return &airflow{server, b, db}
}

// seconds is the time from a run's start to its end by Airflow's own record, which leaves out its command's start-up.
func (a *airflow) seconds(dagID string) (took float64) {
	a.Run("dags", "trigger", dagID)
	for state := ""; state != "success"; time.Sleep(time.Second) {
		check(a.b, a.db.QueryRow(a.b.Context(),
			"SELECT state, COALESCE(EXTRACT(EPOCH FROM end_date - start_date), 0)::float8 FROM dag_run WHERE dag_id = $1", dagID).Scan(&state, &took))
		if state == "failed" {
			a.b.Fatalf("Airflow's run of %s failed", dagID)
		}
	}
	return took
}

// baramSeconds times each workload on a server of its own, on PostgreSQL.
func baramSeconds(b *testing.B, upload func(workload, *testing.B, *harness.Server), flags ...string) map[string]float64 {
	s := harness.Start(b, harness.Options{Flags: flags, Database: testdb.Database{URL: testdb.StartPostgres(b).NewDatabase(b)}})
	defer s.Stop()
	took := map[string]float64{}
	for _, w := range workloads(b) {
		upload(w, b, s)
		took[w.name] = medians(7, runOf(b, s, w.name))[0]
	}
	return took
}

// BenchmarkAirflow gives Airflow 3 and Baram the same files, and Baram also their form for Airflow 2.
func BenchmarkAirflow(b *testing.B) {
	// Baram goes first, as Airflow's scheduler keeps a core busy even when it has nothing to run.
	ours := map[string]map[string]float64{
		"runtime3": baramSeconds(b, workload.uploadForAirflow3, "--python", airflowtest.Python(b)),
		"runtime2": baramSeconds(b, workload.uploadForAirflow2),
	}
	a := startAirflow(b)
	b.Log("Airflow", a.Run("version"))
	b.ReportMetric(0, "ns/op")
	for _, w := range workloads(b) {
		theirs := a.seconds(w.name)
		b.ReportMetric(theirs, w.name+"-airflow-s")
		for runtime, took := range ours {
			b.ReportMetric(took[w.name], w.name+"-"+runtime+"-s")
			b.ReportMetric(theirs/took[w.name], w.name+"-"+runtime+"-x")
		}
	}
}
