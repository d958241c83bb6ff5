package core

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// Every replica runs tasks on its local executor. The leader starts its own share directly, and offers the rest.

const (
	// offerTimeout is how long a replica has to claim a launch before it is placed again.
	offerTimeout = 2 * time.Second
	// joinTimeout is how long a follower gets launches after its last Join.
	joinTimeout = 5 * time.Second

	restartedReason = "the server was restarted while the task ran"
)

// replica is a place to run tasks. One that is not known to be there has no slots.
type replica struct {
	slots, used int
	// triggers counts the rounds of triggers that it has. runsTriggers is false for a follower whose release knows none.
	triggers     int
	runsTriggers bool
	// joined is true for a follower that has been heard within joinTimeout.
	joined bool
	timer  timer
}

// NodeOf returns the part of a replica's id that is the same for each of its starts.
func NodeOf(replicaID string) string {
	node, _, _ := strings.Cut(replicaID, ".")
	return node
}

// HasFollowers reports whether another replica may be there to hear of a commit.
func (c *Core) HasFollowers() bool { return len(c.replicas) > 1 }

func (c *Core) replica(id string) *replica {
	if c.replicas[id] == nil {
		c.replicas[id] = &replica{}
		c.setTimer(&c.replicas[id].timer, c.now.Add(joinTimeout), missJoin{replicaID: id})
	}
	return c.replicas[id]
}

func (cmd Join) apply(c *Core) (known bool, err error) {
	// This one was left in the inbox before the leader took the lead, perhaps by an earlier start of its node. Were it
	// believed, the leader itself would be taken for the earlier start, and its tasks for lost.
	if NodeOf(cmd.Replica) == NodeOf(c.cfg.Replica) {
		return true, nil
	}
	follower := c.replica(cmd.Replica)
	known = follower.joined
	follower.joined = true
	follower.slots = cmd.Slots
	follower.runsTriggers = cmd.RunsTriggers
	c.setTimer(&follower.timer, c.now.Add(joinTimeout), missJoin{replicaID: cmd.Replica})
	if !known {
		c.forgetEarlierStarts(cmd.Replica)
	}
	return known, nil
}

// forgetEarlierStarts loses the tasks that a replica ran before it was restarted, without waiting for their heartbeats.
// A Join may have lain in the inbox while its node was restarted, so it says nothing of the starts after its own.
func (c *Core) forgetEarlierStarts(replicaID string) {
	isEarlierStart := func(other string) bool { return other < replicaID && NodeOf(other) == NodeOf(replicaID) }
	for _, id := range slices.Sorted(maps.Keys(c.attempts)) {
		a := c.attempts[id]
		if a != nil && a.State != record.Queued && isEarlierStart(a.Runner) && c.kindOf(a) == LocalExecutor {
			c.focus = a.run
			c.lose(a, restartedReason)
		}
	}
	for id, other := range c.replicas {
		if isEarlierStart(id) {
			other.slots = 0
		}
	}
}

// missJoin says that a follower has been silent for joinTimeout.
type missJoin struct {
	Subject
	replicaID string
}

func (m missJoin) apply(c *Core) (Done, error) {
	follower := c.replicas[m.replicaID]
	follower.joined = false
	follower.slots = 0
	if follower.used+follower.triggers == 0 {
		delete(c.replicas, m.replicaID)
	} else { // It is kept for as long as its tasks count.
		c.setTimer(&follower.timer, c.now.Add(joinTimeout), m)
	}
	return Done{}, nil
}

// localSlots is the size of the local executor's limit. A replica that is draining or gone keeps the slots that its
// tasks hold, so that they do not count against the others.
func (c *Core) localSlots(executor string) (slots int) {
	c.replicas[c.cfg.Replica].slots = c.cfg.Executors.Slots(executor)
	for _, replica := range c.replicas {
		slots += max(replica.slots, replica.used)
	}
	return slots
}

// assign changes whose a live attempt is. An empty runner is nobody.
func (c *Core) assign(a *attempt, runner string) {
	c.countOnReplica(a, -1)
	a.Runner = runner
	c.countOnReplica(a, 1)
}

func (c *Core) countOnReplica(a *attempt, change int) {
	switch {
	case a.Runner == "":
	case a.RunsTrigger:
		c.replica(a.Runner).triggers += change
	case c.kindOf(a) == LocalExecutor:
		c.replica(a.Runner).used += change
	}
}

// place starts a queued local launch here, or offers it to a follower.
func (c *Core) place(a *attempt) {
	leader := c.cfg.Replica
	c.assign(a, "")
	c.replicas[leader].slots = c.cfg.Executors.Slots(executors.LocalName)
	chosen := c.taskReplica()
	if a.RunsTrigger {
		chosen = c.triggerReplica()
	}
	if chosen == leader {
		c.take(a, leader, leader)
		c.plan.Starts = append(c.plan.Starts, c.assignment(a))
		return
	}
	if chosen != "" {
		c.assign(a, chosen)
		c.plan.Offers = append(c.plan.Offers, Offer{a.ref(), chosen})
	}
	c.setTimer(&a.timer, c.now.Add(offerTimeout), placeAgain{a.run.subject(), a.ID})
}

// taskReplica returns the one with a free slot that runs the fewest tasks, or "".
func (c *Core) taskReplica() string {
	return c.leastLoaded(func(_ string, candidate *replica) (load int, hasRoom bool) {
		return candidate.used, candidate.used < candidate.slots
	})
}

// leastLoaded returns the replica with the least load among those that have room, or "". Among equals it prefers the leader,
// which needs no claim, and then the first id.
func (c *Core) leastLoaded(weigh func(id string, candidate *replica) (load int, hasRoom bool)) string {
	var chosen string
	var least int
	for id, candidate := range c.replicas {
		load, hasRoom := weigh(id, candidate)
		if !hasRoom {
			continue
		}
		winsTie := id == c.cfg.Replica || chosen != c.cfg.Replica && id < chosen
		if chosen == "" || load < least || load == least && winsTie {
			chosen, least = id, load
		}
	}
	return chosen
}

// placeAgain says that no replica has claimed a launch within offerTimeout.
type placeAgain struct {
	Subject
	attemptID string
}

func (m placeAgain) apply(c *Core) (Done, error) {
	c.placeLater(c.attempts[m.attemptID])
	return Done{}, nil
}

// placeLater has a queued launch placed with the batch's other launches. Placed at once, it could be started by the very
// commit in which a later plan stops it.
func (c *Core) placeLater(a *attempt) {
	c.unplaced = append(c.unplaced, placeLaunch{a.run.subject(), a.ref()})
}

// placeLaunch places a launch, unless it has been claimed or stopped meanwhile.
type placeLaunch struct {
	Subject
	ref protocol.Ref
}

func (m placeLaunch) apply(c *Core) (Done, error) {
	if a := c.launched(m.ref); a != nil && a.State == record.Queued {
		c.place(a)
	}
	return Done{}, nil
}
