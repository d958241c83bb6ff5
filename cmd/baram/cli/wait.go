package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

// maxFailedLogs keeps a mapped task that fails a thousand times from burying the cause.
const maxFailedLogs = 5

var errTimeout = errors.New("--timeout has passed")

type waitOptions struct {
	timeout, maxOutage time.Duration
	logLines           int
	// results names the tasks whose values are printed in place of the run.
	results []string
	// withLogs shows every task's log as it is written.
	withLogs bool
}

func (o *waitOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&o.timeout, "timeout", 0, "stop waiting after this long, such as 30m; the run goes on")
	cmd.Flags().IntVar(&o.logLines, "log-lines", 100, "how many of a failed task's last lines to print; 0 for all")
	cmd.Flags().StringArrayVar(&o.results, "result", nil,
		"wait, and print only the value of this `task`, in a JSON object; may be repeated")
	addOutageFlag(cmd, &o.maxOutage)
}

func addOutageFlag(cmd *cobra.Command, limit *time.Duration) {
	cmd.Flags().DurationVar(limit, "max-outage", 5*time.Minute, "how long to go on trying while the server is away")
}

// bePatient has the client ride out a restart, and say so.
func (c *call) bePatient(say func(string, ...any), limit time.Duration) {
	c.api.MaxOutage = limit
	c.api.OnOutage = func(cause error) {
		if cause != nil {
			say("The server is away; trying for up to %s (%v)", limit, cause)
		} else {
			say("The server is back.")
		}
	}
}

// awaitRun shows a run's progress until it ends, prints it or its results, and fails unless it succeeded.
func (c *call) awaitRun(run *api.DAGRun, options waitOptions) error {
	ended, tasks, err := c.followRun(run, options)
	rejoin := fmt.Sprintf("baram dags wait %s '%s'", run.DagID, run.DagRunID)
	switch {
	case errors.Is(err, baram.ErrPaused):
		return fmt.Errorf("%w; let it go on with baram dags unpause %s, then %s", err, run.DagID, rejoin)
	case err != nil && c.ctx.Err() != nil:
		return fmt.Errorf("interrupted, but the run goes on; stop it with %s", strings.Replace(rejoin, "wait", "cancel", 1))
	case errors.Is(err, errTimeout):
		return fmt.Errorf("the run has not ended after %s, and goes on; wait again with %s", options.timeout, rejoin)
	case err != nil:
		return err
	}
	failed := failedAmong(tasks)
	for _, ti := range failed[:min(len(failed), maxFailedLogs)] {
		c.printFailure(ti, options.logLines)
	}
	return c.conclude(ended, failed)
}

// conclude prints a run that has ended, or its results if some were asked for, and fails unless it succeeded.
func (c *call) conclude(run *api.DAGRun, failed []api.TaskInstance) (err error) {
	if len(run.Results) > 0 {
		err = c.dump(run.Results)
	} else {
		err = c.show([]api.DAGRun{*run}, runColumns)
	}
	if err != nil {
		return err
	}
	return verdictOf(run, failed)
}

func failedAmong(tasks []api.TaskInstance) []api.TaskInstance {
	return slices.DeleteFunc(tasks, func(ti api.TaskInstance) bool { return val(ti.State) != api.TaskStateFailed })
}

func verdictOf(run *api.DAGRun, failed []api.TaskInstance) error {
	switch {
	case run.State == api.DagStateSuccess:
		return nil
	case len(failed) == 0:
		return fmt.Errorf(
			"the run %s of %s failed with no failed task: it was cancelled, was marked, or timed out",
			run.DagRunID,
			run.DagID,
		)
	case len(failed) == 1:
		return fmt.Errorf("the run %s of %s failed in %s", run.DagRunID, run.DagID, keyOf(failed[0]))
	}
	return fmt.Errorf("the run %s of %s failed in %s and %s", run.DagRunID, run.DagID, keyOf(failed[0]), count(len(failed)-1, "other task"))
}

// followRun returns the run and its tasks as they ended. Only the wait decides that; events merely show the way there.
func (c *call) followRun(run *api.DAGRun, options waitOptions) (*api.DAGRun, []api.TaskInstance, error) {
	ctx, stop := context.WithCancel(c.ctx)
	defer stop()
	if options.timeout > 0 {
		ctx, stop = context.WithTimeoutCause(ctx, options.timeout, errTimeout)
		defer stop()
	}
	display := newMeter(c.cmd.ErrOrStderr())
	defer display.update("")
	c.bePatient(display.line, options.maxOutage)
	display.line("Waiting for the run %s of %s", run.DagRunID, run.DagID)

	watch := watchRun(ctx, c, run, display, options.withLogs)
	ended, err := c.api.Wait(ctx, run.DagID, run.DagRunID, options.results...)
	var tasks []api.TaskInstance
	if err == nil {
		tasks, err = baram.Persist(ctx, c.api, func() ([]api.TaskInstance, error) { return c.instances(run.DagID, run.DagRunID) })
	}
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		stop()
	}
	watch.finish(tasks)
	return ended, tasks, err
}

func (c *call) printFailure(ti api.TaskInstance, limit int) {
	c.say("\n--- %s failed on try %d: %s", keyOf(ti), ti.TryNumber, val(ti.Error))
	log, err := baram.Persist(c.ctx, c.api, func() (*api.TaskLog, error) {
		return c.api.GetLog(
			c.ctx,
			ti.DagID,
			ti.DagRunID,
			ti.TaskID,
			ti.TryNumber,
			&api.GetLogParams{FullContent: new(true), MapIndex: &ti.MapIndex},
		)
	})
	if err != nil {
		c.say("Its log cannot be read: %v", err)
		return
	}
	lines := strings.Split(strings.TrimRight(log.Content, "\n"), "\n")
	if skipped := len(lines) - limit; limit > 0 && skipped > 0 {
		c.say("(baram tasks logs has %s before these)", count(skipped, "line"))
		lines = lines[skipped:]
	}
	fmt.Fprintf(c.cmd.ErrOrStderr(), "%s\n---\n", strings.Join(lines, "\n"))
}
