package python

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/tasksdk"
)

// defaultMessageLimit leaves room for a document of the most tasks that a DAG may have.
const defaultMessageLimit = 128 << 20

// Job is the work of one fork.
type Job struct {
	// Kind is parse, task, function (the task of a YAML document), callback or triggers.
	// For Airflow 3 it names a module of baram_sdk/hosted/jobs.
	Kind string
	// Airflow3 runs the job on the environment's own Airflow, and Messages then answers its task SDK. A handler may run
	// while one of Calls does.
	Airflow3 bool
	Messages tasksdk.Handlers
	// Files is the upload's folder, and File the DAG's file within it.
	Files, File string
	// Dir is the folder to run in, and Env adds to the variables that the fork inherits.
	Dir string
	Env []string
	// Details are the further keys of the request that the SDK reads for this kind.
	Details map[string]any
	// Calls answers what the fork asks. Its functions run one at a time, and none runs after Run has returned.
	Calls Calls
	// OtherCalls, if set, answers those that are not in Calls.
	OtherCalls func(ctx context.Context, name string, call *Call) (any, error)
	Output     io.Writer
	// Started, if set, is told the fork's pid.
	Started func(pid int)
	// TimedOut, if set, is asked once the fork has exited whether it gave up at a time limit of its own.
	TimedOut func() bool
	// Debugged, if set, lets the job stop in the debugger of the runtime's Console, and is told each time that it does.
	Debugged func()
	// MessageLimit bounds one call, in bytes.
	MessageLimit int

	debugger string
}

// Run runs a job in a fresh process and decodes its result. Whatever the outcome, the job's code has ended when it
// returns, and its output is written. A job that is stopped, times out or dies loses its children too.
func (r *Runtime) Run(ctx context.Context, e *Environment, job Job, result any) error {
	w, release, err := r.acquire(warmKey{e, job.Airflow3})
	if err != nil {
		return err
	}
	f, err := w.fork(ctx)
	if err != nil {
		release()
		return err
	}
	log := job.Output
	if job.Airflow3 {
		log = &lockedWriter{writer: log}
		records := &tasksdk.Log{Lines: log}
		defer records.Flush()
		job.Output = records
	}
	group, output := r.processes.Adopt(f.pid), process.NewStream(f.output, job.Output)
	var hasAnswered atomic.Bool
	isCutShort := func() bool {
		if hasAnswered.Load() {
			return job.TimedOut != nil && job.TimedOut()
		}
		f.hangUp() // A fork that has outlived its interpreter must not pass off its stop as the job's outcome.
		return true
	}
	wait := func(ctx context.Context, exited <-chan struct{}) error {
		return group.WaitOrStop(ctx, exited, isCutShort)
	}
	if job.Kind == "parse" { // Only work that was meant to run may leave something running.
		wait = group.WaitAndClear
	}
	if job.Started != nil {
		job.Started(f.pid)
	}
	// running does not end with this call, since the process may take a moment longer.
	running, abort := context.WithCancelCause(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, func() { abort(context.Cause(ctx)) })()
	// A task that is being stopped may still look things up, to cancel what it has started elsewhere.
	answering, stopAnswering := context.WithCancel(context.WithoutCancel(ctx))

	job.debugger = r.Console.modeFor(job)
	var answer json.RawMessage
	var serving sync.WaitGroup
	alone := make(chan struct{}, 1)
	job.Calls = Calls{
		"result": func(_ context.Context, call *Call) (any, error) {
			answer = call.Data
			hasAnswered.Store(true)
			if call.Alone && len(alone) == 0 {
				alone <- struct{}{}
			}
			return nil, nil
		},
		"warm": func(_ context.Context, call *Call) (any, error) {
			if r.options.OneLaunch {
				return nil, nil
			}
			return nil, w.preload(call.Data)
		},
		"environment": r.environmentCall,
	}.And(r.Console.calls(running, job)).And(job.Calls)
	serving.Go(func() {
		if err := job.serve(answering, f.channel); err != nil {
			abort(err)
		}
	})
	if job.Airflow3 {
		serving.Go(func() {
			if err := job.Messages.Serve(answering, f.messages, job.limit(), log); err != nil {
				abort(err)
			}
		})
	}

	var exit process.Exit
	var lost error
	exited, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		defer close(exited)
		exit, lost = f.exit()
	}()
	go func() {
		defer release()
		if !r.options.OneLaunch {
			w.restock()
		}
		err := wait(running, exited)
		_ = f.report.Close()
		<-exited
		ended <- err
	}()
	select {
	case err = <-ended:
	case <-alone:
		err = context.Cause(running)
	}
	stopAnswering()
	f.hangUp()
	serving.Wait()
	output.Drain()

	switch {
	case answer != nil:
		return errors.Join(json.Unmarshal(answer, result), err)
	case err != nil:
		return err
	case lost != nil:
		return w.lost()
	}
	return Death{exit}
}

// Death is the error of a job whose process has ended without a result.
type Death struct{ process.Exit }

func (d Death) Error() string {
	if d.Signal == syscall.SIGKILL {
		return fmt.Sprintf("the Python process %s, which is often for want of memory", d.Exit)
	}
	return fmt.Sprintf("the Python process %s without a result", d.Exit)
}

func (job Job) limit() int { return max(job.MessageLimit, defaultMessageLimit) }

// lockedWriter lets the logs of several processes share a writer.
type lockedWriter struct {
	mu     sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writer.Write(p)
}

// serve sends the request, and answers calls until the channel ends. It fails only for a call that it cannot read.
func (job Job) serve(ctx context.Context, channel io.ReadWriter) error {
	request := map[string]any{"kind": job.Kind, "files": job.Files, "file": job.File, "dir": job.Dir, "env": job.Env}
	if job.debugger != "" {
		request["debugger"] = job.debugger
	}
	maps.Copy(request, job.Details)
	line, err := json.Marshal(request)
	if err != nil {
		return err
	}
	_, _ = channel.Write(append(line, '\n')) // A fork that has died is reported by its exit.

	limit := job.limit()
	lines := bufio.NewScanner(channel)
	lines.Buffer(nil, limit)
	out := bufio.NewWriter(channel)
	for lines.Scan() {
		value, err := job.answer(ctx, lines.Bytes())
		reply(out, value, err)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a value of more than %d MiB is over every limit: store it elsewhere, and pass on where it is", limit>>20)
	}
	return nil
}

func (job Job) answer(ctx context.Context, line []byte) (any, error) {
	var message struct {
		Op   string `json:"op"`
		Args Call   `json:"args"`
	}
	if err := json.Unmarshal(line, &message); err != nil {
		return nil, err
	}
	if job.Calls[message.Op] == nil && job.OtherCalls != nil {
		return job.OtherCalls(ctx, message.Op, &message.Args)
	}
	return job.Calls.Answer(ctx, message.Op, &message.Args)
}

// environmentCall builds the environment of a PythonVirtualenvOperator, and returns its interpreter.
func (r *Runtime) environmentCall(ctx context.Context, call *Call) (any, error) {
	var order struct {
		// Python names another interpreter, if any.
		Python       string   `json:"python"`
		Requirements string   `json:"requirements"`
		Needs        []string `json:"needs"`
		Options      []string `json:"options"`
		Paths        []string `json:"paths"`
	}
	if err := json.Unmarshal(call.Data, &order); err != nil {
		return nil, err
	}
	list := strings.Join(logicalLines(order.Requirements), "\n")
	wanted := &requirements{
		files: map[string][]byte{requirementsName: []byte(list)}, lists: []string{requirementsName},
		needs: order.Needs, options: order.Options, paths: order.Paths,
		key: digest(string(call.Data)), // The order may have further keys, whose only use is to ask for a new environment.
	}
	e, err := r.virtualenv(ctx, cmp.Or(order.Python, r.options.Interpreter), wanted)
	if err != nil {
		return nil, err
	}
	return e.Program, nil
}
