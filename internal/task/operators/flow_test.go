package operators_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestBranch(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const document = `
dag_id: test
params: {size: 3, both: [small, large], nothing: null}
task_groups: [{group_id: load}]
tasks:
  - {task_id: pick, operator: branch, follow: %s}
  - {task_id: small, operator: empty, upstream: pick}
  - {task_id: large, operator: empty, upstream: pick}
  - {task_id: first, operator: empty, upstream: pick, group: load}
  - {task_id: join, operator: empty, upstream: [pick, small]}`
	for follow, want := range map[string]struct{ result, skipped string }{
		`"{{ 'large' if params.size > 2 else 'small' }}\n"`: {`"large"`, "[join load.first small]"},
		`small`:                  {`"small"`, "[large load.first]"},
		`[large, load]`:          {`["large","load"]`, "[join small]"},
		`"{{ params.both }}"`:    {`["small","large"]`, "[load.first]"},
		`"{{ params.nothing }}"`: {``, "[join large load.first small]"},
	} {
		report := b.Run(b.Assign(fmt.Sprintf(document, follow), "pick"))
		report.Succeeds(t, want.result)
		if got := fmt.Sprint(slices.Sorted(slices.Values(report.Skip))); got != want.skipped {
			t.Errorf("%s skips %s, want %s", follow, got, want.skipped)
		}
	}
	b.Run(b.Assign(fmt.Sprintf(document, `"{{ 'smal' }}"`), "pick")).Fails(t, `"smal" is neither a task nor a group`)
}

func TestLatestOnly(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	year := func(ago int) time.Time { return time.Date(time.Now().UTC().Year()-ago, 1, 1, 0, 0, 0, 0, time.UTC) }
	for _, c := range []struct {
		schedule       string
		start, end     time.Time
		manual, follow bool
	}{
		{`"@yearly"`, year(1), year(0), false, true},
		{`"@yearly"`, year(2), year(1), false, false},
		{`"@yearly"`, year(0), year(-1), false, false},
		{`"@yearly"`, year(2), year(1), true, true},
		{`{at: "@yearly"}`, year(0), year(0), false, true},
		{`{at: "@yearly"}`, year(1), year(1), false, false},
		{`{every: 1h}`, time.Now().Add(-90 * time.Minute), time.Now().Add(-30 * time.Minute), false, true},
		{`{every: 1h}`, time.Now().Add(-150 * time.Minute), time.Now().Add(-90 * time.Minute), false, false},
		{`"@once"`, year(2), year(2), false, true},
	} {
		a := b.Assign(`{dag_id: test, start_date: 2020-01-01, schedule: `+c.schedule+`, tasks: [
			{task_id: gate, operator: latest_only}, {task_id: after, operator: empty, upstream: gate}]}`, "gate")
		a.Run.LogicalDate, a.Run.DataIntervalStart, a.Run.DataIntervalEnd, a.Run.ExternalTrigger = &c.start, &c.start, &c.end, c.manual
		report := b.Run(a)
		report.Is(t, protocol.Succeeded)
		if slices.Contains(report.Skip, "after") == c.follow {
			t.Errorf("%+v skips %v", c, report.Skip)
		}
	}
}

// again is the assignment of the round that follows a wait.
func again(t *testing.T, a protocol.Assignment, result protocol.Result) protocol.Assignment {
	t.Helper()
	if result.Status != protocol.Waiting {
		t.Fatalf("got %s (%s), want a wait", result.Status, result.Error)
	}
	a.Round, a.Memo = a.Round+1, result.Wait.Memo
	return a
}

func TestTriggerDagRun(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const task = `operator: trigger_dag_run, trigger_dag_id: other, `
	b.Run(b.Task(task)).Fails(t, `there is no DAG "other"`)
	b.Run(b.Task(task+"logical_date: soon")).Fails(t, `"soon", which is not a time`)

	var requests []protocol.TriggerRequest
	b.OnTrigger = func(request protocol.TriggerRequest) (protocol.Run, error) {
		if request.RunID == "taken" {
			return protocol.Run{}, protocol.ErrRunExists
		}
		requests = append(requests, request)
		return protocol.Run{RunID: "new", LogicalDate: request.LogicalDate}, nil
	}
	b.Run(b.Task(task+"trigger_run_id: taken")).Fails(t, "set reset_dag_run")
	b.Run(b.Task(task+"trigger_run_id: taken, skip_when_already_exists: true")).Is(t, protocol.Skipped)

	state := "running"
	b.OnObserve = func(watch protocol.Watch) ([]protocol.Observed, error) {
		return []protocol.Observed{{RunID: watch.RunID, State: state}}, nil
	}
	a := b.Task(task + `logical_date: "{{ ds }}", conf: {z: 9007199254740993, day: "{{ ds }}"}, reset_dag_run: true, wait_for_completion: true`)
	first := b.Run(a)
	a = again(t, a, first.Result)
	if watch := first.Wait.Watch; watch.DagID != "other" || watch.RunID != "new" {
		t.Errorf("the task watches %+v", watch)
	}
	state = "success"
	last := b.Run(a)
	last.Succeeds(t, "")
	if got := last.XCom("trigger_run_id") + last.XCom("trigger_logical_date_iso"); got != `"new""2024-03-10T00:00:00+00:00"` {
		t.Errorf("the XComs are %s", got)
	}
	state = "failed"
	b.Run(a).Fails(t, "the run new of other is in the state failed")
	state = protocol.Absent
	b.Run(a).Fails(t, "was deleted")
	if len(requests) != 1 || string(requests[0].Conf) != `{"z":9007199254740993,"day":"2024-03-10"}` || !requests[0].Reset {
		t.Errorf("the requests were %+v", requests)
	}
}
