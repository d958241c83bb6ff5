// Package spec reads the schemas of the DAG document from api/openapi.yaml: which keys there are, what each operator
// takes, and which of its arguments are templates.
package spec

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/dag"
)

// Schema is the part of OpenAPI's schema object that the document's schemas use. The comment above them in
// api/openapi.yaml explains the x- keys.
type Schema struct {
	Ref           string             `yaml:"$ref"`
	Type          string             `yaml:"type"`
	Properties    map[string]*Schema `yaml:"properties"`
	Additional    *Schema            `yaml:"additionalProperties"`
	Required      []string           `yaml:"required"`
	Items         *Schema            `yaml:"items"`
	OneOf         []*Schema          `yaml:"oneOf"`
	AllOf         []*Schema          `yaml:"allOf"`
	Enum          []string           `yaml:"enum"`
	Minimum       *int               `yaml:"minimum"`
	MinLength     int                `yaml:"minLength"`
	MaxLength     int                `yaml:"maxLength"`
	MinItems      int                `yaml:"minItems"`
	MinProperties int                `yaml:"minProperties"`
	MaxProperties int                `yaml:"maxProperties"`
	Pattern       *regexp.Regexp     `yaml:"pattern"`

	Needs         []string `yaml:"x-required"`
	Exclusive     []string `yaml:"x-exclusive"`
	Class         string   `yaml:"x-airflow-class"`
	Template      string   `yaml:"x-template"`
	TemplateExt   []string `yaml:"x-template-ext"`
	TemplateNames []string `yaml:"x-template-names"`
	List          bool     `yaml:"x-list"`
	Kind          string   `yaml:"x-kind"`
	Expects       string   `yaml:"x-expects"`
}

// Operator is what the spec says about one operator.
type Operator struct {
	Name, Class      string
	Args             map[string]*Schema
	Needs, Exclusive []string
	Templates        []TemplateField
}

// Schemas is the document's schemas with every reference resolved.
type Schemas struct {
	Document, Group *Schema
	Fields          map[string]*Schema   // of every task
	AnyTask         map[string]*Schema   // the keys that a task of some operator takes
	Operators       map[string]*Operator // by each name that they answer to
}

// readSchemas parses the document's schemas alone. They end the API's spec, and the rest of it is six times as long.
func readSchemas(into any) {
	_, tail, _ := bytes.Cut(api.Spec, []byte("# The DAG document."))
	_, tail, _ = bytes.Cut(tail, []byte("\n"))
	if err := yaml.Unmarshal(tail, into); err != nil {
		panic(fmt.Sprintf("the DAG document's schemas in api/openapi.yaml: %v", err))
	}
}

// Get returns the schemas, which are read once. Callers must not change them.
var Get = sync.OnceValue(func() *Schemas {
	var named map[string]*Schema
	readSchemas(&named)
	for _, s := range named {
		s.link(named)
	}
	built := &Schemas{
		Document: named["DAGDocument"], Group: named["DocumentGroup"],
		Fields: named["DocumentTaskFields"].Properties, Operators: map[string]*Operator{},
	}
	built.AnyTask = maps.Clone(built.Fields)
	for _, task := range named["DocumentTask"].OneOf {
		op := &Operator{Class: task.Class, Needs: task.Needs, Exclusive: task.Exclusive, Args: map[string]*Schema{}}
		for _, part := range task.AllOf[1:] { // The first is DocumentTaskFields.
			maps.Copy(op.Args, part.Properties)
			op.Needs = append(op.Needs, part.Needs...)
		}
		maps.Copy(built.AnyTask, op.Args)
		names := op.Args["operator"].Enum
		delete(op.Args, "operator")
		op.Name = names[0]
		for _, name := range slices.Sorted(maps.Keys(op.Args)) {
			if arg := op.Args[name]; arg.Template != "" && arg.Template != "late" {
				op.Templates = append(op.Templates, TemplateField{name, arg.Template, arg.TemplateExt})
			}
		}
		for _, name := range names {
			built.Operators[name] = op
		}
	}
	return built
})

// link replaces the references within s by what they name, and returns what s itself stands for.
func (s *Schema) link(named map[string]*Schema) *Schema {
	if s == nil {
		return nil
	}
	if s.Ref != "" {
		return named[path.Base(s.Ref)]
	}
	for name, property := range s.Properties {
		s.Properties[name] = property.link(named)
	}
	s.Items, s.Additional = s.Items.link(named), s.Additional.link(named)
	for _, parts := range [][]*Schema{s.OneOf, s.AllOf} {
		for i, part := range parts {
			parts[i] = part.link(named)
		}
	}
	if len(s.AllOf) == 1 { // OpenAPI's way to put keys beside a reference.
		if s.Template == "" {
			return s.AllOf[0] // Only a description stands there.
		}
		s.OneOf, s.AllOf = s.AllOf[0].OneOf, nil
	}
	return s
}

// TemplateField is an argument of an operator that is rendered before the operator runs.
type TemplateField struct {
	Name string
	// Mode is "text", "shell" or "sql".
	Mode string
	// Extensions are the endings that make a value the name of an uploaded file, which then holds the template.
	Extensions []string
}

// IsFile reports whether value names a template file. Airflow goes by the ending alone, so that "bash job.sh" fails
// there for want of such a file. Here a value with white space in it is never a file's name.
func (f TemplateField) IsFile(value string) bool {
	return slices.Contains(f.Extensions, path.Ext(value)) && !strings.ContainsAny(value, " \t\r\n${")
}

// TemplateFields lists an operator's rendered arguments, sorted by name. Callers must not change the list.
func TemplateFields(operator string) []TemplateField {
	if op := Get().Operators[operator]; op != nil {
		return op.Templates
	}
	return nil
}

// OperatorClass is the name of the task's operator in Airflow, such as BashOperator.
func OperatorClass(t *dag.Task) string {
	if t.Python != nil {
		return t.Python.Class
	}
	if op := Get().Operators[t.Operator]; op != nil {
		return op.Class
	}
	return t.Operator
}
