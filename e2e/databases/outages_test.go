// Package databases tests, against a real server, what happens when the way to the database changes or fails.
package databases

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

func start(t *testing.T, database string) *harness.Server {
	t.Helper()
	s := harness.Start(t, harness.Options{Database: testdb.Database{URL: database}})
	s.Upload("{dag_id: hello, tasks: [{task_id: greet, operator: bash, bash_command: echo hello}]}")
	s.Trigger("hello", nil).Expect("success")
	return s
}

// awaitHealth waits until /healthz says something. Its status stays 200, since a restart would not help.
func awaitHealth(t *testing.T, s *harness.Server, text string) {
	t.Helper()
	harness.Eventually(t, "/healthz to say "+text, func() bool {
		answer, err := http.Get(s.URL + "/healthz")
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		if err != nil || answer.StatusCode != http.StatusOK {
			t.Fatalf("/healthz: %s, %v", answer.Status, err)
		}
		return strings.Contains(string(body), text)
	})
}

// awaitScheduling waits until a new run has succeeded. Until then the API may only say that it is unavailable.
func awaitScheduling(t *testing.T, s *harness.Server, since time.Time) {
	t.Helper()
	run := s.Run("hello", "after")
	harness.Eventually(t, "a run to succeed", func() bool {
		answer := s.Do(http.MethodGet, run.Path, nil)
		if answer.Status == http.StatusNotFound {
			answer = s.Do(http.MethodPost, "/dags/hello/dagRuns", map[string]string{"dag_run_id": run.ID})
		}
		if answer.Status == http.StatusInternalServerError || answer.String("state") == "failed" {
			t.Fatalf("got %d %s", answer.Status, answer.Body)
		}
		return answer.String("state") == "success"
	})
	t.Logf("a run had succeeded after %s", time.Since(since).Round(100*time.Millisecond))
	if log := run.Log("greet", 1); !strings.Contains(log, "hello") {
		t.Errorf("the task's log is %q", log)
	}
	awaitHealth(t, s, "ok")
}

func TestSchedulingResumesAfterConnectionsGoSilent(t *testing.T) {
	t.Parallel()
	testdb.EachShared(t, func(t *testing.T, database string) {
		proxy := testdb.StartProxy(t, database)
		s := start(t, proxy.URL)
		proxy.Silence()
		since := time.Now()
		s.AwaitOutput("gone silent")
		awaitScheduling(t, s, since)

		// With new connections silent too, the trouble lasts.
		proxy.Freeze()
		awaitHealth(t, s, "the database is not answering")
		since = time.Now()
		s.Stop()
		t.Logf("SIGTERM took %s", time.Since(since).Round(100*time.Millisecond))
	})
}

func TestSchedulingResumesAfterASwitchover(t *testing.T) {
	t.Parallel()
	primary := testdb.StartPostgres(t)
	database := primary.NewDatabase(t)
	standby := primary.StartStandby(t)
	promoted := strings.Replace(database, primary.Address(), standby.Address(), 1)
	address := testdb.StartProxy(t, database)
	s := start(t, address.URL)

	primary.SwitchOverTo(t, standby)
	// The address lags, and still names the old primary.
	awaitHealth(t, s, "read-only")
	s.AwaitOutput("read only")
	address.PointAt(promoted)
	awaitScheduling(t, s, time.Now())
	s.Stop()

	// A URL that names both hosts needs no such address, although the standby comes first.
	s.Options.Database.URL = strings.Replace(database, primary.Address(), primary.Address()+","+standby.Address(), 1)
	s.Start()
	s.Trigger("hello", nil).Expect("success")
}

func TestAServerRunsThroughPgBouncerWithAirflowsURL(t *testing.T) {
	t.Parallel()
	database, err := url.Parse(testdb.ThroughPgBouncer(t, testdb.PostgresURL(t)))
	if err != nil {
		t.Fatal(err)
	}
	database.Scheme = "postgresql+psycopg2"
	database.RawQuery += "&keepalives=1&keepalives_idle=30&gssencmode=disable"
	s := start(t, database.String())
	s.Stop()
	if output := s.Output(); strings.Contains(output, "error=") {
		t.Errorf("the log has an error:\n%s", output)
	}
}
