// Package executors defines what the scheduler needs from whatever runs tasks. Each implementation is a subpackage.
package executors

import (
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// The names of the executors, in Airflow's words.
const (
	LocalName      = "LocalExecutor"
	SequentialName = "SequentialExecutor"
	QueueName      = "CeleryExecutor"
	KubernetesName = "KubernetesExecutor"
)

// Unlimited is the Slots of an executor that takes whatever the pools let through.
const Unlimited = -1

// Executor is a Local or a Remote. The scheduler's loop calls it after a commit, so no method may block.
type Executor interface {
	Name() string
	// Slots is how many launches it can have at once. The scheduler never starts more.
	Slots() int
}

// Local runs tasks within a server. Each replica has its own.
type Local interface {
	Executor
	// Start launches an attempt, which the database already records as running. The launch must end in a
	// protocol.Reporter.Finish, and send heartbeats until then.
	Start(assignment protocol.Assignment)
	// Stop ends a launch's processes, first with TERM and then with KILL. An unknown launch is ignored.
	Stop(ref protocol.Ref, reason string)
}

// Remote gets launches to runners elsewhere, which claim them from the server. Only the leader's is told of launches.
// It must see to it that an offered launch is claimed, offering it again if need be, or else end it with a Finish.
type Remote interface {
	Executor
	// Reset gives all the launches that are not over, in place of whatever was told before. It comes first.
	Reset(launches []Launch)
	// Tell gives a launch that is new, or in a new phase.
	Tell(launch Launch)
	// Waiting says why an offered launch has not been claimed, in a sentence.
	Waiting(ref protocol.Ref) string
}

// Phase is how far a launch has come.
type Phase int

// A launch may pass over Claimed and Stopping.
const (
	Offered  Phase = iota
	Claimed        // a runner has it, and sends heartbeats
	Stopping       // its runner is to end it, and hears so at its next heartbeat
	Over
)

// Launch is what a Remote knows of one launch of an attempt.
type Launch struct {
	protocol.Ref
	Phase                Phase
	DagID, RunID, TaskID string
	MapIndex, TryNumber  int
	// Task is nil only for a launch that is stopping or over.
	Task *dag.Task
	// Runner is whoever claimed it.
	Runner string
}
