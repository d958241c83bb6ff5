package scheduler

import (
	"errors"
	"testing"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
)

var errInjected = errors.New("injected fault")

// failNextCommit makes a commit report a failure, whether or not it takes effect.
func (g *rig) failNextCommit(takesEffect bool) {
	s := g.Scheduler
	s.commit = func(tx *models.Tx) error {
		s.commit = (*models.Tx).Commit
		if takesEffect {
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
			r := cluster.NewRequest(core.Trigger{DagID: "d", RunID: runID})
			g.equal(errors.Is(g.handle(g.t.Context(), []*cluster.Request{r}), errInjected), true)
			g.equal(errors.Is(r.Err, refusal.ErrUnavailable), true)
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
		r := cluster.NewRequest(core.Trigger{DagID: "d"})
		g.equal(errors.Is(old.handle(g.t.Context(), []*cluster.Request{r}), models.ErrDeposed), true)
		g.equal(len(rows[record.Run](g, "id", ""))+len(g.launches), 0)
	})
}

// misbehave makes a request of a command, and then has it go wrong.
func misbehave[R any](command core.Command[R], spoil func(plan *core.Plan) error) *cluster.Request {
	request := cluster.NewRequest(command)
	request.Apply = func(c *core.Core, now time.Time) (any, *core.Plan, error) {
		answer, plan, _ := core.Apply(c, now, command)
		if err := spoil(plan); err != nil {
			return nil, nil, err
		}
		return answer, plan, nil
	}
	return request
}

func TestOneBadCommandDoesNotFailItsNeighbours(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a")
		g.trigger("d", "victim")
		requests := []*cluster.Request{
			cluster.NewRequest(core.Trigger{DagID: "d", RunID: "before"}),
			misbehave(core.Trigger{DagID: "d", RunID: "refused"}, func(plan *core.Plan) error {
				plan.Changes.XComs = []record.XCom{{RunPK: 404, Key: "of no run"}}
				return nil
			}),
			misbehave(core.Explain{RunKey: core.RunKey{DagID: "d", RunID: "victim"}}, func(plan *core.Plan) error {
				return &core.Fault{Subject: plan.Subject, Cause: errors.New("panic: a bug"), Stack: "a stack"}
			}),
			cluster.NewRequest(core.Trigger{DagID: "d", RunID: "after"}),
		}
		g.equal(g.handle(g.t.Context(), requests) != nil, true)
		for i, r := range requests {
			g.equal(r.Err != nil, i == 1 || i == 2)
		}
		g.want("before", "running: a=running")
		g.want("after", "running: a=running")
		g.want("victim", "failed: a=failed")
		g.equal(len(g.launches), 3)
	})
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
		ref := protocol.Ref{AttemptID: rows[record.Attempt](g, "id", "")[0].ID, Round: 1}
		g.equal(remote, mailbox{ref: executors.Offered})

		claim := core.Claim{Ref: protocol.Ref{AttemptID: ref.AttemptID}, ID: "mine", Runner: "worker"}
		g.equal(do(g, claim).TryNumber, 1)
		g.crash()
		g.equal(do(g, claim).Ref, ref)
		refused(g, core.Claim{Ref: ref, ID: "another", Runner: "worker"}, protocol.ErrOver, "over")
		do(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: "r"}})
		g.equal(remote[ref], executors.Stopping)
		refused(g, core.Heartbeat{Ref: ref}, protocol.ErrOver, "over")
		do(g, core.Finish{Ref: ref, Result: protocol.Result{Status: protocol.Failed}})
		g.equal(remote[ref], executors.Over)
	})
}

func TestAJoinThatTheLeaderLeftBeforeItsRestartLosesNoTask(t *testing.T) {
	story(t, func(g *rig) {
		earlierStart := g.replica.ID
		g.crash()
		g.upload("d", "", "a")
		g.trigger("d", "r")
		do(g, core.Join{Replica: earlierStart, Slots: 8})
		g.want("r", "running: a=running")
		g.equal(g.launch("r", "a").stopped, "")
	})
}

func TestAJoinLosesOnlyTheTasksOfEarlierStarts(t *testing.T) {
	story(t, func(g *rig) {
		g.slots = 0
		g.upload("d", "", "a")
		do(g, core.Join{Replica: "other.2", Slots: 1})
		g.trigger("d", "r")
		offered := rows[record.Attempt](g, "id", "")[0]
		do(g, core.Claim{Ref: protocol.Ref{AttemptID: offered.ID}, ID: "mine", Runner: "other.2"})
		do(g, core.Join{Replica: "other.1", Slots: 1})
		g.want("r", "running: a=running")
		do(g, core.Join{Replica: "other.3", Slots: 1})
		g.want("r", "failed: a=failed")
	})
}
