package scheduler

import (
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

const day = 24 * time.Hour

func TestAPauseOrANewScheduleReplaysNothing(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "schedule: '*/5 * * * *', start_date: 2020-01-01", "a operator: empty")
		g.equal(g.runs("d", "15:04"), "11:55=success")
		do(g, core.SetPaused{DagIDs: []string{"d"}, Paused: true})
		g.pass(23 * time.Minute)
		do(g, core.SetPaused{DagIDs: []string{"d"}, Paused: false})
		g.equal(g.runs("d", "15:04"), "11:55=success 12:15=success")
		g.upload("d", "schedule: '* * * * *', start_date: 2020-01-01", "a operator: empty")
		g.equal(g.runs("d", "15:04"), "11:55=success 12:15=success 12:22=success")
		g.trigger("d", "manual")
		g.equal(*rows[record.DAG](g, "dag_id", "")[0].NextIntervalEnd, at("2026-03-01T12:24:00Z"))
		g.pass(29 * time.Second)
		g.equal(len(rows[record.Run](g, "id", "")), 4)
		g.pass(time.Second)
		g.want("scheduled__2026-03-01T12:23:00+00:00", "success: a=success")
	})
}

func TestCatchUpAcrossBothClockChanges(t *testing.T) {
	story(t, func(g *rig) {
		g.now = at("2026-11-05")
		g.upload("d", "schedule: '0 6,10 * * *', timezone: America/New_York, start_date: 2026-03-05, catchup: true", "a operator: empty")
		g.crash()
		g.pass(2 * day)
		zone, err := time.LoadLocation("America/New_York")
		check(g.t, err)
		runs := rows[record.Run](g, "id", "")
		g.equal(runs[len(runs)-1].DataIntervalEnd.In(zone), time.Date(2026, 11, 6, 10, 0, 0, 0, zone))
		for i, run := range runs {
			g.equal(run.LogicalDate.In(zone), time.Date(2026, 3, 5+i/2, 6+4*(i%2), 0, 0, 0, zone))
		}
	})
}

func TestCatchUpCreatesOnlyWhatMaxActiveRunsAdmits(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "schedule: '* * * * *', start_date: 2016-01-01, catchup: true, max_active_runs: 2", "a")
		do(g, core.Trigger{DagID: "d", RunID: "by_hand", LogicalDate: new(at("2016-01-01T00:03:00Z"))})
		g.equal(g.runs("d", "04"), "00=running 01=running 03=queued")
		for _, id := range []string{"scheduled__2016-01-01T00:00:00+00:00", "scheduled__2016-01-01T00:01:00+00:00", "by_hand"} {
			g.succeed(id, "a")
		}
		g.equal(g.runs("d", "04"), "00=success 01=success 02=running 03=success 04=running")
		do(g, core.DeleteRun{RunKey: core.RunKey{DagID: "d", RunID: "scheduled__2016-01-01T00:04:00+00:00"}})
		g.equal(g.runs("d", "04"), "00=success 01=success 02=running 03=success 05=running")
	})
}

func TestADryRunCountsTheCatchUp(t *testing.T) {
	story(t, func(g *rig) {
		u := g.compile(document("d", "schedule: '@daily', start_date: 2026-02-01, catchup: true", "a"))
		outcome := do(g, core.Upload{Bundle: "default", DAGs: []core.UploadedDAG{u}, DryRun: true}).DAGs[0]
		g.equal([]any{outcome.Version, outcome.CatchupRuns, len(outcome.NextRuns), outcome.NextRuns[4].Start}, []any{1, 28, 5, at("2026-02-05")})
		g.equal(len(rows[record.DAG](g, "dag_id", "")), 0)
	})
}

func backfillOf(reprocess string) core.CreateBackfill {
	return core.CreateBackfill{Backfill: record.Backfill{
		DagID: "d", FromDate: at("2026-02-01"), ToDate: at("2026-02-04"), MaxActiveRuns: 2, Reprocess: reprocess,
	}}
}

func (g *rig) backfillState() string { return rows[record.Backfill](g, "id DESC", "")[0].State }

func TestABackfillSurvivesAPauseAndARestart(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("d", "schedule: '@daily', start_date: 2027-01-01, max_active_runs: 1", "a retries: 1, retry_delay: 0")
		command := backfillOf(record.ReprocessNone)
		command.Backfill.Backwards, command.Backfill.Conf = true, `{"n":1}`
		id := do(g, command).Backfill.ID
		g.equal(g.runs("d", "02"), "03=running 04=running")
		g.equal(string(g.launches[0].Run.Conf), `{"n":1}`)
		refused(g, command, refusal.ErrConflict, "has not ended")
		do(g, core.SetBackfillState{ID: id, State: record.BackfillPaused})
		g.crash()
		g.succeedAll()
		g.equal(g.runs("d", "02"), "03=success 04=success")
		do(g, core.SetBackfillState{ID: id, State: record.BackfillRunning})
		g.failTask("backfill__2026-02-01T00:00:00+00:00", "a")
		g.failTask("backfill__2026-02-01T00:00:00+00:00", "a")
		g.equal(g.backfillState(), record.BackfillRunning)
		g.succeedAll()
		g.equal(g.runs("d", "02")+" "+g.backfillState(), "01=failed 02=success 03=success 04=success completed")

		preview := backfillOf(record.ReprocessFailed)
		preview.DryRun, preview.Backfill.FromDate = true, at("2026-01-31")
		plan := do(g, preview).Runs
		g.equal([]string{plan[0].Action, plan[1].Action, plan[2].Action}, []string{"create", "reprocess", "skip"})
		do(g, backfillOf(record.ReprocessFailed))
		g.equal(g.runs("d", "02"), "01=running 02=success 03=success 04=success")
		g.succeedAll()

		id = do(g, backfillOf(record.ReprocessAll)).Backfill.ID
		do(g, core.SetBackfillState{ID: id, State: record.BackfillCancelled})
		g.succeedAll()
		g.equal(g.runs("d", "02")+" "+g.backfillState(), "01=failed 02=failed 03=success 04=success cancelled")
		refused(g, core.SetBackfillState{ID: id, State: record.BackfillRunning}, refusal.ErrConflict, "already cancelled")
	})
}

func TestABackfillGivesWayToScheduledRuns(t *testing.T) {
	story(t, func(g *rig) {
		g.slots = 1
		g.upload("d", "schedule: '@daily', start_date: 2026-03-01, max_active_runs: 1", "a")
		do(g, backfillOf(record.ReprocessNone))
		g.pass(day)
		g.succeed("backfill__2026-02-01T00:00:00+00:00", "a")
		g.want("scheduled__2026-03-01T00:00:00+00:00", "running: a=running")
	})
}

func TestBackfillsThatAreRefused(t *testing.T) {
	story(t, func(g *rig) {
		command := backfillOf(record.ReprocessNone)
		g.upload("d", "", "a")
		refused(g, command, refusal.ErrInvalid, "no time schedule")
		g.upload("d", "schedule: '* * * * *', start_date: 2027-01-01", "a depends_on_past: true")
		command.Backfill.FromDate = at("2020-01-01")
		refused(g, command, refusal.ErrInvalid, "more than 100000 intervals")
		command.Backfill.FromDate, command.Backfill.ToDate = at("2026-04-01"), at("2026-04-02")
		refused(g, command, refusal.ErrInvalid, "no complete interval")
		command.Backfill.Backwards = true
		refused(g, command, refusal.ErrInvalid, "depends_on_past")
	})
}

func TestValuesAtTheEdgeOfTheirColumnsStopNothing(t *testing.T) {
	story(t, func(g *rig) {
		g.upload("never", "schedule: '@daily', start_date: 9999-12-31", "a")
		g.upload("d", "schedule: '@daily', start_date: 2026-02-28", "a retries: 2147483647")
		g.succeedAll()
		do(g, core.CreateBackfill{Backfill: record.Backfill{
			DagID: "d", FromDate: at("2026-02-28"), ToDate: at("2026-02-28"), Reprocess: record.ReprocessAll, MaxActiveRuns: 1,
		}})
		g.equal(len(g.launches), 1)
		g.succeedAll()
		g.crash()
		g.equal(g.runs("d", "01-02")+g.runs("never", "01-02"), "02-28=success")
	})
}
