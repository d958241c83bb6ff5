package spec

import (
	"reflect"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
)

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestOperatorsComeFromTheSpec(t *testing.T) {
	equal(t, "class", OperatorClass(&dag.Task{Operator: "bash"}), "BashOperator")
	equal(t, "Python class", OperatorClass(&dag.Task{Operator: "python", Python: &dag.PythonTask{Class: "Mine"}}), "Mine")
	fields := TemplateFields("bash")
	equal(t, "fields", fields, []TemplateField{
		{"bash_command", "shell", []string{".sh", ".bash"}}, {"cwd", "text", nil}, {"env", "text", nil},
	})
	for value, want := range map[string]bool{"jobs/a.sh": true, "a.sh ": false, "bash a.sh": false, "$BARAM_FILES/a.sh": false} {
		equal(t, value, fields[0].IsFile(value), want)
	}
}
