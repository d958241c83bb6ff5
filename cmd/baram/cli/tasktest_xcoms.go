package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/baram-dev/baram/cmd/baram/app"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/taskcontext"
)

// The flag --xcom of tasks test, whose values stand in for the tasks that do not run.

func (c *call) parseXComs(flags []string) (given []protocol.XCom, err error) {
	for _, flag := range flags {
		name, text, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, misuse("--xcom %.100q has no value; write TASK_ID=JSON, or TASK_ID:KEY=JSON", flag)
		}
		value := []byte(text)
		if file, ok := strings.CutPrefix(text, "@"); ok {
			value, err = c.readText(file)
			if err != nil {
				return nil, err
			}
		}
		if err := json.Unmarshal(value, new(json.RawMessage)); err != nil {
			return nil, misuse(`--xcom for %s is not JSON (%v); a text needs quotes, like --xcom '%[1]s="abc"'`, name, err)
		}
		taskID, key, _ := strings.Cut(name, ":")
		given = append(given, protocol.XCom{TaskID: taskID, Key: cmp.Or(key, protocol.ReturnValue), Value: bytes.TrimSpace(value)})
	}
	return given, nil
}

// upstreamValues checks the flags against the DAG, and gives each instance of a mapped task its own item.
func upstreamValues(d *dag.DAG, subject string, given []protocol.XCom) (values []app.UpstreamValue, _ error) {
	for _, xcom := range given {
		task := d.Task(xcom.TaskID)
		if task == nil || task.ID == subject {
			return nil, misuse("--xcom names %q, which is no other task of %s; upstream of %s are: %s",
				xcom.TaskID, d.ID, subject, abridge(d.Ancestors(subject)))
		}
		value := app.UpstreamValue{TaskID: task.ID, Key: xcom.Key}
		if !d.IsMapped(task) {
			value.Values = []json.RawMessage{xcom.Value}
		} else if json.Unmarshal(xcom.Value, &value.Values) != nil {
			return nil, misuse("%s is mapped, so its --xcom must be a list with an item for each instance", task.ID)
		}
		values = append(values, value)
		if task.MultipleOutputs && xcom.Key == protocol.ReturnValue {
			values = append(values, outputsOf(value)...)
		}
	}
	return values, nil
}

// outputsOf returns the XComs that a task with multiple_outputs leaves beside its result.
func outputsOf(result app.UpstreamValue) (outputs []app.UpstreamValue) {
	places := map[string]int{}
	for instance, value := range result.Values {
		members, _ := taskcontext.Members(value)
		for _, member := range members {
			if _, isKnown := places[member.Name]; !isKnown {
				places[member.Name] = len(outputs)
				none := slices.Repeat([]json.RawMessage{[]byte("null")}, len(result.Values))
				outputs = append(outputs, app.UpstreamValue{TaskID: result.TaskID, Key: member.Name, Values: none})
			}
			outputs[places[member.Name]].Values[instance] = member.Value
		}
	}
	return outputs
}

// adviseOnXCom adds the flag to the error for a missing value. Any other error comes back as it is.
func adviseOnXCom(err error, d *dag.DAG, subject app.Subject) error {
	missing, ok := errors.AsType[app.MissingValueError](err)
	if !ok {
		return err
	}
	name, value := cmp.Or(missing.TaskID, "TASK_ID"), "JSON"
	if missing.Key != protocol.ReturnValue {
		name += ":" + missing.Key
	}
	if task := d.Task(missing.TaskID); task != nil && d.IsMapped(task) {
		value = "'[JSON, ...]' with an item for each instance"
	}
	advice := fmt.Sprintf("pass --xcom %s=%s, or %[1]s=null if it would leave none", name, value)
	others := slices.DeleteFunc(slices.Clone(d.Task(subject.TaskID).Upstream), func(id string) bool {
		return id == missing.TaskID || subject.IsGiven(id, "")
	})
	if len(others) > 0 {
		advice += ". Also upstream, and without a value: " + abridge(others)
	}
	return misuse("%v, which does not run in this test; %s", missing, advice)
}
