package load

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/text/hint"
)

// Likeness says how far a YAML or JSON file looks like a DAG document, which tells documents from the data files that
// are uploaded with them. It forgives misspelt keys and broken syntax, so that a document with a mistake gets its error.
type Likeness int

// The likenesses, from least to most.
const (
	Unlike   Likeness = iota
	Faint             // it has a dag_id but no tasks
	Likely            // it has two of: a dag_id, tasks, and a task's own keys
	Definite          // its tasks name operators, and it has a dag_id
)

var (
	idLine       = regexp.MustCompile(`(?m)^(\x{feff})?(dag_id|\s*\{?\s*"dag_id") *:`)
	tasksLine    = regexp.MustCompile(`(?m)^tasks *:|"tasks" *:`)
	operatorLine = regexp.MustCompile(`\boperator"? *:`)
)

// LikenessOf judges the text of a file.
func LikenessOf(src []byte) Likeness {
	// Most data is dismissed without being parsed. Zero bytes may be UTF-16.
	if !bytes.Contains(src, []byte("dag")) && !bytes.Contains(src, []byte("task")) && bytes.IndexByte(src, 0) < 0 {
		return Unlike
	}
	var id, tasks, taskKeys, operators bool
	if root := newLoader("", Options{}).parse(src); root == nil {
		id, tasks, operators = idLine.Match(src), tasksLine.Match(src), operatorLine.Match(src)
		taskKeys = operators && (id || bytes.Contains(src, []byte("task_id")))
	} else {
		list := near(root, "tasks")
		id, tasks = near(root, "dag_id") != nil, list != nil
		for _, task := range elements(cmp.Or(list, lookup(root, "steps"))) {
			taskKeys = taskKeys || near(task, "task_id") != nil || near(task, "operator") != nil
			operators = operators || near(task, "operator") != nil
		}
		operators = operators || taskKeys && lookup(lookup(root, "default_args"), "operator") != nil
	}
	switch signs := len(slices.DeleteFunc([]bool{id, tasks, taskKeys}, func(sign bool) bool { return !sign })); {
	case id && tasks && operators:
		return Definite
	case signs >= 2:
		return Likely
	case id:
		return Faint
	}
	return Unlike
}

// near returns the value of the key that is name, or one slip away from it.
func near(object *yaml.Node, name string) *node {
	if value := lookup(object, name); value != nil {
		return value
	}
	for key, value := range pairs(object) {
		if len(key.Value) <= len(name)+1 && key.Value != name+"s" && hint.Distance(key.Value, name) == 1 {
			return value
		}
	}
	return nil
}
