package server

import (
	"crypto/rand"
	"strconv"
	"strings"
	"sync"

	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
)

// HubEvents is how far behind a reader may fall, or how much a reconnecting one may have missed, before it is reset.
const HubEvents = 1 << 14

// Subject names a DAG, or with RunID a run, or with TaskID too a task within the run.
type Subject struct{ DagID, RunID, TaskID string }

// Hub tells requests that wait or stream of what the scheduler commits. Readers pull from a ring at their own pace, so
// publishing never waits for one.
type Hub struct {
	boot   string // tells this process's event ids from those of another
	closed chan struct{}
	close  func()

	mu       sync.Mutex
	ring     []core.Event // event n is at n % HubEvents
	next     uint64
	grown    chan struct{} // closed and replaced when next grows
	watchers map[Subject]map[chan struct{}]struct{}
}

// NewHub returns an empty hub.
func NewHub() *Hub {
	h := &Hub{
		boot: rand.Text()[:8], closed: make(chan struct{}), grown: make(chan struct{}),
		watchers: map[Subject]map[chan struct{}]struct{}{},
	}
	h.close = sync.OnceFunc(func() { close(h.closed) })
	return h
}

// Close ends every stream and has every wait answer at once. Call it before http.Server.Shutdown, which would
// otherwise wait for them.
func (h *Hub) Close() { h.close() }

// Closed is closed once the server is stopping.
func (h *Hub) Closed() <-chan struct{} { return h.closed }

// Watched counts the subjects that requests are waiting on.
func (h *Hub) Watched() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.watchers)
}

// Publish announces what a commit changed. It never waits for a reader.
func (h *Hub) Publish(changes scheduler.Changes) {
	if len(changes.Events) == 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range changes.Events {
		if len(h.ring) < HubEvents {
			h.ring = append(h.ring, e)
		} else {
			h.ring[h.next%HubEvents] = e
		}
		h.next++
		for signal := range h.watchers[Subject{e.DagID, e.RunID, e.TaskID}] {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}
	close(h.grown)
	h.grown = make(chan struct{})
}

// Watch signals after any of the subjects has changed. Watch first and read afterwards, or a change may fall between.
func (h *Hub) Watch(subjects ...Subject) (changed <-chan struct{}, stop func()) {
	signal := make(chan struct{}, 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range subjects {
		if h.watchers[s] == nil {
			h.watchers[s] = map[chan struct{}]struct{}{}
		}
		h.watchers[s][signal] = struct{}{}
	}
	return signal, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, s := range subjects {
			delete(h.watchers[s], signal)
			if len(h.watchers[s]) == 0 {
				delete(h.watchers, s)
			}
		}
	}
}

// ID names the place before the event with this number.
func (h *Hub) ID(place uint64) string { return h.boot + "-" + strconv.FormatUint(place, 10) }

// Resume returns the place that an id names. For any id that this hub did not give, it returns the present and false.
func (h *Hub) Resume(id string) (place uint64, known bool) {
	number, ours := strings.CutPrefix(id, h.boot+"-")
	place, err := strconv.ParseUint(number, 10, 64)
	h.mu.Lock()
	defer h.mu.Unlock()
	if !ours || err != nil || place > h.next {
		return h.next, false
	}
	return place, true
}

// Read returns some events from a place on, and the place of the first. That is the present, later than the place asked
// for, if the ring has moved past it. When there are no events, more is closed as soon as there are.
func (h *Hub) Read(place uint64) (events []core.Event, first uint64, more <-chan struct{}) {
	const batch = 256 // bounds how long the lock keeps the scheduler waiting
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.next-place > HubEvents {
		return nil, h.next, h.grown
	}
	for n := place; n < min(h.next, place+batch); n++ {
		events = append(events, h.ring[n%HubEvents])
	}
	return events, place, h.grown
}
