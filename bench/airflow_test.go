package bench

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
	"github.com/baram-dev/baram/testkit/testdb"
)

// airflow is the newest Apache Airflow on PyPI, with LocalExecutor on PostgreSQL, tuned for short tasks.
type airflow struct {
	b   *testing.B
	bin string
	env []string
	db  *pgx.Conn
}

func (a *airflow) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(a.bin, program), args...)
	cmd.Env = append(os.Environ(), a.env...)
	return cmd
}

func (a *airflow) run(cmd *exec.Cmd) string {
	output, err := cmd.CombinedOutput()
	if err != nil {
		a.b.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func startAirflow(b *testing.B) *airflow {
	a := &airflow{b: b, bin: harness.Root(".tools", "airflow", "bin")}
	a.run(exec.Command("python3", "-m", "venv", filepath.Dir(a.bin)))
	a.run(a.command("pip", "install", "uv"))
	a.run(a.command("uv", "pip", "install", "--python", filepath.Join(a.bin, "python"), "--upgrade",
		"apache-airflow", "sqlalchemy<2.1", "psycopg2-binary", "psycopg[binary]", "asyncpg"))

	url, port := testdb.StartPostgres(b).NewDatabase(b), strconv.Itoa(testdb.FreePort(b))
	_, address, _ := strings.Cut(url, "://")
	address, _, _ = strings.Cut(address, "?")
	a.env = []string{
		"PATH=" + a.bin + ":" + os.Getenv("PATH"), "AIRFLOW_HOME=" + b.TempDir(),
		"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=postgresql+psycopg2://" + address,
		"AIRFLOW__CORE__DAGS_FOLDER=" + harness.Root("bench", "testdata"), "AIRFLOW__CORE__LOAD_EXAMPLES=false",
		"AIRFLOW__CORE__EXECUTOR=LocalExecutor", "AIRFLOW__CORE__PARALLELISM=32",
		"AIRFLOW__CORE__EXECUTION_API_SERVER_URL=http://127.0.0.1:" + port + "/execution/",
		"AIRFLOW__SCHEDULER__MAX_TIS_PER_QUERY=32", "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME=0.05",
		"AIRFLOW__API__HOST=127.0.0.1", "AIRFLOW__API__PORT=" + port, "AIRFLOW__API_AUTH__JWT_SECRET=" + harness.SecretKey,
	}
	a.run(a.command("airflow", "db", "migrate"))
	// The files are parsed once, so that no DAG processor competes with the tasks.
	a.run(a.command("airflow", "dags", "reserialize"))
	for _, args := range [][]string{{"api-server"}, {"scheduler", "--skip-serve-logs"}} {
		cmd := a.command("airflow", args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		check(b, cmd.Start())
		b.Cleanup(func() {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
		})
	}
	harness.Eventually(b, "Airflow's API", func() bool {
		return exec.Command("curl", "-fs", "http://127.0.0.1:"+port+"/api/v2/version").Run() == nil
	})
	var err error
	a.db, err = pgx.Connect(b.Context(), url)
	check(b, err)
	b.Cleanup(func() { _ = a.db.Close(context.Background()) })
	return a
}

// seconds is the time from a run's start to its end by Airflow's own record, which leaves out its command's start-up.
func (a *airflow) seconds(dagID string) (took float64) {
	a.run(a.command("airflow", "dags", "trigger", dagID))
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
	b.Log("Airflow", a.run(a.command("python", "-c", "from importlib.metadata import version; print(version('apache-airflow'))")))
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
