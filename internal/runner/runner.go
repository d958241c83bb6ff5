// Package runner carries one launch of an attempt from its assignment to its result: it fetches the code, runs the
// operator, masks and ships the log, sends heartbeats and reports. It is the same in the server, in a worker and in a
// pod, because it talks to nothing but a protocol.Backend.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/operators"
	"github.com/baram-dev/baram/internal/process"
	"github.com/baram-dev/baram/internal/protocol"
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
	// LogLimit is how many bytes of a launch's log are kept from its start, and again from its end.
	LogLimit int
}

// Runner runs any number of launches at once.
type Runner struct {
	Options
	backend            protocol.Backend
	processes          *process.Supervisor
	hostname, unixname string

	documents cache[*dag.DAG]
	filesets  cache[string]
	sequences cache[sequence]
}

// New returns a runner that keeps its files in the supervisor's home.
func New(backend protocol.Backend, processes *process.Supervisor, options Options) *Runner {
	if options.Operators == nil {
		options.Operators = operators.Builtin()
	}
	options.HeartbeatInterval = cmp.Or(options.HeartbeatInterval, 5*time.Second)
	options.Limits.XCom = cmp.Or(options.Limits.XCom, 16<<20)
	options.Limits.RenderedField = cmp.Or(options.Limits.RenderedField, 4<<20)
	options.LogLimit = cmp.Or(options.LogLimit, 32<<20)

	r := &Runner{Options: options, backend: backend, processes: processes}
	r.hostname, _ = os.Hostname()
	if account, err := user.Current(); err == nil { // A container may run under an id that has no name.
		r.unixname = account.Username
	}
	r.documents.keep, r.filesets.keep, r.sequences.keep = cachedDocuments, cachedFilesets, cachedSequences
	r.filesets.drop = func(dir string) { _ = process.RemoveAll(dir) }
	return r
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
