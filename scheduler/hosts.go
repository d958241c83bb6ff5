package scheduler

import (
	"maps"
	"slices"
	"time"

	"github.com/baram-dev/baram/models"
)

// Every replica runs tasks on its local executor. The leader starts its own share directly, and offers the rest.

// offerTerm is how long a replica has to claim a launch before it is placed again.
const offerTerm = 2 * time.Second

// host is a replica, as a place to run tasks. One that is not known to be there has no slots.
type host struct {
	slots, used int
	seen        time.Time
}

// join is a follower's sign of life. The answer says whether the leader knew of it already.
type join struct {
	Replica string
	Slots   int
}

func (c join) apply(l *loop) (known bool, err error) {
	if c.Replica == l.id { // It was sent before this replica took the lead.
		return true, nil
	}
	h := l.host(c.Replica)
	known, h.slots, h.seen = !h.seen.IsZero(), c.Slots, time.Now()
	if known {
		return true, nil
	}
	for _, id := range slices.Sorted(maps.Keys(l.attempts)) {
		a := l.attempts[id]
		if a.State != models.Queued && a.Runner != c.Replica && nodeOf(a.Runner) == nodeOf(c.Replica) && l.executor(a.Executor).local {
			l.lose(a, "the server was restarted while the task ran")
		}
	}
	for id, other := range l.hosts {
		if id != c.Replica && nodeOf(id) == nodeOf(c.Replica) {
			other.slots = 0
		}
	}
	return false, nil
}

func (l *loop) host(id string) *host {
	if l.hosts[id] == nil {
		l.hosts[id] = &host{}
	}
	return l.hosts[id]
}

func (l *loop) dropSilentHosts() {
	for id, h := range l.hosts {
		if id != l.id && time.Since(h.seen) > leaseTerm {
			if h.slots, h.seen = 0, (time.Time{}); h.used == 0 {
				delete(l.hosts, id)
			}
		}
	}
}

// localSlots is the size of the local executors' limit. A replica that is draining or gone keeps the slots that its
// tasks hold, so that they do not count against the others.
func (l *loop) localSlots() (slots int) {
	l.hosts[l.id].slots = l.cfg.Local.Slots()
	for _, h := range l.hosts {
		slots += max(h.slots, h.used)
	}
	return slots
}

// assign changes whose a live attempt is. An empty runner is nobody.
func (l *loop) assign(a *attempt, runner string) {
	l.countOnHost(a, -1)
	a.Runner = runner
	l.countOnHost(a, 1)
}

func (l *loop) countOnHost(a *attempt, n int) {
	if a.Runner != "" && l.executor(a.Executor).local {
		l.host(a.Runner).used += n
	}
}

// place gives a queued launch to the replica with a free slot that runs the least, and among equals to this one.
func (l *loop) place(a *attempt) {
	l.assign(a, "")
	l.hosts[l.id].slots = l.cfg.Local.Slots()
	var best string
	for id, h := range l.hosts {
		if other := l.hosts[best]; h.used < h.slots && (other == nil || h.used < other.used || h.used == other.used && id == l.id) {
			best = id
		}
	}
	if best == l.id {
		l.take(a, l.id, l.id)
		l.startHere(a)
		return
	}
	if best != "" {
		l.assign(a, best)
		l.news.Offers = append(l.news.Offers, offer{a.ref(), best})
	}
	l.setTimer(&a.timer, l.now.Add(offerTerm), func() error {
		l.place(a)
		return nil
	})
}

func (l *loop) startHere(a *attempt) {
	assignment := a.assignment()
	l.after = append(l.after, func() {
		l.started.Store(assignment.Ref, true)
		l.cfg.Local.Start(assignment)
	})
}
