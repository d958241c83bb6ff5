package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/airflowconf"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/tasksdk"
)

// IsHosted reports whether a task runs on Airflow 3's own task SDK.
func IsHosted(d *dag.DAG, task *dag.Task) bool {
	return d.IsAirflow3() && task.Operator == "python" && task.Python != nil
}

// hostedLaunch is a launch of such a task.
type hostedLaunch struct {
	*Launch
	runtime     *python.Runtime
	environment *python.Environment
	session     *tasksdk.Session
}

func runHosted(ctx context.Context, runtime *python.Runtime, l *Launch) error {
	environment, err := runtime.Airflow3(python.WithProgress(ctx, func(line string) { l.Logf("%s", line) }), l.Files)
	if err != nil {
		return err
	}
	runtime.ExpectNextRun(environment, l.DAG, l.Run.RunAfter)
	session := &tasksdk.Session{Assignment: l.Assignment, DAG: l.DAG, File: l.Task.Python.File, Source: l.Backend, Masker: l.Secrets}
	if !isNull(l.Memo) {
		if err := json.Unmarshal(l.Memo, &session.Past); err != nil {
			return err
		}
	}
	p := &taskProcess{hostedLaunch: hostedLaunch{l, runtime, environment, session}}
	err = p.run(ctx)
	switch {
	case err != nil && ctx.Err() != nil && l.mayYield():
		return p.yield(time.Now())
	case err != nil:
		return err
	}
	return p.end()
}

// anticipate starts Airflow 3 while a task that does not need it runs, if a task that is run in the same place will.
func (o pythonOperator) anticipate(l *Launch) {
	needsItHere := func(task *dag.Task) bool {
		return IsHosted(l.DAG, task) && task.Executor == l.Task.Executor && task.Queue == l.Task.Queue && task.RunAsUser == ""
	}
	if l.DAG.IsAirflow3() && l.Task.Python == nil && l.Task.RunAsUser == "" && slices.ContainsFunc(l.DAG.PythonTasks(), needsItHere) {
		o.runtime.Anticipate(l.Files)
	}
}

func (h hostedLaunch) job() (python.Job, error) {
	scratch, err := h.Scratch()
	past := h.session.Past
	details := map[string]any{
		"install_packages": h.runtime.InstallsPackages(), "literal_lengths": literalLengths(h.DAG, h.Task),
		"started": h.StartDate, "has_yielded": past.HasYielded, "awaited_input": past.Resumption.AwaitsInput, "event": h.event(),
	}
	return python.Job{
		Kind: "task", Airflow3: true, Files: h.Files, File: h.session.File, Dir: scratch, Env: python.HostedVariables(h.BaseURL),
		Details: details, Output: h.Log, Started: h.SetPID, Debugged: h.debugged, MessageLimit: 4 * h.Limits.XCom,
	}, err
}

// event is what has ended the task's wait: a triggerer.Event, a protocol.Answer, or nothing.
func (h hostedLaunch) event() json.RawMessage {
	if isNull(h.Event) {
		return h.session.Past.Resumption.Event
	}
	return h.Event
}

// taskProcess follows the process that runs a task. The SDK's messages and Baram's own calls arrive on two goroutines.
type taskProcess struct {
	hostedLaunch

	mu     sync.Mutex
	ending tasksdk.Ending
	plan   deferralPlan
	// failure is the text of the exception that ended the try.
	failure string
	watchdog
	// deadline is when execution_timeout passes, or zero. wasLate is set if the try has ended after that.
	deadline time.Time
	wasLate  bool
}

// run sets ending to how the process said that the try ends. It fails if the process was stopped or lost before that.
func (p *taskProcess) run(ctx context.Context) error {
	overtime, err := overtimeLimit()
	if err != nil {
		return err
	}
	job, err := p.job()
	if err != nil {
		return err
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p.stop = p.unlessDebugged(stop)
	try := tasksdk.Try{Session: p.session, Backend: p.Backend, Launch: p.Launch, Ended: func(ending tasksdk.Ending) {
		if running.Err() == nil { // What on_kill makes a task say of itself does not count.
			p.ended(ending, overtime)
		}
	}}
	job.Messages, job.TimedOut = try.Handlers(), p.timedOut
	job.Calls = python.HostedCalls(p.session).And(python.Calls{
		"executing": p.executing, "ending": p.mayCallBack, "deferring": p.deferring, "sensing": p.sensing,
	})

	var result struct {
		Error string `json:"error"`
	}
	err = p.runtime.Run(running, p.environment, job, &result)
	p.cancel()
	if p.ending.Status == "" {
		return cmp.Or(context.Cause(running), err, errors.New(cmp.Or(result.Error, "the task ended without saying how")))
	}
	if err != nil {
		p.Log.Line("WARNING", "After the task had ended: "+err.Error())
	}
	if p.ending.Error == nil && p.ending.Status == protocol.Failed {
		p.ending.Error = errors.New(cmp.Or(p.failure, "the operator has marked the task as failed: the log has the cause"))
	}
	return nil
}

// overtimeLimit is how long a process may take over its callbacks and listeners.
func overtimeLimit() (time.Duration, error) {
	text, err := airflowconf.Get("core", "task_success_overtime")
	if err != nil {
		return 0, err
	}
	seconds, err := strconv.ParseFloat(cmp.Or(text, "20"), 64)
	if err != nil {
		return 0, fmt.Errorf("the setting [core] task_success_overtime must be a number of seconds, not %.40q", text)
	}
	return dag.Seconds(seconds), nil
}

// executing is called as a task with an execution_timeout starts. The SDK enforces that itself, by an exception, so this
// limit is only for a task that does not give way to it.
func (p *taskProcess) executing(_ context.Context, call *python.Call) (any, error) {
	var seconds float64
	err := json.Unmarshal(call.Data, &seconds)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.deadline = time.Now().Add(dag.Seconds(seconds))
	p.stopAfter(dag.Seconds(seconds)+p.Processes.Grace(), timedOut(dag.Seconds(seconds)))
	return nil, err
}

func (p *taskProcess) ended(ending tasksdk.Ending, overtime time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ending = ending
	p.wasLate = !p.deadline.IsZero() && time.Now().After(p.deadline)
	p.stopAfter(overtime, fmt.Errorf("its callbacks and listeners took longer than [core] task_success_overtime, which is %s", overtime))
}

// timedOut goes by the clock, since an operator may turn the SDK's exception into another, or into a skip.
func (p *taskProcess) timedOut() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.wasLate && p.ending.Status != protocol.Succeeded
}

// mayCallBack answers whether the process is to run the task's callbacks and send its mail. If not, the server will.
func (p *taskProcess) mayCallBack(ctx context.Context, call *python.Call) (any, error) {
	p.mu.Lock()
	p.failure = call.Value
	ending := p.ending
	p.mu.Unlock()
	targets := p.Task.OnFailureCallback
	if ending.Retry {
		targets = p.Task.OnRetryCallback
	}
	switch {
	case ending.Status == "" || ending.Error != nil:
		return false, nil //nolint:nilerr // That error is the try's, and not this call's.
	case ending.Status != protocol.Failed || len(targets) == 0:
		return true, nil
	}
	return p.Backend.ClaimCallbacks(ctx, p.Ref, ending.Retry) == nil, nil
}

func (p *taskProcess) end() error {
	ending := p.ending
	switch ending.Status {
	case protocol.Succeeded:
		p.Skip, p.Outlets, p.OutletEvents = ending.Skip, ending.Outlets, ending.OutletEvents
		if isEndedByTrigger(p.event()) { // The process has only run the callbacks.
			p.Outlets, p.OutletEvents = []protocol.AssetKey{}, nil
		}
		if ending.MappedResult != nil {
			p.xcoms = append(p.xcoms, *ending.MappedResult)
		}
		return nil
	case protocol.Skipped:
		return Skip("The task has skipped itself.")
	case protocol.Waiting:
		return p.wait()
	}
	if ending.Retry {
		return RetryAfter(ending.Error, ending.RetryDelay, ending.RetryReason)
	}
	return Fatal(ending.Error)
}
