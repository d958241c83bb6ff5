package scheduler

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

// The simulation's tasks, and the workers of its remote executor.

// runner is a launch that has started, and has yet to hear that its result is stored.
type runner struct {
	launch
	// server is where it runs, or nil on a worker. claim is empty if the leader has started it without one.
	server *server
	claim  string
	// result is set once the task has ended, and reporting while that is on its way.
	result    *protocol.Result
	reporting bool
}

func (s *simulation) start(assignment protocol.Assignment, on *server, claim string) {
	s.note("start", assignment, claim)
	r := &runner{launch: launch{Assignment: assignment}, server: on, claim: claim}
	s.runners = append(s.runners, r)
	s.checkStart(r)
}

// serverFor returns the server that a runner talks to. A worker may reach either.
func (s *simulation) serverFor(own *server) *server {
	if own != nil {
		return own
	}
	return s.anyServer()
}

// runTasks has each runner send a heartbeat or its result.
func (s *simulation) runTasks() {
	for _, r := range s.runners {
		if r.result == nil && (s.windingDown || s.oneIn(3)) {
			r.result = s.randomResult(r)
		}
		switch {
		case r.result == nil && r.Trigger != nil:
			send(r.server, core.Heartbeats{Refs: []protocol.Ref{r.Ref}}, nil)
		case r.result == nil:
			send(s.serverFor(r.server), core.Heartbeat{Ref: r.Ref}, nil)
		case !r.reporting:
			s.reportResult(r)
		}
	}
}

func (s *simulation) reportResult(r *runner) {
	r.reporting = true
	if r.result.Status == protocol.Waiting && r.Trigger == nil {
		s.asked[r.Ref] = *r.result.Wait
	}
	send(s.serverFor(r.server), core.Finish{Ref: r.Ref, Result: *r.result}, func(_ core.Done, err error) {
		r.reporting = false
		if errors.Is(err, refusal.ErrUnavailable) { // The runner will report again.
			return
		}
		check(s.t, err)
		s.runners = slices.DeleteFunc(s.runners, func(other *runner) bool { return other == r })
	})
}

func (s *simulation) randomResult(r *runner) *protocol.Result {
	if r.Trigger != nil {
		return s.randomTriggerResult(r)
	}
	if s.windingDown {
		return &protocol.Result{Status: protocol.Succeeded}
	}
	result := &protocol.Result{
		Status: pick(s, protocol.Succeeded, protocol.Succeeded, protocol.Succeeded, protocol.Succeeded, protocol.Succeeded,
			protocol.Succeeded, protocol.Failed, protocol.Failed, protocol.Skipped, protocol.Waiting, protocol.Waiting, protocol.Waiting),
		Error: "it broke",
		XComs: []protocol.XCom{{Key: protocol.ReturnValue, Value: json.RawMessage(pick(s, "[]", "[1]", "[1,2]", "[1,2,3]", "7"))}},
	}
	switch {
	case result.Status == protocol.Waiting:
		result.Wait = s.randomWait()
	case result.Status == protocol.Failed && s.oneIn(3): // A retry policy has decided.
		result.NoRetry = s.oneIn(2)
		result.RetryDelay = new(time.Duration(s.IntN(90)) * time.Second)
	case s.oneIn(8):
		result.OutletEvents = []protocol.OutletEvent{{Alias: "exports", URI: pick(s, exportURI, "stock")}}
	}
	return result
}

// randomWatch is on a run or task of some DAG, which may not exist yet.
func (s *simulation) randomWatch() *protocol.Watch {
	watch := &protocol.Watch{
		DagID:         pick(s, "calm", "calm", "timed", "wild"),
		TaskIDs:       pick(s, nil, nil, []string{"t0"}, []string{"t0", "t1"}),
		AllowedStates: []string{string(record.Success), string(record.Skipped)},
		FailedStates:  pick(s, nil, []string{string(record.Failed), string(record.UpstreamFailed)}),
	}
	if watch.DagID == "timed" {
		watch.LogicalDates = []time.Time{firstHour.Add(time.Duration(s.IntN(8)) * time.Hour)}
	} else {
		watch.RunID = runName(watch.DagID, s.triggers[watch.DagID]+1-s.IntN(6))
	}
	return watch
}

// runWorkers has workers claim what the remote executor offers. Two may race for one launch, and the executor may give
// one up, as when a pod cannot be made.
func (s *simulation) runWorkers() {
	for _, ref := range s.queue.inPhase(executors.Offered) {
		if !s.windingDown && s.oneIn(20) {
			send(s.anyServer(), core.Finish{Ref: ref, Result: protocol.Result{Status: protocol.Failed, Error: "no pod"}}, nil)
			continue
		}
		for range pick(s, 0, 1, 1, 2) {
			s.claimFor(nil, core.Claim{Ref: ref, ID: s.nextID(), Runner: "worker"})
		}
	}
}

// claimFor repeats a claim until it is answered, and starts the launch on a server, or with nil on a worker.
func (s *simulation) claimFor(own *server, claim core.Claim) {
	send(s.serverFor(own), claim, func(assignment protocol.Assignment, err error) {
		switch {
		case own != nil && own.crashed:
		case err == nil:
			s.start(assignment, own, claim.ID)
		case errors.Is(err, refusal.ErrUnavailable):
			s.claimFor(own, claim)
		}
	})
}

// workQueue is the remote executor.
type workQueue struct {
	mailbox
	simulation *simulation
	slots      int
}

func (q workQueue) Slots() int { return q.slots }

func (q workQueue) Tell(launch executors.Launch) {
	q.simulation.note("tell", launch.Ref, launch.Phase)
	q.mailbox.Tell(launch)
	if launch.Phase == executors.Over {
		delete(q.mailbox, launch.Ref)
	}
}

func (q workQueue) inPhase(phase executors.Phase) (refs []protocol.Ref) {
	for ref, its := range q.mailbox {
		if its == phase {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, func(a, b protocol.Ref) int { return strings.Compare(a.AttemptID, b.AttemptID) })
	return refs
}
