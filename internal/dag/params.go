package dag

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/baram-dev/baram/internal/text/hint"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// CheckConf checks the params that a run with this conf would have against params_schema. The conf may be empty.
// The error names every param at fault, and is fit to show to whoever triggered the run.
func (d *DAG) CheckConf(conf json.RawMessage) error {
	if len(d.ParamsSchema) == 0 {
		return nil
	}
	var given map[string]json.RawMessage
	if len(conf) > 0 && json.Unmarshal(conf, &given) != nil {
		return errors.New("conf must be a JSON object")
	}
	schemas := d.derived.params.get(d.compileParams)
	if schemas.err != nil {
		return schemas.err
	}
	values := maps.Collect(rawjson.Members(d.Params))
	maps.Copy(values, given)
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(schemas.value)) {
		if values[name] == nil {
			faults = append(faults, fmt.Sprintf("param %q has no default: give it a value in conf", name))
		} else if err := schemas.value[name].Check(values[name]); err != nil {
			faults = append(faults, fmt.Sprintf("param %q breaks its schema: %v", name, err))
		}
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(faults, "; "))
	}
	return nil
}

func (d *DAG) compileParams() (compiled outcome[map[string]ParamSchema]) {
	compiled.value = map[string]ParamSchema{}
	for name, raw := range d.ParamsSchema {
		schema, err := CompileParam(raw)
		compiled.value[name] = schema
		if err != nil {
			compiled.err = fmt.Errorf("the schema of param %q is not valid: %w", name, err)
		}
	}
	return compiled
}

// ParamSchema is the compiled JSON Schema of one param.
type ParamSchema struct{ schema *jsonschema.Schema }

// CompileParam compiles one entry of params_schema.
func CompileParam(raw json.RawMessage) (ParamSchema, error) {
	schema, err := compileSchema(raw)
	return ParamSchema{schema}, err
}

func compileSchema(raw json.RawMessage) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default loader would read the server's files.
	compiler.AssertFormat()
	for _, format := range paramFormats {
		compiler.RegisterFormat(format)
	}
	const address = "baram:///param"
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(address)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %s, and a schema may refer only to its own parts",
			strings.TrimPrefix(outside.URL, "baram:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, brief(invalid.Err)
	}
	return schema, err
}

// Check returns one line about the first thing that is wrong with a value.
func (p ParamSchema) Check(raw json.RawMessage) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return err
	}
	return brief(p.schema.Validate(value))
}

// brief turns the validator's tree of causes into one line about the first of them.
func brief(err error) error {
	cause, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	for len(cause.Causes) > 0 {
		cause = cause.Causes[0]
	}
	return errors.New(hint.Shorten(strings.TrimPrefix(cause.Error(), "at '': "), 300))
}

// paramFormats are the formats that Airflow reads differently from JSON Schema: its time needs no offset, and an
// address needs only its @.
var paramFormats = []*jsonschema.Format{
	textFormat("time", "write HH:MM:SS", func(text string) bool {
		_, plain := time.Parse(time.TimeOnly, text)
		_, zoned := time.Parse("15:04:05Z07:00", text)
		return plain == nil || zoned == nil
	}),
	textFormat("email", "it has no @", func(text string) bool { return strings.Contains(text, "@") }),
	textFormat("idn-email", "it has no @", func(text string) bool { return strings.Contains(text, "@") }),
}

func textFormat(name, fault string, valid func(string) bool) *jsonschema.Format {
	return &jsonschema.Format{Name: name, Validate: func(value any) error {
		if text, ok := value.(string); ok && !valid(text) {
			return errors.New(fault)
		}
		return nil
	}}
}
