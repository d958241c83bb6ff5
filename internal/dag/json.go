package dag

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Encode writes a compiled DAG as a JSON document. Equal DAGs give equal bytes, and both Decode and the loader give the
// same DAG back.
func Encode(d *DAG) []byte {
	document, err := rawjson.Marshal(d)
	if err != nil {
		panic(fmt.Sprintf("DAG %q holds a raw value that is not JSON: %v", d.ID, err))
	}
	return document
}

// Decode reads what Encode wrote, and checks nothing. What a user wrote goes through package load.
func Decode(document []byte) (*DAG, error) {
	d := new(DAG)
	if err := json.Unmarshal(document, d); err != nil {
		return nil, fmt.Errorf("decode a compiled DAG: %w", err)
	}
	return d, nil
}

// bareTask is a Task without its JSON methods.
type bareTask Task

// taskKeys holds the keys of a task's object that are not the operator's arguments.
var taskKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Task]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys[name] = true
	}
	return keys
})

// MarshalJSON writes the task's own fields and then the operator's arguments, sorted by name.
func (t Task) MarshalJSON() ([]byte, error) {
	object, err := rawjson.Marshal(bareTask(t))
	if err != nil {
		return nil, err
	}
	object = object[:len(object)-1]
	for _, name := range slices.Sorted(maps.Keys(t.Args)) {
		object = append(rawjson.AppendKey(object, name), t.Args[name]...)
	}
	return append(object, '}'), nil
}

// UnmarshalJSON reads a task, and gives Airflow's defaults to the fields that it leaves out.
func (t *Task) UnmarshalJSON(raw []byte) error {
	*t = Task{
		TriggerRule: "all_success", RetryDelay: Duration(5 * time.Minute), Pool: "default_pool", PoolSlots: 1,
		PriorityWeight: 1, WeightRule: "downstream", Queue: "default", DoXComPush: true,
		EmailOnFailure: true, EmailOnRetry: true,
	}
	if err := json.Unmarshal(raw, (*bareTask)(t)); err != nil {
		return err
	}
	own := taskKeys()
	for name, value := range rawjson.Members(raw) {
		if own[name] {
			continue
		}
		if t.Args == nil {
			t.Args = map[string]json.RawMessage{}
		}
		t.Args[name] = bytes.Clone(value)
	}
	return nil
}

// MarshalJSON writes the arguments as an object, in order.
func (e Expand) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for _, arg := range e {
		source, err := rawjson.Marshal(arg.Source)
		if err != nil {
			return nil, err
		}
		object = append(rawjson.AppendKey(object, arg.Name), source...)
	}
	return append(object, '}'), nil
}

// UnmarshalJSON reads an object and keeps the order of its keys.
func (e *Expand) UnmarshalJSON(raw []byte) error {
	*e = nil
	if raw[0] != '{' && string(raw) != "null" {
		return errors.New("expand is not an object")
	}
	for name, value := range rawjson.Members(raw) {
		arg := ExpandArg{Name: name}
		if err := json.Unmarshal(value, &arg.Source); err != nil {
			return err
		}
		*e = append(*e, arg)
	}
	return nil
}

type sourceRule struct {
	XCom    string   `json:"xcom,omitempty"`
	Key     string   `json:"key,omitempty"`
	Zip     []Source `json:"zip,omitempty"`
	Longest bool     `json:"longest,omitempty"`
	Concat  []Source `json:"concat,omitempty"`
}

// MarshalJSON writes a literal source as its list, and any other as an object.
func (s Source) MarshalJSON() ([]byte, error) {
	switch {
	case s.XCom != "" || len(s.Zip)+len(s.Concat) > 0:
		return rawjson.Marshal(sourceRule{s.XCom, s.Key, s.Zip, s.Longest, s.Concat})
	case len(s.Items) == 0:
		return []byte("[]"), nil
	}
	return rawjson.Marshal(s.Items)
}

// UnmarshalJSON reads either form, and fills in an XCom's key.
func (s *Source) UnmarshalJSON(raw []byte) error {
	*s = Source{}
	if raw[0] == '[' {
		return json.Unmarshal(raw, &s.Items)
	}
	var rule sourceRule
	err := json.Unmarshal(raw, &rule)
	*s = Source{XCom: rule.XCom, Key: rule.Key, Zip: rule.Zip, Longest: rule.Longest, Concat: rule.Concat}
	if s.XCom != "" && s.Key == "" {
		s.Key = "return_value"
	}
	return err
}
