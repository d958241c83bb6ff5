package runnertest

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/load"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
)

// Bench is a runner and its server.
type Bench struct {
	*Backend
	Runner    *runner.Runner
	Processes *process.Supervisor
	// Uploads holds, by path, the files that go with each later assignment.
	Uploads map[string]string

	t testing.TB
}

// New returns a bench that lasts as long as the test.
func New(t testing.TB, options runner.Options) *Bench {
	t.Helper()
	processes, err := process.Open(t.TempDir(), 10*time.Second)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = processes.Close() })
	backend := &Backend{
		Connections: map[string]protocol.Connection{}, Variables: map[string]string{},
		blobs: map[string][]byte{}, filesets: map[string][]protocol.File{}, reports: map[protocol.Ref]*Report{},
	}
	return &Bench{
		Backend:   backend,
		Runner:    runner.New(backend, processes, options),
		Processes: processes,
		Uploads:   map[string]string{},
		t:         t,
	}
}

// Assign returns the first try of a task, in a manual run for 10 March 2024. The document is YAML.
func (b *Bench) Assign(document, taskID string) protocol.Assignment {
	b.t.Helper()
	options := load.Options{Files: map[string][]byte{}}
	for path, content := range b.Uploads {
		options.Files[path] = []byte(content)
	}
	d, _, err := load.Document("dag.yaml", []byte(document), options)
	if err != nil {
		b.t.Fatal(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var files []protocol.File
	for path, content := range b.Uploads {
		files = append(files, protocol.File{Path: path, Hash: b.store([]byte(content))})
	}
	fileset := b.store(fmt.Append(nil, b.Uploads))
	b.filesets[fileset] = files

	now, day := time.Now(), time.Date(2024, time.March, 10, 0, 0, 0, 0, time.UTC)
	return protocol.Assignment{
		Ref:   protocol.Ref{AttemptID: rand.Text(), Round: 1},
		DagID: d.ID, Version: 1, Document: b.store(dag.Encode(d)), Fileset: fileset, Fileloc: "dag.yaml",
		TaskID: taskID, MapIndex: -1, TryNumber: 1, StartDate: now, FirstStartDate: now,
		Run: protocol.Run{
			DagID: d.ID, RunID: "manual__1", RunType: "manual", State: "running", ExternalTrigger: true,
			RunAfter: day, LogicalDate: &day, DataIntervalStart: &day, DataIntervalEnd: &day, StartDate: &now, Conf: []byte("{}"),
		},
	}
}

func (b *Bench) store(content []byte) string {
	hash := fmt.Sprintf("%x", sha256.Sum256(content))
	b.blobs[hash] = content
	return hash
}

// Task is Assign for a DAG of one task, whose fields are written as in a YAML flow mapping, without the braces.
func (b *Bench) Task(fields string) protocol.Assignment {
	b.t.Helper()
	return b.Assign("{dag_id: test, tasks: [{task_id: task, "+fields+"}]}", "task")
}

// Run runs a launch to its end.
func (b *Bench) Run(a protocol.Assignment) Report {
	b.Runner.Prepare(a).Run(b.t.Context())
	return b.Report(a.Ref)
}

// RunThroughTriggers runs a try as the scheduler would, until it ends or waits for anything but a trigger. The report is that of the
// last round, with the log of all. The bench's runner needs its Python and its Triggers.
func (b *Bench) RunThroughTriggers(a protocol.Assignment) Report {
	report := b.Run(a)
	log := report.Log
	for report.Status == protocol.Waiting && report.Wait.Trigger != nil {
		wait := report.Wait
		a.Round++
		a.Trigger = &protocol.TriggerRound{Class: wait.DeferredOn, Until: wait.Until}
		report = b.Run(a)
		log += report.Log
		if report.Status != protocol.Fired {
			break
		}
		a.Round++
		a.Trigger, a.Event, a.Memo, a.Deadline = nil, report.Event, wait.Memo, wait.Deadline
		report = b.Run(a)
		log += report.Log
	}
	report.Log = log
	return report
}

// Start runs a launch in the background. wait returns its report once it has ended.
func (b *Bench) Start(a protocol.Assignment) (launch *runner.Launch, wait func() Report) {
	launch = b.Runner.Prepare(a)
	done := make(chan struct{})
	go func() {
		defer close(done)
		launch.Run(b.t.Context())
	}()
	b.t.Cleanup(func() { <-done })
	return launch, func() Report {
		<-done
		return b.Report(a.Ref)
	}
}

// Await waits until the report of a launch meets a condition.
func (b *Bench) Await(ref protocol.Ref, condition func(Report) bool) Report {
	b.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		report := b.Report(ref)
		if condition(report) {
			return report
		}
		if report.Finished || time.Now().After(deadline) {
			b.t.Fatalf("waited in vain; the log is:\n%s", report.Log)
		}
	}
}

// AwaitLine waits until a launch has printed this whole line.
func (b *Bench) AwaitLine(ref protocol.Ref, line string) {
	b.t.Helper()
	b.AwaitText(ref, "\n"+line+"\n")
}

// AwaitText waits until the log of a launch holds this text.
func (b *Bench) AwaitText(ref protocol.Ref, text string) {
	b.t.Helper()
	b.Await(ref, func(r Report) bool { return strings.Contains(r.Log, text) })
}

// Succeeds fails the test unless the launch succeeded with this JSON as its result, where "" stands for none.
func (r Report) Succeeds(t testing.TB, result string) {
	t.Helper()
	if got := r.XCom(protocol.ReturnValue); r.Status != protocol.Succeeded || got != result {
		t.Errorf("got %s with the result %s, want success with %s; the log is:\n%s", r.Status, got, result, r.Log)
	}
}

// Fails fails the test unless the launch failed with an error that holds this text.
func (r Report) Fails(t testing.TB, text string) {
	t.Helper()
	if r.Status != protocol.Failed || !strings.Contains(r.Error, text) {
		t.Errorf("got %s with the error %q, want a failure with %q; the log is:\n%s", r.Status, r.Error, text, r.Log)
	}
}

// Is fails the test unless the launch ended with this status.
func (r Report) Is(t testing.TB, status protocol.Status) {
	t.Helper()
	if r.Status != status {
		t.Fatalf("got %s, want %s; the log is:\n%s", r.Status, status, r.Log)
	}
}

// Alive reports whether a process runs. One that has ended and awaits its parent does not.
func Alive(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return len(state) > 0 && state[0] != 'Z'
}
