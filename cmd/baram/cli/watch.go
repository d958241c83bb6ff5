package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

const (
	redrawEvery = 200 * time.Millisecond
	// askWhyAfter is how long a run may show no change before the server is asked what holds it.
	askWhyAfter = 2 * time.Second
)

var finalStates = []api.TaskState{
	api.TaskStateSuccess, api.TaskStateFailed, api.TaskStateUpstreamFailed, api.TaskStateSkipped, api.TaskStateRemoved,
}

type taskKey struct {
	id       string
	mapIndex int
}

func keyOf(ti api.TaskInstance) taskKey { return taskKey{ti.TaskID, ti.MapIndex} }

func (k taskKey) String() string {
	if k.mapIndex < 0 {
		return k.id
	}
	return fmt.Sprintf("%s[%d]", k.id, k.mapIndex)
}

type taskStatus struct {
	state api.TaskState
	try   int
	// logged is the last try whose log has been followed, and logShown is closed at that log's end.
	logged   int
	logShown <-chan struct{}
}

// runWatch shows the tasks of a run as they change.
type runWatch struct {
	call     call // with a client that is silent about outages, as the wait reports them
	run      *api.DAGRun
	display  *meter
	withLogs bool

	stop           context.CancelFunc
	watching, logs sync.WaitGroup

	mu      sync.Mutex
	tasks   map[taskKey]taskStatus
	changed time.Time
}

func watchRun(ctx context.Context, c *call, run *api.DAGRun, display *meter, withLogs bool) *runWatch {
	quiet := *c.api
	quiet.OnOutage = nil
	w := &runWatch{call: call{ctx: ctx, api: &quiet}, run: run, display: display, withLogs: withLogs, tasks: map[taskKey]taskStatus{}}
	ctx, w.stop = context.WithCancel(ctx)
	w.watching.Go(func() { w.listen(ctx) })
	w.watching.Go(func() { w.tick(ctx) })
	return w
}

// finish shows what the events have not yet told, and waits for the logs.
func (w *runWatch) finish(tasks []api.TaskInstance) {
	w.stop()
	w.watching.Wait()
	w.noteAll(tasks)
	w.logs.Wait()
}

// listen gives up at an error, which costs only the progress: a proxy may not pass streams.
func (w *runWatch) listen(ctx context.Context) {
	filter := &api.GetEventsParams{DagID: &w.run.DagID, DagRunID: &w.run.DagRunID, Type: &[]api.EventType{api.EventTypeTaskInstance}}
	for event, err := range w.call.api.Events(ctx, filter) {
		switch {
		case err != nil:
		case event.Type == baram.Reset:
			tasks, _ := (&call{ctx: ctx, api: w.call.api}).instances(w.run.DagID, w.run.DagRunID)
			w.noteAll(tasks)
		default:
			w.note(taskKey{val(event.TaskID), val(event.MapIndex)}, api.TaskState(val(event.State)), val(event.TryNumber))
		}
	}
}

func (w *runWatch) tick(ctx context.Context) {
	began, asked, reason := time.Now(), time.Now(), ""
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if w.display.live {
			w.display.update(w.summary(time.Since(began)))
		}
		if time.Since(asked) < askWhyAfter || !w.idle() {
			continue
		}
		asked = time.Now()
		if run, err := w.call.api.GetDagRun(ctx, w.run.DagID, w.run.DagRunID, nil); err == nil && val(run.WaitingOn) != reason {
			reason = val(run.WaitingOn)
			if reason != "" {
				w.display.line("The run is held: %s", reason)
			}
		}
	}
}

func (w *runWatch) idle() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.changed) >= askWhyAfter
}

func (w *runWatch) summary(elapsed time.Duration) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var done int
	var running []string
	for key, task := range w.tasks {
		if slices.Contains(finalStates, task.state) {
			done++
		} else if task.state == api.TaskStateRunning {
			running = append(running, key.String())
		}
	}
	slices.Sort(running)
	return fmt.Sprintf(
		"%s  %s  %s",
		bar(done, len(w.tasks)),
		elapsed.Truncate(time.Second),
		strings.Join(running[:min(len(running), 10)], ", "),
	)
}

func (w *runWatch) noteAll(tasks []api.TaskInstance) {
	// In the order in which they ended, as their events would have come.
	ended := func(ti api.TaskInstance) time.Time { return val(ti.EndDate).Time }
	slices.SortStableFunc(tasks, func(a, b api.TaskInstance) int { return ended(a).Compare(ended(b)) })
	for _, ti := range tasks {
		w.note(keyOf(ti), val(ti.State), ti.TryNumber)
	}
}

func (w *runWatch) note(key taskKey, state api.TaskState, try int) {
	var question *api.Approval
	if state == api.TaskStateDeferred {
		question = w.openQuestion(key, try)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	task, known := w.tasks[key]
	// Events that were on their way while the tasks were listed are older than the list.
	if known && (try < task.try || try == task.try && (state == task.state || slices.Contains(finalStates, task.state))) {
		return
	}
	if key.mapIndex >= 0 {
		delete(w.tasks, taskKey{key.id, -1}) // It stood for the instances that have now come.
	}
	task.state, task.try, w.changed = state, try, time.Now()
	pending := state == "" || state == api.TaskStateScheduled || state == api.TaskStateQueued
	for w.withLogs && !pending && task.logged < try {
		task.logged++
		task.logShown = w.followLog(key, task.logged)
	}
	w.tasks[key] = task
	if pending || state == api.TaskStateRunning && (w.display.live || w.withLogs) {
		return
	}
	line := changeLine(key, state, try, question)
	if question != nil && !w.withLogs { // With logs it is dags test, whose server no other command can reach.
		line += "; answer with " + approveLine(question)
	}
	logGoesOn := state == api.TaskStateUpForReschedule || state == api.TaskStateDeferred
	if task.logShown == nil || logGoesOn {
		w.display.line("%s", line)
		return
	}
	w.logs.Go(func() { // How a try ended comes after its log.
		<-task.logShown
		w.display.line("%s", line)
	})
}

// openQuestion returns what a deferred try asks of a person, or nil. The API gives both kinds of wait the state deferred.
func (w *runWatch) openQuestion(key taskKey, try int) *api.Approval {
	of := &api.GetApprovalParams{MapIndex: &key.mapIndex, TryNumber: &try}
	question, err := w.call.api.GetApproval(w.call.ctx, w.run.DagID, w.run.DagRunID, key.id, of)
	if err != nil || question.Status != api.ApprovalStatusOpen {
		return nil
	}
	return question
}

// changeLine tells of a task's new state. question is nil unless the task awaits an answer.
func changeLine(key taskKey, state api.TaskState, try int, question *api.Approval) string {
	if question != nil {
		state = "awaiting_input"
	}
	line := fmt.Sprintf("%s  %-15s  %s", time.Now().Format(time.TimeOnly), state, key)
	if try > 1 {
		line += fmt.Sprintf(" (try %d)", try)
	}
	if question != nil {
		line += fmt.Sprintf("  %.200q", question.Subject)
	}
	return line
}

// followLog shows a try's log line by line, so that tasks that run together stay apart.
func (w *runWatch) followLog(key taskKey, try int) <-chan struct{} {
	reader, writer := io.Pipe()
	shown := make(chan struct{})
	w.logs.Go(func() {
		of := baram.Try{DagID: w.run.DagID, RunID: w.run.DagRunID, TaskID: key.id, MapIndex: &key.mapIndex, Number: try}
		writer.CloseWithError(w.call.api.FollowLog(w.call.ctx, of, writer))
	})
	w.logs.Go(func() {
		defer close(shown)
		for lines, err := bufio.NewReader(reader), error(nil); err == nil; {
			var line string
			line, err = lines.ReadString('\n')
			if line != "" {
				w.display.line("%s | %s", key, strings.TrimRight(line, "\r\n"))
			}
		}
	})
	return shown
}
