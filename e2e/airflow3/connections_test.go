package airflow3_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// wantStored reads a connection in the clear, and fails the test unless it has each text.
func (c client) wantStored(id string, texts ...string) {
	c.t.Helper()
	exported := c.server.Must(http.MethodPost, "/connections/export", nil).Body
	connections, _ := pick(decode([]byte(exported)), "connections").([]any)
	i := slices.IndexFunc(connections, func(conn any) bool { return pick(conn, "connection_id") == id })
	if i < 0 {
		c.t.Fatalf("%s is not stored: %s", id, exported)
	}
	for _, text := range texts {
		if stored := encode(connections[i]); !strings.Contains(stored, text) {
			c.t.Errorf("no %q in %s", text, stored)
		}
	}
}

func testConnections(c client) {
	c.call("POST /connections", `{"connection_id": "dw", "conn_type": "generic", "host": "ana:inhost@db.invalid", "port": 2,
		"password": "hunter2", "extra": "{\"api_key\":\"s3cret\",\"n\":1}"}`).want(201).
		has(`{"password": "***", "host": "ana:***@db.invalid", "extra": "{\"api_key\": \"***\", \"n\": 1}"}`)
	c.call("POST /connections", `{"connection_id": "Dx", "conn_type": "generic", "port": 10}`).has(`{"password": null, "extra": null}`)
	c.call("POST /connections", `{"connection_id": "new", "conn_type": "generic", "password": "***"}`).want(400, "mask")
	c.call("POST /connections", `{"connection_id": "new", "conn_type": "generic", "extra": "null"}`).want(422, "JSON object")
	c.call("POST /connections", `{"connection_id": "new", "conn_type": "generic", "port": 70000}`).want(400, "65535")

	c.call("PATCH /connections/dw", c.get("/connections/dw").Body).want(200)
	c.wantStored("dw", "hunter2", "s3cret", "inhost")
	c.call("PATCH /connections/dw", `{"connection_id": "dw", "conn_type": "generic", "extra": "{\"token\": \"***\"}"}`).want(400, "mask")
	c.call("PATCH /connections/dw?update_mask=login", `{"connection_id": "dw", "conn_type": "x", "login": "me", "password": null}`).
		has(`{"login": "me", "conn_type": "generic", "password": "***"}`)

	c.get("/connections?order_by=conn_type&order_by=-port").has(`{"connections.*.connection_id": ["Dx", "dw"]}`)
	c.get("/connections?connection_id_pattern=d&limit=1&offset=1").has(`{"connections.*.connection_id": ["Dx"], "total_entries": 2}`)
	c.get("/connections?connection_id_prefix_pattern=d").has(`{"connections.*.password": ["***"], "total_entries": 1}`)
	c.get("/connections?order_by=password").want(400, "conn_type")
	c.call("DELETE /connections/Dx", "").want(204)
	c.get("/connections/Dx").want(404)
}

func testBulkConnections(c client) {
	c.bulk("/connections",
		`{"action": "create", "entities": [{"connection_id": "b", "conn_type": "generic", "password": "hunter2", "host": "kept"}]}`,
		`{"action": "create", "action_on_existence": "overwrite", "entities": [
			{"connection_id": "b", "conn_type": "generic", "password": "***", "login": "me"},
			{"connection_id": "copy", "conn_type": "generic", "password": "***"}]}`,
		`{"action": "update", "update_mask": ["port"], "entities": [{"connection_id": "b", "conn_type": "x", "port": 7, "host": null}]}`,
	).has(`{"create.success": ["b", "b"], "create.errors.*.status_code": [400], "update.success": ["b"]}`)
	c.wantStored("b", "hunter2", `"host":"kept"`, `"login":"me"`, `"port":7`, "generic")
	c.bulk("/connections", `{"action": "delete", "entities": ["b"]}`,
		`{"action": "create", "entities": [{"connection_id": "no way", "conn_type": "generic"}]}`).want(422, "letters")
	c.bulk("/connections", `{"action": "delete", "entities": ["b"]}`).has(`{"delete.success": ["b"]}`)
}

// guardedSite is a server on loopback that takes the password hunter2, and notes those that it is sent.
type guardedSite struct {
	*httptest.Server
	mutex     sync.Mutex
	passwords []string
}

func startGuardedSite(c client) *guardedSite {
	site := &guardedSite{}
	site.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		site.mutex.Lock()
		defer site.mutex.Unlock()
		site.passwords = append(site.passwords, password)
		if password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	c.t.Cleanup(site.Close)
	return site
}

func (s *guardedSite) wantPasswords(c client, want ...string) {
	c.t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !slices.Equal(s.passwords, want) {
		c.t.Errorf("the site was sent the passwords %q, want %q", s.passwords, want)
	}
}

// body is a connection to the site, with more properties.
func (s *guardedSite) body(id, more string) string {
	return fmt.Sprintf(`{"connection_id": %q, "conn_type": "http", "host": %q, "login": "ana", %s}`, id, s.URL, more)
}

func testConnectionTests(c client) {
	const test = "POST /connections/test"
	own, other := startGuardedSite(c), startGuardedSite(c)
	c.call(test, own.body("site", `"password": "wrong"`)).has(`{"status": false}`).want(200, "401")
	c.call("POST /connections", own.body("site", `"password": "hunter2"`)).want(201)
	c.call(test, `{"connection_id": "site", "conn_type": "http"}`).has(`{"status": true}`)
	// One without secrets has nothing to lose at another address.
	moved := startGuardedSite(c)
	c.call("POST /connections", fmt.Sprintf(`{"connection_id": "open", "conn_type": "http", "host": %q}`, own.URL)).want(201)
	c.call(test, fmt.Sprintf(`{"connection_id": "open", "conn_type": "http", "host": %q}`, moved.URL)).want(200, "401")
	c.call("DELETE /connections/open", "").want(204)
	c.call(test, own.body("site", `"password": "***"`)).has(`{"status": true}`)
	own.wantPasswords(c, "wrong", "hunter2", "hunter2")

	c.call(test, other.body("site", `"password": "***"`)).want(400, "stored address")
	c.call(test, other.body("site", `"description": null`)).want(400, "own address")
	c.call(test, other.body("site", `"password": "mine"`)).has(`{"status": false}`)
	other.wantPasswords(c, "mine")
}

func testEnqueuedTests(c client) {
	const enqueue = "POST /connections/enqueue-test"
	result := func(token string) reply {
		return c.sendAtRoot(http.MethodGet, root+"/connections/enqueue-test", nil, "Airflow-Connection-Test-Token", token)
	}
	own, other := startGuardedSite(c), startGuardedSite(c)
	failed := c.call(enqueue, own.body("queued", `"password": "wrong", "commit_on_success": true`)).want(202).String("token")
	result(failed).want(200, "401").has(`{"state": "failed", "connection_id": "queued", "token": "` + failed + `"}`)
	passed := c.call(enqueue, own.body("queued", `"password": "hunter2", "queue": null`)).String("token")
	result(passed).has(`{"state": "success"}`)
	c.get("/connections/queued").want(404)

	c.call(enqueue, own.body("queued", `"password": "hunter2", "description": "Kept", "commit_on_success": true`)).want(202)
	c.call(enqueue, own.body("queued", `"password": "***", "extra": "{\"X-New\": \"1\"}", "commit_on_success": true`)).want(202)
	c.wantStored("queued", "hunter2", "Kept", "X-New")
	c.get("/eventLogs?order_by=-id&limit=3&event_prefix_pattern=api.connection").
		has(`{"event_logs.0.event": "api.connection.edit", "event_logs.1.event": "api.connection.create"}`)

	c.call(enqueue, other.body("queued", `"password": "***"`)).want(400, "stored address")
	c.call(enqueue, other.body("queued", `"queue": "gpu"`)).want(501, "queue")
	other.wantPasswords(c)
	for _, token := range []string{"!", "AAAA", passed[:len(passed)-4]} {
		result(token).want(404)
	}
}

func testDefaultConnections(c client) {
	c.call("POST /connections", `{"connection_id": "aws_default", "conn_type": "aws", "login": "mine"}`).want(201)
	for range 2 {
		c.call("POST /connections/defaults", "").want(204)
	}
	c.get("/connections/aws_default").has(`{"login": "mine"}`)
	c.get("/connections/fs_default").has(`{"conn_type": "fs", "extra": "{\"path\": \"/\"}"}`)
	c.get("/connections/http_default").want(404)
	c.get("/eventLogs?order_by=-id&limit=1").want(200, "yandexcloud_default")
}
