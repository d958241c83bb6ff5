package v1

import (
	"testing"
	"testing/fstest"

	"github.com/baram-dev/baram/server"
)

func TestABinaryWithoutTheUISaysHowToAddIt(t *testing.T) {
	eachServer(t, func(_ *testing.T, h *harness) {
		for _, page := range []string{"/", "/dags/etl/grid?dag_run_id=r&task_id=load"} {
			h.with("Authorization", "").send("GET", page, "").want(200, "make build")
		}
	}, func(cfg *server.Config) { cfg.UI = fstest.MapFS{} })
}

func TestEveryPageOfTheUIIsOneDocument(t *testing.T) {
	built := fstest.MapFS{
		"index.html":      {Data: []byte(`<base href="/" /><div id="root">`)},
		"assets/index.js": {Data: []byte("start()")},
	}
	eachServer(t, func(_ *testing.T, h *harness) {
		h = h.with("Authorization", "")
		for _, page := range []string{"/", "/workers", "/dags/etl/graph"} {
			h.send("GET", "/tools/baram"+page, "").want(200, `<base href="/tools/baram/" />`)
		}
		h.send("GET", "/tools/baram/assets/index.js", "").want(200, "start()")
		h.with("Accept-Encoding", "identity").send("GET", "/tools/baram/assets/index.js", "").want(200, "start()")
		// A page from before an upgrade must not be given HTML for its script.
		h.send("GET", "/tools/baram/assets/older.js", "").want(404)
	}, func(cfg *server.Config) { cfg.UI, cfg.PathPrefix = built, "/tools/baram" })
}
