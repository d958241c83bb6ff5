package app

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Subject names the task instance of a Trial, and what it finds upstream.
type Subject struct {
	DagID, TaskID string
	MapIndex      int
	Upstream      []UpstreamValue
}

// UpstreamValue is an XCom of another task.
type UpstreamValue struct {
	TaskID, Key string
	// Values has one for each instance, and so exactly one for a task that is not mapped. null is an XCom that was not left.
	Values []json.RawMessage
}

// xcomsOf lists what one instance of an upstream task has left.
func (s Subject) xcomsOf(taskID string, mapIndex int) (xcoms []protocol.XCom) {
	place := max(mapIndex, 0)
	for _, given := range s.Upstream {
		if given.TaskID == taskID && place < len(given.Values) && string(given.Values[place]) != "null" {
			xcoms = append(xcoms, protocol.XCom{Key: given.Key, Value: given.Values[place]})
		}
	}
	return xcoms
}

// IsGiven reports whether a task has a value for a key, be it null. An empty id or key matches any.
func (s Subject) IsGiven(taskID, key string) bool {
	return slices.ContainsFunc(s.Upstream, func(given UpstreamValue) bool {
		return (taskID == "" || given.TaskID == taskID) && (key == "" || given.Key == key)
	})
}

// isolate returns the DAG that the scheduler sees in a trial: the task, with nothing that could hold it back or end it early,
// below a stand-in for each task that has a value. The task itself is handed the whole DAG.
func (s Subject) isolate(whole *dag.DAG) *dag.DAG {
	longAgo := time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)
	d := &dag.DAG{
		ID: whole.ID, Airflow: whole.Airflow, Tags: whole.Tags, Schedule: whole.Schedule, Timezone: whole.Timezone, StartDate: &longAgo,
		Params: whole.Params, ParamsSchema: whole.ParamsSchema, TemplateSearchpath: whole.TemplateSearchpath,
		RenderTemplateAsNativeObj: whole.RenderTemplateAsNativeObj,
	}
	task := *whole.Task(s.TaskID)
	task.Mapping, task.Group = whole.MappingOf(&task), ""
	task.Upstream, task.TriggerRule = nil, "none_failed"
	task.IsSetup, task.IsTeardown = false, false
	task.StartDate, task.EndDate = nil, nil
	task.DependsOnPast, task.WaitForDownstream = false, false
	task.Deadlines, task.SLA = nil, 0
	task.Executor, task.PoolSlots = "", 1
	for _, given := range s.Upstream {
		if !slices.Contains(task.Upstream, given.TaskID) {
			task.Upstream = append(task.Upstream, given.TaskID)
			d.Tasks = append(d.Tasks, s.standIn(whole, given.TaskID))
		}
	}
	d.Tasks = append(d.Tasks, &task)
	return d
}

// standIn returns a task that has as many instances as values were given. The trial ends each of them itself.
func (s Subject) standIn(whole *dag.DAG, taskID string) *dag.Task {
	task := &dag.Task{ID: taskID, Operator: "bash", TriggerRule: "always", Pool: "default_pool", PoolSlots: 1, WeightRule: "absolute"}
	if !whole.IsMapped(whole.Task(taskID)) {
		return task
	}
	count := 0
	for _, given := range s.Upstream {
		if given.TaskID == taskID {
			count = max(count, len(given.Values))
		}
	}
	items := slices.Repeat([]json.RawMessage{[]byte("{}")}, count)
	task.ExpandKwargs = &dag.Source{Items: items}
	return task
}
