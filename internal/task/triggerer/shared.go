package triggerer

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/tasksdk"
)

const (
	// mostOrders is how many the process takes at once, so that the triggers which it has get their turn between.
	mostOrders = 100
	// longestReport bounds an event, or one write of a trigger. The process keeps to it.
	longestReport = 128 << 20
	// longestStray is how much is kept of what the process says as it dies.
	longestStray = 8 << 10
)

var errIdle = errors.New("the process has no triggers")

// shared is a process that runs triggers. It asks for its orders when it gets a signal, and writes its reports to its output.
type shared struct {
	pool  *Pool
	group *group
	lane  string
	kill  context.CancelCauseFunc
	// secrets has all that its triggers have looked up. They share caches, so any of them may print any secret.
	secrets mask.Masker
	// serving counts the requests and reports that are being seen to. A trigger that waits for those is not blocking.
	serving atomic.Int32

	// These belong to the pool's lock.
	members map[uint64]*member
	orders  []order
	pid     int
	linger  *time.Timer
	// orphanHeld is how long triggers that are no longer members have blocked it.
	orphanHeld time.Duration
	// greeting is nil until the process has first asked for orders.
	greeting json.RawMessage

	// gone is closed once the process has ended, and fate and stray are set.
	gone  chan struct{}
	fate  fate
	stray []byte
}

// order starts a trigger, or without Start stops it.
type order struct {
	ID          uint64 `json:"id"`
	Start       any    `json:"start,omitempty"`
	IsCancelled bool   `json:"is_cancelled,omitempty"`
}

// report is a line of the process's output.
type report struct {
	ID     uint64 `json:"id"`
	Output string `json:"output"`
	Event  *Event `json:"event"`
	Ended  bool   `json:"ended"`
}

// start needs the pool's lock.
func (p *Pool) start(g *group, lane string) *shared {
	ctx, kill := context.WithCancelCause(context.Background())
	s := &shared{pool: p, group: g, lane: lane, kill: kill, members: map[uint64]*member{}, gone: make(chan struct{})}
	s.linger = time.AfterFunc(lingerTime, s.endIfIdle)
	p.running.Go(func() {
		defer kill(nil)
		last, err := s.run(ctx)
		p.mu.Lock()
		defer p.mu.Unlock()
		s.retire()
		s.linger.Stop()
		s.fate = s.judge(last, err, context.Cause(ctx))
		close(s.gone)
		for _, m := range s.members {
			m.wake()
		}
	})
	return s
}

func (s *shared) endIfIdle() {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if len(s.members) == 0 {
		s.retire()
		s.kill(errIdle)
	}
}

// retire gives the process no more triggers. It needs the pool's lock.
func (s *shared) retire() {
	if s.group.lanes[s.lane] == s {
		delete(s.group.lanes, s.lane)
	}
	s.pool.forgetIfIdle(s.group)
}

// run returns when the process has ended, with the step that it was in.
func (s *shared) run(ctx context.Context) (last step, err error) {
	dir, err := s.pool.processes.Scratch()
	if err != nil {
		return last, err
	}
	defer func() { _ = s.pool.processes.Discard(dir) }() // The supervisor removes what is left as it closes.
	steps, err := openSteps(dir)
	if err != nil {
		return last, err
	}
	defer steps.Close()

	var helpers sync.WaitGroup
	reports, output := io.Pipe()
	watching, stopWatching := context.WithCancel(ctx)
	helpers.Go(func() { s.read(reports) })
	helpers.Go(func() { s.watch(watching, steps) })
	code := s.group.Code
	job := python.Job{
		Kind: "triggers", Airflow3: code.Airflow3, Files: code.Files, File: code.File, Dir: dir, Output: output,
		Details: map[string]any{"steps": steps.Name(), "base_url": code.BaseURL},
		Calls:   python.Calls{"orders": s.takeOrders}, OtherCalls: s.answerCall, Started: s.setPID,
	}
	if code.Airflow3 {
		job.Env = python.HostedVariables(code.BaseURL)
		job.Messages = tasksdk.Handlers{tasksdk.OtherMessages: s.answerMessage}
	}
	var result python.Outcome
	err = s.pool.runtime.Run(ctx, code.Environment, job, &result)
	stopWatching()
	_ = output.Close()
	helpers.Wait()
	if err == nil {
		err = errors.New(result.Error)
	}
	return steps.read(), err
}

func (s *shared) setPID(pid int) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.pid = pid
}

// order needs the pool's lock. A process ignores SIGURG unless it asks for it, so a signal that comes too early does no harm.
func (s *shared) order(next order) {
	s.orders = append(s.orders, next)
	if len(s.orders) == 1 && s.pid != 0 && s.fate.cause == "" {
		_ = syscall.Kill(s.pid, syscall.SIGURG)
	}
}

// takeOrders is called again until it has none.
func (s *shared) takeOrders(_ context.Context, call *python.Call) (any, error) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.greeting == nil {
		s.greeting = call.Data
		s.secrets.AddEnvironment(os.Environ())
		tasksdk.MaskSettings(&s.secrets, s.greeting)
	}
	count := min(len(s.orders), mostOrders)
	taken := s.orders[:count]
	s.orders = append([]order(nil), s.orders[count:]...)
	return taken, nil
}

// caller returns the trigger that has asked. A thread that a trigger has started by itself names none, and is answered as any of
// them would be: that gives it no more than it could reach within its process.
func (s *shared) caller(id uint64) (m *member, greeting json.RawMessage, err error) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if m := s.members[id]; m != nil {
		return m, s.greeting, nil
	}
	for m := range maps.Values(s.members) {
		if id == 0 {
			return m, s.greeting, nil
		}
	}
	return nil, nil, protocol.ErrOver
}

func (s *shared) answerCall(ctx context.Context, name string, call *python.Call) (any, error) {
	s.serving.Add(1)
	defer s.serving.Add(-1)
	m, _, err := s.caller(call.Caller)
	if err != nil {
		return nil, err
	}
	defer s.secrets.AddAllOf(m.Secrets)
	return m.Calls().Answer(ctx, name, call)
}

func (s *shared) answerMessage(ctx context.Context, message json.RawMessage) (tasksdk.Reply, error) {
	s.serving.Add(1)
	defer s.serving.Add(-1)
	var header struct {
		Type   string `json:"type"`
		Caller uint64 `json:"baram_caller"`
	}
	if err := json.Unmarshal(message, &header); err != nil {
		return nil, err
	}
	m, greeting, err := s.caller(header.Caller)
	if err != nil {
		return nil, err
	}
	defer s.secrets.AddAllOf(m.Secrets)
	return m.Messages(greeting).Answer(ctx, header.Type, message)
}

// read passes the reports on, until the output ends.
func (s *shared) read(output *io.PipeReader) {
	defer output.Close()
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, longestReport)
	for lines.Scan() {
		var r report
		if json.Unmarshal(lines.Bytes(), &r) == nil && r.ID != 0 {
			s.deliver(r)
		} else if len(s.stray)+len(lines.Bytes()) < longestStray {
			s.stray = append(append(s.stray, lines.Bytes()...), '\n')
		}
	}
	if err := lines.Err(); err != nil {
		s.kill(err)
	}
}

func (s *shared) deliver(r report) {
	s.serving.Add(1)
	defer s.serving.Add(-1)
	m, _, err := s.caller(r.ID)
	switch {
	case err != nil: // It is what a trigger does after its task has gone on.
	case r.Event != nil:
		r.Event.Failure = s.secrets.String(r.Event.Failure)
		r.Event.Traceback = s.secrets.String(r.Event.Traceback)
		offer(m.events, *r.Event)
		s.pool.mu.Lock()
		defer s.pool.mu.Unlock()
		m.wake()
	case r.Ended:
		offer(m.ended, struct{}{})
	case m.Airflow3:
		if m.records == nil {
			m.records = &tasksdk.Log{Lines: m.Log}
		}
		_, _ = io.WriteString(m.records, s.secrets.String(r.Output))
	default:
		_, _ = io.WriteString(m.Log, s.secrets.String(r.Output))
	}
}

// offer never waits. Only the first value counts.
func offer[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}
