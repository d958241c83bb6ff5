package process

import (
	"context"
	"syscall"
	"time"
)

const (
	// linger is how long background jobs get to end by themselves, before they are stopped or the wait for them is announced.
	linger = time.Second
	// killPatience bounds the wait after KILL, which a process stuck in the kernel survives.
	killPatience = 5 * time.Second
)

// Group is a leader and all that descends from it, short of a daemon that has called setsid. It takes in the leader's
// whole session, because timeout(1) and shells with job control move their children to further process groups.
type Group struct {
	supervisor *Supervisor
	slot       int
	record     record
}

// member is a live process of a group.
type member struct {
	pid, pgid, session int
	started            time.Duration // on the clock that now reads
}

// Adopt takes charge of the group of a process that has just started, such as the fork of a warm interpreter. The
// process must call setsid, and one of the Wait methods must be called, once.
func (s *Supervisor) Adopt(pid int) *Group {
	return s.adopt(s.ledger.take(), pid)
}

func (s *Supervisor) adopt(slot, pid int) *Group {
	moment := now()
	g := &Group{supervisor: s, slot: slot, record: record{ID: int64(pid), Started: moment, Seen: moment}}
	s.ledger.write(g.slot, g.record)
	return g
}

// Wait waits until ended is closed, and leaves running what remains of the group, as Airflow leaves a task's background
// jobs. If ctx ends first, it stops the whole group and returns the context's cause.
func (g *Group) Wait(ctx context.Context, ended <-chan struct{}) error {
	defer g.supervisor.ledger.release(g.slot)
	return g.watch(ctx, ended)
}

// WaitAndClear is Wait, but then stops the rest of the group. exited must be closed when the leader has exited.
func (g *Group) WaitAndClear(ctx context.Context, exited <-chan struct{}) error {
	defer g.supervisor.ledger.release(g.slot)
	if err := g.watch(ctx, exited); err != nil {
		return err
	}
	id := int(g.record.ID)
	isEmpty := syscall.Kill(-id, 0) != nil // One cheap call settles the usual case.
	if !isEmpty && !awaitEmpty(id, linger, 0) {
		stop(id, g.supervisor.grace)
	}
	return nil
}

// WaitOrStop is Wait, but then stops the rest of the group if isCutShort says that the leader has not ended of its own will.
func (g *Group) WaitOrStop(ctx context.Context, exited <-chan struct{}, isCutShort func() bool) error {
	defer g.supervisor.ledger.release(g.slot)
	if err := g.watch(ctx, exited); err != nil {
		return err
	}
	if isCutShort() {
		stop(int(g.record.ID), g.supervisor.grace)
	}
	return nil
}

func (g *Group) watch(ctx context.Context, ended <-chan struct{}) error {
	ticker := time.NewTicker(seenInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			g.record.Seen = now()
			g.supervisor.ledger.write(g.slot, g.record)
		case <-ctx.Done():
			stop(int(g.record.ID), g.supervisor.grace)
			return context.Cause(ctx)
		case <-ended:
			return nil
		}
	}
}

func stop(id int, grace time.Duration) {
	found := members(id)
	signalAll(id, found, syscall.SIGTERM)
	signalAll(id, found, syscall.SIGCONT) // A suspended process acts on TERM only once it runs.
	if !awaitEmpty(id, grace, 0) {
		kill(id)
	}
}

func kill(id int) {
	awaitEmpty(id, killPatience, syscall.SIGKILL)
}

// signalAll signals each process group once. Signalling the group also reaches a child forked since the listing.
func signalAll(id int, found []member, signal syscall.Signal) {
	signalled := map[int]bool{}
	for _, m := range found {
		target := -m.pgid
		if m.session != id { // An adopted process that has yet to call setsid still shares its parent's group.
			target = m.pid
		}
		if !signalled[target] {
			signalled[target] = true
			_ = syscall.Kill(target, signal)
		}
	}
}

// awaitEmpty reports whether the group emptied in time. Unless signal is 0, it sends it to whatever it finds.
func awaitEmpty(id int, patience time.Duration, signal syscall.Signal) bool {
	deadline := time.Now().Add(patience)
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		found := members(id)
		if len(found) == 0 {
			return true
		}
		if signal != 0 {
			signalAll(id, found, signal)
		}
		left := time.Until(deadline)
		if left <= 0 {
			return false
		}
		time.Sleep(min(pause, left))
	}
}
