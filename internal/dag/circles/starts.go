package circles

import (
	"encoding/json"
	"regexp"

	"github.com/baram-dev/baram/internal/dag"
)

const triggerArgument = "trigger_dag_id"

// ownID matches the templates that stand for the id of the task's own DAG.
var ownID = regexp.MustCompile(`\{\{\s*(dag|dag_run|task|ti|task_instance)\.dag_id\s*\}\}`)

// Triggered lists the DAGs that a DAG's tasks trigger, with repeats. An id that is known only at run time is left out, or
// stays a template, which is no DAG's id.
func Triggered(d *dag.DAG) (ids []string) {
	for _, task := range d.Tasks {
		for _, id := range triggeredBy(task) {
			ids = append(ids, ownID.ReplaceAllLiteralString(id, d.ID))
		}
	}
	return ids
}

func triggeredBy(task *dag.Task) (ids []string) {
	if task.Python != nil {
		return task.Python.TriggerDagIDs
	}
	if task.Operator != "trigger_dag_run" {
		return nil
	}
	values := []json.RawMessage{task.Args[triggerArgument]}
	for _, arg := range task.Expand {
		if arg.Name == triggerArgument {
			values = append(values, arg.Source.Items...)
		}
	}
	if task.ExpandKwargs != nil {
		for _, item := range task.ExpandKwargs.Items {
			var arguments map[string]json.RawMessage
			if json.Unmarshal(item, &arguments) == nil {
				values = append(values, arguments[triggerArgument])
			}
		}
	}
	for _, value := range values {
		var id string
		if json.Unmarshal(value, &id) == nil && id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
