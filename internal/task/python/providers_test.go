//go:build providers

package python_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/connect/connuri"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/mailtest"
	"github.com/baram-dev/baram/testkit/pythontest"
	"github.com/baram-dev/baram/testkit/runnertest"
	"github.com/baram-dev/baram/testkit/testdb"
)

// The interpreter must have testdata/providers/requirements.txt, hence the build tag: see make test-providers. That list
// has Airflow itself, as a team's own virtualenv does.
func TestProviders(t *testing.T) {
	t.Setenv("AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT", "600") // The first import of a package compiles it.
	t.Run("Airflow 2 files", func(t *testing.T) { testProviders(t, 2) })
	t.Run("Airflow 3 files", func(t *testing.T) { testProviders(t, 3) })
	// That Airflow is of the oldest line that Baram hosts.
	t.Run("messages", func(t *testing.T) { walkSchema(t, pythontest.Options(t).Interpreter) })
}

func testProviders(t *testing.T, airflow int) {
	b := newBench(t)
	b.airflow, b.Uploads["names.py"] = airflow, read(t, fmt.Sprintf("names%d.py", airflow))
	b.parser.Timeout = 10 * time.Minute // The first import of a package compiles it.
	for _, name := range []string{"create.sql", "load.py"} {
		b.Uploads[name] = read(t, name)
	}
	if loaded := b.dag(""); len(loaded.Tasks) != 9 {
		t.Errorf("load.py has %d tasks", len(loaded.Tasks))
	}
	delete(b.Uploads, "load.py")
	document := string(dag.Encode(b.dag(read(t, "run.py"))))
	run := func(t *testing.T, id, want string) {
		t.Helper()
		b.RunThroughTriggers(b.Assign(document, id)).Succeeds(t, want)
	}
	connect := func(id, uri string) {
		conn, err := connuri.Parse(id, uri)
		if err != nil {
			t.Fatal(err)
		}
		b.Connections[id] = conn
	}

	for kind, url := range map[string]string{"postgres": testdb.PostgresURL(t), "mysql": testdb.MySQLURL(t)} {
		connect(kind, url)
		t.Run(kind, func(t *testing.T) {
			b.Run(b.Assign(document, kind+"_create")).Is(t, protocol.Succeeded)
			run(t, kind+"_hook", "2")
			b.Run(b.Assign(document, kind+"_check")).Is(t, protocol.Succeeded)
			run(t, kind+"_sensor", "")
			holds(t, rows(b.Run(b.Assign(document, kind+"_query"))), `[["2024-03-10",3],["2024-03-11",5]]`)
		})
		t.Run(kind+" with a trigger's text", func(t *testing.T) {
			b.Run(b.Assign(document, kind+"_people")).Is(t, protocol.Succeeded)
			deleting := func(name, left string) {
				t.Helper()
				b.triggered(b.Assign(document, kind+"_delete"), name).Is(t, protocol.Succeeded)
				holds(t, rows(b.triggered(b.Assign(document, kind+"_count"), []int{1, 2})), left)
			}
			deleting("x' or '1'='1", "[[3]]")
			deleting(`x\' or 1=1 -- `, "[[3]]")
			deleting("O'Brien", "[[2]]")
			b.triggered(b.Assign(document, kind+"_bound"), "Lee").Is(t, protocol.Succeeded)
			b.triggered(b.Assign(document, kind+"_bound"), "%(kept)s").Fails(t, "in SQL that has parameters")
		})
	}

	requests := make(chan string, 10)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, _, _ := r.BasicAuth()
		switch r.URL.Path {
		case "/echo":
			_ = json.NewEncoder(w).Encode([]string{user, string(body)})
		case "/hook":
			requests <- string(body)
			fmt.Fprint(w, "ok")
		default:
			requests <- r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(body)
			fmt.Fprint(w, `{"ok": true}`)
		}
	}))
	defer web.Close()
	t.Run("http", func(t *testing.T) {
		connect("http_default", "http://reader:http-password@"+web.Listener.Addr().String())
		run(t, "http", `["reader","2024-03-10"]`)
		run(t, "http_deferred", `["reader","later"]`)
		run(t, "http_sensor", "")
	})
	t.Run("slack", func(t *testing.T) {
		b.Connections["slack_webhook"] = protocol.Connection{ID: "slack_webhook", Type: "slackwebhook", Password: web.URL + "/hook"}
		b.Connections["slack_api_default"] = protocol.Connection{
			ID: "slack_api_default", Type: "slack", Password: "xoxb-test", Extra: `{"base_url": "` + web.URL + `/api/"}`,
		}
		run(t, "slack_webhook", "")
		run(t, "slack_notifier", "")
		if !t.Failed() {
			holds(t, <-requests, "Done 2024-03-10")
			holds(t, <-requests, "/api/chat.postMessage Bearer xoxb-test", "slack_notifier is done")
		}
	})
	t.Run("smtp", func(t *testing.T) {
		conn, inbox := mailtest.Start(t, mailtest.Plain)
		b.Connections[conn.ID] = conn
		b.Run(b.Assign(document, "smtp")).Is(t, protocol.Succeeded)
		if !t.Failed() {
			holds(t, string((<-inbox).Data), "Subject: Sales 2024-03-10")
		}
	})
	t.Run("amazon", func(t *testing.T) {
		b.Connections["aws_default"] = protocol.Connection{
			ID: "aws_default", Type: "aws", Login: "test-key", Password: "test-secret",
			Extra: `{"region_name": "us-east-1", "endpoint_url": "http://` + startMoto(t) + `"}`,
		}
		for _, id := range []string{"s3_bucket", "s3_object", "s3_export", "s3_sensor"} {
			run(t, id, "")
		}
		run(t, "s3_list", `["2024-03-10.json","sales.csv"]`)
		run(t, "s3_hook", `["1",[",amount","0,3","1,5"]]`)
	})
}

// rows returns a query's result with each tuple as a list. Airflow 3 stores a tuple within an object that names its class.
func rows(report runnertest.Report) string {
	unwrap := strings.NewReplacer(`{"__classname__":"builtins.tuple","__version__":1,"__data__":`, "", "]}", "]")
	return unwrap.Replace(report.XCom(protocol.ReturnValue))
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "providers", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// startMoto starts a stand-in for AWS, which the environment has too, and returns its address.
func startMoto(t *testing.T) string {
	port := strconv.Itoa(testdb.FreePort(t))
	serve(t, "127.0.0.1:"+port, pythontest.Options(t).Interpreter, "-m", "moto.server", "-H", "127.0.0.1", "-p", port)
	return "127.0.0.1:" + port
}

// serve runs a program until the test ends, and returns once it listens at the address.
func serve(t *testing.T, address, program string, args ...string) {
	server := exec.CommandContext(t.Context(), program, args...)
	server.Env = []string{"HOME=" + t.TempDir()}
	server.Stdout = t.Output()
	server.Stderr = server.Stdout
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // It has been killed.
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return
		}
	}
	t.Fatalf("%s did not start", program)
}
