package v1

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestContractIsValid(t *testing.T) {
	t.Parallel()
	spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
	if err != nil {
		t.Fatal(err)
	}
	if err := spec.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestMalformedRequestsAreRefused(t *testing.T) {
	t.Parallel()
	h := startServer(t, testdb.SQLite(t), func(c *server.Config) { c.Limits.ConfBytes = 1000 })
	for _, c := range []struct {
		method, path, body string
		status             int
		detail             string
	}{
		{"GET", "/dags?limt=3", "", 400, `unknown query parameter "limt"; this operation takes limit, offset`},
		{"GET", "/dags?limit=many", "", 400, `parameter limit: "many" is not a number`},
		{"GET", "/dags?limit=-1", "", 400, "at least 0"},
		{"GET", "/dags?offset=99999999999", "", 400, "32 bits"},
		{"GET", "/dags?limit=1&limit=2", "", 400, "only once"},
		{"GET", "/dags?paused=maybe", "", 400, "neither true nor false"},
		{"GET", "/dags?dag_id_pattern=%zz", "", 400, "percent-encode"},
		{"GET", "/dags/a%00b", "", 400, "NUL"},
		{"GET", "/dags/a%ffb", "", 400, "not UTF-8"},
		{"GET", "/dags/a/dagRuns?start_date_gte=yesterday", "", 400, "write it like 2026-01-31T06:00:00Z"},
		{"GET", "/dagStats", "", 400, "dag_ids: it is required"},
		{"GET", "/backfills?state=done", "", 400, "running"},
		{"GET", "/nothing", "", 404, "/docs lists it"},
		{"DELETE", "/version", "", 405, "GET"},
		{"POST", "/pools", "", 400, "the body is empty"},
		{"POST", "/pools", `{"name": "a",}`, 400, "not valid JSON"},
		{"POST", "/pools", `{"name": "a"} {}`, 400, "more follows"},
		{"POST", "/pools", `[]`, 400, "object"},
		{"POST", "/pools", `{"slot": 1}`, 400, `"slot" is unknown; the properties are description, include_deferred, name, slots`},
		{"POST", "/pools", `{"slots": "1"}`, 400, "slots: value must be an integer"},
		{"POST", "/pools", `{"name": "a\u0000"}`, 400, "name: text may not hold a NUL"},
		{"PATCH", "/dags/a", `{}`, 400, `"is_paused" is missing`},
		{"POST", "/dags/a/dagRuns", `{"logical_date": "2026-01-01T00:00:00"}`, 400, "logical_date: \"2026-01-01T00:00:00\" is not a time with an offset"},
		{"POST", "/dags/a/dagRuns", `{"conf": [1]}`, 400, "conf: value must be an object"},
		{"POST", "/dags/a/dagRuns", `{"conf": {"a": "` + strings.Repeat("x", server.BodyRoom+1000) + `"}}`, 413, "larger than"},
		{"POST", "/dags", `{}`, 415, "send multipart/form-data"},
	} {
		r := h.do(c.method, c.path, c.body).want(c.status, c.detail).has("title", http.StatusText(c.status))
		if got := r.header.Get("Content-Type"); got != "application/problem+json" {
			t.Errorf("%s: Content-Type %q", r.call, got)
		}
	}
	h.with("Content-Type", "application/x-www-form-urlencoded").post("/pools", "{}").want(415, "send application/json")
}

func TestPagesNeedNothingFromOutside(t *testing.T) {
	t.Parallel()
	h := startServer(t, testdb.SQLite(t), func(c *server.Config) { c.PathPrefix = "/tools/baram/" })
	h.get("/version").want(200).has("baram_version", "1.2.3")
	h.send("GET", "/tools/baram/api/v1/version", "").want(200).has("version", "2.10.5+baram")
	h = h.with("Authorization", "")
	for _, page := range []string{"/tools/baram", "/tools/baram/docs", "/docs"} {
		links := regexp.MustCompile(`(?:href|src|data-spec)="([^"]*)"`).FindAllStringSubmatch(h.send("GET", page, "").want(200).body, -1)
		if len(links) < 3 {
			t.Fatalf("%s has the links %v", page, links)
		}
		for _, link := range links {
			if !strings.HasPrefix(link[1], "/tools/baram/") {
				t.Errorf("%s links to %s", page, link[1])
			} else if !strings.Contains(link[1], "health") {
				h.send("GET", link[1], "").want(200)
			}
		}
	}
	h.send("GET", "/openapi.yaml", "").want(200, `url: "/tools/baram/api/v1"`)
	h.send("GET", "/healthz", "").want(200)
	h.send("GET", "/readyz", "").want(200)
}
