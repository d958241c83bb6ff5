package capacity

import (
	"slices"

	"github.com/baram-dev/baram/scheduler/minheap"
)

// Queue holds the tickets that wait. The zero Queue is empty.
type Queue struct {
	lanes    map[Needs]*lane
	ready    minheap.Heap[*lane] // not known to be held by any limit
	arrivals uint64
}

// Add puts a task in line.
func (q *Queue) Add(owner any, needs Needs, rank Rank) *Ticket {
	q.arrivals++
	rank.arrival = q.arrivals
	l, known := q.lanes[needs]
	if !known {
		if q.lanes == nil {
			q.lanes = map[Needs]*lane{}
		}
		l = &lane{needs: needs}
		q.lanes[needs] = l
	}
	ticket := &Ticket{Owner: owner, needs: needs, rank: rank, lane: l}
	l.tickets.Push(ticket)
	if !known {
		l.join(&q.ready)
	} else if l.in != nil {
		l.in.Fix(l)
	}
	return ticket
}

// Hold takes slots for a task that is already running, whether or not they are free.
func (q *Queue) Hold(owner any, needs Needs) *Ticket {
	take(needs, 1)
	return &Ticket{Owner: owner, needs: needs}
}

func take(needs Needs, sign int) {
	for _, need := range needs {
		if need.Limit != nil {
			need.Limit.used += sign * need.Slots
		}
	}
}

// Next returns the best ticket that can start, having taken its slots, or nil.
func (q *Queue) Next() *Ticket {
	for q.ready.Len() > 0 {
		l := q.ready.Peek()
		l.leave()
		heldBy := q.release(l)
		var ticket *Ticket
		if !q.park(l) {
			ticket = l.tickets.Peek()
			l.tickets.Remove(ticket)
			ticket.lane = nil
			take(l.needs, 1)
			if l.tickets.Len() > 0 {
				l.join(&q.ready)
			} else {
				delete(q.lanes, l.needs)
			}
		}
		// A limit sends its lanes forward one at a time, so the next one's turn has come.
		q.promote(heldBy)
		if ticket != nil {
			return ticket
		}
	}
	return nil
}

// release frees a lane from the limit that it last waited on, and returns that limit.
func (q *Queue) release(l *lane) *Limit {
	limit := l.heldBy
	l.heldBy = nil
	if limit != nil && limit.reserved == l {
		limit.reserved = nil
	}
	return limit
}

// park leaves a lane with the first limit that holds it back, and reports whether there was one.
func (q *Queue) park(l *lane) bool {
	for _, need := range l.needs {
		limit := need.Limit
		if limit == nil || !need.blocks(l) {
			continue
		}
		l.heldBy = limit
		switch {
		case limit.size != Unlimited && need.Slots > limit.size:
			limit.oversized = append(limit.oversized, l)
		case limit.reserved == nil && limit.fits(1):
			limit.reserved = l
		default:
			l.join(&limit.waiting)
		}
		return true
	}
	return false
}

// promote sends the lane that is first in a limit's line forward, if the limit has room.
func (q *Queue) promote(limit *Limit) {
	switch {
	case limit == nil:
	case limit.reserved != nil:
		l := limit.reserved
		need := l.needs[slices.IndexFunc(l.needs[:], func(n Need) bool { return n.Limit == limit })]
		if l.in == nil && limit.fits(need.Slots) {
			l.join(&q.ready)
		}
	case limit.waiting.Len() > 0 && limit.fits(1):
		l := limit.waiting.Peek()
		l.leave()
		l.join(&q.ready)
	}
}

// Drop takes a waiting ticket out of line, or frees the slots of one that has started.
func (q *Queue) Drop(ticket *Ticket) {
	l := ticket.lane
	if l == nil {
		take(ticket.needs, -1)
		for _, need := range ticket.needs {
			q.promote(need.Limit)
		}
		return
	}
	in := l.in
	l.leave()
	l.tickets.Remove(ticket)
	if l.tickets.Len() > 0 {
		if in != nil {
			l.join(in)
		}
		return
	}
	delete(q.lanes, l.needs)
	if limit := q.release(l); limit != nil {
		limit.oversized = slices.DeleteFunc(limit.oversized, func(other *lane) bool { return other == l })
		q.promote(limit)
	}
}

// Resize changes a limit's size. Tasks that are running keep their slots.
func (q *Queue) Resize(limit *Limit, size int) {
	if limit.size == size {
		return
	}
	limit.size = size
	for _, l := range limit.oversized {
		l.join(&q.ready)
	}
	limit.oversized = nil
	// Its need may no longer fit the size at all.
	if l := limit.reserved; l != nil && l.in == nil {
		l.join(&q.ready)
	}
	q.promote(limit)
}
