package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

const (
	backfillColumns = "id dag_id state from_date to_date progress"
	backfillPoll    = 500 * time.Millisecond
)

func backfillCommand() *cobra.Command {
	var dates dateRange
	var conf string
	var maxActive int
	var backwards, dryRun, reset, rerunFailed, detach bool
	var maxOutage time.Duration
	cmd := remote("backfill DAG_ID", "Run a range of past intervals, and exit with 0 only if none fails", func(c *call) (err error) {
		if dates.start.at == nil && dates.end.at == nil {
			return misuse("name the range with --start-date and --end-date; one of them alone is a single date")
		}
		request := api.BackfillRequest{
			DagID: c.args[0], FromDate: *cmp.Or(dates.start.at, dates.end.at), ToDate: *cmp.Or(dates.end.at, dates.start.at),
			MaxActiveRuns: unlessZero(maxActive), RunBackwards: &backwards,
		}
		request.DagRunConf, err = c.parseConf(conf)
		if err != nil {
			return err
		}
		if reset {
			request.ReprocessBehavior = new(api.ReprocessBehaviorAll)
		} else if rerunFailed {
			request.ReprocessBehavior = new(api.ReprocessBehaviorFailed)
		}
		if cmp.Or(dates.end, dates.start).dayOnly {
			c.noteRestOfDay(request)
		}
		if dryRun {
			return c.showPlan(request)
		}
		if reset {
			const question = "Clear every run of %s from %s to %s, and run it again?"
			if err := c.confirm(question, request.DagID, request.FromDate, request.ToDate); err != nil {
				return err
			}
		}
		backfill, err := c.api.StartBackfill(c.ctx, request)
		if err != nil {
			return err
		}
		if detach {
			return c.show([]api.Backfill{*backfill}, backfillColumns)
		}
		return c.awaitBackfill(backfill, maxOutage)
	})
	cmd.Example = "  baram dags backfill sales_etl -s 2026-01-01 -e 2026-01-08"
	dates.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&conf, "conf", "c", "", confUsage)
	flags.BoolVarP(&backwards, "run-backwards", "B", false, "start with the latest date")
	flags.BoolVarP(&dryRun, "dry-run", "n", false, "list the dates, and start nothing")
	flags.BoolVar(&reset, "reset-dagruns", false, "also run again the dates that have a run")
	flags.BoolVar(&rerunFailed, "rerun-failed-tasks", false, "also run again the dates whose run failed")
	flags.IntVar(&maxActive, "max-active-runs", 0, "how many runs go at once (default 10)")
	flags.BoolVar(&detach, "no-wait", false, "start it and return")
	addOutageFlag(cmd, &maxOutage)
	return addOutputFlag(addYesFlag(cmd))
}

// noteRestOfDay tells of the dates that a range leaves out by ending at its last day's midnight, as Airflow's does.
func (c *call) noteRestOfDay(request api.BackfillRequest) {
	midnight := request.ToDate.Time
	request.FromDate.Time, request.ToDate.Time = midnight.Add(time.Second), midnight.Add(24*time.Hour-time.Second)
	// What is wrong with the request is reported for the range that was asked for.
	if plan, err := c.api.PlanBackfill(c.ctx, request); err == nil && plan.TotalEntries > 0 {
		c.say("The range ends at 00:00 UTC, which leaves out %s later that day. To include the whole day, pass --end-date %sT23:59:59.",
			count(plan.TotalEntries, "run"), midnight.Format(time.DateOnly))
	}
}

func (c *call) showPlan(request api.BackfillRequest) error {
	plan, err := c.api.PlanBackfill(c.ctx, request)
	if err != nil {
		return err
	}
	if plan.TotalEntries > len(plan.Runs) {
		c.say("These are the first %d of %d dates.", len(plan.Runs), plan.TotalEntries)
	}
	return c.show(plan.Runs, "logical_date action state")
}

func (c *call) awaitBackfill(backfill *api.Backfill, maxOutage time.Duration) error {
	id := backfill.ID
	backfill, err := c.followBackfill(backfill, maxOutage)
	if err != nil && c.ctx.Err() != nil {
		return fmt.Errorf("interrupted, but the backfill goes on; stop it with baram backfills cancel %d", id)
	}
	if err == nil {
		err = c.show([]api.Backfill{*backfill}, backfillColumns)
	}
	switch {
	case err != nil:
		return err
	case backfill.State == api.BackfillStateCancelled:
		return fmt.Errorf("the backfill %d was cancelled", id)
	case backfill.Progress.Failed > 0:
		return fmt.Errorf("%s failed, now or before; see baram dags list-runs %s --state failed, and try again with --rerun-failed-tasks",
			count(backfill.Progress.Failed, "run"), backfill.DagID)
	case backfill.Progress.Skipped > 0:
		c.say(
			"%s had a run already; --rerun-failed-tasks or --reset-dagruns runs such dates again.",
			count(backfill.Progress.Skipped, "date"),
		)
	}
	return nil
}

func (c *call) followBackfill(backfill *api.Backfill, maxOutage time.Duration) (*api.Backfill, error) {
	display := newMeter(c.cmd.ErrOrStderr())
	defer display.update("")
	c.bePatient(display.line, maxOutage)
	display.line("Waiting for the backfill %d of %s", backfill.ID, backfill.DagID)
	if dag, err := c.api.GetDag(c.ctx, backfill.DagID, nil); err == nil && dag.IsPaused {
		display.line("The DAG is paused.")
	}
	for id, shown := backfill.ID, ""; ; {
		p := backfill.Progress
		status := fmt.Sprintf("%s  %s: %d succeeded, %d failed, %d skipped, %d running",
			bar(p.Success+p.Failed+p.Skipped, p.Total), backfill.State, p.Success, p.Failed, p.Skipped, p.Running)
		over := backfill.State == api.BackfillStateCompleted || backfill.State == api.BackfillStateCancelled
		if display.live && !over {
			display.update(status)
		} else if status != shown {
			display.line("%s", status)
		}
		shown = status
		if over {
			return backfill, nil
		}
		select {
		case <-c.ctx.Done():
		case <-time.After(backfillPoll):
		}
		var err error
		backfill, err = baram.Persist(c.ctx, c.api, func() (*api.Backfill, error) { return c.api.GetBackfill(c.ctx, id) })
		if err != nil {
			return nil, err
		}
	}
}

func backfillsCommand() *cobra.Command {
	change := func(verb, short string, do func(*baram.Client, context.Context, int64) (*api.Backfill, error)) *cobra.Command {
		return listing(verb+" ID", short, backfillColumns, func(c *call) ([]api.Backfill, error) {
			id, err := strconv.ParseInt(c.args[0], 10, 64)
			if err != nil {
				return nil, misuse("ID is a number, as baram backfills list shows them")
			}
			return one(do(c.api, c.ctx, id))
		})
	}
	return group("backfills", "Manage what dags backfill has started",
		listing("list [DAG_ID]", "List backfills", backfillColumns, func(c *call) ([]api.Backfill, error) {
			return collect(func(limit, offset *int) (*api.BackfillCollection, error) {
				return c.api.GetBackfills(c.ctx, &api.GetBackfillsParams{Limit: limit, Offset: offset, DagID: unlessZero(c.arg(0))})
			}, func(body *api.BackfillCollection) ([]api.Backfill, int) { return body.Backfills, body.TotalEntries })
		}),
		change("pause", "Start no more runs of a backfill for now", (*baram.Client).PauseBackfill),
		change("resume", "Resume a paused backfill", (*baram.Client).ResumeBackfill),
		change("cancel", "Cancel a backfill", (*baram.Client).CancelBackfill),
	)
}
