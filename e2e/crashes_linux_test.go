package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

var kills = flag.Int("kills", 8, "how often TestKillingTheServerLosesNothing kills it")

func TestKillingTheServerLosesNothing(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		load, random := startLoad(t, s), rand.New(rand.NewPCG(1, 2))
		for i := range *kills {
			load.awaitProgress(1)
			time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond) // To land anywhere in a task's life.
			s.Upload(emptyTasks(fmt.Sprint("last_words", i), 1))
			s.Kill()
			s.Start()
			s.Get(fmt.Sprint("/dags/last_words", i))
		}
		load.verify(s)
	})
}

func TestSIGTERMLetsRunningTasksEndAndStartsNoMore(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Flags: []string{"--shutdown-grace", "5m"}})
	document, open := gated(t, "", "a")
	s.Upload(document + "- {task_id: b, operator: bash, bash_command: 'true', upstream: [a]}")
	run := s.Trigger("gated", nil)
	run.Await("a", "running")
	s.Signal(syscall.SIGTERM)
	harness.Eventually(t, "the drain", func() bool { return strings.Contains(s.Output(), "stopping") })
	equal(t, run.Task("a")["state"], "running")
	open()
	s.AwaitExit()
	restarted := time.Now()
	s.Start()
	run.Expect("success")
	equal(t, run.Task("a").Int("try_number"), 1)
	began, err := time.Parse(time.RFC3339, run.Task("b").String("start_date"))
	equal(t, []any{err, began.After(restarted)}, []any{nil, true})
}

func TestATaskThatOutlastsTheGracePeriodIsRetried(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{Flags: []string{"--shutdown-grace", "0"}})
	document, open := gated(t, "default_args: {retries: 1, retry_delay: 0}", "a")
	s.Upload(document)
	run := s.Trigger("gated", nil)
	run.Await("a", "running")
	s.Stop()
	open()
	s.Start()
	run.Expect("success")
	contains(t, run.Log("a", 1), "the server was shut down")
}

func TestASecondServerOnOneSQLiteFileIsRefused(t *testing.T) {
	t.Parallel()
	first := harness.Start(t, harness.Options{})
	err := harness.New(t, harness.Options{Database: testdb.Database{DataDir: first.DataDir}}).TryStart()
	contains(t, fmt.Sprint(err), "another Baram is using the SQLite database")
}

func TestAnOutageOfTheDatabaseLosesNothing(t *testing.T) {
	t.Parallel()
	postgres := testdb.StartPostgres(t)
	servers := harness.Replicas(t, postgres.NewDatabase(t), 2)
	document, open := gated(t, "", "a", "b")
	servers[0].Upload(document)
	run := servers[1].Trigger("gated", nil)
	run.Await("a", "running")
	run.Await("b", "running")
	load := startLoad(t, servers...)
	for range 2 {
		load.awaitProgress(4)
		postgres.Crash(t)
		open()
		for _, s := range servers {
			equal(t, s.Do(http.MethodGet, "/dags", nil).Status, http.StatusServiceUnavailable)
			equal(t, s.Do(http.MethodPost, "/dags/gated/dagRuns", nil).Status, http.StatusServiceUnavailable)
		}
		postgres.Start(t)
	}
	load.awaitProgress(4)
	load.verify(servers[1])
	run.Expect("success")
	equal(t, []any{run.Result("a"), run.Task("a").Int("try_number"), run.Result("b"), run.Task("b").Int("try_number")}, "[through 1 through 1]")
}

// limit lowers a limit of the running server, and returns the function that lifts it.
func limit(t *testing.T, s *harness.Server, resource int, value uint64) (lift func()) {
	var before unix.Rlimit
	equal(t, unix.Prlimit(s.PID(), resource, nil, &before), nil)
	equal(t, unix.Prlimit(s.PID(), resource, &unix.Rlimit{Cur: value, Max: before.Max}, nil), nil)
	return func() { equal(t, unix.Prlimit(s.PID(), resource, &before, nil), nil) }
}

// A limit on the size of files fails every write, as a full disk does, and needs no privilege.
func TestADiskThatTakesNoWritesLosesNothing(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	load := startLoad(t, s)
	load.awaitProgress(4)
	lift := limit(t, s, unix.RLIMIT_FSIZE, 0)
	for range 3 {
		equal(t, s.Do(http.MethodPost, "/dags/steady/dagRuns", nil).Status, http.StatusServiceUnavailable)
	}
	lift()
	load.awaitProgress(4)
	load.verify(s)
}

func TestRunningOutOfFileDescriptorsLosesNothing(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	load := startLoad(t, s)
	load.awaitProgress(4)
	lift := limit(t, s, unix.RLIMIT_NOFILE, 64)
	var crowd []net.Conn
	for range 80 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		equal(t, err, nil)
		crowd = append(crowd, conn)
	}
	harness.Eventually(t, "the shortage", func() bool { return strings.Contains(s.Output(), "too many open files") })
	time.Sleep(500 * time.Millisecond) // For tasks to run into it too.
	for _, conn := range crowd {
		equal(t, conn.Close(), nil)
	}
	lift()
	load.awaitProgress(4)
	load.verify(s)
}
