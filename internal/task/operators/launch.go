package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/templates"
)

// Log is a task's log. It masks secrets, never fails, and is safe for concurrent use.
type Log interface {
	io.Writer
	// Line writes a message of Baram's own, with the time, on a line by itself.
	Line(level, message string)
}

// Limits are sizes in bytes.
type Limits struct {
	XCom, RenderedField int
}

// Launch is all that an operator knows of its task, and collects what it has to report. The runner fills in the fields.
// Only Logf, Progress and the methods named Set… may be called from several goroutines.
type Launch struct {
	protocol.Assignment
	DAG  *dag.DAG
	Task *dag.Task
	// Backend repeats calls that fail for a passing fault, adds what is looked up to Secrets, and holds XComs to their limit.
	Backend   protocol.Backend
	Secrets   *mask.Masker
	Log       Log
	Processes *process.Supervisor
	// Files is the read-only folder of the version's files.
	Files             string
	Limits            Limits
	Hostname, BaseURL string
	TestMode          bool
	// Leaving is closed when the runner begins to shut down.
	Leaving <-chan struct{}
	// Mapped returns this instance's share of the mapping of the task or of its group, or nothing if there is none.
	Mapped func(ctx context.Context) ([]MappedArg, error)
	// Items returns the length of something that the task expands over, and a way to each of its items.
	Items func(ctx context.Context, source dag.Source) (length int, item func(int) (json.RawMessage, error), err error)

	// These go into the protocol.Result, if the task succeeds.
	Skip         []string
	Outlets      []protocol.AssetKey
	OutletEvents []protocol.OutletEvent

	xcoms   []protocol.XCom
	lengths map[string]int // by key, for the XComs whose items an XCom backend may keep elsewhere
	scratch string
	args    map[string]json.RawMessage // as Render last left them
	context *templates.Context
	// programs is nil unless the task's programs may import airflow.
	programs *python.Programs
	// isSensing is true while a Python sensor in poke mode is in its loop of pokes.
	isSensing atomic.Bool
	// wasDebugged is true once the task has stopped in the debugger.
	wasDebugged atomic.Bool

	mu       sync.Mutex
	progress protocol.Progress
	revision int
}

// MappedArg is one value that a mapping gives an instance.
type MappedArg struct {
	Name  string
	Value json.RawMessage
	// Literal tells that the document holds the value. Any other is data, and is never rendered as a template.
	Literal bool
}

// Logf adds a line to the task's log.
func (l *Launch) Logf(format string, args ...any) { l.Log.Line("INFO", fmt.Sprintf(format, args...)) }

// Push adds an XCom to those that are stored with the result.
func (l *Launch) Push(key string, value json.RawMessage) error {
	if err := l.Limits.CheckXCom(key, len(value)); err != nil {
		return err
	}
	xcom := protocol.XCom{Key: key, Value: value}
	if length, isKnown := l.lengths[key]; isKnown {
		xcom.Length = &length
	}
	l.xcoms = append(l.xcoms, xcom)
	return nil
}

// CheckXCom refuses an XCom that is too large.
func (l Limits) CheckXCom(key string, size int) error {
	if size > l.XCom {
		return fmt.Errorf("the XCom %q is over the limit of %s: write the data to a file or a table and pass on where it is, "+
			"or set do_xcom_push to false", key, sizeText(l.XCom))
	}
	return nil
}

// SetPID reports the task's process.
func (l *Launch) SetPID(pid int) { l.update(func(p *protocol.Progress) { p.PID = pid }) }

// SetProgress reports what another process has learnt by running the task.
func (l *Launch) SetProgress(progress protocol.Progress) {
	l.update(func(p *protocol.Progress) { *p = progress })
}

// SetMapIndex reports the name of a mapped instance. Only an operator that does not call Render needs it.
func (l *Launch) SetMapIndex(name string) {
	l.update(func(p *protocol.Progress) { p.RenderedMapIndex = name })
}

// SetRendered reports the rendered template fields, unmasked, or refuses one that is too large. Only an operator that
// does not call Render needs it.
func (l *Launch) SetRendered(fields map[string]json.RawMessage) error {
	for name, value := range fields {
		if len(value) > l.Limits.RenderedField {
			return fmt.Errorf("%s renders to more than the limit of %s: let the task read the data itself",
				name, sizeText(l.Limits.RenderedField))
		}
	}
	encoded := encode(fields)
	l.update(func(p *protocol.Progress) { p.RenderedFields = encoded })
	return nil
}

func (l *Launch) update(change func(*protocol.Progress)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.progress)
	l.revision++
}

// Progress returns what has been reported so far, unmasked, with a number that grows at each change.
func (l *Launch) Progress() (progress protocol.Progress, revision int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.progress, l.revision
}

// Scratch returns the launch's own folder, which starts empty and is removed at its end.
func (l *Launch) Scratch() (string, error) {
	if l.scratch == "" {
		dir, err := l.Processes.Scratch()
		if err != nil {
			return "", fmt.Errorf("make the task's scratch folder: %w", err)
		}
		l.scratch = dir
	}
	return l.scratch, nil
}

// Close removes the scratch folder.
func (l *Launch) Close() error {
	if l.scratch == "" {
		return nil
	}
	return l.Processes.Discard(l.scratch)
}

// connection looks up a connection that the task cannot do without.
func (l *Launch) connection(ctx context.Context, id string) (protocol.Connection, error) {
	conn, err := l.Backend.Connection(ctx, id)
	if errors.Is(err, protocol.ErrNotFound) {
		err = missingConnection(id)
	}
	return conn, err
}

type missingConnection string

func (id missingConnection) Error() string {
	return fmt.Sprintf("there is no connection %q: add it with `baram connections add`", string(id))
}

// uploaded returns where an uploaded file is, found as a template file would be. Any other name comes back as it is.
func (l *Launch) uploaded(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	for _, path := range l.DAG.TemplatePaths(l.Fileloc, name) {
		if info, err := os.Stat(filepath.Join(l.Files, path)); err == nil && filepath.IsLocal(path) && !info.IsDir() {
			return filepath.Join(l.Files, path)
		}
	}
	return name
}
