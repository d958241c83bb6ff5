package scheduler

import (
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

func named(runID string, taskIDs ...string) core.Selection {
	return core.Selection{DagID: "d", RunID: runID, TaskIDs: taskIDs}
}

func (g *rig) clearFailed(runID string) {
	g.t.Helper()
	do(g, core.Clear{Selection: named(runID), OnlyFailed: true, ResetRuns: true})
}

func TestARunIsNeverGreenOverACancelledTask(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a", "b upstream: [a]", "c upstream: [b], trigger_rule: none_failed")
		g.trigger("d", "r")
		do(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: "r"}})
		g.failTask("r", "a")
		do(g, core.Clear{Selection: named("r", "a"), ResetRuns: true})
		g.succeed("r", "a")
		g.want("r", "failed: a=success b=skipped c=skipped")
		g.equal(g.run("r").Error, "the run was stopped before these tasks could do their work: b, c")

		// Its rule would let a skipped b pass.
		do(g, core.Clear{Selection: named("r", "c"), ResetRuns: true})
		do(g, core.MarkRun{RunKey: core.RunKey{DagID: "d", RunID: "r"}, State: record.Queued})
		g.crash()
		g.want("r", "failed: a=success b=skipped c=skipped")

		do(g, core.MarkTasks{Selection: named("r", "b"), State: record.Skipped})
		g.succeed("r", "c")
		g.want("r", "success: a=success b=skipped c=success")
	})
}

func TestClearingFailedTasksLeavesRealSkipsAlone(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "quiet", "after upstream: [quiet]", "a")
		g.trigger("d", "r")
		g.report(g.launch("r", "quiet"), protocol.Result{Status: protocol.Skipped})
		do(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: "r"}})
		g.failTask("r", "a")
		g.clearFailed("r")
		g.want("r", "running: a=running after=skipped quiet=skipped")
	})
}

func TestATeardownWaitsForAllTheWorkInItsScope(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "s is_setup: true", "quick upstream: [s]", "slow upstream: [s]", "join upstream: [quick, slow]",
			"t is_teardown: true, upstream: [s, join]")
		g.trigger("d", "r")
		g.succeed("r", "s")
		g.failTask("r", "quick")
		g.want("r", "running: join=upstream_failed quick=failed s=success slow=running t=none")
		g.explains("r", "t", "waits for slow (running)")
		do(g, core.MarkTasks{Selection: named("r", "slow"), State: record.Failed})
		g.explains("r", "t", "processes of a stopped task")
		g.failTask("r", "slow")
		g.succeed("r", "t")

		// What the teardown has removed is set up again.
		g.clearFailed("r")
		g.want("r", "running: join=none quick=none s=running slow=none t=none")
		g.succeedAll()
		g.want("r", "success: join=success quick=success s=success slow=success t=success")
	})
}

func TestInAMappedGroupOnlyTheFailedIndexIsSetUpAgain(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "task_groups: [{group_id: g, prefix_group_id: false, expand: {n: [1, 2]}}]",
			"s group: g, is_setup: true", "a group: g, upstream: [s]", "t group: g, is_teardown: true, upstream: [s, a]")
		g.trigger("d", "r")
		g.succeed("r", "s[1]")
		g.failTask("r", "a[1]")
		g.succeedAll()
		g.clearFailed("r")
		g.want("r", "running: a[0]=success a[1]=none s[0]=success s[1]=running t[0]=success t[1]=none")
	})
}

func TestAfterATimeoutTeardownsGetTheTimeoutAgain(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "dagrun_timeout: 1h", "s is_setup: true", "a upstream: [s]", "t is_teardown: true, upstream: [s, a]")
		g.trigger("d", "hung")
		g.trigger("d", "resumed")
		g.succeed("hung", "s")
		g.succeed("resumed", "s")
		g.pass(time.Hour)
		g.failTask("hung", "a")
		g.want("hung", "running: a=skipped s=success t=running")

		g.pass(time.Minute)
		g.clearFailed("resumed")
		g.failTask("resumed", "a")
		g.pass(59 * time.Minute)
		g.want("hung", "failed: a=skipped s=success t=skipped")
		g.want("resumed", "running: a=running s=success t=none")
	})
}

func TestAStoppedRunKeepsItsPlaceUntilItsProcessesExit(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "max_active_runs: 1", "a")
		g.trigger("d", "first")
		g.trigger("d", "second")
		do(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: "first"}})
		g.want("first", "failed: a=failed")
		g.want("second", "queued: a=none")
		g.failTask("first", "a")
		g.want("second", "running: a=running")
	})
}

func TestFailFastWaitsForRetriesAndSparesTeardownsAndSiblings(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "fail_fast: true", "s is_setup: true", "each upstream: [s], expand: {cwd: [a, b]}, retries: 1, retry_delay: 0",
			"other", "later upstream: [other]", "t is_teardown: true, upstream: [s, each]")
		g.trigger("d", "r")
		g.succeed("r", "s")
		g.failTask("r", "each[0]")
		g.want("r", "running: each[0]=running each[1]=running later=none other=running s=success t=none")
		g.failTask("r", "each[0]")
		g.want("r", "running: each[0]=failed each[1]=running later=skipped other=failed s=success t=none")
		g.succeedAll()
		g.want("r", "failed: each[0]=failed each[1]=success later=skipped other=failed s=success t=success")
	})
}

func TestANewVersionsLimitsHoldForWorkUnderWay(t *testing.T) {
	for name, limits := range map[string][2]string{
		"lowered in a run": {"max_active_tis_per_dagrun: 4", "max_active_tis_per_dagrun: 1"},
		"added in a run":   {"", "max_active_tis_per_dagrun: 1"},
		"added in the DAG": {"", "max_active_tis_per_dag: 1"},
	} {
		t.Run(name, func(t *testing.T) {
			story(t, func(g *rig) {
				const each = "each expand: {cwd: [a, b, c]}, "
				g.upload("d", "", each+limits[0])
				g.trigger("d", "r")
				g.upload("d", "", each+limits[1])
				selection := named("r", "each")
				selection.MapIndexes = []int{0, 1}
				do(g, core.Clear{Selection: selection})
				g.failTask("r", "each[0]")
				g.failTask("r", "each[1]")
				g.want("r", "running: each[0]=scheduled each[1]=scheduled each[2]=running")
				g.succeed("r", "each[2]")
				g.want("r", "running: each[0]=running each[1]=scheduled each[2]=success")
			})
		})
	}
}

func TestOtherRunsTakeAStoppedTaskAsFailed(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "extract", "load upstream: [extract], depends_on_past: true")
		g.upload("waiter", "", "sense")
		g.trigger("d", "first")
		g.trigger("waiter", "w")
		watch := protocol.Watch{DagID: "d", RunID: "first", TaskIDs: []string{"load"}, AllowedStates: []string{"success", "skipped"}}
		g.report(g.launch("w", "sense"), protocol.Result{Status: protocol.Waiting, Wait: &protocol.Wait{Until: g.now.Add(day), Watch: &watch}})
		do(g, core.CancelRun{RunKey: core.RunKey{DagID: "d", RunID: "first"}})
		g.trigger("d", "second")
		g.succeed("second", "extract")
		g.want("second", "running: extract=success load=none")
		g.explains("second", "load", "stopped with its run")
		g.want("w", "running: sense=up_for_reschedule")

		do(g, core.MarkTasks{Selection: core.Selection{DagID: "d", RunID: "first", TaskIDs: []string{"load"}}, State: record.Skipped})
		g.want("second", "running: extract=success load=running")
		g.want("w", "running: sense=running")
	})
}
