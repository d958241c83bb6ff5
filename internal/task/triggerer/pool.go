// Package triggerer runs the triggers of deferred tasks, and of asset watchers. Those of one DAG file share a Python process,
// which is started with the first and ends soon after the last. A trigger that blocks or crashes is moved to another process, and
// the rest start again without it. The other end is sdk/python/baram_sdk/runtime/triggerer.py.
package triggerer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/tasksdk"
)

const (
	// lingerTime is how long a process without triggers stays, since many a task defers again at once.
	lingerTime = 10 * time.Second
	// cleanupTime is how long an event waits for the lines that its trigger logs as it cleans up.
	cleanupTime = 100 * time.Millisecond
	// onKillTime is what Airflow allows a trigger's on_kill.
	onKillTime = 30 * time.Second
)

var errStartAgain = errors.New("the trigger's process has ended")

// Code names what a process has loaded.
type Code struct {
	Environment *python.Environment
	Airflow3    bool
	// Files is the upload's folder, and File the DAG's file within it.
	Files, File string
	BaseURL     string
}

// Log is where a trigger's output goes.
type Log interface {
	io.Writer
	Line(level, message string)
}

// Trigger is one trigger to run.
type Trigger struct {
	Code
	Class string
	// Owner says whose it is, as in "task load of etl, run r1".
	Owner string
	// Order tells the runtime how to build it.
	Order func() any
	Log   Log
	// Secrets has what the trigger has looked up. They are masked in the output of all the triggers of its process.
	Secrets *mask.Masker
	// Calls answers the trigger, and so does Messages in Airflow 3. That is given what the task SDK has said of itself.
	Calls    func() python.Calls
	Messages func(greeting json.RawMessage) tasksdk.Handlers
	// IsCancelled, if set, is asked when the trigger is stopped. If so, its on_kill runs.
	IsCancelled func() bool
}

// Event is how a trigger has ended: with a payload, with a state for its task, or with a failure. A watcher that simply
// returns has none of them.
type Event struct {
	Payload json.RawMessage `json:"payload,omitempty"`

	State protocol.Status            `json:"state,omitempty"`
	XComs map[string]json.RawMessage `json:"xcoms,omitempty"`

	Failure   string `json:"failure,omitempty"`
	Traceback string `json:"traceback,omitempty"`
}

// Pool holds the processes of one machine. It is safe for concurrent use.
type Pool struct {
	runtime   *python.Runtime
	processes *process.Supervisor
	running   sync.WaitGroup

	// mu also guards the groups, the members' places, and each process's members and orders.
	mu     sync.Mutex
	groups map[Code]*group
	lastID uint64
}

// New returns a pool that has started nothing.
func New(runtime *python.Runtime, processes *process.Supervisor) *Pool {
	return &Pool{runtime: runtime, processes: processes, groups: map[Code]*group{}}
}

// Wait returns when every process has ended, which they do when the runtime is closed.
func (p *Pool) Wait() { p.running.Wait() }

// member is a trigger, from Start until it has its outcome.
type member struct {
	*Trigger
	id    uint64
	group *group
	place
	// records turns Airflow 3's log records into lines.
	records *tasksdk.Log
	events  chan Event
	ended   chan struct{}
	// wake is called when it has an event, or its process has ended. It belongs to the pool's lock.
	wake func()
}

// Start runs a trigger, however often its process dies meanwhile, and calls done with its first event. When ctx ends, the trigger
// is stopped, and done gets the cause. Thousands wait at once, so none has a goroutine until it has news.
func (p *Pool) Start(ctx context.Context, trigger *Trigger, done func(Event, error)) {
	m := p.admit(trigger)
	p.enter(ctx, m, func(event Event, err error) {
		p.dismiss(m)
		done(event, err)
	})
}

// Run is Start for a caller that waits.
func (p *Pool) Run(ctx context.Context, trigger *Trigger) (event Event, err error) {
	ended := make(chan struct{})
	p.Start(ctx, trigger, func(first Event, cause error) {
		event, err = first, cause
		close(ended)
	})
	<-ended
	return event, err
}

// enter begins a member's stay in one process.
func (p *Pool) enter(ctx context.Context, m *member, done func(Event, error)) {
	news, wake := context.WithCancel(ctx)
	s := p.join(m, wake)
	context.AfterFunc(news, func() {
		event, err := s.outcome(ctx, m)
		s.leave(m)
		if errors.Is(err, errStartAgain) {
			p.startAgain(ctx, m, s, done)
		} else {
			done(event, err)
		}
	})
}

// startAgain follows the end of a member's process.
func (p *Pool) startAgain(ctx context.Context, m *member, ended *shared, done func(Event, error)) {
	ended.explainTo(m)
	if m.crashes >= mostCrashes {
		failure := fmt.Sprintf("the trigger %s has brought its process down %d times: %s", m.Class, m.crashes, ended.fate.cause)
		done(Event{Failure: failure, Traceback: failure}, nil)
		return
	}
	select {
	case <-time.After(ended.fate.pause):
		p.enter(ctx, m, done)
	case <-ctx.Done():
		done(Event{}, context.Cause(ctx))
	}
}

func (p *Pool) admit(trigger *Trigger) *member {
	p.mu.Lock()
	defer p.mu.Unlock()
	g := p.groups[trigger.Code]
	if g == nil {
		g = &group{Code: trigger.Code, lanes: map[string]*shared{}, slowClasses: map[string]bool{}}
		p.groups[trigger.Code] = g
	}
	g.members++
	p.lastID++
	return &member{Trigger: trigger, id: p.lastID, group: g, events: make(chan Event, 1), ended: make(chan struct{}, 1)}
}

func (p *Pool) dismiss(m *member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	m.group.members--
	if m.isAlone {
		m.group.loners--
	}
	p.forgetIfIdle(m.group)
}

// forgetIfIdle needs the lock.
func (p *Pool) forgetIfIdle(g *group) {
	if g.members == 0 && len(g.lanes) == 0 && p.groups[g.Code] == g {
		delete(p.groups, g.Code)
	}
}

// join orders a trigger in the process of its lane, which it starts if there is none.
func (p *Pool) join(m *member, wake func()) *shared {
	p.mu.Lock()
	defer p.mu.Unlock()
	lane := m.group.laneOf(m)
	s := m.group.lanes[lane]
	if s == nil {
		s = p.start(m.group, lane)
		m.group.lanes[lane] = s
	}
	s.linger.Stop()
	m.wake = wake
	s.members[m.id] = m
	s.secrets.AddAllOf(m.Secrets) // Those in its arguments, which it need never look up.
	s.order(order{ID: m.id, Start: m.Order()})
	return s
}

// leave ends a member's stay. The process ends too, unless another trigger comes soon.
func (s *shared) leave(m *member) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	delete(s.members, m.id)
	if len(s.members) == 0 {
		s.linger.Reset(lingerTime)
	}
}

// outcome is called once a member has news. It returns errStartAgain if the process has ended before the trigger.
func (s *shared) outcome(ctx context.Context, m *member) (Event, error) {
	select {
	case event := <-m.events:
		s.awaitEnd(m, cleanupTime)
		return event, nil
	case <-s.gone:
		return m.lastEvent(errStartAgain)
	case <-ctx.Done():
		s.stop(m)
		return m.lastEvent(context.Cause(ctx))
	}
}

// lastEvent returns an event that came at the last moment, or else the error.
func (m *member) lastEvent(otherwise error) (Event, error) {
	select {
	case event := <-m.events:
		return event, nil
	default:
		return Event{}, otherwise
	}
}

// awaitEnd reports whether the trigger's code has ended within the time.
func (s *shared) awaitEnd(m *member, limit time.Duration) bool {
	select {
	case <-m.ended:
	case <-s.gone:
	case <-time.After(limit):
		return false
	}
	return true
}

// stop cancels a trigger. One that goes on regardless can only be ended with its process.
func (s *shared) stop(m *member) {
	isCancelled := m.IsCancelled != nil && m.IsCancelled()
	limit := s.pool.processes.Grace() + time.Second
	if isCancelled {
		limit += onKillTime
	}
	s.pool.mu.Lock()
	s.order(order{ID: m.id, IsCancelled: isCancelled})
	s.pool.mu.Unlock()
	if s.awaitEnd(m, limit) {
		return
	}
	slog.Warn("a trigger has not ended when it was told to, so its process is ended", "trigger", m.Class, "of", m.Owner)
	s.kill(fmt.Errorf("the trigger %s has not ended when it was told to", m.Class))
	<-s.gone
}
