package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/cmd/baram/app"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/text/pyvalue"
)

// mostTasksNamed keeps the error for an unknown task short in a large DAG.
const mostTasksNamed = 30

var errInterrupted = errors.New("interrupted")

// taskTest is one run of tasks test.
type taskTest struct {
	localRun
	params, environment string
	xcomFlags           []string
	postMortem          bool
	subject             app.Subject
}

func taskTestCommand() *cobra.Command {
	var test taskTest
	cmd := command("test PATH TASK_ID [DATE]", "Run one task on this machine, with no server, and print its log and its result", test.run)
	cmd.Long = "The task and its callbacks really run, once, and no other task does. It stops at `breakpoint()`. " +
		"The log goes to standard error, and the result to standard output, as JSON. " + localRunHelp
	cmd.Example = `  baram tasks test dags/ load 2026-01-31 --xcom 'extract={"rows": 3}'`
	flags := cmd.Flags()
	flags.StringVarP(&test.params, "task-params", "t", "", "the params to override: a `JSON` object, or @FILE to read one")
	flags.StringVar(&test.environment, "env-vars", "", "environment variables to add: a `JSON` object, or @FILE to read one")
	flags.StringArrayVarP(&test.xcomFlags, "xcom", "x", nil,
		"TASK_ID=JSON for the result of an upstream task, or TASK_ID:KEY=JSON for another XCom; @FILE reads the JSON; repeatable")
	flags.IntVar(&test.subject.MapIndex, "map-index", -1, "the instance of a mapped task")
	flags.BoolVarP(&test.postMortem, "post-mortem", "m", false, "open the debugger where a Python task fails")
	return test.addFlags(cmd)
}

func (t *taskTest) run(c *call) (err error) {
	t.subject.TaskID = c.args[1]
	t.body.Conf, err = c.parseObject("--task-params", t.params)
	if err != nil {
		return err
	}
	given, err := c.parseXComs(t.xcomFlags)
	if err == nil {
		err = c.setEnvironment(t.environment)
	}
	if err != nil {
		return err
	}
	t.trial = &app.Trial{Log: c.cmd.ErrOrStderr(), Console: python.Console{ReadLine: c.lineReader(), PostMortem: t.postMortem}}
	// A person may leave the debugger open, or the laptop shut, for hours. A reparse would bring the other tasks back.
	t.settings = []string{"BARAM_HEARTBEAT_TIMEOUT=720h", "BARAM_REPARSE_INTERVAL=720h"}
	err = t.serve(c, c.arg(2), func(dagIDs []string) error {
		document, err := t.findTask(c, dagIDs)
		if err != nil {
			return err
		}
		t.subject.DagID = document.ID
		t.subject.Upstream, err = upstreamValues(document, t.subject.TaskID, given)
		if err != nil {
			return err
		}
		return adviseOnXCom(t.try(c), document, t.subject)
	})
	if err != nil && c.ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// setEnvironment sets --env-vars in this process, from which the DAG's file and the task inherit them.
func (c *call) setEnvironment(flag string) error {
	object, err := c.parseObject("--env-vars", flag)
	if err != nil {
		return err
	}
	variables := map[string]string{"AIRFLOW_TEST_MODE": "True"} // As airflow tasks test sets it.
	if object != nil && json.Unmarshal(object, &variables) != nil {
		return misuse(`each value in --env-vars must be a string, like --env-vars '{"LIMIT": "10"}'`)
	}
	for name, value := range variables {
		if os.Setenv(name, value) != nil {
			return misuse("--env-vars cannot set a variable named %q to that value", name)
		}
	}
	return nil
}

// lineReader returns the debugger's way to standard input. It reads only when asked, and leaves the terminal's modes alone.
func (c *call) lineReader() func(context.Context) string {
	input := bufio.NewReader(c.cmd.InOrStdin())
	isAbandoned := false
	return func(ctx context.Context) string {
		if isAbandoned { // The read before still waits.
			return ""
		}
		line, _ := (&call{cmd: c.cmd, ctx: ctx}).await(func() (string, error) { return input.ReadString('\n') })
		isAbandoned = ctx.Err() != nil
		return line
	}
}

// findTask returns the DAG that has the task, and checks the map index against it.
func (t *taskTest) findTask(c *call, dagIDs []string) (*dag.DAG, error) {
	if t.dagID != "" {
		dagID, err := t.chooseDAG(dagIDs)
		if err != nil {
			return nil, err
		}
		dagIDs = []string{dagID}
	}
	taskID := t.subject.TaskID
	var found *dag.DAG
	var holders, taskIDs []string
	for _, dagID := range dagIDs {
		document, err := t.trial.Document(c.ctx, dagID)
		if err != nil {
			return nil, err
		}
		if document.Task(taskID) != nil {
			found, holders = document, append(holders, dagID)
		}
		taskIDs = append(taskIDs, namesOf(document.Tasks, func(task *dag.Task) string { return task.ID })...)
	}
	if found == nil {
		return nil, misuse("there is no task %q in %s; the tasks are %s", taskID, abridge(dagIDs), abridge(taskIDs))
	}
	switch isMapped := found.IsMapped(found.Task(taskID)); {
	case len(holders) > 1:
		return nil, misuse("several DAGs have a task %q; pass --dag-id with one of %s", taskID, abridge(holders))
	case isMapped && t.subject.MapIndex < 0:
		return nil, misuse("%s is mapped; choose an instance with --map-index, from 0", taskID)
	case !isMapped && t.subject.MapIndex != -1:
		return nil, misuse("%s is not mapped; leave out --map-index", taskID)
	}
	return found, nil
}

func abridge(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > mostTasksNamed {
		names = append(names[:mostTasksNamed], fmt.Sprintf("and %d more", len(names)-mostTasksNamed))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// try runs the task, and prints its result.
func (t *taskTest) try(c *call) error {
	dagID := t.subject.DagID
	err := t.trial.Isolate(c.ctx, t.subject)
	if err == nil {
		err = c.openPools([]string{dagID})
	}
	if err == nil {
		_, err = c.api.PatchDag(c.ctx, dagID, nil, api.DAGPatch{IsPaused: false})
	}
	if err != nil {
		return err
	}
	run, err := c.api.Trigger(c.ctx, dagID, t.body, "")
	if err != nil {
		return err
	}
	err = c.whileAnswering(t.answers, func(c *call) error {
		_, err := c.api.Wait(c.ctx, dagID, run.DagRunID)
		return cmp.Or(context.Cause(c.ctx), err)
	})
	if c.ctx.Err() != nil {
		c.say("\nStopping the task.")
		err = errInterrupted
	}
	err = cmp.Or(err, t.trial.Err())
	if err != nil {
		t.trial.Stop(c.ctx, err)
		return err
	}
	ti, err := t.instance(c, run)
	if err == nil {
		err = c.awaitCallbacks()
	}
	if err != nil {
		return err
	}
	return t.show(c, ti)
}

// instance returns the task instance as it has ended, or says why it has not run.
func (t *taskTest) instance(c *call, run *api.DAGRun) (*api.TaskInstance, error) {
	all, err := c.instances(run.DagID, run.DagRunID)
	if err != nil {
		return nil, err
	}
	var found *api.TaskInstance
	instances := 0
	for _, ti := range all {
		hasFailed := val(ti.State) == api.TaskStateFailed
		switch {
		case ti.TaskID != t.subject.TaskID && hasFailed:
			return nil, misuse("--xcom for %s: %s", ti.TaskID, val(ti.Error))
		case ti.TaskID != t.subject.TaskID:
		case ti.MapIndex == t.subject.MapIndex:
			found = &ti
		case ti.MapIndex >= 0:
			instances++
		case hasFailed:
			return nil, fmt.Errorf("%s would expand into more instances than a task may have", ti.TaskID)
		}
	}
	if found == nil {
		return nil, misuse("%s has %s, so there is no --map-index %d", t.subject.TaskID, count(instances, "instance"), t.subject.MapIndex)
	}
	return found, nil
}

// taskOutcome is what -o json prints.
type taskOutcome struct {
	DagID    string                     `json:"dag_id"`
	TaskID   string                     `json:"task_id"`
	MapIndex int                        `json:"map_index"`
	State    api.TaskState              `json:"state"`
	Error    *string                    `json:"error"`
	Result   json.RawMessage            `json:"result"`
	XComs    map[string]json.RawMessage `json:"xcoms"`
}

func (t *taskTest) show(c *call, ti *api.TaskInstance) error {
	xcoms, err := t.trial.XComs(c.ctx, ti.DagRunID)
	if err != nil {
		return err
	}
	outcome := taskOutcome{
		DagID: ti.DagID, TaskID: ti.TaskID, MapIndex: ti.MapIndex, State: val(ti.State), Error: ti.Error,
		XComs: map[string]json.RawMessage{},
	}
	for _, xcom := range xcoms {
		outcome.XComs[xcom.Key] = xcom.Value
	}
	outcome.Result = pyvalue.Plain(outcome.XComs[protocol.ReturnValue])
	var failure error
	if outcome.State != api.TaskStateSuccess && outcome.State != api.TaskStateSkipped {
		failure = fmt.Errorf("%s failed: %s", keyOf(*ti), val(ti.Error))
	}
	switch {
	case c.forScripts():
		err = c.dump(outcome)
	case failure == nil:
		err = c.dump(outcome.Result)
	}
	return cmp.Or(failure, err)
}
