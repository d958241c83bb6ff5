// Package capacity decides which waiting tasks start, in order of rank, so that no limit is ever exceeded. It has no
// database, clock or goroutine.
//
// Tickets that need the same slots of the same limits share a lane, and a lane that cannot go waits on the limit that
// holds it. So a full pool costs nothing until it has room, and never stands in the way of another.
package capacity

import (
	"time"

	"github.com/baram-dev/baram/scheduler/minheap"
)

// Unlimited is the size of a limit that holds nothing back.
const Unlimited = -1

// Limit is a number of slots.
type Limit struct {
	// Name is the caller's; Queue does not read it.
	Name       string
	size, used int
	waiting    minheap.Heap[*lane]
	// reserved needs several slots and was next in line when only some were free. Nothing passes it from then on.
	reserved *lane
	// oversized lanes need more slots than there are. They step aside until the size changes.
	oversized []*lane
}

// NewLimit makes a limit with all its slots free.
func NewLimit(name string, size int) *Limit { return &Limit{Name: name, size: size} }

// Size is how many slots the limit has, or Unlimited.
func (l *Limit) Size() int { return l.size }

// Used is how many slots are taken.
func (l *Limit) Used() int { return l.used }

func (l *Limit) fits(slots int) bool { return l.size == Unlimited || l.used+slots <= l.size }

// Need is a number of slots of one limit. The zero Need is no need.
type Need struct {
	Limit *Limit
	Slots int
}

// Needs is all that one task needs. They are checked in order, so one of several slots goes last: slots are then only
// reserved for a task that nothing else holds back.
type Needs [6]Need

// Rank orders tickets: the background ones last, then by priority, then the oldest run, then those that resume, then first come.
type Rank struct {
	Background bool
	Priority   int
	Date       time.Time
	// Resumed is set for a task that has work in hand, so that it ends before the next instance under its limit begins.
	Resumed bool
	arrival uint64
}

func (r Rank) before(other Rank) bool {
	switch {
	case r.Background != other.Background:
		return other.Background
	case r.Priority != other.Priority:
		return r.Priority > other.Priority
	case !r.Date.Equal(other.Date):
		return r.Date.Before(other.Date)
	case r.Resumed != other.Resumed:
		return r.Resumed
	}
	return r.arrival < other.arrival
}

// Ticket is a task's place in line, and then its hold on the slots.
type Ticket struct {
	minheap.Slot
	// Owner is the caller's; Queue does not read it.
	Owner any
	needs Needs
	rank  Rank
	lane  *lane // nil once it holds its slots
}

// Before orders the tickets of a lane.
func (t *Ticket) Before(other *Ticket) bool { return t.rank.before(other.rank) }

// Needs returns what the ticket waits for, or holds.
func (t *Ticket) Needs() Needs { return t.needs }

// Obstacles lists the needs that keep a waiting ticket from starting.
func (t *Ticket) Obstacles() []Need {
	var obstacles []Need
	for _, need := range t.needs {
		if need.Limit != nil && t.lane != nil && need.blocks(t.lane) {
			obstacles = append(obstacles, need)
		}
	}
	return obstacles
}

func (n Need) blocks(l *lane) bool {
	return !n.Limit.fits(n.Slots) || n.Limit.reserved != nil && n.Limit.reserved != l
}

type lane struct {
	minheap.Slot
	needs   Needs
	tickets minheap.Heap[*Ticket]
	// in is the heap that holds the lane, if one does; heldBy is the limit that it last waited on.
	in     *minheap.Heap[*lane]
	heldBy *Limit
}

func (l *lane) Before(other *lane) bool { return l.tickets.Peek().Before(other.tickets.Peek()) }

func (l *lane) join(heap *minheap.Heap[*lane]) {
	l.in = heap
	heap.Push(l)
}

func (l *lane) leave() {
	if l.in != nil {
		l.in.Remove(l)
		l.in = nil
	}
}
