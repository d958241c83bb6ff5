package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

const runColumns = "dag_id run_id=dag_run_id state execution_date start_date end_date"

// findRun returns the run with this id or logical date, or the latest one for "".
func (c *call) findRun(dagID, name string) (*api.DAGRun, error) {
	filter := api.GetDagRunsParams{OrderBy: new("-execution_date"), Limit: new(1)}
	missing := fmt.Errorf("%s has no runs; start one with baram dags trigger %[1]s", dagID)
	if name != "" {
		run, err := c.api.GetDagRun(c.ctx, dagID, name, nil)
		var date api.Time
		if baram.StatusOf(err) != http.StatusNotFound || date.Bind(name) != nil {
			return run, err
		}
		filter.ExecutionDateGte, filter.ExecutionDateLte = &date, &date
		missing = fmt.Errorf("%s has no run with the logical date %s; see baram dags list-runs -d %[1]s", dagID, date)
	}
	found, err := c.api.GetDagRuns(c.ctx, dagID, &filter)
	if err != nil {
		return nil, err
	}
	if len(found.DagRuns) == 0 {
		return nil, missing
	}
	return &found.DagRuns[0], nil
}

func printRunState(c *call) error {
	run, err := c.findRun(c.args[0], c.args[1])
	return c.report(err, "%s", val(run).State)
}

func cancelRun(c *call) ([]api.DAGRun, error) {
	run, err := c.findRun(c.args[0], c.args[1])
	if err != nil {
		return nil, err
	}
	return one(c.api.CancelDagRun(c.ctx, run.DagID, run.DagRunID))
}

func listRunsCommand() *cobra.Command {
	var dagID string
	var state *choiceFlag
	var dates dateRange
	var noBackfill bool
	cmd := listing("list-runs [DAG_ID]", "List runs, the latest first", runColumns, func(c *call) ([]api.DAGRun, error) {
		filter := api.GetDagRunsParams{OrderBy: new("-execution_date"), ExecutionDateGte: dates.start.at, ExecutionDateLte: dates.end.at}
		if state.value != "" {
			filter.State = &[]string{state.value}
		}
		runs, err := collect(func(limit, offset *int) (*api.DAGRunCollection, error) {
			filter.Limit, filter.Offset = limit, offset
			return c.api.GetDagRuns(c.ctx, cmp.Or(c.arg(0), dagID, "~"), &filter)
		}, func(body *api.DAGRunCollection) ([]api.DAGRun, int) { return body.DagRuns, body.TotalEntries })
		return slices.DeleteFunc(runs, func(run api.DAGRun) bool { return noBackfill && run.RunType == api.RunTypeBackfill }), err
	})
	cmd.Flags().StringVarP(&dagID, "dag-id", "d", "", "the DAG, as Airflow 2 names it; without one, every DAG")
	state = addChoice(cmd, "state", "", "only runs in this state", "", "queued", "running", "success", "failed")
	cmd.Flags().BoolVar(&noBackfill, "no-backfill", false, "leave out the runs of backfills")
	dates.addFlags(cmd)
	return cmd
}

func triggerCommand() *cobra.Command {
	var runID, conf, key string
	var date, runAfter timeFlag
	var wait, keepMicroseconds, noDate bool
	var options waitOptions
	cmd := remote("trigger DAG_ID", "Start a run", func(c *call) (err error) {
		body := api.TriggerDAGRun{
			DagRunID:      unlessZero(runID),
			LogicalDate:   date.at,
			RunAfter:      runAfter.at,
			NoLogicalDate: unlessZero(noDate),
		}
		body.Conf, err = c.parseConf(conf)
		if err != nil {
			return err
		}
		if date.at != nil && !keepMicroseconds {
			body.LogicalDate = new(api.At(date.at.Truncate(time.Second)))
		}
		wait = wait || len(options.results) > 0
		if !wait && options.timeout != 0 {
			return misuse("--timeout needs --wait")
		}
		c.api.MaxOutage = 0
		if wait {
			c.bePatient(c.say, options.maxOutage)
		}
		run, err := c.api.Trigger(c.ctx, c.args[0], body, key, options.results...)
		switch {
		case err != nil:
			return err
		case wait:
			return c.awaitRun(run, options)
		case run.WaitingOn != nil:
			c.say("The run is held: %s", *run.WaitingOn)
		}
		return c.show([]api.DAGRun{*run}, runColumns)
	})
	cmd.Example = `  baram dags trigger --conf '{"age": 12}' --wait dag1
  baram dags trigger --result count dag1 | jq .count`
	flags := cmd.Flags()
	flags.StringVarP(&runID, "run-id", "r", "", "the run's id")
	flags.StringVarP(&conf, "conf", "c", "", confUsage)
	flags.VarP(&date, "exec-date", "e", "the logical date (default now)")
	flags.VarP(&date, "logical-date", "l", "Airflow 3's name for --exec-date")
	flags.BoolVar(&noDate, "no-logical-date", false, "give the run no logical date, as Airflow 3 does")
	flags.Var(&runAfter, "run-after", "do not start the run before this time")
	flags.BoolVar(&keepMicroseconds, "no-replace-microseconds", false, "keep the fraction of a second in --exec-date")
	flags.StringVar(&key, "idempotency-key", "", "a second trigger with this `key` gets the first one's run")
	flags.BoolVarP(&wait, "wait", "w", false, "show the run's progress, and exit with 0 only if it succeeds")
	options.addFlags(cmd)
	return addOutputFlag(cmd)
}

func waitCommand() *cobra.Command {
	var options waitOptions
	cmd := remote("wait DAG_ID [RUN]", "Wait for a run, by default the latest, and exit with 0 only if it succeeds", func(c *call) error {
		run, err := c.findRun(c.args[0], c.arg(1))
		if err != nil {
			return err
		}
		return c.awaitRun(run, options)
	})
	options.addFlags(cmd)
	return addOutputFlag(cmd)
}
