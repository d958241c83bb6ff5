package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runas"
)

// A launch under another account is split between two processes. The runner's keeps the heartbeats, the log and the result.
// The account's has a runner too, which runs the operator and reports to the first as if that were the server.

// relayInterval is how often the account's process passes on its progress. That costs the server nothing.
const relayInterval = 250 * time.Millisecond

// delegate has the account run the launch, and returns how it ended.
func (l *Launch) delegate(ctx context.Context, account runas.Account) (protocol.Result, error) {
	r, task := l.runner, &l.task
	if r.Machine == nil {
		return protocol.Result{}, fmt.Errorf("this runner cannot run a task as the user %s", account.Name)
	}
	relay, err := newRelay(ctx, task, account.Name)
	if err != nil {
		return protocol.Result{}, err
	}
	task.Logf("Running as the user %s", account.Name)
	err = runas.Run(ctx, runas.Order{
		Account: account, Host: *r.Machine, Assignment: &task.Assignment, Leaving: task.Leaving,
		Settings: protocol.Settings{
			HeartbeatInterval: relayInterval, BaseURL: r.BaseURL, XComLimit: r.Limits.XCom, RenderedLimit: r.Limits.RenderedField,
		},
	}, relay)
	result := relay.result.Load()
	switch {
	case result != nil && err != nil:
		task.Log.Line("WARNING", "After the task had ended: "+err.Error())
		return *result, nil //nolint:nilerr // A failure to clear up does not undo the task's work.
	case result != nil:
		return *result, nil
	case err == nil:
		err = fmt.Errorf("the process of the user %s ended without a result", account.Name)
	}
	return protocol.Result{}, errors.Join(context.Cause(ctx), err)
}

// RunDelegated is Run in the account's process. It leaves the log's limits, and its first and last lines, to the runner that
// started it. It masks all the same, since a task can name secrets that the other runner never hears of.
func (l *Launch) RunDelegated(ctx context.Context) {
	defer l.stop(nil)
	defer context.AfterFunc(ctx, func() { l.stop(context.Cause(ctx)) })()
	stopHeartbeats := l.keepAlive(ctx)

	task := &l.task
	task.Secrets.AddEnvironment(os.Environ())
	log := newLog(task.Secrets, math.MaxInt, 0, "", func(seq int, chunk []byte) error {
		return task.Backend.AppendLog(ctx, task.Ref, seq, chunk)
	})
	task.Log = log
	result := l.execute()
	result.Error = task.Secrets.String(result.Error)
	if result.Wait != nil {
		result.Wait.Reason = task.Secrets.String(result.Wait.Reason)
		l.maskQuestion(result.Wait.Question)
	}
	log.close()
	stopHeartbeats()
	result.Progress, _ = l.news()
	l.finish(ctx, result)
}

// relay is the server as the account's process sees it. It gives out only the launch's own code.
type relay struct {
	protocol.Backend
	task     *operators.Launch
	unixname string
	files    []protocol.File
	paths    map[string]string // by hash
	result   atomic.Pointer[protocol.Result]

	mu        sync.Mutex
	nextChunk int
}

func newRelay(ctx context.Context, task *operators.Launch, unixname string) (*relay, error) {
	r := &relay{Backend: task.Backend, task: task, unixname: unixname, paths: map[string]string{}}
	if task.Fileset == "" {
		return r, nil
	}
	var err error
	r.files, err = task.Backend.Files(ctx, task.Fileset)
	if err != nil {
		return nil, fmt.Errorf("fetch the DAG's files: %w", err)
	}
	for _, file := range r.files {
		r.paths[file.Hash] = filepath.Join(task.Files, file.Path)
	}
	return r, nil
}

func (r *relay) Files(context.Context, string) ([]protocol.File, error) { return r.files, nil }

func (r *relay) Blob(ctx context.Context, hash string) ([]byte, error) {
	if hash == r.task.Document {
		return r.Backend.Blob(ctx, hash)
	}
	content, err := os.ReadFile(r.paths[hash])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", protocol.ErrNotFound, err)
	}
	return content, nil
}

func (r *relay) Heartbeat(_ context.Context, _ protocol.Ref, progress *protocol.Progress) error {
	if progress != nil {
		progress.Unixname = r.unixname
		r.task.SetProgress(*progress)
	}
	return nil
}

func (r *relay) AppendLog(_ context.Context, _ protocol.Ref, seq int, chunk []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if seq == r.nextChunk {
		r.nextChunk++
		_, _ = r.task.Log.Write(chunk)
	}
	return nil
}

func (r *relay) Finish(ctx context.Context, ref protocol.Ref, result protocol.Result) error {
	if result.Status == protocol.Waiting && result.Wait == nil {
		return fmt.Errorf("%w: it does not say what to wait for", protocol.ErrRefused)
	}
	r.result.Store(&result)
	return r.Heartbeat(ctx, ref, result.Progress)
}
