package scheduler

import (
	"cmp"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/scheduler/core"
)

// executorSet is the server's executors, as the core sees them.
type executorSet struct{ cfg *Config }

func (e executorSet) remote(name string) executors.Remote {
	for _, remote := range e.cfg.Remotes {
		if remote.Name() == name {
			return remote
		}
	}
	return nil
}

func (e executorSet) Find(name string) (string, core.ExecutorKind) {
	name = cmp.Or(name, e.cfg.DefaultExecutor)
	switch {
	case name == executors.LocalName, name == executors.SequentialName, name == e.cfg.Local.Name():
		return e.cfg.Local.Name(), core.LocalExecutor
	case e.remote(name) != nil:
		return name, core.RemoteExecutor
	}
	return name, core.MissingExecutor
}

func (e executorSet) Slots(name string) int {
	if remote := e.remote(name); remote != nil {
		return remote.Slots()
	}
	return e.cfg.Local.Slots()
}

func (e executorSet) Waiting(name string, ref protocol.Ref) string {
	return e.remote(name).Waiting(ref)
}
