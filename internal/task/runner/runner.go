// Package runner carries one launch of an attempt from its assignment to its result: it fetches the code, runs the
// operator, masks and ships the log, sends heartbeats and reports. It is the same in the server, in a worker and in a
// pod, because it talks to nothing but a protocol.Backend.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/user"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/runas"
	"github.com/baram-dev/baram/internal/task/triggerer"
)

// How many unused entries each cache keeps.
const (
	cachedDocuments = 256
	cachedFilesets  = 32
	cachedSequences = 16
)

// Options configure a Runner. Whatever is zero has a default.
type Options struct {
	Operators         operators.Registry
	HeartbeatInterval time.Duration
	// BaseURL is the server's address for people, which a template's ti.log_url starts with.
	BaseURL string
	Limits  operators.Limits
	// LogHead and LogTail are how many bytes of a launch's log are kept from its start and from its end.
	LogHead, LogTail int
}

// Runner runs any number of launches at once.
type Runner struct {
	Options
	// Machine holds the settings for a process of another account. Without it, a task that needs one fails.
	Machine *runas.Machine
	// Python asks the machine's secrets backend, and answers the programs that import airflow. It may be nil.
	Python *python.Runtime
	// Triggers runs those of deferred tasks, for a runner whose backend is a protocol.Triggers. It may be nil.
	Triggers *triggerer.Pool
	// Echo, if set, gets all of every launch's log, masked, as soon as it is written.
	Echo io.Writer
	// TestMode is what templates see as test_mode.
	TestMode bool

	backend            protocol.Backend
	processes          *process.Supervisor
	hostname, unixname string
	*caches
}

type caches struct {
	documents cache[*dag.DAG]
	filesets  cache[string]
	sequences cache[sequence]
}

// New returns a runner that keeps its files in the supervisor's home.
func New(backend protocol.Backend, processes *process.Supervisor, options Options) *Runner {
	if options.Operators == nil {
		options.Operators = operators.Builtin()
	}
	r := &Runner{Options: options.withDefaults(), backend: backend, processes: processes, caches: &caches{}}
	r.hostname, _ = os.Hostname()
	if account, err := user.Current(); err == nil { // A container may run under an id that has no name.
		r.unixname = account.Username
	}
	r.documents.keep, r.filesets.keep, r.sequences.keep = cachedDocuments, cachedFilesets, cachedSequences
	r.filesets.drop = func(dir string) { _ = process.RemoveAll(dir) }
	return r
}

func (o Options) withDefaults() Options {
	o.HeartbeatInterval = cmp.Or(o.HeartbeatInterval, 5*time.Second)
	o.Limits.XCom = cmp.Or(o.Limits.XCom, 16<<20)
	o.Limits.RenderedField = cmp.Or(o.Limits.RenderedField, 4<<20)
	o.LogHead, o.LogTail = cmp.Or(o.LogHead, 32<<20), cmp.Or(o.LogTail, 32<<20)
	return o
}

// With returns a runner with the same operators, processes and caches, which talks to another backend.
func (r *Runner) With(backend protocol.Backend, s protocol.Settings) *Runner {
	other := *r
	other.backend, other.Options = backend, Options{
		Operators: r.Operators, HeartbeatInterval: s.HeartbeatInterval, BaseURL: s.BaseURL, LogHead: s.LogHead, LogTail: s.LogTail,
		Limits: operators.Limits{XCom: s.XComLimit, RenderedField: s.RenderedLimit},
	}.withDefaults()
	return &other
}

func loadDocument(ctx context.Context, source protocol.Source, hash string) (*dag.DAG, error) {
	document, err := source.Blob(ctx, hash)
	if err != nil {
		return nil, fmt.Errorf("fetch the DAG: %w", err)
	}
	return dag.Decode(document)
}

// KillGrace is how long a stopped task's processes get between TERM and KILL.
func (r *Runner) KillGrace() time.Duration { return r.processes.Grace() }
