package scheduler

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

func many(count int, fields string) []string {
	tasks := make([]string, count)
	for i := range tasks {
		tasks[i] = fmt.Sprintf("t%d %s", i, fields)
	}
	return tasks
}

func TestEachLimitHoldsAndSaysSo(t *testing.T) {
	for limit, c := range map[string]struct {
		dag, task string
		slots     int
		running   int
	}{
		"parallelism":               {slots: 3, running: 3},
		"max_active_tasks":          {dag: "max_active_tasks: 4", running: 4},
		"max_active_runs":           {dag: "max_active_runs: 1", running: 3},
		"max_active_tis_per_dag":    {task: "max_active_tis_per_dag: 2", running: 2},
		"max_active_tis_per_dagrun": {task: "max_active_tis_per_dagrun: 2", running: 4},
		"pool five":                 {task: "pool: five, pool_slots: 2", running: 2},
	} {
		t.Run(limit, func(t *testing.T) {
			story(t, func(g *rig) {
				if c.slots > 0 {
					g.slots = c.slots
				}
				do(g, core.CreatePool{Pool: record.Pool{Name: "five", Slots: 5}})
				g.upload("d", c.dag, "a expand: {cwd: [x, y, z]}, "+c.task)
				g.trigger("d", "first")
				g.trigger("d", "second")
				g.loop = nil // What is running must count again after a load.
				g.rest()
				g.equal(len(g.launches), c.running)
				reasons := do(g, core.Explain{RunKey: core.RunKey{DagID: "d", RunID: "second"}, TaskID: "a", MapIndex: 2})
				g.equal(len(reasons) == 1 && strings.Contains(reasons[0].Text, limit), true)
				g.succeedAll()
				g.equal(g.runs("d", "Jan"), "Mar=success Mar=success")
			})
		})
	}
}

func TestAFullPoolDoesNotDelayAnother(t *testing.T) {
	story(t, func(g *rig) {
		do(g, core.CreatePool{Pool: record.Pool{Name: "small", Slots: 2}})
		do(g, core.CreatePool{Pool: record.Pool{Name: "idle", Slots: 8}})
		g.upload("busy", "", many(1000, "pool: small, priority_weight: 1000")...)
		g.upload("modest", "", many(3, "pool: idle")...)
		g.trigger("busy", "b")
		g.trigger("modest", "m")
		g.want("m", "running: t0=running t1=running t2=running")
		g.equal(g.usage("small"), models.PoolUsage{Running: 2, Scheduled: 998})
		do(g, core.UpdatePool{Name: "small", Slots: new(5)})
		g.equal(len(g.launches), 8)
	})
}

func TestPriorityOrdersTheLine(t *testing.T) {
	story(t, func(g *rig) {
		g.slots = 1
		g.upload("d", "", "low", "high priority_weight: 5", "root", "child upstream: [root], priority_weight: 2")
		var order []string
		g.onStart = func(l *launch) { order = append(order, l.TaskID) }
		g.trigger("d", "r")
		g.succeedAll()
		g.equal(order, []string{"high", "root", "child", "low"})
	})
}

func TestAPausedDAGStartsNothing(t *testing.T) {
	story(t, func(g *rig) {
		g.slots = 1
		g.upload("d", "", "a", "b")
		g.trigger("d", "running")
		do(g, core.SetPaused{DagIDs: []string{"d"}, Paused: true})
		g.trigger("d", "queued")
		g.succeed("running", "a")
		g.want("running", "running: a=success b=scheduled")
		g.want("queued", "queued: a=none b=none")
		g.explains("running", "b", "is paused")
		do(g, core.SetPaused{DagIDs: []string{"d"}, Paused: false})
		g.succeedAll()
		g.equal(g.runs("d", "Jan"), "Mar=success Mar=success")
	})
}

func TestARunInTheFutureWaitsWithoutHoldingOthers(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "max_active_runs: 1", "a operator: empty")
		do(g, core.Trigger{DagID: "d", RunID: "later", LogicalDate: new(at("2026-03-02"))})
		g.trigger("d", "now")
		g.equal(g.runs("d", "02"), "01=success 02=queued")
		g.explains("later", "a", "in the future")
		g.pass(12 * time.Hour)
		g.equal(g.runs("d", "02"), "01=success 02=success")
	})
}

func TestDependsOnPast(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "", "a wait_for_downstream: true", "b upstream: [a]", "p depends_on_past: true")
		for _, id := range []string{"1", "2", "3"} {
			g.trigger("d", id)
		}
		g.succeed("1", "a")
		g.failTask("1", "p")
		g.want("2", "running: a=none b=none p=none")
		g.explains("2", "a", "wait_for_downstream waits for task b of the previous run, 1")
		g.succeed("1", "b")
		g.want("2", "running: a=running b=none p=none")
		do(g, core.MarkTasks{Selection: core.Selection{DagID: "d", RunID: "1", TaskIDs: []string{"p"}}, State: record.Success})
		g.want("2", "running: a=running b=none p=running")
		g.want("3", "running: a=none b=none p=none")
		do(g, core.DeleteRun{RunKey: core.RunKey{DagID: "d", RunID: "2"}})
		g.want("3", "running: a=running b=none p=running")
	})
}

func TestARunGivesWayToTheEarlierOneThatItWaitsFor(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "max_active_runs: 2", "free", "load depends_on_past: true")
		g.trigger("d", "1")
		g.failTask("1", "load")
		g.succeedAll()
		g.trigger("d", "2")
		g.trigger("d", "3")
		g.trigger("d", "4")
		do(g, core.Clear{Selection: core.Selection{DagID: "d", RunID: "1"}, OnlyFailed: true, ResetRuns: true})
		g.want("1", "queued: free=success load=none")
		g.succeed("2", "free")
		g.want("1", "running: free=success load=running")
		g.want("2", "queued: free=success load=none")
		for _, id := range []string{"1", "2", "3"} {
			g.succeed(id, "load")
		}
		g.succeedAll()
		g.want("4", "success: free=success load=success")
	})
}

func TestConsecutiveFailuresPauseTheDAG(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "max_consecutive_failed_dag_runs: 2", "a")
		for i, fails := range []bool{true, false, true, true} {
			g.equal(rows[record.DAG](g, "dag_id", "")[0].IsPaused, false)
			g.trigger("d", fmt.Sprint(i))
			if fails {
				g.failTask(fmt.Sprint(i), "a")
			}
			g.succeedAll()
		}
		g.equal(rows[record.DAG](g, "dag_id", "")[0].IsPaused, true)
		g.equal(rows[record.EventLog](g, "id", "")[0].Event, "paused")
	})
}

func TestTriggersThatAreRefused(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "params: {n: 1}, params_schema: {n: {type: integer}}", "a operator: empty")
		first := core.Trigger{DagID: "d", RunID: "r", LogicalDate: new(at("2026-01-01")), IdempotencyKey: "k", RequestHash: "h"}
		do(g, first)
		g.equal(do(g, first).Repeated, true)
		refused(g, core.Trigger{DagID: "d", IdempotencyKey: "k", RequestHash: "other"}, refusal.ErrUnprocessable, "another body")
		refused(g, core.Trigger{DagID: "d", RunID: "r"}, refusal.ErrExists, "dag_run_id")
		refused(g, core.Trigger{DagID: "d", LogicalDate: first.LogicalDate}, refusal.ErrExists, "logical_date")
		refused(g, core.Trigger{DagID: "d", RunID: "a/b"}, refusal.ErrInvalid, "not allowed")
		refused(g, core.Trigger{DagID: "d", RunID: "scheduled__x"}, refusal.ErrInvalid, "kept for scheduled")
		refused(g, core.Trigger{DagID: "d", Conf: `{"n": "one"}`}, refusal.ErrInvalid, `param "n"`)
		refused(g, core.Trigger{DagID: "d", LogicalDate: new(at("0001-01-01"))}, refusal.ErrInvalid, "out of range")
		refused(g, core.Trigger{DagID: "d", IntervalStart: &g.now}, refusal.ErrInvalid, "go together")
		refused(g, core.Trigger{DagID: "nobody"}, refusal.ErrNotFound, "does not exist")
		g.equal(len(rows[record.Run](g, "id", "")), 1)
	})
}
