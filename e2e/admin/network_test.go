package admin

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// call sends a request as admin with a client of the test's own.
func call(t *testing.T, client *http.Client, method, address, body string) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	check(t, err)
	request.SetBasicAuth("admin", harness.Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(content)
}

func TestTLS(t *testing.T) {
	t.Parallel()
	certified := httptest.NewTLSServer(nil) // For its certificate, which is good for loopback, and a client that trusts it.
	defer certified.Close()
	key, err := x509.MarshalPKCS8PrivateKey(certified.TLS.Certificates[0].PrivateKey)
	check(t, err)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	s := harness.New(t, harness.Options{Flags: []string{"--tls-cert", certFile, "--tls-key", keyFile}})
	refusesToStart(t, s, "tls_cert")
	check(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw}), 0o600))
	check(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	s.Start()

	address, secure := strings.CutPrefix(s.URL, "https://")
	if status, answer := call(t, certified.Client(), "GET", s.URL+"/api/v1/auth/me", ""); !secure || status != 200 {
		t.Errorf("%s answered %d %s", s.URL, status, answer)
	}
	if status, answer := call(t, http.DefaultClient, "GET", "http://"+address+"/api/v1/auth/me", ""); status != 400 || !strings.Contains(answer, "HTTPS") {
		t.Errorf("plain HTTP got %d %s", status, answer)
	}
	old := certified.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	old.MinVersion, old.MaxVersion = tls.VersionTLS10, tls.VersionTLS11
	if _, err := tls.Dial("tcp", address, old); err == nil || !strings.Contains(err.Error(), "protocol version") {
		t.Errorf("TLS 1.1 got %v", err)
	}
}

func TestBehindAProxyUnderAPrefix(t *testing.T) {
	t.Parallel()
	const prefix = "/tools/baram"
	port, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, port.Close())
	s := harness.New(t, harness.Options{Flags: []string{"--base-url", "https://example.com" + prefix, "--trusted-proxies", "127.0.0.1"}})
	s.URL = "http://" + port.Addr().String()
	s.Start()
	s.Upload("{dag_id: sales, tasks: [{task_id: load, operator: bash, bash_command: 'echo {{ ti.log_url }}'}]}")

	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: port.Addr().String()})
		r.Out.Header.Set("X-Forwarded-For", "192.0.2.7")
	}}
	for name, handler := range map[string]http.Handler{"keeps": forward, "strips": http.StripPrefix(prefix, forward)} {
		proxy := httptest.NewServer(handler)
		defer proxy.Close()
		runID := name + "+a:1"
		run := "/api/v1/dags/sales/dagRuns/" + url.QueryEscape(runID)
		for _, step := range [][4]string{
			{"POST", "/api/v1/dags/sales/dagRuns?wait=100", `{"dag_run_id": "` + runID + `"}`, `"state":"success"`},
			{"GET", run + "/taskInstances/load/xcomEntries/return_value", "", "https://example.com" + prefix + "/"},
			{"GET", "/api/v1/eventLogs?run_id=" + url.QueryEscape(runID), "", "192.0.2.7"},
			{"GET", "/openapi.yaml", "", prefix + "/api/v1"},
			{"GET", "/docs", "", prefix + "/docs/"},
			{"GET", "/", "", "<html"},
			{"GET", "/readyz", "", "ok"},
			{"GET", "/metrics", "", "baram_leader 1"},
			{"GET", "/debug/pprof/goroutine?debug=1", "", "goroutine profile"},
		} {
			if status, answer := call(t, proxy.Client(), step[0], proxy.URL+prefix+step[1], step[2]); status != 200 || !strings.Contains(answer, step[3]) {
				t.Errorf("a proxy that %s the prefix: %s answered %d without %s: %.300s", name, step[1], status, step[3], answer)
			}
		}
	}
}
