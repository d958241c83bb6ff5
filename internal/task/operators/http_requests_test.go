package operators_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
)

// The tests in this file hold the operator to what Airflow's HttpHook gives, through the requests package.

func compress(coding string, content []byte) []byte {
	var packed bytes.Buffer
	var packer io.WriteCloser
	switch coding {
	case "gzip", "x-gzip":
		packer = gzip.NewWriter(&packed)
	case "deflate":
		packer = zlib.NewWriter(&packed)
	case "Deflate": // Some servers leave zlib's frame out.
		packer, _ = flate.NewWriter(&packed, flate.DefaultCompression)
	default:
		return content
	}
	_, _ = packer.Write(content)
	_ = packer.Close()
	return packed.Bytes()
}

// fussySite adds to site the paths that tell one client from another.
func fussySite(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	switch r.URL.Path {
	case "/packed":
		count, _ := strconv.Atoi(query.Get("count"))
		content := bytes.Repeat([]byte("바람"), count)
		for _, coding := range query["as"] {
			content = compress(coding, content)
		}
		w.Header().Set("Content-Encoding", strings.Join(query["as"], ", "))
		_, _ = w.Write(content)
	case "/bytes":
		content, _ := hex.DecodeString(query.Get("hex"))
		w.Header().Set("Content-Type", query.Get("type"))
		_, _ = w.Write(content)
	case "/session":
		cookie, err := r.Cookie("session")
		if err == nil {
			fmt.Fprint(w, cookie.Value)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "begun"})
		http.Redirect(w, r, "/session", http.StatusFound)
	case "/moved":
		code, _ := strconv.Atoi(query.Get("code"))
		w.Header().Set("Location", query.Get("to"))
		w.WriteHeader(code)
	case "/header":
		fmt.Fprint(w, r.Header.Values(query.Get("name")))
	case "/steady":
		for range 25 {
			fmt.Fprint(w, ".")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(100 * time.Millisecond)
		}
	default:
		site(w, r)
	}
}

func startFussySite(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(fussySite))
	t.Cleanup(server.Close)
	return server.URL
}

func fussyBench(t *testing.T, conn protocol.Connection) *runnertest.Bench {
	b := newBench(t)
	conn.Type = "http"
	conn.Host = startFussySite(t)
	b.Connections["http_default"] = conn
	return b
}

func expectResponses(t *testing.T, b *runnertest.Bench, responses map[string]string) {
	t.Helper()
	for fields, want := range responses {
		report := b.Run(b.Task("operator: http, " + fields))
		if got := report.XCom(protocol.ReturnValue); got != quote(want) {
			t.Errorf("%s gives %s, want %q; the log is:\n%s", fields, got, want, report.Log)
		}
	}
}

func TestHTTPDecodesTheBody(t *testing.T) {
	t.Parallel()
	b := fussyBench(t, protocol.Connection{})
	expectResponses(t, b, map[string]string{
		`endpoint: "packed?count=1&as=gzip", headers: {Accept-Encoding: gzip}`:               "바람",
		`endpoint: "packed?count=1&as=gzip", headers: {Accept-Encoding: gzip}, method: HEAD`: "",

		`endpoint: "packed?count=1&as=x-gzip"`:          "바람",
		`endpoint: "packed?count=1&as=deflate"`:         "바람",
		`endpoint: "packed?count=1&as=Deflate"`:         "바람",
		`endpoint: "packed?count=1&as=deflate&as=gzip"`: "바람",
		`endpoint: "packed?count=1&as=identity"`:        "바람",

		`endpoint: "bytes?hex=e9&type=text/csv"`:                           "é",
		`endpoint: "bytes?hex=c3a9&type=text/csv"`:                         "é",
		`endpoint: "bytes?hex=a480&type=text/csv%3Bcharset=ISO-8859-1"`:    "¤\u0080",
		`endpoint: "bytes?hex=b9d9b6f7&type=text/csv%3Bcharset=MS949"`:     "바람",
		`endpoint: "bytes?hex=b9d9b6f7&type=text/csv%3Bcharset='cp949'"`:   "바람",
		`endpoint: "bytes?hex=61ff&type=application/json%3Bcharset=utf-8"`: "a\ufffd",
		`endpoint: "bytes?hex=c3a9&type=text/csv%3Bcharset=nonsense"`:      "é",
	})
	b.Run(b.Task(`operator: http, endpoint: "packed?count=1&as=br"`)).Fails(t, `compressed with "br"`)
	b.Run(b.Task(`operator: http, endpoint: "packed?count=9000&as=gzip", headers: {Accept-Encoding: gzip}, max_response_size: 1000`)).
		Fails(t, "over the limit")
}

func TestHTTPFollowsRedirects(t *testing.T) {
	t.Parallel()
	b := fussyBench(t, protocol.Connection{Login: "ana", Password: "hunter2"})
	home, elsewhere := b.Connections["http_default"].Host, startFussySite(t)
	const body = `data: x, headers: {Content-Type: a/b}`
	expectResponses(t, b, map[string]string{
		`endpoint: session`: "begun",
		`endpoint: "moved?code=301&to=/a", method: POST, ` + body: "GET /a",
		`endpoint: "moved?code=301&to=/a", method: DELETE`:        "DELETE /a",
		`endpoint: "moved?code=302&to=/a", method: PUT, ` + body:  "GET /a",
		`endpoint: "moved?code=303&to=/a", method: PUT, ` + body:  "GET /a",
		`endpoint: "moved?code=308&to=/a", method: PUT, ` + body:  "PUT /a a/b x",
		`endpoint: "moved?code=302&to=/a%3Fq=b+é"`:                "GET /a?q=b%20%C3%A9",

		// The first address may hold a key, which a Referer would pass on.
		`endpoint: "moved?code=302&to=` + elsewhere + `/header%3Fname=Referer"`: "[]",
		// Another server does not get to choose a request that carries the credentials.
		`endpoint: "redirect?to=` + elsewhere + `/redirect%3Fto=` + home + `/credentials"`: "|",
	})

	// Through a proxy, the address can have the default port.
	b.Connections["explicit"] = protocol.Connection{
		Type: "http", Host: "api.test", Port: 80, Login: "ana", Password: "hunter2", Extra: `{"proxies": {"http": "` + home + `"}}`,
	}
	expectResponses(t, b, map[string]string{
		`http_conn_id: explicit, endpoint: "redirect?to=http://API.test/credentials"`: "Basic YW5hOmh1bnRlcjI=|",
	})
}

func TestHTTPSendsTheSameHeaders(t *testing.T) {
	t.Parallel()
	b := fussyBench(t, protocol.Connection{Login: "ana", Password: "pé", Extra: `{"X-Unset": null}`})
	expectResponses(t, b, map[string]string{
		`endpoint: credentials, headers: {Authorization: Bearer x}`: "Basic YW5hOnDp|",
		`endpoint: "header?name=Accept"`:                            "[*/*]",
		`endpoint: "header?name=X-Unset"`:                           "[]",
		`endpoint: "a/../b/./c"`:                                    "POST /b/c",
	})
}

func TestHTTPOptionsAreNeverPassedOver(t *testing.T) {
	t.Parallel()
	b := fussyBench(t, protocol.Connection{})
	home, proxy := b.Connections["http_default"].Host, startFussySite(t)
	expectResponses(t, b, map[string]string{
		`extra_options: {proxies: {all: "` + proxy + `"}}`:                                 "POST " + home + "/",
		`extra_options: {proxies: {"http://127.0.0.1": "` + proxy + `"}}`:                  "POST " + home + "/",
		`extra_options: {proxies: {http: "` + strings.TrimPrefix(proxy, "http://") + `"}}`: "POST " + home + "/",
		`extra_options: {proxies: {all: "` + proxy + `", "http://127.0.0.1": ""}}`:         "POST /",
	})
	for _, option := range []string{`proxies: "` + proxy + `"`, "max_redirects: few", "allow_redirects: never", "trust_env: never"} {
		name, _, _ := strings.Cut(option, ":")
		b.Run(b.Task("operator: http, extra_options: {"+option+"}")).Fails(t, "the option "+name)
	}

	b.Connections["service"] = protocol.Connection{Type: "http", Host: home, Extra: `{"srv_lookup": true}`}
	b.Run(b.Task(`operator: http, http_conn_id: service`)).Fails(t, "srv_lookup")

	server, _ := startTLSSite(t, http.HandlerFunc(site))
	b.Connections["trusting"] = protocol.Connection{Type: "http", Host: server.URL, Extra: `{"verify": false}`}
	b.Run(b.Task(`operator: http, http_conn_id: trusting, extra_options: {verify_ssl: true}`)).Fails(t, "certificate")
}

func TestHTTPTimeoutBoundsSilence(t *testing.T) {
	t.Parallel()
	b := fussyBench(t, protocol.Connection{})
	expectResponses(t, b, map[string]string{`endpoint: steady, extra_options: {timeout: 2.4}`: strings.Repeat(".", 25)})
}

func TestHTTPReadsTheEnvironment(t *testing.T) {
	b := fussyBench(t, protocol.Connection{})
	netrc := filepath.Join(t.TempDir(), "netrc")
	const entries = "# logins\nmachine other.test login no password no\nmacdef init\nmachine 127.0.0.1 login no\n\n" +
		"machine 127.0.0.1\n  login ana\n  password \"hunter\\2\"\n"
	if err := os.WriteFile(netrc, []byte(entries), 0o600); err != nil {
		t.Fatal(err)
	}
	server, certificate := startTLSSite(t, http.HandlerFunc(site))
	b.Connections["tls"] = protocol.Connection{Type: "http", Host: server.URL}
	b.Connections["far"] = protocol.Connection{Type: "http", Host: "api.test"}
	t.Setenv("NETRC", netrc)
	t.Setenv("REQUESTS_CA_BUNDLE", certificate)
	t.Setenv("all_proxy", startFussySite(t))
	for _, name := range []string{"http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"} {
		t.Setenv(name, "")
	}

	expectResponses(t, b, map[string]string{
		`endpoint: credentials`: "Basic YW5hOmh1bnRlcjI=|",
		`endpoint: credentials, extra_options: {trust_env: false}`: "|",
		`http_conn_id: tls`:                        "POST /",
		`http_conn_id: far`:                        "POST http://api.test/",
		`http_conn_id: far, endpoint: credentials`: "|",
	})
	b.Run(b.Task(`operator: http, http_conn_id: tls, extra_options: {trust_env: false}`)).Fails(t, "certificate")
	report := b.Run(b.Task(`operator: http, endpoint: credentials, log_response: true`))
	if !strings.Contains(report.Log, "Basic ***") {
		t.Errorf("the log is:\n%s", report.Log)
	}
}
