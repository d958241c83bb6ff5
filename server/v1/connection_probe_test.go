package v1

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/baram-dev/baram/testkit/mailtest"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestTryingAConnection(t *testing.T) {
	t.Parallel()
	h := startServer(t, testdb.SQLite(t))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" || r.Header.Get("X-Token") != "t-1" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer site.Close()
	try := func(format string, args ...any) reply {
		return h.post("/connections/test", fmt.Sprintf("{"+format+"}", args...))
	}

	const web = `"connection_id": "web", "conn_type": "http", "host": %q, "login": "ana", `
	try(web+`"password": "hunter2", "extra": "{\"X-Token\": \"t-1\"}"`, site.URL).want(200).has("status", "true")
	try(web+`"password": "wrong"`, site.URL).want(200, "401 Unauthorized").has("status", "false")
	h.get("/connections").want(200).has("total_entries", "0")

	h.post("/connections", fmt.Sprintf("{"+web+`"password": "hunter2", "extra": "{\"X-Token\": \"t-1\"}"}`, site.URL)).want(200)
	try(web+`"extra": "{\"X-Token\": \"***\"}"`, site.URL).want(200).has("status", "true")
	try(web+`"extra": "token"`, site.URL).want(200, "not a JSON object")

	h.post("/connections", fmt.Sprintf(`{"connection_id": "here", "conn_type": "fs", "extra": %q}`, `{"path": "`+t.TempDir()+`"}`)).want(200)
	try(`"connection_id": "here"`).want(200).has("status", "true")
	try(`"connection_id": "nowhere"`).want(404, "nowhere")

	smtp, _ := mailtest.Start(t, mailtest.Plain)
	try(`"conn_type": "smtp", "host": %q, "port": %d, "login": %q, "password": %q, "extra": %q`,
		smtp.Host, smtp.Port, smtp.Login, smtp.Password, smtp.Extra).want(200).has("status", "true")
	try(`"conn_type": "spark", "host": %q`, "spark://"+site.Listener.Addr().String()).want(200).has("status", "true")
	try(`"conn_type": "fs", "extra": %q`, `{"path": "`+t.TempDir()+`"}`).want(200).has("status", "true")
	try(`"conn_type": "fs", "password": "hunter2", "extra": %q`, `{"path": "`+t.TempDir()+`/hunter2"}`).want(200, "/***: no such file")
	try(`"conn_type": "oracle"`).want(200, "cannot be tested").has("status", "false")
}
