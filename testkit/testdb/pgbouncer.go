package testdb

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// ThroughPgBouncer starts a PgBouncer in session mode for one test, and returns the URL of a database through it.
func ThroughPgBouncer(t testing.TB, database string) string {
	t.Helper()
	program := "/usr/sbin/pgbouncer" // Off the path of an ordinary user on Debian.
	if _, err := os.Stat(program); err != nil {
		program = Need(t, "pgbouncer")
	}
	parsed, err := url.Parse(database)
	must(t, err)
	port := FreePort(t)
	settings := fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%s user=baram
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = session
default_pool_size = 25
`, parsed.Port(), port)
	if os.Geteuid() == 0 { // It refuses to run as root.
		settings += "user = nobody\n"
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	must(t, os.WriteFile(file, []byte(settings), 0o600))

	// The watchdog kills it when this pipe closes, which the death of the tests does too.
	watchdog := exec.Command("sh", "-c", `"$0" --quiet "$1" & read _; kill -9 $!; wait`, program, file)
	watchdog.Stderr = t.Output()
	lifeline, err := watchdog.StdinPipe()
	must(t, err)
	must(t, watchdog.Start())
	t.Cleanup(func() {
		_ = lifeline.Close()
		_ = watchdog.Wait()
	})
	parsed.Host = fmt.Sprint("127.0.0.1:", port)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		conn, err := net.Dial("tcp", parsed.Host)
		if err == nil {
			must(t, conn.Close())
			return parsed.String()
		}
		if time.Now().After(deadline) {
			t.Fatalf("PgBouncer did not start: %v", err)
		}
	}
}
