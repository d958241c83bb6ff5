package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/taskcontext"
)

// Python returns the operators that run in a fork of a warm interpreter.
func Python(runtime *python.Runtime) Registry {
	operator := pythonOperator{runtime}
	return Registry{"python": operator, "branch_python": operator, "short_circuit": operator, "python_sensor": operator}
}

type pythonOperator struct{ runtime *python.Runtime }

func (o pythonOperator) Execute(ctx context.Context, l *Launch) (json.RawMessage, error) {
	if IsHosted(l.DAG, l.Task) {
		return nil, runHosted(ctx, o.runtime, l)
	}
	job, err := pythonJob(ctx, l)
	if err != nil {
		return nil, err
	}
	environment, err := o.runtime.Environment(ctx, l.Files)
	if err != nil {
		return nil, err
	}
	var outcome struct {
		python.Outcome
		Outlets []protocol.AssetKey `json:"outlets"`
		// Runs is the trigger that the task has deferred on.
		Runs *triggerDetails `json:"runs"`
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p := &pythonProcess{Launch: l, watchdog: watchdog{stop: l.unlessDebugged(stop)}}
	defer p.cancel()
	job.Calls.And(python.Calls{
		"executing": p.executing, "executed": p.executed, "claim_callbacks": p.claimCallbacks, "sensing": l.sensing,
		"is_stopping": func(context.Context, *python.Call) (any, error) { return running.Err() != nil, nil },
	})
	job.TimedOut = p.hasTimedOut.Load
	err = o.runtime.Run(running, environment, job, &outcome)
	if err != nil && ctx.Err() != nil && l.mayYield() {
		return nil, &Pause{Wait: protocol.Wait{Until: time.Now(), Reason: yieldReason, Deadline: p.deadline}}
	}
	if err != nil {
		return nil, err
	}

	switch outcome.Status {
	case protocol.Skipped:
		return nil, Skip("%s", outcome.Error)
	case protocol.Waiting:
		switch {
		case outcome.Runs != nil:
			awaitTrigger(&outcome.Wait, *outcome.Runs)
		case outcome.Watch != nil:
			outcome.Reason = "waiting for the DAG " + outcome.Watch.DagID
		case outcome.DeferredOn != "":
			outcome.Reason = "waiting for the time of its trigger"
		case l.mayYield():
			outcome.Reason = yieldReason
		default:
			outcome.Reason = "waiting for its next check"
		}
		if isNull(outcome.Memo) {
			outcome.Memo = nil
		}
		return nil, &Pause{Wait: outcome.Wait, Rescheduled: outcome.Rescheduled}
	case protocol.Failed:
		if outcome.NoRetry {
			return nil, Fatal(errors.New(outcome.Error))
		}
		return nil, causedError{errors.New(outcome.Error), dag.Cause{Exceptions: outcome.Exceptions}}
	}
	l.lengths = outcome.Lengths
	for _, key := range slices.Sorted(maps.Keys(outcome.XComs)) {
		if err := l.Push(key, outcome.XComs[key]); err != nil {
			return nil, err
		}
	}
	if l.Task.Python != nil && l.MapIndex >= 0 {
		l.Skip = slices.DeleteFunc(l.Skip, func(id string) bool { return !l.hasInstanceBelow(id) })
	}
	l.Outlets, l.OutletEvents = outcome.Outlets, outcome.OutletEvents
	return outcome.Value, nil
}

// pythonProcess follows the process of a task that runs on Baram's SDK.
type pythonProcess struct {
	*Launch
	watchdog
	hasTimedOut atomic.Bool
	// deadline is when execution_timeout passes, or zero.
	deadline time.Time
}

// executing is told the seconds that are left of the execution_timeout. Python enforces that by an exception, so this
// limit is only for a task that does not give way to it.
func (p *pythonProcess) executing(_ context.Context, call *python.Call) (any, error) {
	var seconds float64
	err := json.Unmarshal(call.Data, &seconds)
	timeout := cmp.Or(time.Duration(p.Task.ExecutionTimeout), dag.Seconds(seconds))
	p.deadline = time.Now().Add(dag.Seconds(seconds))
	p.stopAfter(dag.Seconds(seconds)+p.Processes.Grace(), timedOut(timeout))
	return nil, err
}

// executed is told whether the execution_timeout has ended the task.
func (p *pythonProcess) executed(_ context.Context, call *python.Call) (any, error) {
	p.cancel()
	var hasTimedOut bool
	err := json.Unmarshal(call.Data, &hasTimedOut)
	p.hasTimedOut.Store(hasTimedOut)
	return nil, err
}

// claimCallbacks is told that the process has run the callbacks for its retry, or else for its failure.
func (p *pythonProcess) claimCallbacks(ctx context.Context, call *python.Call) (any, error) {
	var ofRetry bool
	if err := json.Unmarshal(call.Data, &ofRetry); err != nil {
		return nil, err
	}
	return nil, p.Backend.ClaimCallbacks(ctx, p.Ref, ofRetry)
}

func pythonJob(ctx context.Context, l *Launch) (job python.Job, err error) {
	job = python.Job{
		Files: l.Files, Env: l.Variables(), Output: l.Log, Started: l.SetPID, Debugged: l.debugged, MessageLimit: 4 * l.Limits.XCom,
		Details: python.ContextOf(l.DAG, l.Assignment, l.BaseURL),
		Calls:   python.Lookups(l.Backend, l.Secrets, l.DAG).And(taskCalls(l)),
	}
	if l.Task.Python != nil {
		job.Kind, job.File, job.Details["mapped_keys"] = "task", l.Task.Python.File, mappedKeys(l.DAG, l.TaskID)
		job.Details["literal_lengths"] = literalLengths(l.DAG, l.Task)
		job.Details["dataset_uris"] = datasetURIs(l.DAG, l.Task)
		job.Details["server_calls_on_success"] = len(l.Task.OnSuccessCallback) > 0 // The documents of 0.1.0 ask for that.
	} else {
		job.Kind, job.File = "function", l.Fileloc
		if err := describeFunction(ctx, l, job.Details); err != nil {
			return job, err
		}
	}
	job.Env, err = l.withPrograms(job.Env, process.Environ())
	if err != nil {
		return job, err
	}
	job.Dir, err = l.Scratch()
	return job, err
}

// datasetURIs lists what schedules a task's DAG and what the task updates, as the version spells them.
func datasetURIs(d *dag.DAG, task *dag.Task) []string {
	uris := slices.Collect(maps.Values(d.Spellings()))
	for _, outlet := range task.Outlets {
		uris = append(uris, outlet.URI)
	}
	return uris
}

// literalLengths lets a task see that a list in its file has changed since the upload, so that items would be lost or repeated.
func literalLengths(d *dag.DAG, task *dag.Task) []int {
	lengths := []int{}
	for _, source := range d.MappingOf(task).Sources() {
		if len(source.Items) > 0 {
			lengths = append(lengths, len(source.Items))
		}
	}
	return lengths
}

// mappedKeys lists the XComs of a task that other tasks expand over.
func mappedKeys(d *dag.DAG, id string) []string {
	keys := []string{}
	if d.IsMapped(d.Task(id)) { // Each instance gives one item.
		return keys
	}
	for _, child := range d.Downstream(id) {
		for _, source := range (dag.Source{Concat: d.MappingOf(d.Task(child)).Sources()}).XComs() {
			if source.XCom == id {
				keys = append(keys, source.Key)
			}
		}
	}
	return keys
}

// describeFunction renders a document's task, and gives it as the arguments of the SDK's operator.
func describeFunction(ctx context.Context, l *Launch, details map[string]any) error {
	var args struct {
		Sensor
		Callable    string            `json:"python_callable"`
		Args        []json.RawMessage `json:"op_args"`
		Kwargs      Object            `json:"op_kwargs"`
		Templates   Object            `json:"templates_dict"`
		ShowResult  *bool             `json:"show_return_value_in_logs"`
		IgnoreRules *bool             `json:"ignore_downstream_trigger_rules"`
	}
	if err := l.Render(ctx, &args); err != nil {
		return err
	}
	arguments := map[string]any{
		"task_id": l.TaskID, "owner": l.Task.Owner, "retries": l.Task.Retries, "pool": l.Task.Pool, "queue": l.Task.Queue,
		"do_xcom_push": l.Task.DoXComPush, "python_callable": args.Callable, "op_args": args.Args,
		"op_kwargs": json.RawMessage(args.Kwargs), "templates_dict": json.RawMessage(args.Templates),
		"ignore_downstream_trigger_rules": args.IgnoreRules, "show_return_value_in_logs": args.ShowResult,
	}
	if l.Task.Operator == "python_sensor" {
		maps.Copy(arguments, map[string]any{
			"mode": cmp.Or(args.Mode, "poke"), "timeout": args.timeout().Seconds(), "max_wait": time.Duration(args.MaxWait).Seconds(),
			"poke_interval": Sensor{PokeInterval: args.PokeInterval}.interval(1).Seconds(),
			"soft_fail":     args.SoftFail, "silent_fail": args.SilentFail, "never_fail": args.NeverFail,
			"exponential_backoff": args.ExponentialBackoff,
		})
	}
	params := taskcontext.Merge(l.DAG.Params, l.Task.Params)
	mapped, err := l.Mapped(ctx)
	for _, arg := range mapped {
		if arg.Name == "params" {
			params = taskcontext.Merge(params, arg.Value)
		}
	}
	maps.Copy(details, map[string]any{
		"operator": l.Task.Operator, "arguments": arguments, "params": params,
		"upstream": l.Task.Upstream, "downstream": l.DAG.Downstream(l.TaskID),
		"inlets": l.Task.Inlets, "outlets": l.Task.Outlets, "exceptions": l.Task.RetryPolicy.Exceptions(),
	})
	return err
}

// writeCalls are the changes that a running task or its trigger may make.
func writeCalls(l *Launch) python.Calls {
	type call = *python.Call
	return python.Calls{
		"put_xcom": func(ctx context.Context, c call) (any, error) {
			return nil, l.Backend.PutXCom(ctx, l.Ref, c.Key, c.Data)
		},
		"set_variable": func(ctx context.Context, c call) (any, error) {
			return nil, l.Backend.SetVariable(c.Scoped(ctx), l.Ref, c.Key, c.Value, c.Description)
		},
		"delete_variable": func(ctx context.Context, c call) (any, error) {
			return nil, l.Backend.DeleteVariable(ctx, l.Ref, c.Key)
		},
		"delete_xcom": func(ctx context.Context, c call) (any, error) { return nil, l.Backend.DeleteXCom(ctx, l.Ref, c.Key) },
	}
}

// taskCalls are what only a running task may ask for.
func taskCalls(l *Launch) python.Calls {
	type call = *python.Call
	return writeCalls(l).And(python.Calls{
		"mapped_result": func(ctx context.Context, c call) (any, error) { return l.mappedResult(ctx, c.Value, c.Key, c.Index) },
		"trigger_run":   func(ctx context.Context, c call) (any, error) { return l.Backend.TriggerRun(ctx, l.Ref, c.Trigger) },
		"rendered":      func(_ context.Context, c call) (any, error) { return nil, l.SetRendered(c.Fields) },
		"map_index":     func(_ context.Context, c call) (any, error) { l.SetMapIndex(c.Value); return nil, nil },
		"follow":        func(_ context.Context, c call) (any, error) { return nil, l.Follow(c.TaskIDs) },
		"latest_only":   func(ctx context.Context, _ call) (any, error) { return latestOnly(ctx, l) },
		"skip":          func(_ context.Context, c call) (any, error) { l.skipAlso(c.TaskIDs); return nil, nil },
		"short_circuit": func(_ context.Context, c call) (any, error) {
			tasks := l.DAG.Downstream(l.TaskID)
			if c.All {
				tasks = l.DAG.Descendants(l.TaskID)
			}
			// As in Airflow, what has been set up is still torn down.
			l.skipAlso(slices.DeleteFunc(slices.Clone(tasks), func(id string) bool { return l.DAG.Task(id).IsTeardown }))
			return nil, nil
		},
	})
}

// mappedResult tells how many results a mapped task has, and gives the one at a position modulo that.
func (l *Launch) mappedResult(ctx context.Context, taskID, key string, position int) (any, error) {
	var answer struct {
		Length int             `json:"length"`
		Value  json.RawMessage `json:"value"`
	}
	length, item, err := l.Items(ctx, dag.Source{XCom: taskID, Key: key})
	if err != nil || length == 0 || position < 0 {
		return answer, err
	}
	answer.Length = length
	answer.Value, err = item(position % length)
	return answer, err
}

// hasInstanceBelow reports whether a mapped instance can skip a task. In Airflow it reaches only the instances with its own
// index, in the tasks that are directly downstream.
func (l *Launch) hasInstanceBelow(id string) bool {
	return slices.Contains(l.DAG.Downstream(l.TaskID), id) && l.DAG.IsMapped(l.DAG.Task(id))
}

func (l *Launch) skipAlso(ids []string) {
	l.Logf("Skipping %v", ids)
	l.Skip = append(l.Skip, ids...)
}
