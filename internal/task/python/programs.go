package python

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/baram-dev/baram/sdk/python"
)

// A program that a task starts may import airflow, as it can under Airflow. It gets a module of that name from its PYTHONPATH,
// which calls a socket here and then becomes the SDK, with the variables and connections of its task.

const (
	programHook = "baram_sdk/runtime/program.py"
	tokenLength = 26
	// longestSocketPath is what every system allows.
	longestSocketPath = 100
	// noDatabase keeps a real Airflow from its database, in a program that has replaced its PYTHONPATH.
	noDatabase = "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=airflow-db-not-allowed:///"
)

// switchboard is the one socket that the programs of all tasks call. Each names its task by a token.
type switchboard struct {
	folder, socket string
	tasks          sync.Map // *Programs, by token
}

// Programs answers the programs of one task.
type Programs struct {
	runtime *Runtime
	token   string
	// job gives Files, File and Calls, anew for each program.
	job func() Job

	life    context.Context //nolint:containedctx // Programs call at any time until Close.
	end     context.CancelFunc
	mu      sync.Mutex
	serving sync.WaitGroup
}

// Programs costs nothing until Variables is called. The caller must Close it when the task has ended.
func (r *Runtime) Programs(job func() Job) *Programs {
	p := &Programs{runtime: r, token: rand.Text()[:tokenLength], job: job}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Variables returns what to add to the environment env of a task's process.
func (p *Programs) Variables(env []string) ([]string, error) {
	board, err := p.runtime.switchboard()
	if err != nil {
		return nil, fmt.Errorf("let the task's programs import airflow: %w", err)
	}
	board.tasks.Store(p.token, p)
	path := board.folder
	for _, entry := range slices.Backward(env) {
		if others, isPath := strings.CutPrefix(entry, "PYTHONPATH="); isPath {
			path = strings.TrimSuffix(path+":"+others, ":")
			break
		}
	}
	return []string{
		"PYTHONPATH=" + path, "BARAM_AIRFLOW_HOOK=" + board.folder, "BARAM_TASK_SOCKET=" + p.token + ":" + board.socket, noDatabase,
	}, nil
}

// Close hangs up on the programs that are left, and waits for their calls.
func (p *Programs) Close() {
	if board := p.runtime.openBoard.Load(); board != nil {
		board.tasks.Delete(p.token)
	}
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.serving.Wait()
}

func (p *Programs) serve(conn net.Conn) {
	p.mu.Lock()
	if p.life.Err() != nil {
		p.mu.Unlock()
		return
	}
	p.serving.Add(1)
	p.mu.Unlock()
	defer p.serving.Done()
	defer context.AfterFunc(p.life, func() { _ = conn.Close() })()

	job := p.job()
	folder, err := p.runtime.unpackSDK()
	if err != nil {
		_ = json.NewEncoder(conn).Encode(map[string]string{"error": err.Error()})
		return
	}
	job.Details = map[string]any{"sdk": folder}
	job.Calls["sdk_needs"] = func(ctx context.Context, _ *Call) (any, error) {
		plain, err := p.runtime.prepare(ctx, "", p.runtime.plainEnvironment)
		if err != nil {
			return nil, err
		}
		return map[string]any{"folder": plain.dir, "version": plain.Version}, nil
	}
	_ = job.serve(p.life, conn) // The program learns of it as its line is closed.
}

// switchboard starts to listen when the first task needs it, and stops with the runtime.
func (r *Runtime) switchboard() (*switchboard, error) {
	if board := r.openBoard.Load(); board != nil {
		return board, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if board := r.openBoard.Load(); board != nil {
		return board, nil
	}
	if r.life.Err() != nil {
		return nil, errClosed
	}
	board, listener, err := openSwitchboard(r.life, r.processes.Home())
	if err != nil {
		return nil, err
	}
	context.AfterFunc(r.life, func() { _ = listener.Close() })
	r.background.Go(func() {
		defer os.RemoveAll(filepath.Dir(board.socket))
		for r.life.Err() == nil {
			conn, err := listener.Accept()
			if err != nil { // The runtime has ended, or descriptors are short for now.
				pause(r.life)
				continue
			}
			r.background.Go(func() { board.connect(r.life, conn) })
		}
	})
	r.openBoard.Store(board)
	return board, nil
}

func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(100 * time.Millisecond):
	}
}

func openSwitchboard(ctx context.Context, home string) (*switchboard, net.Listener, error) {
	hook, err := sdk.Source.ReadFile(programHook)
	if err != nil {
		return nil, nil, err
	}
	folder, err := os.MkdirTemp(home, "programs-")
	if err != nil {
		return nil, nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, "airflow.py"), hook, 0o600); err != nil {
		return nil, nil, err
	}
	near := folder
	if len(folder+"/socket") > longestSocketPath {
		near, err = os.MkdirTemp("", "baram-")
		if err != nil {
			return nil, nil, err
		}
	}
	board := &switchboard{folder: folder, socket: filepath.Join(near, "socket")}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", board.socket)
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(near))
	}
	return board, listener, nil
}

// connect hangs up on a program whose task has ended.
func (b *switchboard) connect(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	token := make([]byte, tokenLength)
	if _, err := io.ReadFull(conn, token); err != nil {
		return
	}
	if programs, isRunning := b.tasks.Load(string(token)); isRunning {
		programs.(*Programs).serve(conn)
	}
}
