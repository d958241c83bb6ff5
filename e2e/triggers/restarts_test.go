package triggers_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestATriggerOutlivesItsProcessAndItsServer(t *testing.T) {
	t.Parallel()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) { outliveAll(t, airflow2(t), database) })
}

func outliveAll(t *testing.T, r runtime, database testdb.Database) {
	s := r.start(t, harness.Options{Database: database})
	run := s.Trigger("restarted", nil)
	s.check(syscall.Kill(s.awaitStart("restarted.a", 1), syscall.SIGKILL))
	s.awaitStart("restarted.a", 2)

	s.Stop()
	s.lacksInDatabase(password)
	// The trigger is encrypted anew as the key changes, so that the old key is needed for one start only.
	s.Options.Env = append(s.Options.Env, "BARAM_SECRET_KEY="+strings.Repeat("ab", 32), "BARAM_PREVIOUS_SECRET_KEYS="+harness.SecretKey)
	s.Start()
	s.awaitStart("restarted.a", 3)

	s.Kill()
	s.Options.Env = append(s.Options.Env, "BARAM_PREVIOUS_SECRET_KEYS=")
	s.Start()
	s.awaitStart("restarted.a", 4)

	s.touch("restarted.a.go")
	run.Expect("success")
	s.endedInFirstTry(run, map[string]string{"a": "success"})
	s.hasNoted("restarted.a.resumed", "1")
	s.lacks(strings.Join(s.noted("restarted.a.ends"), " "), "killed")
}

// lacksInDatabase reads the files of a SQLite database. With any other it has nothing to read.
func (s site) lacksInDatabase(secret string) {
	files, err := filepath.Glob(filepath.Join(s.DataDir, "*.db*"))
	s.check(err)
	if s.Options.Database.URL == "" && len(files) == 0 {
		s.t.Fatal("the database's files were not found")
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		s.check(err)
		if bytes.Contains(content, []byte(secret)) {
			s.t.Errorf("%s has the secret", file)
		}
	}
}

func TestATriggerMovesToAnotherReplica(t *testing.T) {
	t.Parallel()
	options := harness.Options{Database: testdb.Database{URL: testdb.PostgresURL(t)}, Flags: []string{"--heartbeat-timeout", "6s"}}
	first := airflow2(t).start(t, options)
	run := first.Trigger("moved", harness.Object{"dag_run_id": "r"})
	first.awaitStart("moved.a", 1)
	second := first.prepare(t, options, first.notes)
	second.Start()

	first.Stop() // It hands its trigger back.
	second.awaitStart("moved.a", 2)
	first.Start()
	starts := len(first.noted("moved.a.starts"))
	second.Kill() // Its trigger is lost.
	first.awaitStart("moved.a", starts+1)

	first.touch("moved.a.go")
	run.Expect("success")
	first.endedInFirstTry(run, map[string]string{"a": "success"})
	first.hasNoted("moved.a.resumed", "1")
	first.lacks(strings.Join(first.noted("moved.a.ends"), " "), "killed")
}

func TestSensorsInPokeModeOutliveACleanStop(t *testing.T) { testPokes(t, airflow2(t)) }

func testPokes(t *testing.T, r runtime) {
	t.Parallel()
	s := r.start(t, harness.Options{Flags: []string{"--shutdown-grace", "2s"}})
	s.Upload(`
dag_id: native
default_args: {operator: bash_sensor, mode: poke, poke_interval: 1s}
tasks:
  - {task_id: resting, bash_command: 'echo poke >> $NOTES/native.resting.pokes; test -e $NOTES/pokes.go'}
  - {task_id: poking, bash_command: 'echo poke >> $NOTES/native.poking.pokes; test -e $NOTES/pokes.go || sleep 600'}`)
	runs := []harness.Run{s.Trigger("pokes", nil), s.Trigger("native", nil)}
	for _, name := range []string{"pokes.resting", "pokes.poking", "native.resting", "native.poking"} {
		harness.Eventually(t, "a poke of "+name, func() bool { return len(s.noted(name+".pokes")) > 0 })
	}
	s.Stop()
	s.touch("pokes.go")
	s.Start()
	for _, run := range runs {
		run.Expect("success")
		s.endedInFirstTry(run, map[string]string{"resting": "success", "poking": "success"})
	}
	s.hasNoted("pokes.failures", "")
}

func TestATriggersErrorsAreShownAndMasked(t *testing.T) { testErrors(t, airflow2(t)) }

func testErrors(t *testing.T, r runtime) {
	t.Parallel()
	s := r.start(t, harness.Options{})
	run := s.Trigger("careless", nil)
	s.awaitStart("careless", 1)
	s.Stop()
	s.touch("careless.go")
	s.Start()
	run.Expect("failed")
	s.holds(run.Log("a", 1), "the job cannot be cancelled", "the job cannot be removed", "the service refuses ***")
	s.Kill() // It leaves the write-ahead log, which still has the event.
	s.lacksInDatabase(password)
}
