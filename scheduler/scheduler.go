// Package scheduler is the one writer of runs and task instances. Its loop takes whatever is waiting (commands, tasks'
// results, timers), decides with the packages flow and capacity, commits once, and only then starts tasks and answers.
//
// The database is the only truth. What the loop keeps in memory is dropped after any fault, and loaded again.
// With several replicas one leads, and the others follow: they pass commands to it, and hear what it commits.
package scheduler

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
)

const (
	// maxBatch is how many commands, and again how many timers, share one commit.
	maxBatch = 512
	// patience is how long a command waits for its answer.
	patience = time.Minute
)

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

	// OnCommit hears of every commit, on every replica. It must not block.
	OnCommit func(Changes)
	// WhileLeading runs the work that only the leader does, and returns when ctx ends.
	WhileLeading func(ctx context.Context)
	Logger       *slog.Logger
	// Now is the clock of schedules, retries and timeouts.
	Now func() time.Time
}

// Scheduler is one replica's way to the loop.
type Scheduler struct {
	cfg Config
	// id is the node and, after a dot, this start.
	id       string
	requests chan *request
	ready    chan struct{}
	setReady func()
	stopped  chan struct{}
	leading  atomic.Bool
	// alive is when this replica last knew of a working leader, in Unix microseconds.
	alive atomic.Int64
	relay relay
	// started holds the launches that this replica, as leader, has given to its own executor. It outlasts a reload, to
	// tell them from those whose commit had an unknown outcome.
	started sync.Map // of protocol.Ref
	// commit is Tx.Commit, but for tests that inject faults.
	commit func(*models.Tx) error
}

// New returns a scheduler, whose commands wait until it runs.
func New(cfg Config) *Scheduler {
	cfg.DefaultExecutor = cmp.Or(cfg.DefaultExecutor, cfg.Local.Name())
	cfg.Node = cmp.Or(cfg.Node, rand.Text())
	cfg.HeartbeatTimeout = cmp.Or(cfg.HeartbeatTimeout, 30*time.Second)
	cfg.MaxActiveRuns, cfg.MaxActiveTasks = cmp.Or(cfg.MaxActiveRuns, 16), cmp.Or(cfg.MaxActiveTasks, 16)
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
	s := &Scheduler{
		cfg: cfg, id: cfg.Node + "." + rand.Text()[:8], requests: make(chan *request, maxBatch),
		ready: make(chan struct{}), stopped: make(chan struct{}), relay: newRelay(),
		commit: (*models.Tx).Commit,
	}
	s.setReady = sync.OnceFunc(func() { close(s.ready) })
	return s
}

// Run leads or follows until ctx ends. It outlasts any fault of the database.
func (s *Scheduler) Run(ctx context.Context) {
	defer s.relay.work.Wait()
	defer close(s.stopped)
	s.relay.work.Go(func() { s.cfg.Store.Listen(ctx, s.relay.wake) })
	for ctx.Err() == nil {
		if epoch, won := s.follow(ctx); won {
			s.lead(ctx, epoch)
		}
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
	micros := s.alive.Load()
	if micros == 0 {
		return time.Time{}, false
	}
	last = time.UnixMicro(micros).UTC()
	return last, time.Since(last) < 3*longestSleep
}

func (s *Scheduler) markAlive() {
	s.alive.Store(time.Now().UnixMicro())
	s.setReady()
}

// MaxActiveRuns is the limit of a DAG that sets none.
func (s *Scheduler) MaxActiveRuns() int { return s.cfg.MaxActiveRuns }

// MaxActiveTasks is the limit of a DAG that sets none.
func (s *Scheduler) MaxActiveTasks() int { return s.cfg.MaxActiveTasks }

// Command is a request to the loop, whose answer is an R.
type Command[R any] interface {
	// apply checks the command, and refuses it before changing anything. Any other error fails the whole batch.
	apply(l *loop) (R, error)
}

// Do has the loop apply a command, and returns once that is committed, along with the audit entry that ctx carries.
// After models.ErrUnavailable, or the end of ctx, the command may or may not have been applied.
func Do[R any](ctx context.Context, s *Scheduler, command Command[R]) (answer R, err error) {
	r := newRequest(command)
	r.abandoned, r.audit = ctx.Done(), models.AuditOf(ctx).Pending()
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for requests := s.requests; ; {
		select {
		case requests <- r:
			requests = nil
		case <-r.done:
			if r.err != nil {
				return answer, r.err
			}
			models.AuditOf(ctx).MarkRecorded()
			return decodeAnswer[R](r.answer)
		case <-ctx.Done():
			return answer, fmt.Errorf("wait for the scheduler: %w", context.Cause(ctx))
		case <-s.stopped:
			return answer, unavailable("the server is stopping")
		case <-timeout.C:
			return answer, unavailable("the scheduler did not answer in time")
		}
	}
}

func unavailable(cause string) error {
	return models.Refuse(models.ErrUnavailable, "%s, so the request may not have been carried out; try again", cause)
}
