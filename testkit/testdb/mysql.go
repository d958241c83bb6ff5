package testdb

import (
	"context"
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
	"syscall"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql" // The driver that creates each test's database.
)

// mysqlLogin has a password, so that tests go through the real handshake.
const mysqlLogin = "baram:throwaway"

// MariaDB is a throwaway MariaDB server on loopback.
type MariaDB struct {
	port int
	// The watchdog kills the server and deletes its folder when this pipe closes, which the death of the tests does.
	lifeline io.Closer
}

var sharedMariaDB struct {
	sync.Mutex
	server *MariaDB
}

// MySQLURL returns the URL of a new, empty database on a MariaDB server that the tests of this process share.
// BARAM_TEST_MYSQL_PORT names another server on loopback, such as a MySQL, in which mysqlLogin may create databases.
func MySQLURL(t testing.TB) string {
	t.Helper()
	sharedMariaDB.Lock()
	defer sharedMariaDB.Unlock()
	if port, err := strconv.Atoi(os.Getenv("BARAM_TEST_MYSQL_PORT")); err == nil {
		sharedMariaDB.server = &MariaDB{port: port}
	} else if sharedMariaDB.server == nil {
		sharedMariaDB.server = startMariaDB(t)
	}
	return sharedMariaDB.server.NewDatabase(t)
}

// StartMariaDB starts a server with more flags for one test, which may change its global settings.
func StartMariaDB(t testing.TB, flags ...string) *MariaDB {
	t.Helper()
	server := startMariaDB(t, flags...)
	t.Cleanup(func() { _ = server.lifeline.Close() })
	return server
}

// NewDatabase creates an empty database and returns its URL.
func (m *MariaDB) NewDatabase(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	m.Exec(t, "CREATE DATABASE "+name)
	return fmt.Sprintf("mysql://%s@127.0.0.1:%d/%s", mysqlLogin, m.port, name)
}

// Exec runs a statement with every right.
func (m *MariaDB) Exec(t testing.TB, statement string) {
	t.Helper()
	must(t, m.exec(statement))
}

// MySQLSource rewrites what MySQLURL returned in the form that sql.Open takes.
func MySQLSource(url string) string {
	return strings.NewReplacer("mysql://", "", "@", "@tcp(", "/", ")/").Replace(url)
}

func startMariaDB(t testing.TB, flags ...string) *MariaDB {
	t.Helper()
	install, daemon := Need(t, "mariadb-install-db"), "/usr/sbin/mariadbd" // Off the path of an ordinary user on Debian.
	if _, err := os.Stat(daemon); err != nil {
		daemon = Need(t, "mariadbd")
	}
	me, err := user.Current()
	must(t, err)
	dir, err := os.MkdirTemp("", "baram-mariadb-")
	must(t, err)
	common := []string{
		"--no-defaults", "--user=" + me.Username, "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir, "--skip-name-resolve",
		"--innodb-log-file-size=16M", "--innodb-flush-log-at-trx-commit=0", "--innodb-flush-method=nosync", "--debug-no-sync",
		"--innodb-file-per-table=0", "--innodb-doublewrite=0", "--innodb-stats-persistent=0",
	}
	if output, err := exec.Command(install, append(common, "--skip-test-db")...).CombinedOutput(); err != nil {
		_ = os.RemoveAll(dir)
		t.Fatalf("mariadb-install-db: %v\n%s", err, output)
	}
	name, password, _ := strings.Cut(mysqlLogin, ":")
	setup := fmt.Appendf(nil, "GRANT ALL ON *.* TO %s@'127.0.0.1' IDENTIFIED BY '%s' WITH GRANT OPTION;\n", name, password)
	must(t, os.WriteFile(filepath.Join(dir, "setup.sql"), setup, 0o600))

	m := &MariaDB{port: FreePort(t)}
	common = append(common, flags...)
	watchdog := exec.Command("sh", append([]string{"-c", `"$@" & read _; kill -9 $!; wait; rm -rf "$0"`, dir, daemon}, append(common,
		fmt.Sprint("--port=", m.port), "--bind-address=127.0.0.1", "--max-connections=400", "--character-set-server=utf8mb4",
		"--socket="+filepath.Join(dir, "socket"), "--init-file="+filepath.Join(dir, "setup.sql"), "--log-error="+filepath.Join(dir, "log"),
	)...)...)
	watchdog.SysProcAttr, watchdog.Dir = &syscall.SysProcAttr{Setpgid: true}, "/"
	m.lifeline, err = watchdog.StdinPipe()
	must(t, err)
	must(t, watchdog.Start())
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		err = m.exec("DO 0")
		if err == nil {
			return m
		}
		if log, _ := os.ReadFile(filepath.Join(dir, "log")); time.Now().After(deadline) || strings.Contains(string(log), "Aborting") {
			_ = m.lifeline.Close()
			t.Fatalf("MariaDB did not start: %v\n%s", err, log)
		}
	}
}

func (m *MariaDB) exec(statement string) error {
	db, err := sql.Open("mysql", fmt.Sprintf("%s@tcp(127.0.0.1:%d)/", mysqlLogin, m.port))
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, err = db.ExecContext(ctx, statement)
	return err
}
