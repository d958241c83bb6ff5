package dag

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
)

// maxIDLength is the longest id of a DAG, task or group, as in Airflow.
const maxIDLength = 250

// schema is the part of OpenAPI's schema object that the document's schemas use. The comment above them in
// api/openapi.yaml explains the x- keys.
type schema struct {
	Ref           string             `yaml:"$ref"`
	Type          string             `yaml:"type"`
	Properties    map[string]*schema `yaml:"properties"`
	Additional    *schema            `yaml:"additionalProperties"`
	Required      []string           `yaml:"required"`
	Items         *schema            `yaml:"items"`
	OneOf         []*schema          `yaml:"oneOf"`
	AllOf         []*schema          `yaml:"allOf"`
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

// operator is what the spec says about one operator.
type operator struct {
	name, class      string
	args             map[string]*schema
	needs, exclusive []string
	templates        []TemplateField
}

// specification is the document's schemas with every reference resolved.
type specification struct {
	document, group *schema
	fields          map[string]*schema   // of every task
	anyTask         map[string]*schema   // the keys that a task of some operator takes
	operators       map[string]*operator // by each name that they answer to
}

// readSchemas parses the document's schemas alone. They end the API's spec, and the rest of it is six times as long.
func readSchemas(into any) {
	_, tail, _ := bytes.Cut(api.Spec, []byte("# The DAG document."))
	_, tail, _ = bytes.Cut(tail, []byte("\n"))
	if err := yaml.Unmarshal(tail, into); err != nil {
		panic(fmt.Sprintf("the DAG document's schemas in api/openapi.yaml: %v", err))
	}
}

var spec = sync.OnceValue(func() *specification {
	var named map[string]*schema
	readSchemas(&named)
	for _, s := range named {
		s.link(named)
	}
	built := &specification{
		document: named["DAGDocument"], group: named["DocumentGroup"],
		fields: named["DocumentTaskFields"].Properties, operators: map[string]*operator{},
	}
	built.anyTask = maps.Clone(built.fields)
	for _, task := range named["DocumentTask"].OneOf {
		op := &operator{class: task.Class, needs: task.Needs, exclusive: task.Exclusive, args: map[string]*schema{}}
		for _, part := range task.AllOf[1:] { // The first is DocumentTaskFields.
			maps.Copy(op.args, part.Properties)
			op.needs = append(op.needs, part.Needs...)
		}
		maps.Copy(built.anyTask, op.args)
		names := op.args["operator"].Enum
		delete(op.args, "operator")
		op.name = names[0]
		for _, name := range slices.Sorted(maps.Keys(op.args)) {
			if arg := op.args[name]; arg.Template != "" && arg.Template != "late" {
				op.templates = append(op.templates, TemplateField{name, arg.Template, arg.TemplateExt})
			}
		}
		for _, name := range names {
			built.operators[name] = op
		}
	}
	return built
})

// link replaces the references within s by what they name, and returns what s itself stands for.
func (s *schema) link(named map[string]*schema) *schema {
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
	for _, parts := range [][]*schema{s.OneOf, s.AllOf} {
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
	if op := spec().operators[operator]; op != nil {
		return op.templates
	}
	return nil
}

// OperatorClass is the name of the task's operator in Airflow, such as BashOperator.
func OperatorClass(t *Task) string {
	if t.Python != nil {
		return t.Python.Class
	}
	if op := spec().operators[t.Operator]; op != nil {
		return op.class
	}
	return t.Operator
}
