package testdb

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql" // For database/sql.
)

var sharedMySQL struct {
	sync.Mutex
	port     int
	lifeline io.Closer // As for Postgres.
}

// MySQL creates an empty database on a MariaDB server that the tests of this process share. The server is at 127.0.0.1,
// and takes the user root without a password.
func MySQL(t testing.TB) (port int, database string) {
	t.Helper()
	sharedMySQL.Lock()
	defer sharedMySQL.Unlock()
	if sharedMySQL.port == 0 {
		sharedMySQL.port, sharedMySQL.lifeline = startMySQL(t)
	}
	db, err := sql.Open("mysql", fmt.Sprintf("root@tcp(127.0.0.1:%d)/", sharedMySQL.port))
	must(t, err)
	defer db.Close()
	for deadline := time.Now().Add(2 * time.Minute); db.Ping() != nil && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	database = "test_" + strings.ToLower(rand.Text())
	_, err = db.Exec("CREATE DATABASE " + database + " CHARACTER SET utf8mb4")
	must(t, err)
	return sharedMySQL.port, database
}

func startMySQL(t testing.TB) (port int, lifeline io.Closer) {
	t.Helper()
	install, server := Need(t, "mariadb-install-db"), "/usr/sbin/mariadbd" // Debian keeps it off a user's path.
	if _, err := os.Stat(server); err != nil {
		server = Need(t, "mariadbd")
	}
	dir, err := os.MkdirTemp("", "baram-mysql-")
	must(t, err)
	me, err := user.Current()
	must(t, err)
	options := []string{"--no-defaults", "--datadir=" + dir, "--user=" + me.Username, "--innodb-log-file-size=16M", "--innodb-flush-log-at-trx-commit=0"}
	if output, err := exec.Command(install, append(options, "--auth-root-authentication-method=normal", "--skip-test-db")...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", install, err, output)
	}
	port = FreePort(t)
	watchdog := exec.Command("sh", "-c", `"$@" & read _; kill -9 $!; wait; rm -rf "$0"`, dir, server)
	watchdog.Args = append(append(watchdog.Args, options...),
		"--bind-address=127.0.0.1", "--port="+strconv.Itoa(port), "--socket="+filepath.Join(dir, "socket"), "--max-connections=400")
	lifeline, err = watchdog.StdinPipe()
	must(t, err)
	must(t, watchdog.Start())
	return port, lifeline
}
