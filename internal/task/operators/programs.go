package operators

import (
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/task/python"
)

// AnswerPrograms lets the programs that a task of an Airflow 2 file starts import airflow, until the returned function is
// called. They may read and set variables, and read connections.
func (l *Launch) AnswerPrograms(runtime *python.Runtime) (stop func()) {
	if runtime == nil || l.DAG.IsAirflow3() || !strings.HasSuffix(strings.ToLower(l.Fileloc), ".py") {
		return func() {}
	}
	l.programs = runtime.Programs(func() python.Job {
		calls, ofTask := python.Lookups(l.Backend, l.Secrets, l.DAG), taskCalls(l)
		for _, name := range []string{"set_variable", "delete_variable"} {
			calls[name] = ofTask[name]
		}
		return python.Job{Kind: "program", Files: l.Files, File: l.Fileloc, Calls: calls}
	})
	return l.programs.Close
}

// withPrograms returns a process's variables, and after them those by which it finds airflow. inherited is what the process
// has besides.
func (l *Launch) withPrograms(variables, inherited []string) ([]string, error) {
	if l.programs == nil {
		return variables, nil
	}
	added, err := l.programs.Variables(slices.Concat(inherited, variables))
	return slices.Concat(variables, added), err
}
