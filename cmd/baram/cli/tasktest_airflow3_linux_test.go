//go:build airflow3

package cli

import (
	"testing"

	"github.com/baram-dev/baram/testkit/airflowtest"
)

func airflow3Shell(t *testing.T) shell {
	return pythonShell(t, airflowtest.Python(t), "from airflow.sdk import BaseOperator, dag, task, task_group")
}

func TestTasksTestGivesAirflow3ItsValues(t *testing.T)     { checkPythonValues(airflow3Shell(t)) }
func TestTasksTestDebugsAirflow3ThroughAPipe(t *testing.T) { checkDebuggerOnPipe(airflow3Shell(t)) }
func TestTasksTestDebugsAirflow3OnATerminal(t *testing.T)  { checkDebuggerOnTerminal(airflow3Shell(t)) }
func TestBreakpointOfAirflow3FailsOnAServer(t *testing.T) {
	checkBreakpointOnServer(airflow3Shell(t), "3")
}
