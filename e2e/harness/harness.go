// Package harness runs the real binary as a server on loopback, for tests and benchmarks that use it as people do.
package harness

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/baram-dev/baram/testkit/testdb"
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
	*Process
	// URL has no slash at its end, and stays the same across restarts.
	URL     string
	DataDir string
	Options Options

	t testing.TB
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
	dataDir := cmp.Or(options.Database.DataDir, t.TempDir()) // It is removed after the process has ended.
	return &Server{Process: newProcess(t, "server"), t: t, Options: options, DataDir: dataDir}
}

// For returns the same server for a subtest, whose failed requests fail only that.
func (s *Server) For(t testing.TB) *Server {
	view := *s
	view.t = t
	return &view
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
	env := append([]string{"BARAM_ADMIN_PASSWORD=" + Password, "BARAM_SECRET_KEY=" + SecretKey}, s.Options.Env...)
	url, err := s.start(s.DataDir, append(args, s.Options.Flags...), env, "Baram is ready at ")
	if s.URL == "" {
		s.URL = url
	}
	return err
}
