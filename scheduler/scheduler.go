// Package scheduler is the one writer of runs and task instances. Its loop takes whatever is waiting (commands, tasks'
// results, timers), has the package core turn each into a plan, commits the plans together, and only then starts tasks
// and answers.
//
// The database is the only truth. What the core keeps in memory is dropped after any fault, and loaded again. With
// several replicas one leads, and the others follow through the package cluster.
package scheduler

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
)

// stopTimeout is how long the last batch may wait for the database when the scheduler is to stop.
const stopTimeout = 5 * time.Second

// Changes is what one commit changed.
type Changes = cluster.Changes

// Config holds what a Scheduler is made from. Whatever is zero has a default, but for Store and Local.
type Config struct {
	Store *models.Store
	Local executors.Local
	// Remotes are the other executors that a task may name. DefaultExecutor names the one for tasks that name none.
	Remotes         []executors.Remote
	DefaultExecutor string
	// Node is the same for each start of one server, and no two servers that run at once have the same. It lets a server
	// that restarts know that its earlier tasks are dead. It has at most 32 characters.
	Node string

	HeartbeatTimeout                            time.Duration
	MaxActiveRuns, MaxActiveTasks, MaxMapLength int
	// ManualOnly keeps schedules, by time or by dataset, from starting runs.
	ManualOnly bool

	// Timetables runs timetable classes. Without it, a DAG that has one gets no runs.
	Timetables Timetables

	// OnCommit hears of every commit, on every replica. It must not block.
	OnCommit func(Changes)
	// WhileLeading runs the work that only the leader does, and returns when ctx ends.
	WhileLeading func(ctx context.Context)
	Logger       *slog.Logger
	// Now is the clock of schedules, retries and timeouts, and NewID names attempts, deliveries, claims and this start.
	Now   func() time.Time
	NewID func() string
}

// Scheduler is one replica's way to the loop.
type Scheduler struct {
	cfg      Config
	replica  *cluster.Replica
	ready    chan struct{}
	setReady func()
	stopped  chan struct{}
	leading  atomic.Bool
	// aliveAt is when this replica last knew of a working leader, in Unix microseconds.
	aliveAt atomic.Int64
	// background counts the goroutines that Run waits for.
	background sync.WaitGroup
	// started holds the launches that this replica, as leader, has given to its own executor. It outlasts a reload, to
	// tell them from those whose commit had an unknown outcome.
	started sync.Map // of protocol.Ref
	// questions holds what the leader has yet to ask of timetable classes.
	questions *questions
	// commit is Tx.Commit, but for tests that inject faults.
	commit func(*models.Tx) error
	// shared is Store.Shared, but for the simulation, whose replicas can share SQLite because they are one process.
	shared bool
}

// New returns a scheduler, whose commands wait until it runs.
func New(cfg Config) *Scheduler {
	cfg.DefaultExecutor = cmp.Or(cfg.DefaultExecutor, cfg.Local.Name())
	cfg.Node = cmp.Or(cfg.Node, rand.Text())
	cfg.HeartbeatTimeout = cmp.Or(cfg.HeartbeatTimeout, 30*time.Second)
	cfg.MaxActiveRuns = cmp.Or(cfg.MaxActiveRuns, 16)
	cfg.MaxActiveTasks = cmp.Or(cfg.MaxActiveTasks, 16)
	cfg.MaxMapLength = cmp.Or(cfg.MaxMapLength, 10_000)
	cfg.Logger = cmp.Or(cfg.Logger, slog.Default())
	if cfg.OnCommit == nil {
		cfg.OnCommit = func(Changes) {}
	}
	if cfg.WhileLeading == nil {
		cfg.WhileLeading = func(context.Context) {}
	}
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.NewID == nil {
		cfg.NewID = models.NewID
	}
	s := &Scheduler{
		cfg:     cfg,
		replica: cluster.New(cfg.Store, cfg.Node, cfg.NewID, cfg.Logger),
		ready:   make(chan struct{}),
		stopped: make(chan struct{}),
		commit:  (*models.Tx).Commit,
		shared:  cfg.Store.Shared(),
	}
	s.questions = newQuestions()
	s.setReady = sync.OnceFunc(func() { close(s.ready) })
	return s
}

// coreConfig is that of a Core that reads from a History.
func (s *Scheduler) coreConfig(history core.History) core.Config {
	return core.Config{
		History:          history,
		Executors:        executorSet{&s.cfg},
		Replica:          s.replica.ID,
		Shared:           s.shared,
		HeartbeatTimeout: s.cfg.HeartbeatTimeout,
		MaxActiveRuns:    s.cfg.MaxActiveRuns,
		MaxActiveTasks:   s.cfg.MaxActiveTasks,
		MaxMapLength:     s.cfg.MaxMapLength,
		ManualOnly:       s.cfg.ManualOnly,
		NewID:            s.cfg.NewID,
		CheckSize:        s.cfg.Store.CheckSize,
	}
}

// Run leads or follows until ctx ends. It outlasts any fault of the database.
func (s *Scheduler) Run(ctx context.Context) {
	defer s.background.Wait()
	defer close(s.stopped)
	s.background.Go(func() { s.replica.Listen(ctx) })
	s.background.Go(func() { s.enforceStop(ctx) })
	for range askers {
		s.background.Go(func() { s.answerQuestions(ctx) })
	}
	for ctx.Err() == nil {
		follower := cluster.Follower{
			Replica: s.replica,
			Hear:    func(entry *cluster.FeedEntry) { s.hear(ctx, entry) },
			Join:    func() { s.background.Go(func() { s.join(ctx) }) },
		}
		epoch, won := follower.Follow(ctx)
		if won {
			s.lead(ctx, epoch)
		}
	}
}

// enforceStop fails the database's calls if they keep Run from returning once ctx has ended. To the database that is as a
// crash: the batch is committed whole or not at all.
func (s *Scheduler) enforceStop(ctx context.Context) {
	<-ctx.Done()
	wait := stopTimeout
	for {
		select {
		case <-s.stopped:
			return
		case <-time.After(wait):
			s.cfg.Store.Interrupt()
			wait = cluster.SlowPoll // A pool answers an interruption by trying another connection.
		}
	}
}

// join tells the leader that this replica is there. Until it has, the leader may have written no feed.
func (s *Scheduler) join(ctx context.Context) {
	known, err := Do(ctx, s, core.Join{Replica: s.replica.ID, Slots: s.cfg.Local.Slots(), RunsTriggers: true})
	if err != nil {
		return
	}
	s.markAlive()
	if !known {
		s.cfg.OnCommit(Changes{Missed: true})
	}
}

// hear acts on a commit, whether this replica made it or read of it.
func (s *Scheduler) hear(ctx context.Context, entry *cluster.FeedEntry) {
	for _, stop := range entry.Stops {
		s.cfg.Local.Stop(stop.Ref, stop.Reason)
	}
	for _, offer := range entry.Offers {
		if offer.Replica == s.replica.ID {
			s.background.Go(func() { s.claim(ctx, offer.Ref) })
		}
	}
	if !entry.IsEmpty() {
		s.cfg.OnCommit(entry.Changes)
	}
	s.replica.TakeReplies(entry)
}

// claim starts a launch that the leader has offered. Each offer is claimed under an id of its own, so that of two
// offers of one launch only one is started.
func (s *Scheduler) claim(ctx context.Context, ref protocol.Ref) {
	if s.cfg.Local.Slots() == 0 { // It has begun to drain since it last joined.
		return
	}
	command := core.Claim{Ref: ref, ID: s.cfg.NewID(), Runner: s.replica.ID}
	for {
		assignment, err := Do(ctx, s, command)
		if err == nil {
			s.cfg.Local.Start(assignment)
		}
		if !errors.Is(err, refusal.ErrUnavailable) || !sleep(ctx, cluster.SlowPoll) {
			return
		}
	}
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}

// Ready is closed once the scheduler has first taken commands.
func (s *Scheduler) Ready() <-chan struct{} { return s.ready }

// Leading reports whether this replica leads.
func (s *Scheduler) Leading() bool { return s.leading.Load() }

// Launched reports whether a launch is one that this replica, as the leader, has started itself and that has yet to
// report. Of any other, only the database knows.
func (s *Scheduler) Launched(ref protocol.Ref) bool {
	_, started := s.started.Load(ref)
	return started && s.Leading()
}

// Health returns when a leader was last known to work, and whether that is recent.
func (s *Scheduler) Health() (last time.Time, healthy bool) {
	micros := s.aliveAt.Load()
	if micros == 0 {
		return time.Time{}, false
	}
	last = time.UnixMicro(micros).UTC()
	return last, time.Since(last) < 3*longestSleep
}

func (s *Scheduler) markAlive() {
	s.aliveAt.Store(time.Now().UnixMicro())
	s.setReady()
}

// MaxActiveRuns is the limit of a DAG that sets none.
func (s *Scheduler) MaxActiveRuns() int { return s.cfg.MaxActiveRuns }

// MaxActiveTasks is the limit of a DAG that sets none.
func (s *Scheduler) MaxActiveTasks() int { return s.cfg.MaxActiveTasks }
