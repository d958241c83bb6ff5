package broker_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/executors/queue/broker"
	"github.com/baram-dev/baram/internal/connect/certs"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/certtest"
	"github.com/baram-dev/baram/testkit/testbroker"
	"github.com/baram-dev/baram/testkit/testdb"
)

// roundTrip sends a message and takes it back.
func roundTrip(t *testing.T, url string, files *certs.Files) error {
	dial, err := broker.New(url, files)
	if err != nil {
		return err
	}
	return dial.Use(t.Context(), func(conn broker.Conn) error {
		sent := protocol.Ref{AttemptID: "a", Round: 1}
		if err := conn.Send(t.Context(), "default", []protocol.Ref{sent}); err != nil {
			return err
		}
		taken, err := conn.Take(t.Context(), []string{"default"}, 1)
		if err == nil && taken[0] != sent {
			t.Errorf("took %v", taken)
		}
		return err
	})
}

// tryURLs wants from each URL an error with the text, or none if that is empty.
func tryURLs(t *testing.T, cases map[string]string) {
	t.Helper()
	for url, want := range cases {
		err := roundTrip(t, url, nil)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "br0ker") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func TestCelerysURLsAndClientCertificates(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{testbroker.Redis, testbroker.RabbitMQ} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			client := certtest.New(t, "baram")
			b := testbroker.StartForClient(t, kind, client.Authority)
			plain := b.NewURL(t)
			secure := b.WithTLS(plain)
			scheme, _, _ := strings.Cut(plain, "://")
			down := fmt.Sprintf("%s://127.0.0.1:%d/0", scheme, testdb.FreePort(t))
			own := "?ssl_certfile=" + client.Certificate + "&ssl_keyfile=" + client.Key
			trust := "&ssl_ca_certs=" + b.CertFile
			byName := strings.Replace(secure, "127.0.0.1", "localhost", 1)
			tryURLs(t, map[string]string{
				secure + own + trust + "&ssl_cert_reqs=CERT_REQUIRED": "",
				secure + own + "&ssl_cert_reqs=none":                  "",
				secure + own + "&ssl_cert_reqs=required":              "unknown authority",
				secure + own + "&ssl_cert_reqs=maybe":                 "is unknown",
				secure + "?ssl_certfile=missing.pem":                  "read the client's certificate",
				byName + own + trust:                                  "localhost",
				byName + own + trust + "&ssl_check_hostname=false":    "",
				plain + "?ssl_cert_reqs=required":                     "has no TLS",
				down + ";" + plain:                                    "",
				plain + ";sentinel://127.0.0.1":                       "different kinds",
			})
			if kind == testbroker.RabbitMQ {
				tryURLs(t, map[string]string{
					"py" + plain: "",
					strings.Replace(secure, "amqps", "pyamqp", 1) + own + trust + "&ssl=1":                              "",
					secure + "?cacertfile=" + b.CertFile + "&certfile=" + client.Certificate + "&keyfile=" + client.Key: "",
				})
			}
			if err := roundTrip(t, secure, &certs.Files{Authorities: b.CertFile}); err == nil {
				t.Error("the broker does not ask for a certificate")
			}
			if err := roundTrip(t, secure, &certs.Files{Authorities: b.CertFile, Certificate: client.Certificate, Key: client.Key}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestASentinelLeadsToThePrimaryAfterAFailover(t *testing.T) {
	t.Parallel()
	group := testbroker.StartSentinel(t)
	down := fmt.Sprintf("sentinel://127.0.0.1:%d", testdb.FreePort(t))
	tryURLs(t, map[string]string{
		group.URL:                        "",
		group.URL + "?master_name=baram": "",
		down + ";" + group.URL:           "",
	})
	if err := roundTrip(t, group.URL+"?master_name=other", nil); !errors.Is(err, broker.ErrDenied) {
		t.Errorf("a wrong name gives %v", err)
	}

	group.Primary.Kill()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		err := roundTrip(t, group.URL, nil)
		if err == nil {
			return
		}
		if errors.Is(err, broker.ErrDenied) || time.Now().After(deadline) { // A worker gives up when it is denied.
			t.Fatal(err)
		}
	}
}
