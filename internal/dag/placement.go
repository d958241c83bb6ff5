package dag

// The runtimes of a task.
const (
	InGo      = "go"
	InPython  = "python"   // Baram's own SDK
	InTaskSDK = "task_sdk" // that of Airflow 3
)

// Placement says in which runtime a task runs, and why.
func (d *DAG) Placement(t *Task) (runtime, reason string) {
	switch {
	case t.Python == nil && t.Args["python_callable"] != nil:
		return InPython, "It calls a Python function."
	case t.Python == nil && t.Operator == "empty":
		return InGo, "It does nothing, so the scheduler completes it."
	case t.Python == nil:
		return InGo, "Go has its operator, and nothing in the task needs Python."
	case !d.IsAirflow3() && t.Python.Reason != "":
		return InPython, "Go's operator might give another result, because " + t.Python.Reason + "."
	case !d.IsAirflow3():
		return InPython, "It is from an Airflow 2 file, and its operator or its arguments need Python."
	case t.Python.Reason != "":
		return InTaskSDK, "Go's operator might give another result, because " + t.Python.Reason + "."
	}
	return InTaskSDK, "It is from an Airflow 3 file, and only Airflow itself is sure to give the result of its operator."
}
