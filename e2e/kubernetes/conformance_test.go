//go:build kubernetes

package kubernetes

import (
	"testing"

	"github.com/baram-dev/baram/e2e/conformance"
	"github.com/baram-dev/baram/executors"
)

// It runs alone, since its heartbeat timeout is short and its many pods keep a small machine busy.
func TestKubernetesExecutor(t *testing.T) {
	n := newNamespace(t)
	s := n.serve("--heartbeat-timeout", conformance.HeartbeatTimeout)
	conformance.Run(t, conformance.Executor{Name: executors.KubernetesName, Server: s, Lose: func(t *testing.T) {
		own := namespace{t, n.name}
		// The container ends with the runner, and takes the status of this command with it.
		_, _ = own.try("", "exec", own.running("dag_id=lost,task_id=a"), "--", "bash", "-c", "kill -KILL -1")
	}})
	n.awaitNone("pods")
}
