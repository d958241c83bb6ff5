//go:build linux

// Package runas tests run_as_user with real accounts and the real sudo. It adds two accounts and a rule in /etc/sudoers.d for
// as long as it runs, so it needs root, and runs only when it is asked to.
package runas

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

// mayChangeMachine is true in CI, and for a developer who has said so.
func mayChangeMachine() bool { return os.Getenv("CI") != "" || os.Getenv("BARAM_TEST_ACCOUNTS") == "1" }

// TestMain starts again as root, since the tests may have been asked for by an account that has sudo.
func TestMain(m *testing.M) {
	if os.Geteuid() != 0 && mayChangeMachine() {
		command := append([]string{"env", "sudo", "-n", "-E", "env", "PATH=" + os.Getenv("PATH")}, os.Args...)
		panic(syscall.Exec("/usr/bin/env", command, os.Environ()))
	}
	m.Run()
}

// machine has an account for a server, one for tasks, and programs that both can reach.
type machine struct {
	dir, binary, python string
	// The task's account is also in the group "users". sudo lets the server's account act as it, and as no other.
	serverUser, taskUser string
}

func command(t *testing.T, words ...string) {
	t.Helper()
	output, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", words, err, output)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newMachine(t *testing.T) machine {
	if !mayChangeMachine() {
		t.Skip("left out: BARAM_TEST_ACCOUNTS=1 is not set")
	}
	testdb.Need(t, "sudo")
	dir, err := os.MkdirTemp("/tmp", "baram-run-as-") // Unlike t.TempDir, other accounts can reach it.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	must(t, os.Chmod(dir, os.ModeSticky|0o777))
	suffix := strings.ToLower(rand.Text()[:8])
	m := machine{
		dir: dir, binary: filepath.Join(dir, "baram"), python: filepath.Join(dir, "venv", "bin", "python"),
		serverUser: "baram-" + suffix, taskUser: "etl-" + suffix,
	}
	command(t, "install", "-m", "755", harness.Binary(t), m.binary)
	for _, name := range []string{m.serverUser, m.taskUser} {
		command(t, "/usr/sbin/useradd", "--create-home", "--no-log-init", "--groups", "users", "--base-dir", dir, name)
		t.Cleanup(func() { command(t, "/usr/sbin/userdel", "--force", name) })
	}
	rules := filepath.Join("/etc/sudoers.d", m.serverUser)
	must(t, os.WriteFile(rules, []byte(m.rule(m.taskUser)+"\n"), 0o440))
	t.Cleanup(func() { _ = os.Remove(rules) })

	// The python3 on the PATH may lie in root's home.
	command(t, testdb.Need(t, "/usr/bin/python3"), "-m", "venv", filepath.Join(dir, "venv"))
	command(t, m.python, "-m", "pip", "install", "--quiet", "--no-compile", "jinja2", "pendulum")
	return m
}

// rule is the one that the manual gives.
func (m machine) rule(user string) string {
	return fmt.Sprintf("%s ALL=(%s) NOPASSWD: %s run-as", m.serverUser, user, m.binary)
}

// newServer returns a server of root's, or of the server's account, that has yet to start.
func (m machine) newServer(t *testing.T, asRoot bool, options harness.Options) *harness.Server {
	options.Flags = append(options.Flags, "--python", m.python, "--kill-grace", "1s")
	options.Env = append(options.Env, "TMPDIR="+m.dir, "INHERITED=yes")
	s := harness.New(t, options)
	if !asRoot {
		home := filepath.Join(m.dir, m.serverUser)
		s.DataDir = filepath.Join(home, rand.Text())
		command(t, "install", "-d", "-m", "700", "-o", m.serverUser, s.DataDir)
		s.Command = []string{"setpriv", "--reuid", m.serverUser, "--regid", m.serverUser, "--init-groups", "env", "HOME=" + home, m.binary}
	}
	must(t, os.Chmod(s.DataDir, 0o700)) // As a server makes it.
	return s
}
