package testdb

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/baram-dev/baram/testkit/certtest"
)

// StartPostgresWithTLS starts a server for one test that takes only TLS, and only with the client's certificate.
func StartPostgresWithTLS(t testing.TB, server, client certtest.Pair) *Postgres {
	t.Helper()
	p := newPostgres(t)
	t.Cleanup(p.remove)
	p.initialize(t)
	for name, source := range map[string]string{"server.crt": server.Certificate, "server.key": server.Key, "root.crt": client.Authority} {
		content, err := os.ReadFile(source)
		must(t, err)
		p.write(t, name, string(content))
	}
	p.write(t, "pg_hba.conf", "hostssl all all 127.0.0.1/32 cert\n")
	p.configure(t, "fsync = off\nssl = on\nssl_ca_file = 'root.crt'")
	p.Start(t)
	return p
}

// StartStandby starts a streaming standby of the server, for one test.
func (p *Postgres) StartStandby(t testing.TB) *Postgres {
	t.Helper()
	standby := newPostgres(t)
	t.Cleanup(standby.remove)
	standby.run(t, "pg_basebackup", "--host=127.0.0.1", fmt.Sprint("--port=", p.port), "--username=baram", "--checkpoint=fast", "--no-sync")
	standby.follow(t, p)
	return standby
}

// SwitchOverTo stops the primary cleanly, promotes its standby, and starts the old primary as a standby of the new.
func (p *Postgres) SwitchOverTo(t testing.TB, standby *Postgres) {
	t.Helper()
	p.run(t, "pg_ctl", "--wait", "--timeout=120", "--mode=fast", "stop")
	standby.run(t, "pg_ctl", "--wait", "--timeout=120", "promote")
	p.follow(t, standby)
}

func (p *Postgres) follow(t testing.TB, primary *Postgres) {
	t.Helper()
	p.configure(t, fmt.Sprintf("fsync = off\nprimary_conninfo = 'host=127.0.0.1 port=%d user=baram'", primary.port))
	p.write(t, "standby.signal", "")
	p.Start(t)
}

// Address is the server's host and port.
func (p *Postgres) Address() string { return "127.0.0.1:" + strconv.Itoa(p.port) }

// write puts a file in the data folder, for the server's user alone.
func (p *Postgres) write(t testing.TB, name, content string) {
	t.Helper()
	path := filepath.Join(p.dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	if user := p.owner.Credential; user != nil {
		must(t, os.Chown(path, int(user.Uid), int(user.Gid)))
	}
}

func (p *Postgres) configure(t testing.TB, settings string) {
	t.Helper()
	common := fmt.Sprintf("port = %d\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 400\n", p.port)
	p.write(t, "postgresql.auto.conf", common+settings+"\n")
}
