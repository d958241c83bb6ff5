// Package airflow3_test uses the real binary as one uses Airflow 3: through /api/v2.
package airflow3_test

import (
	"bytes"
	"encoding/json"
	"io"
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

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/e2e/harness"
)

const root = "/api/v2"

// client calls a server with a token. Every answer is checked against the contract, and with the build tag airflow3 against
// Airflow's own too.
type client struct {
	t      *testing.T
	server *harness.Server
	token  string
}

func logIn(t *testing.T, server *harness.Server) client {
	t.Helper()
	c := client{t: t, server: server}
	credentials := harness.Object{"username": "admin", "password": harness.Password}
	c.token = c.sendAtRoot(http.MethodPost, "/auth/token", credentials).want(http.StatusCreated).String("access_token")
	return c
}

// in returns the same client for a subtest.
func (c client) in(t *testing.T) client { return client{t, c.server.For(t), c.token} }

// call takes a method and a path under /api/v2, such as GET /dags, and a body of JSON or "".
func (c client) call(request, body string) reply {
	c.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	if body == "" {
		return c.sendAtRoot(method, root+path, nil)
	}
	return c.sendAtRoot(method, root+path, body)
}

func (c client) get(path string) reply {
	c.t.Helper()
	return c.call("GET "+path, "")
}

func (c client) sendAtRoot(method, path string, body any, headers ...string) reply {
	c.t.Helper()
	response, err := c.server.TryAtRoot(method, path, body, append(headers, "Authorization", "Bearer "+c.token)...)
	if err != nil {
		c.t.Fatalf("%s %s: %v", method, path, err)
	}
	r := reply{Response: response, t: c.t, request: method + " " + path}
	r.checkContracts(httptest.NewRequest(method, path, nil))
	return r
}

// until repeats a GET until its answer has the values of a JSON object, whose keys are paths as for pick.
func (c client) until(path, values string) {
	c.t.Helper()
	for deadline := time.Now().Add(harness.Patience); ; time.Sleep(100 * time.Millisecond) {
		r := c.get(path)
		if r.Status == http.StatusOK && r.differences(values) == "" {
			return
		}
		if time.Now().After(deadline) {
			c.t.Fatalf("waited in vain for %s to have %s: %d %.3000s", path, values, r.Status, r.Body)
		}
	}
}

// reply is an answer. Its checks return it, so that they chain.
type reply struct {
	harness.Response
	t       *testing.T
	request string
}

var contract = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData(api.Spec) })

// routersOf finds the operation of a request in each contract that answers are held to, by whose it is.
var routersOf = map[string]func() (routers.Router, error){"Baram": routerOf(contract)}

func routerOf(contract func() (*openapi3.T, error)) func() (routers.Router, error) {
	return sync.OnceValues(func() (routers.Router, error) {
		spec, err := contract()
		if err != nil {
			return nil, err
		}
		return gorillamux.NewRouter(spec)
	})
}

func (r reply) checkContracts(request *http.Request) {
	r.t.Helper()
	for owner, load := range routersOf {
		router, err := load()
		if err != nil {
			r.t.Fatal(err)
		}
		route, _, err := router.FindRoute(request)
		if err != nil { // It is none of the contract's operations.
			continue
		}
		isJSON := strings.HasPrefix(r.Header.Get("Content-Type"), "application/json")
		err = openapi3filter.ValidateResponse(r.t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
			Status:                 r.Status, Header: r.Header, Body: io.NopCloser(strings.NewReader(r.Body)),
			Options: &openapi3filter.Options{ExcludeResponseBody: !isJSON},
		})
		if err != nil {
			r.t.Errorf("%s answers outside the contract of %s: %.600v", r.request, owner, err)
		}
	}
}

// want stops the test unless the answer has the status, and its body each of the texts.
func (r reply) want(status int, texts ...string) reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d: %.2000s", r.request, r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.t.Fatalf("%s: no %q in %.2000s", r.request, text, r.Body)
		}
	}
	return r
}

// has fails the test unless the answer has the values of a JSON object, whose keys are paths as for pick.
func (r reply) has(values string) reply {
	r.t.Helper()
	if differences := r.differences(values); differences != "" {
		r.t.Errorf("%s: %sin %d %.2000s", r.request, differences, r.Status, r.Body)
	}
	return r
}

func (r reply) differences(values string) (report string) {
	for path, want := range decode([]byte(values)).(map[string]any) {
		if got := r.at(path); got != encode(want) {
			report += path + " is " + got + ", want " + encode(want) + "\n"
		}
	}
	return report
}

// at returns a part of the answer as JSON.
func (r reply) at(path string) string { return encode(pick(decode([]byte(r.Body)), path)) }

// pick follows a path such as task_instances.*.state or assets.0.id.
func pick(value any, path string) any {
	if path == "" {
		return value
	}
	step, rest, _ := strings.Cut(path, ".")
	switch value := value.(type) {
	case map[string]any:
		if member, ok := value[step]; ok {
			return pick(member, rest)
		}
	case []any:
		if step == "*" {
			parts := make([]any, len(value))
			for i, item := range value {
				parts[i] = pick(item, rest)
			}
			return parts
		}
		if i, err := strconv.Atoi(step); err == nil && i < len(value) {
			return pick(value[i], rest)
		}
	}
	return "(absent)"
}

// decode keeps the digits of numbers. It returns nil for what is not JSON.
func decode(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

// encode sorts the keys of objects, so equal values have equal text.
func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
