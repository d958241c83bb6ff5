package v1

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestHealthAndTheRequestID(t *testing.T) {
	t.Parallel()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	h := startServer(t, testdb.SQLite(t), func(c *server.Config) { c.Logger = slog.New(slog.NewTextHandler(log, nil)) })
	h.anonymous().get("/health").want(200).has("metadatabase.status", "healthy", "scheduler.status", "healthy", "triggerer.status", "null")
	h.get("/plugins").want(200).has("plugins", "[]")
	h.get("/providers").want(200).has("providers", "[]")
	for sent, kept := range map[string]bool{"proxy-7": true, "two words": false, "": false} {
		if id := h.with("X-Request-Id", sent).get("/version").header.Get("X-Request-Id"); id == "" || (id == sent) != kept {
			t.Errorf("a request with the id %q is answered with %q", sent, id)
		}
	}

	if err := h.cfg.Store.Close(); err != nil {
		t.Fatal(err)
	}
	h.get("/health").want(200).has("metadatabase.status", "unhealthy")
	h.send("GET", "/readyz", "").want(503, "database")
	h.send("GET", "/healthz", "").want(200)
	h.with("X-Request-Id", "proxy-8").get("/dags?tags=private").want(500, "proxy-8").lacks("closed")
	written, err := os.ReadFile(log.Name())
	if err != nil || !strings.Contains(string(written), `request_id=proxy-8 method=GET path=/api/v1/dags error=`) || strings.Contains(string(written), "private") {
		t.Errorf("the log has %s (%v)", written, err)
	}
}
