package upgrade

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

var record = flag.Bool("record", false, "write the dumps of the release that VERSION names")

const viewerPassword = "only looking, thanks"

// Without -record this writes to a temporary folder, so that the recorder is known to work on the day of a release.
func TestRecordAnInstallation(t *testing.T) {
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		folder := t.TempDir()
		if *record {
			version, err := os.ReadFile(harness.Root("VERSION"))
			check(t, err)
			folder = filepath.Join("testdata", strings.TrimSpace(string(version)), filepath.Base(t.Name()))
			check(t, os.MkdirAll(folder, 0o750))
		}
		s := harness.Start(t, harness.Options{Database: database})
		recorded := recording{Token: addPeopleAndSettings(s), Answers: map[string]any{}}
		addWork(t, s)
		for _, path := range paths(s) {
			recorded.Answers[path] = answer(s, path)
		}
		s.Stop()
		dump(t, database, folder)
		content, err := json.MarshalIndent(recorded, "", "\t")
		check(t, err)
		check(t, os.WriteFile(filepath.Join(folder, recordingFile), append(content, '\n'), 0o600))
	})
}

func addPeopleAndSettings(s *harness.Server) (token string) {
	s.Must(http.MethodPost, "/users", map[string]any{
		"username": "viewer", "password": viewerPassword, "first_name": "A", "last_name": "Viewer", "email": "viewer@example.com",
		"roles": []any{map[string]string{"name": "Viewer"}},
	})
	s.Must(http.MethodPost, "/connections", `{"connection_id": "warehouse", "conn_type": "postgres", "host": "db.example.com",
		"login": "etl", "password": "fifteen letters", "extra": "{\"sslmode\": \"require\"}"}`)
	s.Must(http.MethodPost, "/variables", `{"key": "region", "value": "eu-west", "description": "바람 🌬"}`)
	s.Must(http.MethodPost, "/pools", `{"name": "gate", "slots": 0}`)
	return s.Must(http.MethodPost, "/tokens", `{"name": "CI", "role": "User", "dags": ["ord*"]}`).String("token")
}

const (
	orders = `
dag_id: orders
tags: [sales]
schedule: "@daily"
start_date: 2024-01-02
end_date: 2024-01-02
catchup: true
params: {limit: 10}
tasks:
  - {task_id: list, operator: bash, bash_command: "echo '[{\"N\": \"1\"}, {\"N\": \"2\"}]'", output_processor: json}
  - {task_id: each, operator: bash, bash_command: echo 바람 $N, expand: {env: {xcom: list}}}
`
	producer = `{dag_id: producer, tasks: [{task_id: a, operator: empty, outlets: ["test://orders"]}]}`
	report   = `{dag_id: report, schedule: {datasets: {all: ["test://orders", "test://customers"]}}, tasks: [{task_id: a, operator: empty}]}`
	broken   = `{dag_id: broken, tasks: [{task_id: a, operator: bash, bash_command: echo no luck; exit 3, retries: 1, retry_delay: 0}]}`
	held     = `
dag_id: held
tasks:
  - {task_id: before, operator: bash, bash_command: echo before}
  - task_id: after
    operator: bash
    upstream: [before]
    pool: gate
    bash_command: echo {{ ti.xcom_pull(task_ids='before') }} {{ conn.warehouse.password | length }} {{ var.value.region }}
`
	python = `
from airflow.decorators import dag, task

@dag(schedule=None)
def python():
    @task
    def count():
        return {"rows": 3}

    count()

python()
`
)

// addWork leaves finished runs of every type, one run half done, and one dataset event that waits for another.
func addWork(t *testing.T, s *harness.Server) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	s.Must(http.MethodPost, "/webhooks", map[string]any{"url": receiver.URL, "types": []string{"dag_run.failed"}, "dags": []string{"broken"}})

	s.Upload(orders, producer, report, broken, held)
	awaitRuns(t, s, "orders", 1)
	s.Upload(orders + "description: A second version.\n")
	backfill := s.Must(http.MethodPost, "/backfills", `{"dag_id": "orders", "from_date": "2024-01-01T00:00:00Z", "to_date": "2024-01-01T00:00:00Z"}`)
	awaitRuns(t, s, "orders", 2)
	harness.Eventually(t, "the backfill's end", func() bool {
		return s.Get(fmt.Sprint("/backfills/", backfill.Int("id"))).String("state") == "completed"
	})

	s.Trigger("producer", nil).Expect("success")
	s.Must(http.MethodPost, "/datasets/events", `{"dataset_uri": "test://customers", "extra": {"rows": 5}}`)
	awaitRuns(t, s, "report", 1)
	s.Trigger("producer", nil).Expect("success")

	s.Trigger("broken", `{"dag_run_id": "by_hand", "conf": {"why": "a test"}, "note": "It fails twice."}`).Expect("failed")
	harness.Eventually(t, "the webhook", func() bool { return s.Get("/webhookDeliveries?state=delivered").Int("total_entries") == 1 })
	s.Must(http.MethodPatch, "/dags/broken", `{"is_paused": true}`)

	if response := s.TryUpload("", map[string]string{"python.py": python}); response.Status != http.StatusOK {
		t.Fatal(response.Body)
	}
	s.Trigger("python", nil).Expect("success")
	s.Trigger("held", `{"dag_run_id": "waiting"}`).Await("after", "scheduled")
}

func awaitRuns(t *testing.T, s *harness.Server, dagID string, count int) {
	harness.Eventually(t, "the runs of "+dagID, func() bool { return s.Get("/dags/"+dagID+"/dagRuns?state=success").Int("total_entries") == count })
}

func paths(s *harness.Server) []string {
	all := []string{
		"/dags", "/dags/~/dagRuns", "/dags/~/dagRuns/~/taskInstances", "/backfills", "/datasets", "/datasets/events",
		"/dags/report/datasets/queuedEvent", "/connections/warehouse", "/variables/region", "/pools", "/webhooks", "/webhooks/secret",
		"/webhookDeliveries", "/users/viewer", "/tokens", "/eventLogs?excluded_events=login", "/dags/orders/details",
		"/dags/orders/versions", "/dags/orders/versions/1", "/dags/python/versions/1",
	}
	for _, instance := range s.Get("/dags/~/dagRuns/~/taskInstances").List("task_instances") {
		path := s.Run(instance.String("dag_id"), instance.String("dag_run_id")).Path + "/taskInstances/" + instance.String("task_id")
		index := fmt.Sprint("map_index=", instance.Int("map_index"))
		for _, entry := range s.Get(path + "/xcomEntries?" + index).List("xcom_entries") {
			all = append(all, path+"/xcomEntries/"+entry.String("key")+"?stringify=false&"+index)
		}
		for try := 1; try <= instance.Int("try_number"); try++ {
			all = append(all, fmt.Sprintf("%s/logs/%d?%s", path, try, index))
		}
	}
	return append(all, s.Run("broken", "by_hand").Path+"/taskInstances/a/tries")
}
