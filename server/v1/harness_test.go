package v1

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/attempts"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/outbox"
	"github.com/baram-dev/baram/server/uploads"
	"github.com/baram-dev/baram/testkit/schedulertest"
	"github.com/baram-dev/baram/testkit/testdb"
)

const patience = 60 * time.Second

// harness is a whole server on loopback, and a client of it. Every JSON answer is checked against the contract.
type harness struct {
	t      *testing.T
	cfg    server.Config
	url    string
	header http.Header // sent with every request
}

// eachServer runs test against a new server on every database.
func eachServer(t *testing.T, test func(t *testing.T, h *harness), options ...func(*server.Config)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, store *models.Store) { test(t, startServer(t, store, options...)) })
}

func startServer(t *testing.T, store *models.Store, options ...func(*server.Config)) *harness {
	t.Helper()
	h := &harness{t: t}
	h.cfg = server.Config{Store: store, Version: "1.2.3", Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))}
	h.cfg.Hub = server.NewHub()
	h.cfg.Vault = openVault(t, store)
	h.cfg.Scheduler = schedulertest.Start(t, store, schedulertest.Options{OnCommit: h.cfg.Hub.Publish, Vault: h.cfg.Vault, Remotes: []executors.Remote{idleQueue{}}})
	h.cfg.Backend = &attempts.Backend{Store: store, Vault: h.cfg.Vault, Scheduler: h.cfg.Scheduler}
	h.cfg.Uploads = &uploads.Service{Store: store, Scheduler: h.cfg.Scheduler, Logger: h.cfg.Logger}
	h.cfg.Outbox = outbox.New(outbox.Config{Store: store, Vault: h.cfg.Vault, Logger: h.cfg.Logger})
	h.cfg.Auth, h.header = adminAccess(t, store)
	for _, option := range options {
		option(&h.cfg)
	}
	listener := httptest.NewServer(newHandler(t, h.cfg))
	t.Cleanup(listener.Close)
	t.Cleanup(h.cfg.Hub.Close)
	h.url = listener.URL
	return h
}

func newHandler(t testing.TB, cfg server.Config) http.Handler {
	t.Helper()
	handler := server.New(cfg)
	if err := Mount(handler); err != nil {
		t.Fatal(err)
	}
	return handler
}

// with returns a client that sends a header too. An empty value takes the header away.
func (h *harness) with(name, value string) *harness {
	other := *h
	other.header = h.header.Clone()
	other.header.Set(name, value)
	if value == "" {
		other.header.Del(name)
	}
	return &other
}

func (h *harness) get(path string) reply    { h.t.Helper(); return h.do("GET", path, "") }
func (h *harness) delete(path string) reply { h.t.Helper(); return h.do("DELETE", path, "") }

func (h *harness) post(path, body string) reply  { h.t.Helper(); return h.do("POST", path, body) }
func (h *harness) patch(path, body string) reply { h.t.Helper(); return h.do("PATCH", path, body) }

// do calls a path under /api/v1. A body is sent as JSON unless the client has another Content-Type.
func (h *harness) do(method, path, body string) reply {
	h.t.Helper()
	return h.send(method, apiRoot+path, body)
}

// send calls a path from the root of the server.
func (h *harness) send(method, path, body string) reply {
	h.t.Helper()
	response := h.open(method, path, body)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		h.t.Fatal(err)
	}
	checkContract(h.t, response, content)
	return reply{t: h.t, call: method + " " + path, status: response.StatusCode, header: response.Header, body: string(content)}
}

// open is send for an answer that streams.
func (h *harness) open(method, path, body string) *http.Response {
	h.t.Helper()
	request, err := http.NewRequestWithContext(h.t.Context(), method, h.url+path, strings.NewReader(body))
	if err != nil {
		h.t.Fatal(err)
	}
	request.Header = h.header.Clone()
	if body != "" && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", server.MediaJSON)
	}
	response, err := (&http.Client{Timeout: 2 * patience}).Do(request)
	if err != nil {
		h.t.Fatal(err)
	}
	return response
}

// until repeats a GET until a field of its answer has the wanted value.
func (h *harness) until(path, field, want string) reply {
	h.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if r := h.get(path); r.at(field) == want || time.Now().After(deadline) {
			return r.has(field, want)
		}
	}
}

var contractRouter = sync.OnceValues(func() (routers.Router, error) {
	spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
	if err != nil {
		return nil, err
	}
	return gorillamux.NewRouter(spec)
})

func checkContract(t *testing.T, response *http.Response, body []byte) {
	t.Helper()
	router, err := contractRouter()
	if err != nil {
		t.Fatal(err)
	}
	route, params, err := router.FindRoute(response.Request)
	if err != nil || strings.HasPrefix(response.Header.Get("Content-Type"), "text/") {
		return
	}
	err = openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: response.Request, PathParams: params, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(body)),
	})
	if err != nil {
		t.Errorf("%s answers outside the contract: %.600v", route.Operation.OperationID, err)
	}
}

// reply is an answer. Its checks return it, so that they chain.
type reply struct {
	t      *testing.T
	call   string
	status int
	header http.Header
	body   string
}

// want stops the test unless the answer has the status, and its body each of the texts.
func (r reply) want(status int, texts ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: status %d, want %d: %.2000s", r.call, r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) && !strings.Contains(r.at("detail"), text) {
			r.t.Fatalf("%s: no %q in %.2000s", r.call, text, r.body)
		}
	}
	return r
}

// has takes pairs of a path, as for at, and its wanted value.
func (r reply) has(pairs ...string) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.at(pairs[i]); got != pairs[i+1] {
			r.t.Fatalf("%s: %s is %q, want %q, in %.2000s", r.call, pairs[i], got, pairs[i+1], r.body)
		}
	}
	return r
}

// at returns a part of a JSON answer by a path such as dags.0.dag_id: a string as it is, anything else as JSON, and
// "absent" for nothing. A * in place of an index joins the parts of every item with spaces.
func (r reply) at(path string) string { return jsonAt([]byte(r.body), path) }

func jsonAt(data json.RawMessage, path string) string {
	if path == "" {
		var text string
		if data[0] == '"' && json.Unmarshal(data, &text) == nil {
			return text
		}
		return string(data)
	}
	step, rest, _ := strings.Cut(path, ".")
	var object map[string]json.RawMessage
	var items []json.RawMessage
	if json.Unmarshal(data, &object) == nil && object[step] != nil {
		return jsonAt(object[step], rest)
	}
	if json.Unmarshal(data, &items) == nil {
		if step == "*" {
			return strings.Join(conv.Each(items, func(item json.RawMessage) string { return jsonAt(item, rest) }), " ")
		}
		if i, err := strconv.Atoi(step); err == nil && i < len(items) {
			return jsonAt(items[i], rest)
		}
	}
	return "absent"
}
