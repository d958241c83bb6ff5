package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/internal/text/hint"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// anything is the schema of free data, such as the value of a param.
var anything = &spec.Schema{}

// convert checks n against s and appends its JSON to out. The name is that of the field, for messages. After a
// problem it returns nil, so that the caller can leave the field out and go on to the next.
func (l *loader) convert(out []byte, n *node, s *spec.Schema, name string) []byte {
	switch {
	case s.Kind != "" && n.Kind == yaml.ScalarNode && !isNull(n):
		return l.convertKind(out, n, s, name)
	case s.Template != "" && s.Type != "string" && n.Kind == yaml.ScalarNode && strings.Contains(n.Value, "{{"):
		return rawjson.AppendString(out, n.Value) // A template may stand for a whole list or object.
	case s.List && n.Kind != yaml.SequenceNode && pick(s, n) != nil:
		n = &node{Kind: yaml.SequenceNode, Content: []*node{n}, Line: n.Line, Column: n.Column}
	}
	chosen := pick(s, n)
	switch {
	case chosen == nil:
		l.fail(n, "%s must be %s, not %s", name, expected(s), describe(n))
		return nil
	case n.Kind == yaml.MappingNode:
		return l.convertObject(out, n, chosen, name)
	case n.Kind == yaml.SequenceNode:
		return l.convertList(out, n, chosen, name)
	}
	return l.convertScalar(out, n, chosen, name)
}

// pick returns the schema, or the one of its alternatives, that has the shape of n, or nil.
func pick(s *spec.Schema, n *node) *spec.Schema {
	for _, alternative := range s.OneOf {
		if chosen := pick(alternative, n); chosen != nil {
			return chosen
		}
	}
	var fits bool
	switch s.Type {
	case "":
		fits = len(s.OneOf) == 0
	case "object":
		fits = n.Kind == yaml.MappingNode
	case "array":
		fits = n.Kind == yaml.SequenceNode
	default:
		fits = n.Kind == yaml.ScalarNode && !isNull(n)
	}
	if !fits {
		return nil
	}
	return s
}

var typeNames = map[string]string{
	"object": "an object of keys and values", "array": "a list", "string": "text", "integer": "a whole number",
	"number": "a number", "boolean": "true or false",
}

// expected says in words what a schema takes.
func expected(s *spec.Schema) string {
	if s.Expects != "" || len(s.OneOf) == 0 {
		return cmp.Or(s.Expects, typeNames[s.Type])
	}
	var alternatives []string
	for _, alternative := range s.OneOf {
		alternatives = append(alternatives, expected(alternative))
	}
	return strings.Join(alternatives, " or ")
}

func describe(n *node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "an object"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n):
		return "empty"
	case strings.Contains(n.Value, "://"): // It may be a secret.
		return "a bare URL"
	}
	return fmt.Sprintf("%q", hint.Shorten(n.Value, 80))
}

func (l *loader) convertList(out []byte, n *node, s *spec.Schema, name string) []byte {
	ok := len(n.Content) >= s.MinItems || l.fail(n, "%s must not be empty", name)
	out = append(out, '[')
	if !strings.HasPrefix(name, "an item of ") {
		name = "an item of " + name
	}
	for _, item := range n.Content {
		longer := l.convert(rawjson.AppendComma(out), item, cmp.Or(s.Items, anything), name)
		ok = ok && longer != nil
		if longer != nil {
			out = longer
		}
	}
	if !ok {
		return nil
	}
	return append(out, ']')
}

func (l *loader) convertObject(out []byte, n *node, s *spec.Schema, name string) []byte {
	ok, count := true, 0
	out = append(out, '{')
	for key, value := range pairs(n) {
		property, label := cmp.Or(s.Additional, anything), name+"."+hint.Shorten(key.Value, 80)
		if s.Properties != nil {
			property, label = s.Properties[key.Value], key.Value
			if property == nil {
				ok = l.failUnknown(key, " in "+name, s.Properties)
				continue
			}
			if isNull(value) {
				continue
			}
		}
		count++
		longer := l.convert(rawjson.AppendKey(out, key.Value), value, property, label)
		ok = ok && longer != nil
		if longer != nil {
			out = longer
		}
	}
	switch {
	case !l.require(n, s.Required, name) || !ok:
		return nil
	case s.MaxProperties == 1 && count != 1:
		l.fail(n, "%s takes exactly one of %s", name, strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", "))
		return nil
	case count < s.MinProperties:
		l.fail(n, "%s must not be empty", name)
		return nil
	}
	return append(out, '}')
}

// appendField converts a field onto an open object, and leaves it out when it is null or wrong.
func (l *loader) appendField(object []byte, name string, value *node, s *spec.Schema) []byte {
	if isNull(value) {
		return object
	}
	if longer := l.convert(rawjson.AppendKey(object, name), value, s, name); longer != nil {
		return longer
	}
	return object
}

// require reports the keys that an object lacks.
func (l *loader) require(object *node, names []string, owner string) bool {
	ok := true
	for _, name := range names {
		if field(object, name) == nil {
			ok = l.failMissing(object, name, owner)
		}
	}
	return ok
}

// failMissing says nothing of a key that the object has misspelt, since that is reported already.
func (l *loader) failMissing(object *node, name, owner string) bool {
	for key := range pairs(object) {
		if l.meant[key] == name {
			return false
		}
	}
	return l.fail(object, "%s needs %s", owner, name)
}

// synonyms are what other tools call Baram's keys.
var synonyms = map[string][]string{
	"depends_on": {"upstream"}, "dependencies": {"upstream"}, "depends": {"upstream"}, "needs": {"upstream"},
	"after": {"upstream"}, "id": {"task_id", "group_id", "dag_id"}, "name": {"task_id", "group_id", "dag_id"},
	"type": {"operator"}, "cmd": {"bash_command"}, "timeout": {"execution_timeout", "dagrun_timeout"},
	"cron": {"schedule"}, "concurrency": {"max_active_tasks"}, "task_concurrency": {"max_active_tis_per_dag"},
	"steps": {"tasks"}, "task_group": {"group"}, "retry": {"retries"},
}

// failUnknown reports a key that none of known has, and the nearest that one does have.
func (l *loader) failUnknown(key *node, where string, known ...map[string]*spec.Schema) bool {
	if l.full() {
		return false
	}
	var names []string
	for _, properties := range known {
		names = slices.AppendSeq(names, maps.Keys(properties))
	}
	slices.Sort(names)
	meant := hint.Nearest(key.Value, names)
	if i := slices.IndexFunc(synonyms[key.Value], func(name string) bool { return slices.Contains(names, name) }); i >= 0 {
		meant = synonyms[key.Value][i]
	}
	var advice string
	switch {
	case meant != "":
		l.meant[key], advice = meant, fmt.Sprintf("; did you mean %q?", meant)
	case len(names) <= 10:
		advice = "; the keys are " + strings.Join(names, ", ")
	}
	return l.fail(key, "unknown key %q%s%s", hint.Shorten(key.Value, 80), where, advice)
}
