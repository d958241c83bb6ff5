package testdb

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Postgres is a throwaway PostgreSQL server on loopback.
type Postgres struct {
	bin, dir string
	port     int
	owner    *syscall.SysProcAttr
	// The watchdog stops the server and deletes its folder when this pipe closes, which the death of the tests does too.
	watchdog *exec.Cmd
	lifeline io.Closer
}

var shared struct {
	sync.Mutex
	server *Postgres
}

// PostgresURL returns the URL of a new, empty database on a server that the tests of this process share.
func PostgresURL(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		shared.server = startPostgres(t, "fsync = off")
	}
	return shared.server.NewDatabase(t)
}

// StartPostgres starts a server with default durability for one test, which may stop and start it.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	server := startPostgres(t, "")
	t.Cleanup(server.remove)
	return server
}

func (p *Postgres) remove() {
	_ = p.lifeline.Close()
	_ = p.watchdog.Wait()
}

func startPostgres(t testing.TB, settings string) *Postgres {
	t.Helper()
	p := newPostgres(t)
	p.initialize(t)
	p.configure(t, settings)
	p.Start(t)
	return p
}

// newPostgres returns a server with an empty data folder.
func newPostgres(t testing.TB) *Postgres {
	t.Helper()
	// Debian keeps the server's programs off the path.
	initdb := "initdb"
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		initdb = found[len(found)-1]
	}
	p := &Postgres{bin: filepath.Dir(Need(t, initdb)), port: FreePort(t), owner: &syscall.SysProcAttr{Setpgid: true}}
	var err error
	p.dir, err = os.MkdirTemp("", "baram-postgres-")
	must(t, err)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root.
		nobody, err := user.Lookup("nobody")
		must(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		must(t, os.Chown(p.dir, uid, gid))
		p.owner.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	p.watchdog = exec.Command("sh", "-c", `read _; "$0/pg_ctl" -D "$1" -m immediate stop; rm -rf "$1"`, p.bin, p.dir)
	p.watchdog.SysProcAttr, p.watchdog.Dir = p.owner, "/"
	p.lifeline, err = p.watchdog.StdinPipe()
	must(t, err)
	must(t, p.watchdog.Start())
	return p
}

func (p *Postgres) initialize(t testing.TB) {
	t.Helper()
	p.run(t, "initdb", "--no-sync", "--auth=trust", "--username=baram", "--encoding=UTF8", "--locale=C")
}

// Start starts a stopped server, and waits until it takes connections.
func (p *Postgres) Start(t testing.TB) {
	t.Helper()
	p.run(t, "pg_ctl", "--wait", "--timeout=120", "--log", filepath.Join(p.dir, "log"), "start")
}

// Crash stops the server without a checkpoint.
func (p *Postgres) Crash(t testing.TB) {
	t.Helper()
	p.run(t, "pg_ctl", "--wait", "--mode=immediate", "stop")
}

// NewDatabase creates an empty database and returns its URL.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	url := func(name string) string {
		return fmt.Sprintf("postgres://baram@127.0.0.1:%d/%s?sslmode=disable", p.port, name)
	}
	conn, err := pgx.Connect(ctx, url("postgres"))
	must(t, err)
	name := "test_" + strings.ToLower(rand.Text())
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	must(t, err)
	must(t, conn.Close(ctx))
	return url(name)
}

func (p *Postgres) run(t testing.TB, program string, args ...string) {
	t.Helper()
	command := exec.Command(filepath.Join(p.bin, program), append([]string{"-D", p.dir}, args...)...)
	var output bytes.Buffer
	command.SysProcAttr, command.Dir, command.Stdout, command.Stderr = p.owner, "/", &output, &output
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &output)
	}
}

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
