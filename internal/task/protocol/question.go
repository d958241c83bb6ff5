package protocol

import (
	"encoding/json"
	"time"
)

// Question is what a task asks of a person. Its JSON has the names of Airflow's human-in-the-loop operators.
type Question struct {
	Subject string   `json:"subject"`
	Body    string   `json:"body,omitempty"`
	Options []string `json:"options"`
	// Defaults are chosen when the time runs out. Without any, the task hears that nobody has answered.
	Defaults []string `json:"defaults,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	// Params is the form: a JSON object that has, for each name, an object with value, description and schema.
	Params json.RawMessage `json:"params,omitempty"`
	// Assignees are those who may answer. Without any, whoever has the role may.
	Assignees []Person `json:"assigned_users,omitempty"`
}

// Person is a user.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Answer ends a wait for a person. The task's next round finds it in Assignment.Event.
type Answer struct {
	Chosen []string `json:"chosen_options"`
	// Params is a JSON object with the form's values.
	Params json.RawMessage `json:"params_input"`
	At     time.Time       `json:"responded_at"`
	// By is nil for the default that is given when the time runs out.
	By *Person `json:"responded_by_user"`
}

// DefaultAnswer is what holds when the time runs out, or nil. It has no time yet.
func (q *Question) DefaultAnswer() *Answer {
	if len(q.Defaults) == 0 {
		return nil
	}
	var form map[string]json.RawMessage
	_ = json.Unmarshal(q.Params, &form) // A question without a form has no values.
	values := map[string]json.RawMessage{}
	for name, param := range form {
		var described map[string]json.RawMessage
		values[name] = param // Before 3.1.3, Airflow sends bare values.
		if json.Unmarshal(param, &described) == nil && described["value"] != nil {
			values[name] = described["value"]
		}
	}
	params, _ := json.Marshal(values) // They have just been read as JSON.
	return &Answer{Chosen: q.Defaults, Params: params}
}
