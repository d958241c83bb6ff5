// Package host sets a machine up to run tasks. A server, a worker and a pod each have one Host, so they all have the
// same operators.
package host

import (
	"maps"
	"path/filepath"

	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/runas"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/internal/task/triggerer"
)

// Options are the settings of a Host. A task's run_as_user gets the same, in a Host of its own.
type Options = runas.Machine

// Host holds what all the launches on a machine share: processes, interpreters and cached code.
type Host struct {
	Python    *python.Runtime
	Triggers  *triggerer.Pool
	processes *process.Supervisor
	runner    *runner.Runner
}

// Open also kills what an earlier start left running. The caller must Close the Host once its launches have ended.
func Open(cfg Options) (*Host, error) { return openInDataDir(cfg, false) }

// OpenForOne is Open for a process that ends with its first launch.
func OpenForOne(cfg Options) (*Host, error) { return openInDataDir(cfg, true) }

func openInDataDir(cfg Options, oneLaunch bool) (*Host, error) {
	h, err := open(
		cfg,
		filepath.Join(cfg.DataDir, "tasks"),
		python.Options{Dir: filepath.Join(cfg.DataDir, "python"), OneLaunch: oneLaunch},
	)
	if err != nil {
		return nil, err
	}
	h.runner.Machine = &cfg
	return h, nil
}

func open(cfg Options, tasksDir string, forPython python.Options) (*Host, error) {
	processes, err := process.Open(tasksDir, cfg.KillGrace)
	if err != nil {
		return nil, err
	}
	forPython.Interpreter, forPython.InstallPackages = cfg.Python, cfg.InstallPackages
	runtime := python.New(processes, forPython)
	registry := operators.Builtin()
	maps.Copy(registry, operators.Python(runtime))
	tasks := runner.New(nil, processes, runner.Options{Operators: registry})
	tasks.Python = runtime
	tasks.Triggers = triggerer.New(runtime, processes)
	return &Host{Python: runtime, Triggers: tasks.Triggers, processes: processes, runner: tasks}, nil
}

// Runner returns a runner that talks to backend. It is cheap enough to make one for each launch.
func (h *Host) Runner(backend protocol.Backend, settings protocol.Settings) *runner.Runner {
	return h.runner.With(backend, settings)
}

// Close stops the interpreters and removes the tasks' folders.
func (h *Host) Close() error {
	h.Python.Close()
	h.Triggers.Wait()
	return h.processes.Close()
}
