package harness

import (
	"crypto/rand"
	"net/http"
	"strings"
)

// Worker is a `baram worker` process, with a data folder and a token of its own.
type Worker struct {
	*Process
	// ID is that of the latest start.
	ID, TokenID string

	dataDir    string
	flags, env []string
}

// NewWorker returns a worker of this server that has yet to start. Flags may name another server or token.
func (s *Server) NewWorker(flags ...string) *Worker {
	s.t.Helper()
	token := s.Must(http.MethodPost, "/tokens", Object{"name": "worker-" + rand.Text(), "role": "Worker"})
	dataDir := s.t.TempDir()
	return &Worker{
		Process: newProcess(s.t, "worker"), TokenID: token.String("token_id"), dataDir: dataDir,
		flags: flags, env: []string{"BARAM_SERVER=" + s.URL, "BARAM_TOKEN=" + token.String("token")},
	}
}

// StartWorker starts a worker that takes tasks when this returns.
func (s *Server) StartWorker(flags ...string) *Worker {
	s.t.Helper()
	w := s.NewWorker(flags...)
	w.Start()
	return w
}

// Start starts the process, or starts it again on the same data folder.
func (w *Worker) Start() {
	w.t.Helper()
	if err := w.TryStart(); err != nil {
		w.t.Fatal(err)
	}
}

// TryStart is Start for a worker that may refuse to. Its error holds the worker's output.
func (w *Worker) TryStart() error {
	greeting, err := w.start(w.dataDir, append([]string{"worker"}, w.flags...), w.env, "Worker ")
	w.ID, _, _ = strings.Cut(greeting, " ")
	return err
}
