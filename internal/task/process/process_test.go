package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func open(t testing.TB, dir string, grace time.Duration) *Supervisor {
	t.Helper()
	s, err := Open(dir, grace)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func start(t testing.TB, s *Supervisor, script string, output io.Writer) *Process {
	t.Helper()
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Fatal(err)
	}
	p, err := s.Start(Command{Path: bash, Args: []string{"-c", script}, Env: Environ(), Output: output})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// startReady returns once the script has printed its first line. The function gives the rest of the output.
func startReady(t *testing.T, s *Supervisor, script string) (*Process, func() string) {
	t.Helper()
	reader, writer := io.Pipe()
	p := start(t, s, script, writer)
	lines := bufio.NewReader(reader)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	rest := make(chan []byte, 1)
	go func() {
		all, _ := io.ReadAll(lines)
		rest <- all
	}()
	return p, func() string {
		_ = writer.Close()
		return string(<-rest)
	}
}

func TestExitAndOutput(t *testing.T) {
	t.Setenv("BARAM_SECRET_KEY", "hidden")
	s := open(t, t.TempDir(), time.Minute)
	for script, want := range map[string]struct{ output, exit string }{
		`echo out; echo err >&2; exit 3`:  {"out\nerr\n", "exited with code 3"},
		`kill -9 $$`:                      {"", "was ended by signal 9 (killed)"},
		`cat; echo "[$BARAM_SECRET_KEY]"`: {"[]\n", "exited with code 0"},
	} {
		var output bytes.Buffer
		exit, err := start(t, s, script, &output).Wait(t.Context())
		if err != nil || exit.String() != want.exit || output.String() != want.output {
			t.Errorf("%s: printed %q and %v (%v), want %+v", script, &output, exit, err, want)
		}
	}
}

func TestStartNamesAMissingProgram(t *testing.T) {
	_, err := open(t, t.TempDir(), time.Minute).Start(Command{Path: "/no/such/program", Output: io.Discard})
	if !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "/no/such/program") {
		t.Fatalf("got %v", err)
	}
}

func TestLaterVariableWins(t *testing.T) {
	if got := lastValues([]string{"A=1", "B=2", "A=3"}); !slices.Equal(got, []string{"A=3", "B=2"}) {
		t.Fatalf("got %q", got)
	}
}

type slowCounter int

func (c *slowCounter) Write(p []byte) (int, error) {
	time.Sleep(5 * time.Millisecond)
	*c += slowCounter(len(p))
	return len(p), nil
}

func TestSlowWriterLosesNothing(t *testing.T) {
	t.Parallel()
	var count slowCounter
	_, err := start(t, open(t, t.TempDir(), time.Minute), "head -c 1000000 /dev/zero", &count).Wait(t.Context())
	if err != nil || count != 1000000 {
		t.Fatalf("copied %d bytes (%v)", count, err)
	}
}

func TestStopSendsTermFirst(t *testing.T) {
	t.Parallel()
	p, output := startReady(t, open(t, t.TempDir(), time.Hour),
		`trap 'echo cleaned up; exit' TERM; echo ready; while :; do sleep 0.1; done`)
	ctx, cancel := context.WithCancelCause(t.Context())
	reason := errors.New("enough")
	cancel(reason)
	if _, err := p.Wait(ctx); !errors.Is(err, reason) {
		t.Fatalf("got %v", err)
	}
	if got := output(); !strings.Contains(got, "cleaned up") {
		t.Fatalf("printed %q", got)
	}
}

func TestStopKillsWhatIgnoresTermOrChangesGroup(t *testing.T) {
	t.Parallel()
	p, output := startReady(t, open(t, t.TempDir(), 50*time.Millisecond),
		`trap '' TERM; sleep 600 & set -m; sleep 600 & echo ready; wait`)
	defer output()
	if n := len(members(p.PID)); n != 3 {
		t.Fatalf("the group has %d members, want 3", n)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _ = p.Wait(ctx)
	if left := members(p.PID); len(left) > 0 {
		t.Fatalf("still running: %v", left)
	}
}

func TestBackgroundJobDoesNotHoldUpTheEnd(t *testing.T) {
	t.Parallel()
	var output bytes.Buffer
	p := start(t, open(t, t.TempDir(), time.Minute), `sleep 600 & echo done`, &output)
	exit, err := p.Wait(t.Context())
	if err != nil || exit != (Exit{}) || output.String() != "done\n" || len(members(p.PID)) > 0 {
		t.Fatalf("got %+v, %v, %q and the members %v", exit, err, &output, members(p.PID))
	}
}

func TestDrainDoesNotWaitForAnOpenPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	var output bytes.Buffer
	stream := NewStream(reader, &output)
	_, _ = writer.WriteString("last words")
	stream.Drain()
	if output.String() != "last words" {
		t.Fatalf("got %q", &output)
	}
}

// TestMain doubles as the server that TestRestartKillsLeftovers crashes.
func TestMain(m *testing.M) {
	if dir := os.Getenv("PROCESS_TEST_SERVER"); dir != "" {
		s, err := Open(dir, time.Minute)
		if err != nil {
			panic(err)
		}
		p, err := s.Start(Command{Path: "/bin/sh", Args: []string{"-c", "sleep 600 & echo $$; wait"}, Env: Environ(), Output: os.Stdout})
		if err != nil {
			panic(err)
		}
		_, _ = p.Wait(context.Background())
		return
	}
	m.Run()
}

func TestRestartKillsLeftovers(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := exec.CommandContext(t.Context(), os.Args[0])
	server.Env = append(os.Environ(), "PROCESS_TEST_SERVER="+dir)
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	id, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil {
		t.Fatal(err)
	}

	open(t, dir, time.Minute)
	if n := len(members(id)); n != 2 {
		t.Fatalf("a live neighbour's group has %d members left, want 2", n)
	}
	_ = server.Process.Signal(syscall.SIGKILL)
	_ = server.Wait()
	if len(members(id)) == 0 {
		t.Fatal("the crash left nothing to kill")
	}
	open(t, dir, time.Minute)
	if left := members(id); len(left) > 0 {
		t.Fatalf("still running: %v", left)
	}
	if homes, _ := os.ReadDir(dir); len(homes) != 2 {
		t.Fatalf("want the two live homes, got %v", homes)
	}
}

func TestReusedIDIsNotOurs(t *testing.T) {
	r := record{ID: 50, Started: time.Minute, Seen: time.Hour}
	for name, c := range map[string]struct {
		found []member
		ours  bool
	}{
		"our leader":         {[]member{{pid: 50, started: time.Minute}}, true},
		"a later leader":     {[]member{{pid: 50, started: time.Hour + time.Second}}, false},
		"our orphans":        {[]member{{pid: 60, started: 2 * time.Hour}, {pid: 51, started: 30 * time.Minute}}, true},
		"a stranger's child": {[]member{{pid: 51, started: 2 * time.Hour}}, false},
	} {
		if r.owns(c.found) != c.ours {
			t.Errorf("%s: want %v", name, c.ours)
		}
	}
}

func BenchmarkSpawn(b *testing.B) {
	s := open(b, b.TempDir(), time.Minute)
	for b.Loop() {
		if _, err := start(b, s, "true", io.Discard).Wait(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
