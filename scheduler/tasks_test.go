package scheduler

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

const (
	hook      = "{url: 'http://127.0.0.1:9/hook'}"
	taskHooks = "default_args: {on_success_callback: " + hook + ", on_failure_callback: " + hook + ", on_retry_callback: " + hook + "}, "
	allHooks  = taskHooks + "on_success_callback: " + hook + ", on_failure_callback: " + hook
)

func TestATasksEndAndItsChildsStartShareOneCommit(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a", "b operator: empty, upstream: [a]", "c upstream: [b]")
		g.trigger("d", "r")
		g.want("r", "running: a=running b=none c=none")
		g.explains("r", "b", "upstream a (running)")
		commits := 0
		g.commit = func(tx *models.Tx) error { commits++; return tx.Commit() }
		g.succeed("r", "a")
		g.want("r", "running: a=success b=success c=running")
		g.equal(commits, 1)
		g.succeed("r", "c")
		g.want("r", "success: a=success b=success c=success")
		g.equal(g.loop.core.Size().Runs, 0)
	})
}

func TestRetriesAndTheirCallbacks(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", allHooks, "a retries: 2, retry_delay: 5m", "b upstream: [a]")
		g.trigger("d", "r")
		g.report(g.launch("r", "a"), protocol.Result{Status: protocol.Failed, XComs: []protocol.XCom{{Key: "k", Value: json.RawMessage("1")}}})
		g.explains("r", "a", "retried at 2026-03-01T12:05:30Z")
		g.pass(5*time.Minute - time.Second)
		g.crash()
		g.want("r", "running: a=up_for_retry b=none")
		g.equal(len(rows[record.XCom](g, "xcom_key", "")), 1)
		g.pass(time.Second)
		g.equal(len(rows[record.XCom](g, "xcom_key", "")), 0)
		g.crash()
		g.pass(5 * time.Minute)
		g.failTask("r", "a")
		g.want("r", "failed: a=failed b=upstream_failed")
		g.equal(g.announced(), "task.retrying(a#1) task.retrying(a#2) task.failed(a#3) dag_run.failed")
		g.equal(rows[record.Attempt](g, "try_number", "")[1].Error, "the server was restarted while the task ran")
		g.equal(g.run("r").Error, "failed tasks: a")
	})
}

func TestASilentRunnerIsLostButAClockJumpLosesNobody(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a")
		g.trigger("d", "r")
		ref := g.launch("r", "a").Ref
		g.now = g.now.Add(time.Hour)
		g.rest()
		do(g, core.Heartbeat{Ref: ref})
		for range 3 {
			g.want("r", "running: a=running")
			g.now = g.now.Add(10 * time.Second)
			g.rest()
		}
		g.want("r", "failed: a=failed")
		refused(g, core.Heartbeat{Ref: ref}, protocol.ErrOver, "over")
		g.succeed("r", "a", "1")
		g.want("r", "failed: a=failed")
		g.equal(len(rows[record.XCom](g, "xcom_key", "")), 0)
	})
}

func TestClearingARunningTaskRestartsItOnceItHasStopped(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", taskHooks, "a")
		g.trigger("d", "r")
		do(g, core.Clear{Selection: core.Selection{DagID: "d", RunID: "r"}})
		g.want("r", "running: a=restarting")
		g.equal(g.launch("r", "a").stopped, "the task was cleared")
		g.succeed("r", "a")
		g.equal(g.launch("r", "a").TryNumber, 2)
		g.equal(g.announced(), "")
	})
}

func TestClearingAnUpstreamTakesAScheduledTaskOutOfLine(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a", "b upstream: [a], pool: later")
		g.trigger("d", "r")
		g.succeed("r", "a")
		g.explains("r", "b", `pool "later" does not exist`)
		do(g, core.Clear{Selection: core.Selection{DagID: "d", TaskIDs: []string{"a"}}})
		do(g, core.CreatePool{Pool: record.Pool{Name: "later", Slots: 1}})
		g.want("r", "running: a=running b=none")
	})
}

func TestClearingMovesARunToTheLatestVersion(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a", "old")
		g.trigger("d", "r")
		g.trigger("d", "kept")
		g.upload("d", "", "a", "new upstream: [a]")
		g.succeedAll()
		only := func(runID string) core.Selection {
			return core.Selection{DagID: "d", RunID: runID, TaskIDs: []string{"a"}}
		}
		do(g, core.Clear{Selection: only("kept"), KeepVersion: true})
		g.want("kept", "success: a=none old=success")
		g.explains("kept", "a", "The run has ended")
		do(g, core.Clear{Selection: only("r"), ResetRuns: true})
		g.want("r", "running: a=running new=none old=removed")
		g.equal(g.launch("r", "a").Version, 2)
	})
}

func TestWhatAClearSelects(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "s is_setup: true", "a upstream: [s]", "b upstream: [a]", "t is_teardown: true, upstream: [s, b]", "x")
		for _, day := range []string{"2026-01-01", "2026-01-02", "2026-01-03"} {
			do(g, core.Trigger{DagID: "d", RunID: day[8:], LogicalDate: new(at(day))})
		}
		g.failTask("02", "x")
		g.succeedAll()
		for want, clear := range map[string]core.Clear{
			"02.x ":                {OnlyFailed: true},
			"02.a 02.s 02.t ":      {Selection: core.Selection{RunID: "02", TaskIDs: []string{"a"}}},
			"02.a 02.b 02.s 02.t ": {Selection: core.Selection{RunID: "02", TaskIDs: []string{"a"}, Downstream: true}},
			"01.x 02.x ":           {Selection: core.Selection{RunID: "02", TaskIDs: []string{"x"}, Past: true}},
			"02.x 03.x ":           {Selection: core.Selection{From: new(at("2026-01-02")), TaskIDs: []string{"x"}}},
			"":                     {OnlyRunning: true},
		} {
			got := ""
			clear.DagID, clear.DryRun = "d", true
			for _, a := range do(g, clear) {
				got += a.RunID + "." + a.TaskID + " "
			}
			g.equal(got, want)
		}
		g.equal(g.runs("d", "02"), "01=success 02=failed 03=success")
	})
}

func TestMarkingATaskStopsItAndResumesWhatFailedBelow(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", allHooks, "a retries: 3", "b upstream: [a]")
		g.trigger("d", "r")
		a := core.Selection{DagID: "d", RunID: "r", TaskIDs: []string{"a"}}
		do(g, core.MarkTasks{Selection: a, State: record.Failed})
		g.want("r", "failed: a=failed b=upstream_failed")
		g.equal(g.launch("r", "a").stopped, "the task was marked failed")
		g.equal(g.usage("default_pool").Running, 1)
		do(g, core.MarkTasks{Selection: a, State: record.Success})
		g.want("r", "running: a=success b=running")
		g.succeedAll()
		g.equal(g.announced(), "task.failed(a#1) dag_run.failed task.succeeded(b#1) dag_run.succeeded")
		g.equal(g.usage("default_pool").Running, 0)
	})
}

func TestCancelLetsTeardownsRunUnlessRepeated(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "s is_setup: true", "a upstream: [s]", "b upstream: [a]", "t is_teardown: true, upstream: [s, b]")
		for _, id := range []string{"once", "twice"} {
			g.trigger("d", id)
			g.succeed(id, "s")
			do(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: id}})
			g.want(id, "running: a=failed b=skipped s=success t=none")
			g.failTask(id, "a")
			g.want(id, "running: a=failed b=skipped s=success t=running")
		}
		do(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: "twice"}})
		g.want("twice", "failed: a=failed b=skipped s=success t=failed")
		g.succeed("once", "t")
		g.want("once", "failed: a=failed b=skipped s=success t=success")
		refused(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: "once"}}, refusal.ErrConflict, "already ended")
	})
}

func TestDagrunTimeout(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "dagrun_timeout: 1h", "a", "b upstream: [a]")
		g.trigger("d", "r")
		g.pass(time.Hour)
		g.want("r", "failed: a=skipped b=skipped")
		g.equal(g.launch("r", "a").stopped, "the run took longer than its dagrun_timeout of 1h0m0s")
	})
}

func TestDeletingARunOrADAG(t *testing.T) {
	story(t, func(g *rig) {
		g.slots = 1
		g.upload("d", "", "a")
		g.trigger("d", "first")
		g.trigger("d", "second")
		refused(g, core.DeleteDAG{DagID: "d"}, refusal.ErrConflict, `cancel run "first"`)
		do(g, core.DeleteRun{RunKey: core.RunKey{DagID: "d", RunID: "first"}})
		g.want("second", "running: a=scheduled")
		g.failTask("first", "a")
		g.succeed("second", "a")
		do(g, core.DeleteDAG{DagID: "d"})
		g.equal(len(rows[record.Attempt](g, "id", ""))+g.loop.core.Size().DAGs+g.loop.core.Size().Attempts, 0)
	})
}

func TestMappingOverAnXCom(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "list", "each upstream: [list], expand: {env: {xcom: list}}", "sum upstream: [each]")
		for _, id := range []string{"r", "empty", "text"} {
			g.trigger("d", id)
		}
		g.succeed("empty", "list", "[]")
		g.want("empty", "success: each=skipped list=success sum=skipped")
		g.succeed("text", "list", `"abc"`)
		g.want("text", "failed: each=upstream_failed list=failed sum=upstream_failed")

		g.succeed("r", "list", "[1, 2, 3]")
		first := g.launch("r", "each[2]")
		g.equal(first.ExpandedCount, 3)
		g.succeedAll()
		do(g, core.Clear{Selection: core.Selection{DagID: "d", RunID: "r", TaskIDs: []string{"each"}, MapIndexes: []int{1}}, ResetRuns: true})
		g.want("r", "running: each[0]=success each[1]=running each[2]=success list=success sum=success")
		g.succeedAll()
		do(g, core.Clear{Selection: core.Selection{DagID: "d", RunID: "r"}, ResetRuns: true})
		g.succeed("r", "list", "[1]")
		g.want("r", "running: each[0]=running each[1]=removed each[2]=removed list=success sum=none")
		again := g.launch("r", "each[0]")
		g.equal([]any{again.ExpandedCount, again.Expansion == first.Expansion}, []any{1, false})
	})
}

func TestAWaitHoldsNoSlotAndIsWokenByWhatItWatches(t *testing.T) {
	story(t, func(g *rig) {
		g.slots = 1
		g.upload("waiter", "", "sensor")
		g.upload("other", "", "a")
		g.trigger("waiter", "w")
		first := g.launch("w", "sensor")
		g.report(first, protocol.Result{Status: protocol.Waiting, Wait: &protocol.Wait{
			Until: g.now.Add(time.Hour), Memo: json.RawMessage("7"), Reason: "waiting for other",
			Watch: &protocol.Watch{DagID: "other", RunID: "o", TaskIDs: []string{"a"}, AllowedStates: []string{"success"}},
		}})
		g.crash()
		g.trigger("other", "o")
		g.explains("w", "sensor", "waiting for other")
		g.succeed("o", "a")
		second := g.launch("w", "sensor")
		g.equal([]any{second.AttemptID, second.Round, second.TryNumber, string(second.Memo)}, []any{first.AttemptID, 2, 1, "7"})
		g.equal(g.loop.core.Size().Watches, 0)
	})
}

func TestATaskTriggersOnceUntilItIsCleared(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("parent", "", "a retries: 1, retry_delay: 0")
		g.upload("child", "", "x operator: empty")
		g.trigger("parent", "r")
		ask := func(request protocol.TriggerRequest) core.TriggerFromTask {
			request.DagID = "child"
			return core.TriggerFromTask{Ref: g.launch("r", "a").Ref, Request: request}
		}
		restart := func() {
			do(g, core.Clear{Selection: core.Selection{DagID: "parent"}})
			g.failTask("r", "a")
		}
		first := do(g, ask(protocol.TriggerRequest{}))
		g.crash()
		g.equal(do(g, ask(protocol.TriggerRequest{})).RunID, first.RunID)
		restart()
		refused(g, ask(protocol.TriggerRequest{RunID: first.RunID}), refusal.ErrExists, "already has")
		for range 2 {
			do(g, ask(protocol.TriggerRequest{RunID: first.RunID, Reset: true}))
		}
		g.equal(rows[record.TaskInstance](g, "task_id", "task_id = 'x'")[0].TryNumber, 2)
		restart()
		do(g, ask(protocol.TriggerRequest{}))
		g.equal(len(rows[record.Run](g, "id", "dag_id = 'child'")), 2)

		keyed := core.Trigger{DagID: "child", IdempotencyKey: "a client's", RequestHash: "its body"}
		theirs := do(g, keyed).Run
		restart()
		do(g, ask(protocol.TriggerRequest{RunID: theirs.RunID, Reset: true}))
		g.equal(do(g, keyed).Run.RunID, theirs.RunID)
	})
}

func TestDatasetEventsStartOneRunEach(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("producer", "", "a outlets: [s3://a]")
		g.upload("consumer", "max_active_runs: 1, schedule: {datasets: {all: [s3://a, {any: [s3://b, s3://c]}]}}", "x")
		consumed := func() (counts []int) {
			for _, run := range rows[record.Run](g, "id", "dag_id = 'consumer'") {
				counts = append(counts, len(rows[record.ConsumedEvent](g, "event_id", "run_pk = ?", run.ID)))
			}
			return counts
		}
		g.trigger("producer", "p")
		g.succeed("p", "a")
		g.crash()
		g.equal(consumed(), []int{})
		for _, uri := range []string{"s3://c", "s3://a", "s3://a", "s3://b"} {
			do(g, core.AddDatasetEvent{URI: uri})
		}
		g.equal(consumed(), []int{2})
		g.succeedAll()
		g.equal(consumed(), []int{2, 3})
		do(g, core.AddDatasetEvent{URI: "s3://a"})
		g.equal(do(g, core.DeleteQueuedEvents{URI: "s3://b"}), 0)
		g.equal(do(g, core.DeleteQueuedEvents{DagIDs: []string{"consumer"}}), 1)
		refused(g, core.AddDatasetEvent{URI: "s3://nobody"}, refusal.ErrNotFound, "no DAG names")
	})
}

func TestADatasetRunCoversTheIntervalsOfItsProducers(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("daily", "schedule: '@daily'", "a outlets: [s3://a]")
		g.upload("consumer", "schedule: {datasets: [s3://a]}", "x")
		g.succeedAll()
		g.pass(time.Minute)
		event := do(g, core.AddDatasetEvent{URI: "s3://a"})
		produced, runs := rows[record.Run](g, "id", "dag_id = 'daily'")[0], rows[record.Run](g, "id", "dag_id = 'consumer'")
		g.equal(len(runs), 2)
		g.equal(*runs[0].DataIntervalStart, *produced.DataIntervalStart)
		g.equal(runs[0].DataIntervalEnd.Sub(*runs[0].DataIntervalStart), 24*time.Hour)
		g.equal(runs[0].LogicalDate.Before(*produced.DataIntervalEnd), false)
		g.equal(runs[1].DataIntervalStart.Equal(event.CreatedAt) && runs[1].DataIntervalEnd.Equal(event.CreatedAt), true)
	})
}

func TestATaskKeepsItsTriesWhenVersionsMapAndUnmapIt(t *testing.T) {
	story(t, func(g *rig) {
		rerun := func(tasks ...string) {
			g.upload("d", "", append(tasks, "list")...)
			do(g, core.Clear{Selection: core.Selection{DagID: "d"}, ResetRuns: true})
			g.succeed("r", "list", "[1]")
			g.succeedAll()
		}
		g.upload("d", "", "a", "list")
		g.trigger("d", "r")
		g.succeedAll()
		rerun("a expand: {cwd: {xcom: list}}")
		g.want("r", "success: a=removed a[0]=success list=success")
		rerun()
		rerun("a expand: {cwd: {xcom: list}}")
		g.want("r", "success: a=removed a[0]=success list=success")
		rerun("a")
		g.want("r", "success: a=success a[0]=removed list=success")
		g.equal(rows[record.TaskInstance](g, "map_index", "task_id = 'a'")[0].TryNumber, 2)
	})
}
