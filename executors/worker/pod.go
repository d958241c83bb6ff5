package worker

import (
	"context"
	"errors"
	"os"
	"regexp"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// podBackend keeps back a failure that the cluster has caused. The runner sees only a signal, and the executor, which sees
// the pod end, can say whether it was evicted, deleted or out of memory.
type podBackend struct {
	protocol.Backend
	signalled func() bool
	// withheld is set by Finish.
	withheld error
}

func (b *podBackend) Finish(ctx context.Context, ref protocol.Ref, result protocol.Result) error {
	// A result with more in it than a reason must arrive whole.
	reasonOnly := result.Status == protocol.Failed && !result.NoRetry && result.RetryDelay == nil && len(result.XComs) == 0
	switch {
	case reasonOnly && b.signalled():
		b.withheld = errors.New(result.Error)
	case reasonOnly && killedForMemory(): // Not every runtime marks the container for the death of a child.
		b.withheld = errors.New("a process of the task ran out of memory (OOMKilled): " + result.Error)
	default:
		return b.Backend.Finish(ctx, ref, result)
	}
	return b.Heartbeat(ctx, ref, result.Progress)
}

// killedForMemory reports whether the kernel has killed a process of this container. Nodes with version 2 of cgroups
// usually kill the runner too.
func killedForMemory() bool {
	for _, file := range []string{"/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"} {
		if counts, _ := os.ReadFile(file); regexp.MustCompile(`(?m)^oom_kill [1-9]`).Match(counts) {
			return true
		}
	}
	return false
}
