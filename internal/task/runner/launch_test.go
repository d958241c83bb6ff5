package runner_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const sleeper = `operator: bash, bash_command: "echo started; sleep 600"`

func count(calls []string, method string) int {
	return len(slices.DeleteFunc(calls, func(call string) bool { return call != method }))
}

func TestALaunchFetchesNothingTwice(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	b.Uploads["a.txt"] = "text"
	var waits []func() runnertest.Report
	for range 8 {
		_, wait := b.Start(b.Task(`operator: bash, bash_command: 'cat "$BARAM_FILES/a.txt"'`))
		waits = append(waits, wait)
	}
	for _, wait := range waits {
		wait().Succeeds(t, `"text"`)
	}
	if count(b.Calls(), "Blob") != 2 || count(b.Calls(), "Files") != 1 {
		t.Errorf("the calls were %v", b.Calls())
	}
}

func TestSecretsAreMaskedEverywhere(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	b.Connections["db"] = protocol.Connection{Password: "hunter2"}
	b.Variables["api_token"] = "t-12345"
	report := b.Run(b.Task(`operator: bash, env: {A: "{{ conn.db.password }}"},
		bash_command: 'printf hun; sleep 0.01; echo ter2; echo "${A:1} $A {{ var.value.api_token }}"; exit 1'`))
	report.Fails(t, "after printing: unter2 *** ***")
	if all := fmt.Sprintf("%s %s", report.Log, report.Details.RenderedFields); strings.Contains(all, "hunter2") ||
		strings.Contains(all, "t-12345") || !strings.Contains(all, `"env":{"A":"***"}`) {
		t.Errorf("the server has:\n%s", all)
	}
}

func TestARunningTaskIsSeenAndCanBeStopped(t *testing.T) {
	b := runnertest.New(t, runner.Options{HeartbeatInterval: 10 * time.Millisecond})
	a := b.Task(sleeper)
	launch, wait := b.Start(a)
	b.AwaitLine(a.Ref, "started")
	details := b.Await(a.Ref, func(r runnertest.Report) bool { return r.Details.PID != 0 }).Details
	if !runnertest.Alive(details.PID) || details.Hostname == "" || !strings.Contains(string(details.RenderedFields), "sleep 600") {
		t.Errorf("the details are %+v", details)
	}
	launch.Stop("marked as failed")
	report := wait()
	report.Fails(t, "marked as failed")
	if runnertest.Alive(details.PID) || report.Progress != nil {
		t.Errorf("the process lives on, or its details were sent again: %+v", report.Progress)
	}
}

func TestStopBeforeRunStartsNothing(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	a := b.Task(sleeper)
	launch := b.Runner.Prepare(a)
	launch.Stop("cleared")
	launch.Run(t.Context())
	report := b.Report(a.Ref)
	report.Fails(t, "cleared")
	if report.Details.PID != 0 {
		t.Error("a process was started")
	}
}

func TestARefusedRunnerStops(t *testing.T) {
	for _, refused := range []string{"Heartbeat", "AppendLog"} {
		b := runnertest.New(t, runner.Options{HeartbeatInterval: 10 * time.Millisecond})
		b.Fault = func(method string) error {
			if method == refused {
				return protocol.ErrOver
			}
			return nil
		}
		b.Run(b.Task(sleeper)).Fails(t, protocol.ErrOver.Error())
	}
}

// lossy is a server whose first reply to each write is lost after the write has taken effect.
type lossy struct {
	protocol.Backend
	lost map[any]bool
}

func (l lossy) reply(key any, err error) error {
	if err == nil && !l.lost[key] {
		l.lost[key] = true
		return errors.New("connection reset")
	}
	return err
}

func (l lossy) AppendLog(ctx context.Context, ref protocol.Ref, seq int, chunk []byte) error {
	return l.reply(seq, l.Backend.AppendLog(ctx, ref, seq, chunk))
}

func (l lossy) Finish(ctx context.Context, ref protocol.Ref, result protocol.Result) error {
	return l.reply(ref, l.Backend.Finish(ctx, ref, result))
}

func TestFaultsAndLostRepliesLoseNothing(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	b.Variables["last"] = "100000"
	failed := map[string]bool{}
	b.Fault = func(method string) error {
		if failed[method] {
			return nil
		}
		failed[method] = true
		return errors.New("the database is down")
	}
	a := b.Task(`operator: bash, bash_command: "seq {{ var.value.last }}"`)
	runner.New(lossy{b.Backend, map[any]bool{}}, b.Processes, runner.Options{}).Prepare(a).Run(t.Context())

	var want strings.Builder
	for i := range 100000 {
		fmt.Fprintln(&want, i+1)
	}
	report := b.Report(a.Ref)
	report.Succeeds(t, `"100000"`)
	if !strings.Contains(report.Log, "\n"+want.String()+"[") || count(b.Calls(), "Finish") != 3 {
		t.Errorf("the log has %d bytes, and the calls were %v", len(report.Log), b.Calls())
	}
}

func TestARefusedResultFailsTheTask(t *testing.T) {
	b := runnertest.New(t, runner.Options{})
	b.Fault = func(method string) error {
		if method != "Finish" {
			return nil
		}
		b.Fault = nil
		return fmt.Errorf("%w: too large", protocol.ErrRefused)
	}
	b.Run(b.Task(`operator: bash, bash_command: echo x`)).Fails(t, "the task's result was refused: too large")
}

func TestWhatCannotRunFailsWithItsReason(t *testing.T) {
	b := runnertest.New(t, runner.Options{Limits: operators.Limits{RenderedField: 1000}, Operators: operators.Registry{
		"bash":  operators.Builtin()["bash"],
		"empty": operators.Func(func(context.Context, *operators.Launch) (json.RawMessage, error) { panic("boom") }),
	}})
	b.Run(b.Task(`operator: empty`)).Fails(t, "a bug in Baram stopped the task, so please report it: boom")
	b.Run(b.Task(`operator: latest_only`)).Fails(t, `no operator "latest_only"`)
	b.Run(b.Task(`operator: bash, bash_command: "{{ 'x' * 2000 }}"`)).Fails(t, "1000 bytes")
	b.Run(b.Task(`operator: bash, bash_command: "{{ var.value.typo }}"`)).Fails(t, "typo")

	a := b.Task(`operator: empty`)
	a.Document = "gone"
	b.Run(a).Fails(t, "fetch the DAG: not found")
}

// BenchmarkLaunch is the runner's cost for a task that does nothing. Compare it with BenchmarkBareProcess.
func BenchmarkLaunch(b *testing.B) {
	bench := runnertest.New(b, runner.Options{})
	a := bench.Task(`operator: bash, bash_command: "true"`)
	b.ReportAllocs()
	for b.Loop() {
		a.AttemptID = rand.Text()
		bench.Run(a).Is(b, protocol.Succeeded)
	}
}

func BenchmarkBareProcess(b *testing.B) {
	bash, _ := exec.LookPath("bash")
	for b.Loop() {
		if err := exec.Command(bash, "-c", "true").Run(); err != nil {
			b.Fatal(err)
		}
	}
}
