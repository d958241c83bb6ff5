package e2e

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/internal/connect/connuri"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/mailtest"
	"github.com/baram-dev/baram/testkit/testdb"
)

// example is one test's view of a server that has all the YAML examples.
type example struct {
	*testing.T
	server *harness.Server
	dagID  string
}

// run runs the example to success, and compares the results of tasks, given as ids and values in turn.
func (e example) run(body any, results ...string) harness.Run {
	e.Helper()
	run := e.server.Trigger(e.dagID, body)
	run.Expect("success")
	for pair := range slices.Chunk(results, 2) {
		if got := fmt.Sprint(run.Result(pair[0])); got != pair[1] {
			e.Errorf("%s gave %s, want %s", pair[0], got, pair[1])
		}
	}
	return run
}

// connect tests a connection, and puts it in place of any other with this id.
func (e example) connect(id, uri string) {
	e.Helper()
	conn, err := connuri.Parse(id, uri)
	if err != nil {
		e.Fatal(err)
	}
	body := harness.Object{
		"connection_id": id, "conn_type": conn.Type, "host": conn.Host, "port": conn.Port, "schema": conn.Schema,
		"login": conn.Login, "password": conn.Password, "extra": conn.Extra,
	}
	if tried := e.server.Must(http.MethodPost, "/connections/test", body); tried.Object["status"] != true {
		e.Fatal(tried.Body)
	}
	e.server.Do(http.MethodDelete, "/connections/"+id, nil)
	e.server.Must(http.MethodPost, "/connections", body)
}

var yamlExamples = map[string]func(e example){
	"etl": func(e example) {
		// The three orders are asia:42, europe:79 and americas:116.
		e.run(`{"conf": {"orders": 3}}`, "report", "total 237, led by americas")
	},
	"branching": func(e example) {
		if state := e.run(nil, "choose", "append", "count", "1").Task("reload.fill")["state"]; state != "skipped" {
			e.Errorf("the other branch is %s", state)
		}
		e.run(`{"conf": {"full": true}}`, "choose", "reload", "count", "365")
	},
	"latest_only": func(e example) {
		e.server.Must(http.MethodPost, "/backfills", `{"dag_id": "latest_only", "from_date": "2026-01-01T00:00:00Z", "to_date": "2026-01-01T00:00:00Z"}`)
		e.run(`{"logical_date": "2026-01-02T00:00:00Z"}`, "publish", "published 2026-01-02")
		old := e.server.Run(e.dagID, "backfill__2026-01-01T00:00:00+00:00")
		old.Expect("success")
		if old.Task("publish")["state"] != "skipped" {
			e.Errorf("an old run has %v", old.Task("publish"))
		}
	},
	"mapping": func(e example) {
		if name := e.run(nil, "total", "730").Task("sum_part/1")["rendered_map_index"]; name != "20 rows" {
			e.Errorf("the second instance is named %v", name)
		}
	},
	"approval": func(e example) {
		run := e.server.Trigger(e.dagID, nil)
		run.Await("sign_off", "deferred")
		answer := `{"chosen_options": ["Approve"], "params_input": {"note": "$(echo run)"}}`
		asked := e.server.Must(http.MethodPost, run.Path+"/taskInstances/sign_off/approval", answer).String("subject")
		run.Expect("success")
		if asked != "Release 1.4.2?" || run.Result("deploy") != "2 replicas for admin ($(echo run))" {
			e.Errorf("it asked %q, and deploy gave %v", asked, run.Result("deploy"))
		}
	},
	"sensors": func(e example) { e.run(nil, "load", "3") },
	"other_dags": func(e example) {
		e.run(`{"logical_date": "2026-01-02T00:00:00Z"}`, "report", "etl ran as manual__2026-01-02T00:00:00+00:00")
	},
	"dataset_producer": func(e example) { e.run(nil) },
	"dataset_consumer": func(e example) {
		e.server.Trigger("dataset_producer", nil).Expect("success")
		runs := e.server.Get("/dags/dataset_consumer/dagRuns").List("dag_runs")
		if len(runs) == 0 {
			e.Fatal("the datasets started no run")
		}
		run := e.server.Run(e.dagID, runs[0].String("dag_run_id"))
		run.Expect("success")
		if run.Result("join") != "example://customers and example://orders" {
			e.Errorf("the run was for %v", run.Result("join"))
		}
	},
	"http": func(e example) {
		e.connect("baram_api", e.server.URL)
		e.run(nil, "get_version", e.server.Get("/version").String("version"))
	},
	"sql": func(e example) {
		file := filepath.Join(e.TempDir(), "warehouse.db")
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			e.Fatal(err)
		}
		for _, address := range []func(testing.TB) string{func(testing.TB) string { return "sqlite:///" + file }, testdb.PostgresURL, testdb.MySQLURL} {
			e.connect("warehouse", address(e))
			e.run(nil, "total", "[[asia 200]]")
		}
	},
	"email": func(e example) {
		conn, inbox := mailtest.Start(e, mailtest.SSL)
		e.connect("smtp_default", connuri.JSON(conn))
		e.run(nil)
		if mail := <-inbox; !strings.Contains(string(mail.Data), "<b>42</b>") || mail.To[0] != "team@example.com" {
			e.Errorf("%s got:\n%s", mail.To, mail.Data)
		}
	},
	"grpc": func(e example) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			e.Fatal(err)
		}
		server := grpc.NewServer()
		defer server.Stop()
		grpc_health_v1.RegisterHealthServer(server, health.NewServer())
		reflection.Register(server)
		go func() { _ = server.Serve(listener) }()
		e.connect("grpc_default", "grpc://"+listener.Addr().String())
		e.run(nil, "check", "map[status:SERVING]")
	},
	"spark": func(e example) {
		testdb.Need(e, "spark-submit")
		e.connect("spark_default", connuri.JSON(protocol.Connection{Type: "spark", Host: "local[1]"}))
		if log := e.run(nil).Log("sum_squares", 1); !strings.Contains(log, "sum of squares: 338350\n") {
			e.Errorf("the log is:\n%s", log)
		}
	},
}

func TestYAMLExamples(t *testing.T) {
	t.Parallel()
	folder, files := os.DirFS(harness.Root("examples")), map[string]string{}
	var documents []string
	for _, pattern := range []string{"*.yaml", "sql/*", "spark/*.py"} {
		names, _ := fs.Glob(folder, pattern)
		for _, name := range names {
			content, _ := fs.ReadFile(folder, name)
			files[name] = string(content)
			if dagID, ok := strings.CutSuffix(name, ".yaml"); ok {
				documents = append(documents, dagID)
			}
		}
	}
	for _, dagID := range documents {
		t.Run(dagID, func(t *testing.T) {
			t.Parallel()
			if yamlExamples[dagID] == nil {
				t.Fatal("this example needs a test")
			}
			s := harness.Start(t, harness.Options{Env: []string{"SPARK_LOCAL_IP=127.0.0.1"}})
			if reply := s.TryUpload("", files); reply.Status != http.StatusOK || len(reply.List("warnings")) > 0 {
				t.Fatal(reply.Body)
			}
			yamlExamples[dagID](example{t, s, dagID})
		})
	}
}
