package core

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// SetAside takes a run or a DAG whose plan has panicked, or cannot be stored, out of the way of the others. A run fails,
// and a DAG is paused with a warning. Both send their failure callbacks.
//
// It is applied to an empty Core, and works on the stored rows alone, since the usual rules are what has just failed.
type SetAside struct {
	Subject
	// Cause completes the sentence "Baram has set it aside, because …".
	Cause string
	Live  *record.Live
}

func (cmd SetAside) apply(c *Core) (Done, error) {
	c.subscriptions = cmd.Live.Subscriptions
	if cmd.RunPK == 0 {
		at := slices.IndexFunc(cmd.Live.DAGs, func(row record.DAG) bool { return row.DagID == cmd.DagID })
		if at >= 0 && !cmd.Live.DAGs[at].IsPaused {
			c.setDAGAside(cmd.Live.DAGs[at], cmd.Cause)
		}
		return Done{}, nil
	}
	at := slices.IndexFunc(cmd.Live.Runs, func(run record.LiveRun) bool { return run.ID == cmd.RunPK })
	if at >= 0 {
		c.setRunAside(cmd.Live.Runs[at], record.Text("Baram has set the run aside, because "+cmd.Cause))
	}
	return Done{}, nil
}

// documentOrEmpty returns the document of a version. If that is what cannot be read, only the server-wide subscriptions
// hear of the failure.
func (c *Core) documentOrEmpty(dagID string, number int) *dag.DAG {
	row, err := c.history.Version(dagID, number)
	if err != nil {
		return &dag.DAG{ID: dagID}
	}
	document, err := c.history.Document(row.Document)
	if err != nil {
		return &dag.DAG{ID: dagID}
	}
	return document
}

func (c *Core) setRunAside(run record.LiveRun, reason string) {
	changes := &c.plan.Changes
	document := c.documentOrEmpty(run.DagID, run.Version)
	for _, a := range run.Attempts {
		if a.Live {
			c.plan.Stops = append(c.plan.Stops, Stop{protocol.Ref{AttemptID: a.ID, Round: a.Round}, reason})
		}
		if !a.State.Final() {
			a.State, a.Error, a.EndDate = record.Failed, reason, new(c.now)
		}
		a.Live = false
		changes.Attempts = append(changes.Attempts, a)
	}
	for _, wait := range run.Waits {
		changes.Waits = append(changes.Waits, record.WaitChange{Wait: wait, Ended: true})
	}
	if run.State.Final() { // Only the processes of its stopped tasks were left.
		return
	}
	for _, i := range run.Instances {
		if !i.State.Final() {
			c.setInstanceAside(&run.Run, i, document.Task(i.TaskID), reason)
		}
	}
	row := run.Run
	row.State, row.Verdict, row.Error = record.Failed, "", reason
	row.EndDate, row.UpdatedAt = new(c.now), c.now
	changes.Runs = append(changes.Runs, row)
	c.announceRun(&row, document)
}

// setInstanceAside ends an instance as a cancel would, so that a clear of the failed tasks takes it.
func (c *Core) setInstanceAside(run *record.Run, i record.TaskInstance, task *dag.Task, reason string) {
	hadOpenTry := i.State == record.Queued || i.State == record.Running || slices.Contains(record.BetweenRounds, i.State)
	if hadOpenTry || i.State == record.UpForRetry {
		i.State = record.Failed
	} else {
		i.State = record.Skipped
	}
	i.FailsRun = true
	calledBack := valueOf(i.Handover).CalledBack
	i.Handover = nil
	i.EndDate, i.UpdatedAt = new(c.now), c.now
	if i.StartDate == nil {
		i.StartDate = new(c.now)
	}
	c.plan.Changes.Instances = append(c.plan.Changes.Instances, i)
	if hadOpenTry {
		c.announceInstance(run, &i, new(valueOf(task)), record.TaskFailed, reason, calledBack)
	}
}

func (c *Core) setDAGAside(row record.DAG, cause string) {
	reason := record.Text(fmt.Sprintf("Baram has paused the DAG, because %s. Unpause it once that is mended.", cause))
	row.IsPaused = true
	c.plan.Changes.DAGs = append(c.plan.Changes.DAGs, row)
	c.edit(record.AddWarnings{Warnings: []record.DAGWarning{
		{DagID: row.DagID, WarningType: record.SetAsideWarning, Message: reason, CreatedAt: c.now},
	}})
	extra, _ := json.Marshal(map[string]string{"set_aside": record.Text(cause)}) // Strings always encode.
	c.auditPause(row.DagID, string(extra))

	// There is no run to fail. The callbacks hear of the one that the schedule was to create, if it has one.
	missed := record.Run{DagID: row.DagID, Version: row.Version, State: record.Failed, Error: reason}
	document := c.documentOrEmpty(row.DagID, row.Version)
	if row.NextIntervalStart != nil {
		missed.LogicalDate, missed.RunAfter = row.NextIntervalStart, valueOf(row.NextRunAfter)
		missed.RunID = runID(record.ScheduledRun, orderedBy(document, missed))
	}
	c.announceRun(&missed, document)
}
