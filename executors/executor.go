// Package executors defines what the scheduler needs from whatever runs tasks. Each implementation is a subpackage.
package executors

import "github.com/baram-dev/baram/internal/protocol"

// Executor launches attempts. The scheduler's loop calls it after a commit, so no method may block.
type Executor interface {
	// Name is the executor's name in Airflow's words, such as "LocalExecutor".
	Name() string
	// Slots is how many launches it can have at once. The scheduler never starts more.
	Slots() int
	// Start launches an attempt, which the database already records as running. The launch must end in a
	// protocol.Reporter.Finish, and send heartbeats until then.
	Start(assignment protocol.Assignment)
	// Stop ends a launch's processes, first with TERM and then with KILL. An unknown launch is ignored.
	Stop(ref protocol.Ref, reason string)
}
