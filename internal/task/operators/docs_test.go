package operators_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/api"
)

var update = flag.Bool("update", false, "write the reference of docs/operators.md")

const (
	page   = "../../../docs/operators.md"
	marker = "<!-- The rest of this page is written by: go test ./internal/task/operators -run Page -update -->\n"
)

// schema is what the page shows of a schema in the API's contract.
type schema struct {
	Ref         string `yaml:"$ref"`
	Type        string
	Description string
	Enum        []string
	Properties  yaml.Node // A map would lose their order.
	OneOf       []schema  `yaml:"oneOf"`
	AllOf       []schema  `yaml:"allOf"`
	Needs       []string  `yaml:"x-required"`
	Template    string    `yaml:"x-template"`
}

var kinds = map[string]string{
	"string": "text", "integer": "integer", "boolean": "boolean", "object": "object", "array": "list", "": "any",
	"DocumentDuration": "duration", "DocumentOffset": "duration", "DocumentTexts": "text or list", "DocumentIntegers": "integer or list",
	"DocumentRunStates": "list", "DocumentTaskStates": "list", "DocumentParameters": "list or object",
}

type reference struct {
	strings.Builder
	t     *testing.T
	nodes map[string]yaml.Node
}

func (r *reference) decode(node yaml.Node) (s schema) {
	if err := node.Decode(&s); err != nil {
		r.t.Fatal(err)
	}
	return s
}

func (r *reference) resolve(s schema) schema {
	if s.Ref == "" {
		return s
	}
	return r.decode(r.nodes[path.Base(s.Ref)])
}

func (r *reference) properties(s schema) (names []string, byName map[string]schema) {
	byName = map[string]schema{}
	for pair := range slices.Chunk(s.Properties.Content, 2) {
		names, byName[pair[0].Value] = append(names, pair[0].Value), r.decode(*pair[1])
	}
	return names, byName
}

func (r *reference) table(names []string, properties map[string]schema, needs []string) {
	if len(names) > 0 {
		r.WriteString("\n| Argument | Kind | Meaning |\n|---|---|---|\n")
	}
	for _, name := range names {
		s, notes := r.resolve(properties[name]), ""
		kind := kinds[cmp.Or(s.Type, strings.Trim(path.Base(slices.Concat(s.AllOf, []schema{properties[name]})[0].Ref), "."))]
		if len(s.Enum) > 0 {
			kind = "`" + strings.Join(s.Enum, "` or `") + "`"
		}
		if kind == "" || s.Description == "" {
			r.t.Errorf("%s needs a description, and a kind that this test knows", name)
		}
		if s.Template != "" {
			notes += ", template"
		}
		if slices.Contains(needs, name) {
			notes += ", required"
		}
		fmt.Fprintf(r, "| `%s` | %s%s | %s |\n", name, kind, notes, strings.ReplaceAll(s.Description, "*", `\*`))
	}
}

func (r *reference) operator(task schema) {
	var names []string
	properties, needs, isSensor := map[string]schema{}, task.Needs, false
	for _, part := range task.AllOf[1:] {
		if path.Base(part.Ref) == "DocumentSensorFields" {
			isSensor = true
			continue
		}
		part = r.resolve(part)
		more, byName := r.properties(part)
		names, needs = append(names, more...), append(needs, part.Needs...)
		maps.Copy(properties, byName)
	}
	aliases := properties["operator"].Enum
	fmt.Fprintf(r, "\n### `%s`\n\n%s Also written `%s`.", aliases[0], task.Description, strings.Join(aliases[1:], "` or `"))
	if isSensor {
		r.WriteString(" It takes the arguments of [every sensor](#every-sensor).")
	}
	r.WriteString("\n")
	r.table(slices.DeleteFunc(names, func(name string) bool { return name == "operator" }), properties, needs)
}

func TestOperatorsPageIsCurrent(t *testing.T) {
	var contract struct {
		Components struct{ Schemas map[string]yaml.Node }
	}
	current, err := os.ReadFile(page)
	err = cmp.Or(err, yaml.Unmarshal(api.Spec, &contract))
	if err != nil {
		t.Fatal(err)
	}
	r := &reference{t: t, nodes: contract.Components.Schemas}
	introduction, _, _ := strings.Cut(string(current), marker)
	r.WriteString(introduction + marker + "\n## Reference\n")
	for _, task := range r.decode(r.nodes["DocumentTask"]).OneOf {
		r.operator(r.resolve(task))
	}
	r.WriteString("\n### Every sensor\n")
	names, properties := r.properties(r.decode(r.nodes["DocumentSensorFields"]))
	r.table(names, properties, nil)

	if *update {
		if err := os.WriteFile(page, []byte(r.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if string(current) != r.String() {
		t.Error("docs/operators.md is stale; run go test ./internal/task/operators -run Page -update")
	}
}
