package dag

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// The operator that asks a person, and the options that it offers unless it is given others.
const (
	ApprovalOperator = "approval"
	Approve          = "Approve"
	Reject           = "Reject"
)

// Approval is what a task of the ApprovalOperator offers to choose and to fill in.
type Approval struct {
	Options, Defaults []string
	Multiple          bool
	// ParamsSchema is a JSON object with a JSON Schema for each field of the form, and Params one with the task's own params.
	ParamsSchema, Params json.RawMessage
}

// Offered returns the options.
func (a Approval) Offered() []string {
	if a.Options == nil {
		return []string{Approve, Reject}
	}
	return a.Options
}

// IsRejection reports whether a choice skips the tasks below. Only the two standard options have that meaning.
func IsRejection(offered, chosen []string) bool {
	return isStandard(offered) && slices.Equal(chosen, []string{Reject})
}

func isStandard(options []string) bool {
	return len(options) == 2 && slices.Contains(options, Approve) && slices.Contains(options, Reject)
}

// Check refuses a question that could not be answered as its author means it. argument names the one at fault.
func (a Approval) Check() (argument string, err error) {
	options := a.Offered()
	if len(options) == 0 {
		return "options", errors.New("options is empty: list at least one, or leave it out for Approve and Reject")
	}
	for i, option := range options {
		if slices.Contains(options[:i], option) {
			return "options", fmt.Errorf("options has %q twice", option)
		}
	}
	if a.Multiple && isStandard(options) {
		return "multiple", errors.New("multiple would let a person both approve and reject: drop it, or give other options")
	}
	for _, option := range a.Defaults {
		if !slices.Contains(options, option) {
			return "defaults", fmt.Errorf("the default %q is not among the options %q", option, options)
		}
	}
	if len(a.Defaults) > 1 && !a.Multiple {
		return "defaults", errors.New("defaults has several options: keep one, or set multiple")
	}
	return "params_schema", a.checkForm()
}

func (a Approval) checkForm() error {
	goesOnUnanswered := len(a.Defaults) > 0 && !IsRejection(a.Offered(), a.Defaults)
	for name, schema := range rawjson.Members(a.ParamsSchema) {
		compiled, err := CompileParam(schema)
		if err != nil {
			return fmt.Errorf("the schema of param %q is not valid: %w", name, err)
		}
		value := a.defaultOf(name, schema)
		err = compiled.Check(value)
		if err != nil && string(value) != "null" {
			return fmt.Errorf("the default of param %q breaks its schema: %w", name, err)
		}
		if err != nil && goesOnUnanswered {
			return fmt.Errorf("param %q has no default, so defaults could not answer for it: give it one", name)
		}
	}
	return nil
}

// defaultOf returns null for a field that has no default.
func (a Approval) defaultOf(name string, schema json.RawMessage) json.RawMessage {
	own := maps.Collect(rawjson.Members(a.Params))[name]
	inSchema := maps.Collect(rawjson.Members(schema))["default"]
	return json.RawMessage(cmp.Or(string(own), string(inSchema), "null"))
}

// Form returns the fields as Airflow's operators describe them: a value, a description and a schema for each.
func (a Approval) Form() json.RawMessage {
	form := []byte{'{'}
	for name, schema := range rawjson.Members(a.ParamsSchema) {
		description := cmp.Or(string(maps.Collect(rawjson.Members(schema))["description"]), "null")
		form = rawjson.AppendKey(form, name)
		form = fmt.Appendf(form, `{"value":%s,"description":%s,"schema":%s}`, a.defaultOf(name, schema), description, schema)
	}
	return append(form, '}')
}
