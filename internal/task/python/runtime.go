// Package python runs the SDK in sdk/python: it finds or builds the environment of an upload, keeps a warm interpreter
// for each environment, and has it fork for every file to parse, try to run and callback to make. Nothing here starts
// Python until one of these is asked for.
package python

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/baram-dev/baram/internal/task/process"
	sdk "github.com/baram-dev/baram/sdk/python"
)

var errClosed = errors.New("the server is shutting down")

// Options configure a Runtime.
type Options struct {
	// Interpreter is a path, or a name to look for on the PATH. The default is python3.
	Interpreter string
	// Dir keeps the SDK and the environments across restarts. Several processes may share it.
	Dir string
	// InstallPackages allows pip or uv to run.
	InstallPackages bool
	// IdleTime is how long an unused interpreter stays. The default is five minutes.
	IdleTime time.Duration
	// OneLaunch tells that the runtime ends with its first launch, as in a pod. Nothing is then prepared for later ones.
	OneLaunch bool
}

// Runtime is safe for concurrent use.
type Runtime struct {
	// Console may be set before the first job.
	Console *Console

	options   Options
	processes *process.Supervisor

	// life bounds what outlasts the call that started it: warm interpreters and installs. Close waits for background.
	life       context.Context //nolint:containedctx // See above.
	end        context.CancelCauseFunc
	background sync.WaitGroup

	mu           sync.Mutex
	environments map[string]*preparation
	warm         map[warmKey]*warmInterpreter
	expected     map[expectedStart]*time.Timer
	// byUpload spares each try from reading its requirements, which may include wheels.
	byUpload map[string]*Environment

	// backendSettings are read at the first lookup. As in Airflow, a change needs a restart.
	backendSettings      func() (backendSettings, error)
	backendNeedsAirflow3 atomic.Bool
	openBoard            atomic.Pointer[switchboard]
}

// New returns a runtime. Close it before the supervisor.
func New(processes *process.Supervisor, options Options) *Runtime {
	if options.Interpreter == "" {
		options.Interpreter = "python3"
	}
	if options.IdleTime == 0 {
		options.IdleTime = 5 * time.Minute
	}
	if dir, err := filepath.Abs(options.Dir); err == nil {
		options.Dir = dir
	}
	// A virtualenv's programs name its path, and a link to the folder may be gone before the folder is.
	if dir, err := filepath.EvalSymlinks(options.Dir); err == nil {
		options.Dir = dir
	}
	r := &Runtime{
		options: options, processes: processes,
		environments: map[string]*preparation{}, warm: map[warmKey]*warmInterpreter{},
		byUpload: map[string]*Environment{}, expected: map[expectedStart]*time.Timer{},
		backendSettings: sync.OnceValues(readBackendSettings),
	}
	r.life, r.end = context.WithCancelCause(context.Background())
	return r
}

// Close stops the interpreters and any install, and waits for them.
func (r *Runtime) Close() {
	r.mu.Lock()
	r.end(errClosed)
	for _, timer := range r.expected {
		timer.Stop()
	}
	r.mu.Unlock()
	r.background.Wait()
}

var sdkHash = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(sdk.Source, ".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := sdk.Source.ReadFile(path)
		fmt.Fprintf(hash, "%s %d %s", path, len(content), content)
		return nil
	})
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
})

// unpackSDK returns the folder that holds baram_sdk. It is kept, so that Python compiles it once for each release.
func (r *Runtime) unpackSDK() (string, error) {
	dir := filepath.Join(r.options.Dir, "sdk-"+sdkHash())
	return dir, buildOnce(r.life, dir, func() error { return os.CopyFS(dir, sdk.Source) })
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d %s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:10])
}

// tail keeps the end of what a program prints, for the error that says why it failed.
type tail struct {
	mu   sync.Mutex
	text []byte
}

const tailSize = 4 << 10

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if extra := len(t.text) - tailSize; extra > 0 {
		t.text = append(t.text[:0], t.text[extra:]...)
	}
	return len(p), nil
}

// String leaves out a line that has been cut, since half a secret would no longer be masked.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.text)
	if len(text) == tailSize {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.ToValidUTF8(strings.TrimSpace(text), "")
}
