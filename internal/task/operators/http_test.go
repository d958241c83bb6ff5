package operators_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
)

// site echoes a request, but for a few paths.
func site(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/status":
		code, _ := strconv.Atoi(r.FormValue("code"))
		w.WriteHeader(code)
		fmt.Fprint(w, "no luck")
	case "/json":
		fmt.Fprint(w, "\ufeff"+`{"ready": true, "ids": [9007199254740993, 1.0]}`)
	case "/korean":
		w.Header().Set("Content-Type", "text/plain; charset=euc-kr")
		fmt.Fprint(w, "\xb9\xd9\xb6\xf7")
	case "/credentials":
		fmt.Fprintf(w, "%s|%s", r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"))
	case "/redirect":
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	case "/endless":
		for r.Context().Err() == nil {
			_, _ = w.Write(make([]byte, 4096))
		}
	case "/silent":
		<-r.Context().Done()
	default:
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", r.Method, r.RequestURI, r.Header.Get("Content-Type"), body)))
	}
}

func startSite(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(site))
	t.Cleanup(server.Close)
	return server.URL
}

// startTLSSite also returns the file of the server's certificate.
func startTLSSite(t *testing.T, handler http.Handler) (*httptest.Server, string) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog, server.EnableHTTP2 = log.New(io.Discard, "", 0), true
	server.StartTLS()
	t.Cleanup(server.Close)
	file := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return server, file
}

func httpBench(t *testing.T) *runnertest.Bench {
	t.Parallel()
	b := newBench(t)
	b.Connections["http_default"] = protocol.Connection{
		Type: "http", Host: startSite(t), Login: "ana", Password: "hunter2", Extra: `{"X-Api-Key": "key-123", "timeout": "300"}`,
	}
	return b
}

func TestHTTPResult(t *testing.T) {
	b := httpBench(t)
	for fields, want := range map[string]string{
		``:                                    `"POST /"`,
		`endpoint: "a b/{{ ds }}?q=50% é%41"`: `"POST /a%20b/2024-03-10?q=50%25%20%C3%A9%41"`,
		`endpoint: "@elsewhere/x"`:            `"POST /@elsewhere/x"`,
		`endpoint: "x?a=1", method: get, data: {b: ["&", 2], c: null, d: true}`: `"GET /x?a=1&b=%26&b=2&d=True"`,
		`data: {day: "{{ ds }}"}`: `"POST / application/x-www-form-urlencoded day=2024-03-10"`,
		`data: {z: [1.0], a: {}}, headers: {content-type: application/json}`:  `"POST / application/json {\"z\":[1.0],\"a\":{}}"`,
		`data: "as it is", method: PUT`:                                       `"PUT /  as it is"`,
		`endpoint: korean`:                                                    `"바람"`,
		`endpoint: "status?code=409", expected_status: [200, 409]`:            `"no luck"`,
		`endpoint: "status?code=500", extra_options: {check_response: false}`: `"no luck"`,
		`endpoint: "redirect?to=/x", extra_options: {allow_redirects: false}`: `""`,

		`endpoint: json, response_check: "{{ response.json().ready }}", response_filter: "{{ response.json().ids[0] }}"`: `9007199254740993`,
	} {
		b.Run(b.Task("operator: http, "+fields)).Succeeds(t, want)
	}
}

func TestHTTPFailure(t *testing.T) {
	b := httpBench(t)
	b.Connections["nowhere"] = protocol.Connection{Type: "http"}
	for fields, want := range map[string]string{
		`endpoint: "status?code=503"`:                                  "503 Service Unavailable: no luck",
		`expected_status: 201`:                                         "200 OK",
		`endpoint: json, response_check: "{{ not response.ok }}"`:      "response_check is false",
		`endpoint: json, response_check: "response.status_code == 1"`:  "between {{ and }}",
		`response_filter: "{{ response.json() }}"`:                     "render response_filter",
		`endpoint: endless, max_response_size: 10000`:                  "over the limit of 10000 bytes",
		`endpoint: silent, extra_options: {timeout: [0.02, 0.02]}`:     "timeout",
		`endpoint: silent, execution_timeout: 0.05`:                    "execution_timeout",
		`endpoint: "redirect?to=x", extra_options: {max_redirects: 0}`: "after 0 redirects",
		`extra_options: {timeot: 1}`:                                   `no option "timeot"`,
		`data: {a: {b: 1}}`:                                            "set the header Content-Type",
		`headers: {A: "b\r\nC: d"}`:                                    "invalid header",
		`http_conn_id: nowhere`:                                        "no usable host",
		`http_conn_id: typo`:                                           `no connection "typo"`,
	} {
		b.Run(b.Task("operator: http, "+fields)).Fails(t, want)
	}
}

func TestHTTPCredentials(t *testing.T) {
	b := httpBench(t)
	report := b.Run(b.Task(`operator: http, endpoint: "redirect?to=/credentials", log_response: true`))
	report.Succeeds(t, `"Basic YW5hOmh1bnRlcjI=|key-123"`)
	if !strings.Contains(report.Log, "Basic ***|***") {
		t.Errorf("the log is:\n%s", report.Log)
	}
	b.Run(b.Task(`operator: http, endpoint: "redirect?to=`+startSite(t)+`/credentials"`)).Succeeds(t, `"|"`)
}

func TestHTTPSAndProxies(t *testing.T) {
	b := httpBench(t)
	server, certificate := startTLSSite(t, http.HandlerFunc(site))
	host, port := hostPort(server.Listener.Addr())
	b.Connections["tls"] = protocol.Connection{Type: "http", Schema: "https", Host: host, Port: port}
	b.Connections["uri"] = protocol.Connection{Type: "https", Schema: "v1", Host: host, Port: port, Extra: `{"verify": "False"}`}
	b.Run(b.Task(`operator: http, http_conn_id: tls`)).Fails(t, "certificate")
	b.Run(b.Task(`operator: http, http_conn_id: tls, extra_options: {verify: `+certificate+`}`)).Succeeds(t, `"POST /"`)
	b.Run(b.Task(`operator: http, http_conn_id: uri, endpoint: x`)).Succeeds(t, `"POST /v1/x"`)

	// A proxy is asked for the whole address.
	b.Run(b.Task(`operator: http, endpoint: x, extra_options: {proxies: {http: "`+startSite(t)+`"}}`)).
		Succeeds(t, `"POST `+b.Connections["http_default"].Host+`/x"`)
}

func TestHTTPSensor(t *testing.T) {
	b := httpBench(t)
	for fields, want := range map[string]protocol.Status{
		`status, request_params: {code: 200}`:                                      protocol.Succeeded,
		`status, request_params: {code: 404}`:                                      protocol.Waiting,
		`status, request_params: {code: 503}`:                                      protocol.Failed,
		`status, request_params: {code: 503}, response_error_codes_allowlist: 503`: protocol.Waiting,
		`json, response_check: "{{ response.json().ready }}"`:                      protocol.Succeeded,
		`json, response_check: "{{ response.json().ids | length > 2 }}"`:           protocol.Waiting,
	} {
		if report := b.Run(b.Task("operator: http_sensor, endpoint: " + fields)); report.Status != want {
			t.Errorf("%s: got %s, want %s; the log is:\n%s", fields, report.Status, want, report.Log)
		}
	}
}

func hostPort(address net.Addr) (string, int) {
	return address.(*net.TCPAddr).IP.String(), address.(*net.TCPAddr).Port
}
