package scheduler

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/testkit/testdb"
)

// The simulation runs two real schedulers on a real database, from one goroutine. This file has its steps and faults.
// simulation_users_test.go has its DAGs and commands, simulation_servers_test.go its replicas, simulation_runners_test.go
// its tasks and workers, simulation_waits_test.go their triggers and questions, simulation_deadlines_test.go
// their deadlines, and invariants_test.go what it checks.

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the simulation")
	seeds     = flag.Uint64("seeds", 12, "how many seeds to simulate")
	// A failure's cause is often some steps before it.
	traceLines = flag.Int("trace", 20, "how many of the last answers, events and launches a failed seed prints")
)

const simulatedSteps = 250

// commitFault is what goes wrong with the next commit.
type commitFault int

const (
	noFault commitFault = iota
	failsWithEffect
	failsWithoutEffect
)

// simulation makes random DAGs, commands and faults from a seed.
type simulation struct {
	*rig
	*rand.Rand
	// leading and following change places at a takeover.
	leading, following *server
	queue              workQueue
	runners            []*runner
	// calls are the commands that have no answer yet.
	calls []*call
	fault commitFault
	// wildAirflow is the Airflow of the DAG "wild".
	wildAirflow int
	// windingDown is true once the faults have stopped, and every task succeeds.
	windingDown bool
	// latest is the furthest that the clock has been, since it also jumps back.
	latest time.Time
	// serial numbers the ids, and exchanges counts the calls of exchange that have ended.
	serial, exchanges int

	ledger
	// trace holds all that the schedulers have answered, announced and told their executors, in order.
	trace []string
}

func TestSimulation(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			simulate(t, seed)
		})
	}
}

func simulate(t *testing.T, seed uint64) *simulation {
	database := testdb.Database{DataDir: t.TempDir()}
	if seed%6 == 0 && testdb.Wanted("postgres") {
		database.URL = testdb.PostgresURL(t)
	}
	s := &simulation{rig: &rig{t: t, store: database.Open(t), now: rigStart}, Rand: rand.New(rand.NewPCG(seed, 0)), ledger: newLedger()}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the last lines of the trace:\n" + strings.Join(s.trace[max(len(s.trace)-*traceLines, 0):], "\n"))
		}
	})
	s.queue = workQueue{mailbox: mailbox{}, simulation: s, slots: 1 + s.IntN(4)}
	s.wildAirflow = pick(s, 2, 3)
	s.remotes = []executors.Remote{s.queue}
	s.leading = s.startServer("a", 2+s.IntN(4))
	s.following = s.startServer("b", 1+s.IntN(3))
	s.takeLead(s.leading.Scheduler)
	do(s.rig, core.CreatePool{Pool: record.Pool{Name: "small", Slots: simulatedPool}})
	s.subscribe()
	for _, id := range simulatedDAGs {
		do(s.rig, s.randomUpload(id))
	}
	for range simulatedSteps {
		s.step()
	}
	s.windDown()
	s.checkHistory()
	return s
}

func pick[T any](s *simulation, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *simulation) oneIn(n int) bool { return s.IntN(n) == 0 }

func (s *simulation) nextID() string {
	s.serial++
	return fmt.Sprintf("%08d", s.serial)
}

// step runs one batch of several commands, perhaps with a fault.
func (s *simulation) step() {
	s.injectFault()
	s.now = s.now.Add(time.Duration(s.IntN(12_000)) * time.Millisecond)
	s.runTasks()
	s.runWorkers()
	s.answerQuestions()
	for range s.IntN(3) {
		s.sendRandomCommand()
	}
	if !s.oneIn(8) {
		s.following.join()
	}
	s.exchange()
}

func (s *simulation) injectFault() {
	switch s.IntN(44) {
	case 0:
		s.leading = s.leading.restart()
		s.takeLead(s.leading.Scheduler)
	case 1:
		s.following = s.following.restart()
	case 2:
		s.takeOver()
	case 3, 4:
		s.failCommit(failsWithEffect)
	case 5:
		s.failCommit(failsWithoutEffect)
	case 6:
		s.now = s.now.Add(time.Duration(s.IntN(150)-15) * time.Minute)
	case 7:
		if len(s.runners) > 0 { // A runner dies in silence.
			s.runners = s.runners[1:]
		}
	}
}

// takeOver has the follower lead. The old leader has crashed, or was only slow and goes on with its tasks.
func (s *simulation) takeOver() {
	s.leading, s.following = s.following, s.leading
	s.following.follower.SkipFeed()
	if s.oneIn(2) {
		s.following = s.following.restart()
	}
	if s.oneIn(4) { // It has been restarted itself.
		s.leading = s.leading.restart()
	}
	s.leading.post()
	s.takeLead(s.leading.Scheduler)
	s.leading.catchUp()
}

// failCommit has the present step's first commit report a failure. It sees to it that there is one: whether an idle
// batch commits depends on the lease, which goes by the real clock.
func (s *simulation) failCommit(fault commitFault) {
	s.fault = fault
	request := send(s.leading, core.ReloadSubscriptions{}, nil)
	request.Audit = &record.EventLog{Event: "fault", CreatedAt: s.now}
}

// commitOrFail is each server's commit.
func (s *simulation) commitOrFail(tx *models.Tx) error {
	fault := s.fault
	s.fault = noFault
	if fault == failsWithoutEffect {
		return errInjected
	}
	check(s.t, tx.Commit())
	s.checkCommit()
	if fault == failsWithEffect {
		return errInjected
	}
	return nil
}

// exchange takes the waiting commands to the leader, and the answers back. The inbox and the feed may each be read late.
func (s *simulation) exchange() {
	if s.now.After(s.latest) {
		s.latest = s.now
	}
	isLate := func() bool { return !s.windingDown && s.oneIn(6) }
	s.following.post()
	requests := s.leading.takeUnsent()
	if !isLate() {
		requests = s.mixInInbox(requests)
	}
	err := s.handle(s.t.Context(), requests)
	if err != nil && !errors.Is(err, errInjected) {
		s.t.Fatal(err)
	}
	if err == nil && !isLate() {
		s.rest()
	}
	if !isLate() {
		s.following.catchUp()
	}
	s.takeAnswers()
	s.exchanges++
	if err == nil {
		s.checkExecutors()
		s.checkWaits()
	}
}

// mixInInbox puts the requests of the inbox among the leader's own, in their order. Some are read twice.
func (s *simulation) mixInInbox(requests []*cluster.Request) []*cluster.Request {
	for range pick(s, 1, 1, 1, 2) {
		posted, err := s.replica.PeekInbox(s.t.Context())
		check(s.t, err)
		place := 0
		for _, request := range posted {
			place += s.IntN(min(len(requests)-place, 2) + 1)
			requests = slices.Insert(requests, place, request)
			place++
		}
	}
	return requests
}

// windDown stops the faults, and lets every task succeed until nothing is left to do.
func (s *simulation) windDown() {
	s.windingDown = true
	s.finishTasks() // The commands that are still on their way may pause something.
	do(s.rig, core.SetPaused{DagIDs: simulatedDAGs, Paused: false})
	for _, b := range rows[record.Backfill](s.rig, "id", "state = ?", record.BackfillPaused) {
		do(s.rig, core.SetBackfillState{ID: b.ID, State: record.BackfillRunning})
	}
	for range 400 {
		s.finishTasks()
		due, ok := s.loop.agenda.NextDue()
		if !ok {
			return
		}
		s.now = s.now.Add(max(due.Sub(s.now), 0))
	}
	s.t.Fatal("the timers never come to rest")
}

// finishTasks goes on, with the clock standing still, until no task runs and every command is answered.
func (s *simulation) finishTasks() {
	for range 2000 {
		s.runTasks()
		s.runWorkers()
		s.exchange()
		if len(s.runners)+len(s.calls)+len(s.queue.inPhase(executors.Offered)) == 0 {
			return
		}
	}
	for _, c := range s.calls {
		s.t.Logf("%s has no answer to %T%+v", c.server.replica.ID, c.Command, c.Command)
	}
	s.t.Fatalf("the tasks never come to an end: %d still run", len(s.runners))
}
