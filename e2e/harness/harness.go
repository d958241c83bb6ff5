// Package harness runs the real binary as a server on loopback, for tests and benchmarks that use it as people do.
package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/testdb"
)

// What every server of the tests has.
const (
	Password  = "correct horse battery"
	SecretKey = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"
)

// Patience is how long a test waits for something that must happen. It bounds a hang, and measures nothing.
const Patience = 2 * time.Minute

// Root returns the path of something within the repository.
func Root(elements ...string) string { return filepath.Join(append([]string{root()}, elements...)...) }

var root = sync.OnceValue(func() string {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(string(module)))
})

// Binary returns the program under test: the one that TEST_BINARY names, or else one built from the working tree.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("TEST_BINARY"); path != "" {
		return path, nil
	}
	path := Root("bin", "test", "baram")
	cmd := exec.Command("go", "build", "-o", path, Root("cmd", "baram"))
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the server: %w\n%s", err, output)
	}
	return path, nil
})

// Options are all optional.
type Options struct {
	// Database is SQLite in a new folder, unless set.
	Database testdb.Database
	// Flags follow `baram serve`, and Env is added to the environment.
	Flags, Env []string
}

// Server is a server process. Its methods fail the test when they cannot do their job.
type Server struct {
	// URL has no slash at its end, and stays the same across restarts.
	URL     string
	DataDir string
	Options Options

	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}
	mu     sync.Mutex
	output bytes.Buffer
}

// Start starts a server that is ready when this returns, and gone when the test ends.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	s := New(t, options)
	s.Start()
	return s
}

// Each runs test in parallel against a server on every kind of database.
func Each(t *testing.T, options Options, test func(t *testing.T, s *Server)) {
	t.Helper()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		options := options
		options.Database = database
		test(t, Start(t, options))
	})
}

// New returns a server that has yet to start.
func New(t testing.TB, options Options) *Server {
	s := &Server{t: t, Options: options, DataDir: cmp.Or(options.Database.DataDir, t.TempDir())}
	t.Cleanup(func() {
		if s.cmd != nil {
			s.Signal(syscall.SIGCONT)
			s.Signal(syscall.SIGTERM)
			// A second signal ends the grace period.
			for hurry := time.Tick(200 * time.Millisecond); !s.exitedBefore(hurry); {
				s.Signal(syscall.SIGTERM)
			}
		}
		if t.Failed() {
			t.Logf("the output of the server at %s:\n%s", s.URL, s.Output())
		}
	})
	return s
}

func (s *Server) exitedBefore(deadline <-chan time.Time) bool {
	select {
	case <-s.exited:
		return true
	case <-deadline:
		return false
	}
}

// Start starts the process, or starts it again on the same data and port.
func (s *Server) Start() {
	s.t.Helper()
	if err := s.TryStart(); err != nil {
		s.t.Fatal(err)
	}
}

// TryStart is Start for a server that may refuse to. Its error holds the server's output.
func (s *Server) TryStart() error {
	_, address, _ := strings.Cut(s.URL, "://")
	args := []string{"serve", "--listen", cmp.Or(address, "127.0.0.1:0"), "--data-dir", s.DataDir}
	if url := s.Options.Database.URL; url != "" {
		args = append(args, "--database", url)
	}
	cmd := exec.Command(Binary(s.t), append(args, s.Options.Flags...)...)
	cmd.Dir = s.DataDir
	cmd.Env = append(append(os.Environ(), "BARAM_ADMIN_PASSWORD="+Password, "BARAM_SECRET_KEY="+SecretKey), s.Options.Env...)
	cmd.Stderr = s
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	ready, exited := make(chan string, 1), make(chan struct{})
	s.cmd, s.exited = cmd, exited
	go func() {
		defer close(exited)
		for lines := bufio.NewScanner(io.TeeReader(stdout, s)); lines.Scan(); {
			if url, ok := strings.CutPrefix(lines.Text(), "Baram is ready at "); ok {
				ready <- url
			}
		}
		_ = cmd.Wait() // Stop reads its state.
	}()
	select {
	case url := <-ready:
		s.URL = cmp.Or(s.URL, url)
		return nil
	case <-exited:
		return fmt.Errorf("the server ended with %s:\n%s", cmd.ProcessState, s.Output())
	case <-time.After(Patience):
		return errors.New("the server did not become ready")
	}
}

// Write collects the server's output.
func (s *Server) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.Write(p)
}

// Output is all that the server has printed and logged, across restarts.
func (s *Server) Output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

// PID is the id of the latest process.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Signal sends a signal, unless the process has ended.
func (s *Server) Signal(signal syscall.Signal) { _ = s.cmd.Process.Signal(signal) }

// Kill is kill -9, and returns when the process is gone.
func (s *Server) Kill() {
	s.Signal(syscall.SIGKILL)
	<-s.exited
}

// Stop sends SIGTERM, and requires a clean exit.
func (s *Server) Stop() {
	s.t.Helper()
	s.Signal(syscall.SIGTERM)
	s.AwaitExit()
}

// AwaitExit requires a clean exit.
func (s *Server) AwaitExit() {
	s.t.Helper()
	if !s.exitedBefore(time.After(Patience)) || !s.cmd.ProcessState.Success() {
		s.t.Fatal("the server did not stop cleanly")
	}
}
