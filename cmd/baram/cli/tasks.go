package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

func tasksCommand() *cobra.Command {
	return group("tasks", "Inspect, test, clear and approve tasks",
		taskTestCommand(), clearCommand(), logsCommand(), awaitingCommand(), approveCommand(), rejectCommand(),
		remote("list DAG_ID", "List the tasks of a DAG", func(c *call) error {
			ids, err := c.taskIDs(c.args[0])
			for _, id := range ids {
				c.print("%s", id)
			}
			return err
		}),
		instanceCommand("state DAG_ID TASK_ID RUN", "Print the state of a task in a run", func(c *call, ti *api.TaskInstance) error {
			c.print("%s", cmp.Or(val(ti.State), "None")) // As Airflow prints it.
			return nil
		}),
		instanceCommand("failed-deps DAG_ID TASK_ID RUN", "Say what holds a task back", printDependencies),
		listing("states-for-dag-run DAG_ID RUN", "List the tasks of a run with their states",
			"dag_id execution_date task_id state start_date end_date map_index", func(c *call) ([]api.TaskInstance, error) {
				run, err := c.findRun(c.args[0], c.args[1])
				if err != nil {
					return nil, err
				}
				return c.instances(run.DagID, run.DagRunID)
			}),
	)
}

func (c *call) taskIDs(dagID string) ([]string, error) {
	found, err := c.api.GetTasks(c.ctx, dagID, nil)
	ids := namesOf(val(found).Tasks, func(task api.Task) string { return task.TaskID })
	slices.Sort(ids)
	return ids, err
}

// instanceCommand makes a command whose arguments are a DAG, a task and a run.
func instanceCommand(use, short string, run func(*call, *api.TaskInstance) error) *cobra.Command {
	var mapIndex int
	cmd := remote(use, short, func(c *call) error {
		found, err := c.findRun(c.args[0], c.arg(2))
		if err != nil {
			return err
		}
		var ti *api.TaskInstance
		if mapIndex < 0 {
			ti, err = c.api.GetTaskInstance(c.ctx, found.DagID, found.DagRunID, c.args[1])
		} else {
			ti, err = c.api.GetMappedTaskInstance(c.ctx, found.DagID, found.DagRunID, c.args[1], mapIndex)
		}
		if err != nil {
			return err
		}
		return run(c, ti)
	})
	cmd.Flags().IntVar(&mapIndex, "map-index", -1, "the instance of a mapped task")
	return cmd
}

func printDependencies(c *call, ti *api.TaskInstance) (err error) {
	var found *api.TaskInstanceDependencyCollection
	if ti.MapIndex < 0 {
		found, err = c.api.GetTaskInstanceDependencies(c.ctx, ti.DagID, ti.DagRunID, ti.TaskID)
	} else {
		found, err = c.api.GetMappedTaskInstanceDependencies(c.ctx, ti.DagID, ti.DagRunID, ti.TaskID, ti.MapIndex)
	}
	switch {
	case err != nil:
		return err
	case val(ti.State) == api.TaskStateUpstreamFailed:
		c.print("%s will not run, as a task before it has failed. Clear that one with --downstream.", keyOf(*ti))
	case len(found.Dependencies) == 0:
		c.print("Nothing holds %s back. Its state is %s.", keyOf(*ti), cmp.Or(val(ti.State), api.TaskStateNone))
	}
	for _, dependency := range found.Dependencies {
		c.print("%s: %s", dependency.Name, printable(dependency.Reason))
	}
	return nil
}

func logsCommand() *cobra.Command {
	var try int
	var follow bool
	cmd := instanceCommand(
		"logs DAG_ID TASK_ID [RUN]",
		"Print the log of a task, by default in the latest run",
		func(c *call, ti *api.TaskInstance) error {
			if !follow && ti.TryNumber == 0 {
				return fmt.Errorf("%s has no log in the run %s, as it has not started; --follow waits for it", keyOf(*ti), ti.DagRunID)
			}
			of := baram.Try{
				DagID:    ti.DagID,
				RunID:    ti.DagRunID,
				TaskID:   ti.TaskID,
				MapIndex: &ti.MapIndex,
				Number:   cmp.Or(try, ti.TryNumber, 1),
			}
			if follow {
				c.bePatient(c.say, c.api.MaxOutage)
				if err := c.api.FollowLog(c.ctx, of, c.cmd.OutOrStdout()); c.ctx.Err() == nil {
					return err
				}
				return nil
			}
			log, err := c.api.GetLog(
				c.ctx,
				of.DagID,
				of.RunID,
				of.TaskID,
				of.Number,
				&api.GetLogParams{FullContent: new(true), MapIndex: of.MapIndex},
			)
			if err == nil {
				_, err = io.WriteString(c.cmd.OutOrStdout(), log.Content)
			}
			return err
		},
	)
	cmd.Flags().IntVar(&try, "try-number", 0, "the try, from 1 (default the latest)")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on printing until the try is over")
	return cmd
}

func clearCommand() *cobra.Command {
	var dates dateRange
	var pattern, runID string
	var asRegex, dryRun, keepVersion, staysWithin bool
	var try int
	var request api.ClearTaskInstances
	cmd := remote("clear DAG_ID", "Clear tasks so that they run again", func(c *call) error {
		request.StartDate, request.EndDate, request.DagRunID = dates.start.at, dates.end.at, unlessZero(runID)
		request.ResetDagRuns, request.RunOnLatestVersion, request.TryNumber = new(true), new(!keepVersion), unlessZero(try)
		request.IncludeSubdags = new(!staysWithin)
		dagIDs, err := c.chosenDAGs(asRegex)
		if err != nil {
			return err
		}
		requests, err := c.narrowToTasks(request, dagIDs, pattern)
		if err != nil {
			return err
		}
		found, err := c.clear(requests, true)
		if err == nil {
			err = c.show(found, "dag_id run_id=dag_run_id task_id map_index action")
		}
		if err != nil || dryRun || len(found) == 0 {
			return err
		}
		err = c.confirm("Clear %s?", count(len(found), "task instance"))
		if err == nil {
			found, err = c.clear(requests, false)
		}
		if err == nil {
			c.say("Cleared %s.", count(len(found), "task instance"))
		}
		return err
	})
	cmd.Example = "  baram tasks clear sales_etl -t '^load$' --downstream -s 2026-01-05 -e 2026-01-06"
	dates.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&pattern, "task-regex", "t", "", "only tasks whose id matches")
	flags.StringVar(&runID, "run-id", "", "only this run")
	request.IncludeUpstream = flags.BoolP("upstream", "u", false, "also the tasks before them")
	request.IncludeDownstream = flags.BoolP("downstream", "d", false, "also the tasks after them")
	request.OnlyFailed = flags.BoolP("only-failed", "f", false, "only those that failed, or that a stop of their run left undone")
	request.OnlyRunning = flags.BoolP("only-running", "r", false, "only those that are running")
	flags.BoolVar(&keepVersion, "keep-version", false, "leave each run on its own version of the DAG, and not the latest")
	flags.BoolVarP(&staysWithin, "exclude-subdags", "x", false, "do not go on into other DAGs through an ExternalTaskMarker")
	flags.IntVar(&try, "try-number", 0, "only if this is still the latest try of the one task and run, so that a repeat is harmless")
	flags.BoolVarP(&asRegex, "dag-regex", "R", false, "take every DAG whose id matches DAG_ID")
	flags.BoolVarP(&dryRun, "dry-run", "n", false, "list them, and clear nothing")
	return addOutputFlag(addYesFlag(cmd))
}

// narrowToTasks returns a request for each DAG that has a task which matches.
func (c *call) narrowToTasks(request api.ClearTaskInstances, dagIDs []string, pattern string) (map[string]api.ClearTaskInstances, error) {
	requests := map[string]api.ClearTaskInstances{}
	var noMatch error
	for _, dagID := range dagIDs {
		if pattern != "" {
			ids, err := c.taskIDs(dagID)
			if err != nil {
				return nil, err
			}
			ids, noMatch = matching(pattern, "task", ids)
			if noMatch != nil {
				continue
			}
			request.TaskIds = &ids
		}
		requests[dagID] = request
	}
	if len(requests) == 0 {
		return nil, noMatch
	}
	return requests, nil
}

func (c *call) clear(requests map[string]api.ClearTaskInstances, dryRun bool) (all []api.TaskInstanceReference, _ error) {
	for _, dagID := range slices.Sorted(maps.Keys(requests)) {
		request := requests[dagID]
		request.DryRun = &dryRun
		found, err := c.api.PostClearTaskInstances(c.ctx, dagID, request)
		if err != nil {
			return nil, err
		}
		all = append(all, found.TaskInstances...)
	}
	return all, nil
}
