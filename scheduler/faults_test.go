package scheduler

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
)

var errInjected = errors.New("injected fault")

// failNextCommit makes a commit report a failure, whether or not it takes effect.
func (g *rig) failNextCommit(takesEffect bool) {
	s := g.Scheduler
	s.commit = func(tx *models.Tx) error {
		if s.commit = (*models.Tx).Commit; takesEffect {
			check(g.t, tx.Commit())
		}
		return errInjected
	}
}

func TestACommitOfUnknownOutcomeStartsATaskOnce(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a")
		for runID, takesEffect := range map[string]bool{"kept": true, "lost": false} {
			g.failNextCommit(takesEffect)
			r := newRequest(Trigger{DagID: "d", RunID: runID})
			g.equal(errors.Is(g.handle(g.t.Context(), []*request{r}), errInjected), true)
			g.equal(errors.Is(r.err, models.ErrUnavailable), true)
			g.rest()
		}
		g.equal(g.runs("d", "Jan"), "Mar=running")
		g.equal([]any{len(g.launches), g.launch("kept", "a").TryNumber}, []int{1, 1})
	})
}

func TestADeposedLeaderWritesNothing(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a")
		old := g.leader
		g.crash()
		r := newRequest(Trigger{DagID: "d"})
		g.equal(errors.Is(old.handle(g.t.Context(), []*request{r}), models.ErrDeposed), true)
		g.equal(len(rows[models.Run](g, "id", ""))+len(g.launches), 0)
	})
}

// misbehave is a command that fails its batch.
type misbehave func(l *loop) error

func (c misbehave) apply(l *loop) (Done, error) { return Done{}, c(l) }

func TestOneBadCommandDoesNotFailItsNeighbours(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a")
		g.trigger("d", "victim")
		requests := []*request{
			newRequest(Trigger{DagID: "d", RunID: "before"}),
			newRequest(misbehave(func(l *loop) error {
				return l.write(func(db *gorm.DB) *gorm.DB { return db.Exec("DELETE FROM nowhere") })
			})),
			newRequest(misbehave(func(l *loop) error {
				_, _ = l.openRun(RunKey{"d", "victim"})
				panic("a bug")
			})),
			newRequest(Trigger{DagID: "d", RunID: "after"}),
		}
		g.equal(g.handle(g.t.Context(), requests) != nil, true)
		for i, r := range requests {
			g.equal(r.err != nil, i == 1 || i == 2)
		}
		g.want("before", "running: a=running")
		g.want("after", "running: a=running")
		g.want("victim", "failed: a=failed")
		g.equal(len(g.launches), 3)
	})
}

func TestEveryCommandCanBeRelayed(t *testing.T) {
	names, err := filepath.Glob("*.go")
	check(t, err)
	found := 0
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		check(t, err)
		for _, declaration := range file.Decls {
			method, ok := declaration.(*ast.FuncDecl)
			if !ok || method.Name.Name != "apply" || strings.HasSuffix(name, "_test.go") {
				continue
			}
			if command, ok := method.Recv.List[0].Type.(*ast.Ident); ok {
				if found++; decoders[command.Name] == nil {
					t.Errorf("%s is not registered", command.Name)
				}
			}
		}
	}
	if found != len(decoders) {
		t.Errorf("%d commands, and %d decoders", found, len(decoders))
	}
}

// mailbox is a remote executor that only remembers what it is told.
type mailbox map[protocol.Ref]executors.Phase

func (mailbox) Name() string                   { return executors.QueueName }
func (mailbox) Slots() int                     { return executors.Unlimited }
func (mailbox) Waiting(protocol.Ref) string    { return "No worker has it." }
func (m mailbox) Tell(launch executors.Launch) { m[launch.Ref] = launch.Phase }
func (m mailbox) Reset(launches []executors.Launch) {
	clear(m)
	for _, launch := range launches {
		m.Tell(launch)
	}
}

func TestARemoteLaunchIsClaimedOnceAndOutlivesTheLeader(t *testing.T) {
	story(t, func(g *rig) {
		remote := mailbox{}
		g.remotes = []executors.Remote{remote}
		g.crash()
		g.upload("d", "", "a executor: CeleryExecutor", "k executor: KubernetesExecutor")
		g.trigger("d", "r")
		g.crash()
		g.pass(day)
		g.want("r", "running: a=queued k=scheduled")
		g.explains("r", "a", "No worker")
		g.explains("r", "k", "has not been set up")
		ref := protocol.Ref{AttemptID: rows[models.Attempt](g, "id", "")[0].ID, Round: 1}
		g.equal(remote, mailbox{ref: executors.Offered})

		claim := Claim{Ref: protocol.Ref{AttemptID: ref.AttemptID}, ID: "mine", Runner: "worker"}
		g.equal(do(g, claim).TryNumber, 1)
		g.crash()
		g.equal(do(g, claim).Ref, ref)
		refused(g, Claim{Ref: ref, ID: "another", Runner: "worker"}, protocol.ErrOver, "over")
		do(g, CancelRun{RunKey{"d", "r"}})
		g.equal(remote[ref], executors.Stopping)
		refused(g, Heartbeat{Ref: ref}, protocol.ErrOver, "over")
		do(g, Finish{Ref: ref, Result: protocol.Result{Status: protocol.Failed}})
		g.equal(remote[ref], executors.Over)
	})
}
