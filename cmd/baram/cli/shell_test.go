package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// shell runs the real binary as a person would, in a folder and a home of their own.
type shell struct {
	t     *testing.T
	dir   string
	env   []string
	stdin string
}

func newShell(t *testing.T) shell {
	t.Parallel()
	dir := t.TempDir()
	return shell{t: t, dir: dir, env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}}
}

// beside returns a shell whose .baram is the data folder of a new server.
func beside(t *testing.T, flags ...string) (shell, *harness.Server) {
	sh := newShell(t)
	server := harness.Start(t, harness.Options{Flags: flags})
	if err := os.Symlink(server.DataDir, sh.path(".baram")); err != nil {
		t.Fatal(err)
	}
	return sh, server
}

func (sh shell) path(name string) string { return filepath.Join(sh.dir, name) }

func (sh shell) with(env ...string) shell {
	sh.env = append(env, sh.env...)
	return sh
}

func (sh shell) typing(text string) shell {
	sh.stdin = text
	return sh
}

func (sh shell) write(name, content string) {
	sh.t.Helper()
	err := os.MkdirAll(filepath.Dir(sh.path(name)), 0o700)
	if err == nil {
		err = os.WriteFile(sh.path(name), []byte(content), 0o600)
	}
	if err != nil {
		sh.t.Fatal(err)
	}
}

// output is a stream that can be read while it is written.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type job struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
}

// start splits line at spaces, and adds the other arguments as they are.
func (sh shell) start(line string, more ...string) *job {
	sh.t.Helper()
	return sh.startProgram(harness.Binary(sh.t), append(strings.Fields(line), more...)...)
}

func (sh shell) startProgram(program string, args ...string) *job {
	sh.t.Helper()
	j := &job{t: sh.t, cmd: exec.CommandContext(sh.t.Context(), program, args...)}
	j.cmd.Dir, j.cmd.Env, j.cmd.Stdin, j.cmd.Stdout, j.cmd.Stderr = sh.dir, sh.env, strings.NewReader(sh.stdin), &j.stdout, &j.stderr
	if err := j.cmd.Start(); err != nil {
		sh.t.Fatal(err)
	}
	return j
}

func (sh shell) ok(line string, more ...string) *job {
	sh.t.Helper()
	return sh.start(line, more...).exits(0)
}

func (sh shell) fails(code int, line string, more ...string) *job {
	sh.t.Helper()
	return sh.start(line, more...).exits(code)
}

func (j *job) exits(code int) *job {
	j.t.Helper()
	_ = j.cmd.Wait()
	if j.cmd.ProcessState.ExitCode() != code {
		j.t.Fatalf("%q ended with %s, want %d\n%s%s", j.cmd.Args[1:], j.cmd.ProcessState, code, &j.stdout, &j.stderr)
	}
	return j
}

func (j *job) awaits(text string) *job {
	j.t.Helper()
	harness.Eventually(j.t, text, func() bool { return strings.Contains(j.stdout.String()+j.stderr.String(), text) })
	return j
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// is compares all of standard output, whatever its spacing.
func (j *job) is(want string) *job {
	j.t.Helper()
	if got := squeeze(j.stdout.String()); got != want {
		j.t.Errorf("%q printed %q, want %q", j.cmd.Args[1:], got, want)
	}
	return j
}

// prints and says look for texts in their order, in standard output and in standard error.
func (j *job) prints(texts ...string) *job { j.t.Helper(); return j.has(&j.stdout, texts) }
func (j *job) says(texts ...string) *job   { j.t.Helper(); return j.has(&j.stderr, texts) }

func (j *job) has(stream *output, texts []string) *job {
	j.t.Helper()
	rest, found := squeeze(stream.String()), false
	for _, text := range texts {
		_, rest, found = strings.Cut(rest, text)
		if !found {
			j.t.Errorf("%q lacks %q in:\n%s", j.cmd.Args[1:], text, stream)
			break
		}
	}
	return j
}

func (j *job) hides(text string) {
	j.t.Helper()
	if all := j.stdout.String() + j.stderr.String(); strings.Contains(all, text) {
		j.t.Errorf("%q shows %q in:\n%s", j.cmd.Args[1:], text, all)
	}
}
