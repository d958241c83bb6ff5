package local_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/baram-dev/baram/executors/local"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const sleeper = `operator: bash, bash_command: "echo started; sleep 600"`

func TestDrainLetsTasksFinish(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	e, dir := local.New(b.Runner, 4), t.TempDir()
	a := b.Task(`operator: bash, cwd: ` + dir + `, bash_command: "echo >> starts; until [ -e go ]; do sleep 0.01; done; wc -l < starts | xargs"`)
	e.Start(a)
	e.Start(a)
	go func() {
		for e.Slots() > 0 {
			time.Sleep(time.Millisecond)
		}
		_ = os.WriteFile(filepath.Join(dir, "go"), nil, 0o600)
	}()
	e.Drain(t.Context(), time.Hour)
	b.Report(a.Ref).Succeeds(t, `"1"`)
}

func TestStopEndsOneTaskAndDrainTheRest(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	e := local.New(b.Runner, 4)
	first, second, late := b.Task(sleeper), b.Task(sleeper), b.Task(sleeper)
	e.Start(first)
	e.Start(second)
	b.AwaitLine(second.Ref, "started")
	e.Stop(late.Ref, "unknown")
	e.Stop(first.Ref, "cancelled")
	b.Await(first.Ref, func(r runnertest.Report) bool { return r.Finished }).Fails(t, "cancelled")

	e.Drain(t.Context(), 0)
	report := b.Report(second.Ref)
	report.Fails(t, "shut down")
	if runnertest.Alive(report.Details.PID) {
		t.Error("a process has outlived the drain")
	}
	e.Start(late)
	e.Drain(t.Context(), time.Hour)
	if log := b.Report(late.Ref).Log; strings.Contains(log, "\nstarted") {
		t.Errorf("a task ran after the drain:\n%s", log)
	}
}
