package scheduler

import (
	"fmt"
	"slices"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
)

// The simulation's replicas. Their commands pass through the real inbox and feed. The simulation stands in for their
// goroutines, so that the seed decides the order of everything.

// server is one start of a node. It is its scheduler's local executor.
type server struct {
	*Scheduler
	simulation *simulation
	follower   cluster.Follower
	slots      int
	crashed    bool
	// unsent holds the requests that have yet to be applied or posted.
	unsent []*cluster.Request
	// runStates is what a client knows that follows this server's events, and reads everything again when it has missed some.
	runStates map[core.RunKey]string
}

// call is a request, and what its sender does with the answer.
type call struct {
	*cluster.Request
	server   *server
	answered func()
}

func (s *simulation) startServer(node string, slots int) *server {
	v := &server{simulation: s, slots: slots, runStates: map[core.RunKey]string{}}
	cfg := s.config(node, v)
	cfg.NewID = s.nextID
	cfg.OnCommit = v.takeChanges
	v.Scheduler = New(cfg)
	v.shared = true
	v.commit = s.commitOrFail
	v.follower = cluster.Follower{Replica: v.replica, Hear: v.hearFeed}
	return v
}

// restart ends a server's tasks and leaves its callers without an answer. What it has posted stays in the inbox.
func (v *server) restart() *server {
	s := v.simulation
	v.crashed = true
	s.runners = slices.DeleteFunc(s.runners, func(r *runner) bool { return r.server == v })
	for _, c := range s.calls {
		if c.server == v && !c.isAnswered() {
			c.Fail(cluster.Unavailable("the server has crashed"))
		}
	}
	return s.startServer(v.cfg.Node, v.slots)
}

func (s *simulation) anyServer() *server { return pick(s, s.leading, s.leading, s.following) }

func (v *server) Name() string { return executors.LocalName }

func (v *server) Slots() int { return v.slots }

func (v *server) Start(assignment protocol.Assignment) { v.simulation.start(assignment, v, "") }

func (v *server) Stop(ref protocol.Ref, reason string) {
	v.simulation.note("stop", v.replica.ID, ref, reason)
	for _, r := range v.simulation.runners {
		if r.server == v && r.Ref == ref {
			r.stopped = reason
			v.simulation.checkStop(r)
		}
	}
}

// send hands a command to a server. answered, if set, is called at the end of the step that brings the answer.
func send[R any](v *server, command core.Command[R], answered func(R, error)) *cluster.Request {
	s := v.simulation
	request := cluster.NewRequest(command)
	v.unsent = append(v.unsent, request)
	s.calls = append(s.calls, &call{Request: request, server: v, answered: func() {
		var answer R
		err := request.Err
		if err == nil {
			answer, err = cluster.AnswerOf[R](request)
		}
		s.note("answer", command, answer, fmt.Sprint(err))
		if answered != nil {
			answered(answer, err)
		}
	}})
	return request
}

func (c *call) isAnswered() bool {
	select {
	case <-c.Done:
		return true
	default:
		return false
	}
}

func (s *simulation) takeAnswers() {
	calls := s.calls
	s.calls = nil
	for _, c := range calls {
		if c.isAnswered() {
			c.answered()
		} else {
			s.calls = append(s.calls, c)
		}
	}
}

func (v *server) takeUnsent() []*cluster.Request {
	requests := v.unsent
	v.unsent = nil
	v.simulation.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
	return requests
}

func (v *server) post() {
	t := v.simulation.t
	check(t, v.follower.Post(t.Context(), v.takeUnsent()))
}

func (v *server) catchUp() {
	t := v.simulation.t
	check(t, v.follower.CatchUp(t.Context()))
}

// hearFeed claims the offers itself, which the scheduler would do in goroutines.
func (v *server) hearFeed(entry *cluster.FeedEntry) {
	s := v.simulation
	for _, offer := range entry.Offers {
		if offer.Replica == v.replica.ID {
			s.claimFor(v, core.Claim{Ref: offer.Ref, ID: s.nextID(), Runner: v.replica.ID})
		}
	}
	entry.Offers = nil
	v.hear(s.t.Context(), entry)
}

// join does what Scheduler.join does. An answer that comes within the step also shows that the server has heard of every
// commit up to now.
func (v *server) join() {
	s := v.simulation
	sentAt := s.exchanges
	send(v, core.Join{Replica: v.replica.ID, Slots: v.slots, RunsTriggers: true}, func(known bool, err error) {
		switch {
		case err != nil:
		case !known:
			v.takeChanges(Changes{Missed: true})
		case s.exchanges == sentAt:
			s.checkEvents(v)
		}
	})
}

func (v *server) takeChanges(changes Changes) {
	v.simulation.note("changes", v.replica.ID, changes)
	for _, event := range changes.Events {
		key := core.RunKey{DagID: event.DagID, RunID: event.RunID}
		switch {
		case event.RunID == "", event.TaskID != "":
		case event.State == core.Deleted:
			delete(v.runStates, key)
		default:
			v.runStates[key] = event.State
		}
	}
	if changes.Missed {
		v.runStates = v.simulation.storedRunStates()
	}
}
