// Package testbroker gives tests real brokers: throwaway Redis and RabbitMQ servers on loopback, with a password, and with
// TLS on a second port.
package testbroker

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/baram-dev/baram/executors/queue/broker"
	"github.com/baram-dev/baram/testkit/testdb"
)

// The kinds of broker.
const (
	Redis    = "redis"
	RabbitMQ = "rabbitmq"
)

const (
	// Password has to be percent-encoded in a URL.
	Password = "br0ker@pass/word"
	// Guest may log in with the same password, and use no queue.
	Guest = "visitor"
	user  = "baram"
	// spaces is how many databases or virtual hosts a broker has.
	spaces   = 14
	patience = 5 * time.Minute
)

// Broker is a broker's server.
type Broker struct {
	// CertFile is its certificate, which signs itself and is good for 127.0.0.1.
	CertFile, KeyFile string

	// clientAuthority is empty if the broker asks for no certificate.
	clientAuthority string

	scheme, dir   string
	port, tlsPort int
	used          atomic.Int32
	command, env  []string
	// The watchdog kills the broker's processes when its input closes, which the death of the tests does.
	watchdog *exec.Cmd
}

// Start starts a broker that is gone when the test ends.
func Start(t testing.TB, kind string) *Broker {
	t.Helper()
	return StartForClient(t, kind, "")
}

// StartForClient is Start for a broker whose TLS port wants a client's certificate, signed by the one in a file.
func StartForClient(t testing.TB, kind, clientAuthority string) *Broker {
	t.Helper()
	b := &Broker{dir: t.TempDir(), port: testdb.FreePort(t), tlsPort: testdb.FreePort(t), clientAuthority: clientAuthority}
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	key, err := x509.MarshalPKCS8PrivateKey(certified.TLS.Certificates[0].PrivateKey)
	must(t, err)
	b.CertFile = b.write(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})))
	b.KeyFile = b.write(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	map[string]func(testing.TB){Redis: b.configureRedis, RabbitMQ: b.configureRabbitMQ}[kind](t)
	t.Cleanup(b.Kill)
	b.StartEmpty(t)
	return b
}

func (b *Broker) write(t testing.TB, name, content string) string {
	path := filepath.Join(b.dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// StartEmpty starts a broker that was killed, on the same ports and with none of its queues or messages.
func (b *Broker) StartEmpty(t testing.TB) {
	t.Helper()
	log := b.launch(t)
	dial, err := broker.New(b.url(spaces-1), nil)
	must(t, err)
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		err = dial.Use(t.Context(), func(broker.Conn) error { return nil })
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			output, _ := os.ReadFile(log)
			t.Fatalf("the broker did not start: %v\n%s", err, output)
		}
	}
}

// launch starts the process, and returns the path of its output.
func (b *Broker) launch(t testing.TB) string {
	t.Helper()
	data, err := os.MkdirTemp(b.dir, "data")
	must(t, err)
	log, err := os.Create(filepath.Join(data, "output"))
	must(t, err)
	defer log.Close()
	b.watchdog = exec.Command("sh", append([]string{"-c", `"$@" & read _; kill -KILL 0`, "watchdog"}, b.command...)...)
	b.watchdog.Dir, b.watchdog.Env, b.watchdog.Stdout, b.watchdog.Stderr = data, append(os.Environ(), b.env...), log, log
	b.watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err = b.watchdog.StdinPipe()
	must(t, err)
	must(t, b.watchdog.Start())
	return log.Name()
}

// Kill is kill -9.
func (b *Broker) Kill() {
	if b.watchdog != nil {
		b.Signal(syscall.SIGKILL)
		_ = b.watchdog.Wait() // It says that it was killed.
		b.watchdog = nil
	}
}

// Signal sends a signal to all of the broker's processes.
func (b *Broker) Signal(signal syscall.Signal) { _ = syscall.Kill(-b.watchdog.Process.Pid, signal) }

// NewURL returns the URL of a database or virtual host that no other test has.
func (b *Broker) NewURL(t testing.TB) string {
	t.Helper()
	space := int(b.used.Add(1))
	if space >= spaces {
		t.Fatal("the broker has no unused database or virtual host left")
	}
	return b.url(space)
}

func (b *Broker) url(space int) string {
	return fmt.Sprintf("%s://%s@127.0.0.1:%d/%d", b.scheme, url.UserPassword(user, Password), b.port, space)
}

// WithTLS returns the URL that reaches the same place over TLS.
func (b *Broker) WithTLS(address string) string {
	return strings.NewReplacer("://", "s://", strconv.Itoa(b.port), strconv.Itoa(b.tlsPort)).Replace(address)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
