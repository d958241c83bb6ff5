package python_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/internal/task/triggerer"
	"github.com/baram-dev/baram/testkit/pythontest"
	"github.com/baram-dev/baram/testkit/runnertest"
)

// bench is a runner that has Python, and a parser.
type bench struct {
	*runnertest.Bench
	t       testing.TB
	runtime *python.Runtime
	parser  python.Parser
	// airflow is the one that its files are for, or 0 to let them say.
	airflow int
}

func newBench(t testing.TB, change ...func(*python.Options)) *bench {
	t.Helper()
	options := pythontest.Options(t)
	for _, apply := range change {
		apply(&options)
	}
	registry := operators.Builtin()
	b := &bench{Bench: runnertest.New(t, runner.Options{Operators: registry, BaseURL: "http://baram.test"}), t: t}
	b.runtime = python.New(b.Processes, options)
	b.Runner.Python, b.Runner.Triggers = b.runtime, triggerer.New(b.runtime, b.Processes)
	t.Cleanup(b.Runner.Triggers.Wait)
	t.Cleanup(b.runtime.Close)
	for name, operator := range operators.Python(b.runtime) {
		registry[name] = operator
	}
	b.parser = python.Parser{Runtime: b.runtime, Secrets: b.Backend}
	return b
}

const preamble = `import datetime, os, sys, time, pendulum
from airflow import DAG
from airflow.decorators import task, task_group
from airflow.exceptions import *
from airflow.models import BaseOperator, Param, Variable
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator
`

// inDAG is a file whose DAG has this body. The body's first line is line 9.
func inDAG(body string) string {
	return preamble + `with DAG("test", schedule=None) as dag:` + strings.ReplaceAll("\n"+strings.Trim(body, "\n"), "\n", "\n    ") + "\n"
}

// compile compiles source as dag.py, beside the bench's other uploads.
func (b *bench) compile(source string) *bundle.Result {
	b.t.Helper()
	b.Uploads["dag.py"] = source
	files := bundle.Files{}
	for name, content := range b.Uploads {
		files[name] = []byte(content)
	}
	result, err := bundle.Compiler{Python: b.parser, Airflow: b.airflow}.Compile(b.t.Context(), files)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func (b *bench) dag(source string) *dag.DAG {
	b.t.Helper()
	result := b.compile(source)
	if err := result.Err(); err != nil {
		b.t.Fatal(err)
	}
	for name, content := range result.Files {
		b.Uploads[name] = string(content)
	}
	return result.DAGs[0].DAG
}

// tasks compiles the body of a DAG, and returns a function that assigns one of its tasks.
func (b *bench) tasks(body string) func(taskID string) protocol.Assignment {
	b.t.Helper()
	document := string(dag.Encode(b.dag(inDAG(body))))
	return func(taskID string) protocol.Assignment { return b.Assign(document, taskID) }
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}
