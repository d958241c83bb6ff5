package admin

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/e2e/harness"
)

// The package server tests the requests that name another DAG. These name none, so each handler has to filter.
func TestNoAnswerShowsATokenAnotherDAG(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "payroll_broken.yaml"), []byte("{dag_id: payroll_broken, tasks: [{task_id: a}]}"), 0o600))
	s := harness.Start(t, harness.Options{Flags: []string{"--dags-folder", folder}})
	for _, id := range []string{"payroll", "sales"} { // Whatever has the id 1 is payroll's.
		s.Upload(strings.ReplaceAll(`
dag_id: NAME
tags: [NAME]
schedule: "@yearly"
start_date: 2020-01-01
end_date: 2020-06-01
on_success_callback: {conn_id: missing}
tasks:
  - {task_id: load, operator: bash, bash_command: "echo NAME; eval 'true {{ run_id }}'", outlets: [shared]}`, "NAME", id),
			fmt.Sprintf("{dag_id: %s_next, schedule: {datasets: {all: [shared, never]}}, tasks: [{task_id: a, operator: empty}]}", id),
			fmt.Sprintf("{dag_id: %s_after, schedule: {datasets: {all: [shared]}}, tasks: [{task_id: a, operator: empty}]}", id))
		s.Must("POST", "/backfills", map[string]string{"dag_id": id, "from_date": "2020-01-01T00:00:00Z", "to_date": "2020-01-02T00:00:00Z"})
	}
	for _, id := range []string{"payroll", "sales"} {
		s.Trigger(id, `{"dag_run_id": "1"}`).Expect("success")
	}
	harness.Eventually(t, "the import error", func() bool { return s.Get("/importErrors").Int("total_entries") == 1 })
	token := newToken(s, "Admin", "sales*")

	spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
	check(t, err)
	consumer := s.Get("/dags/sales_after/dagRuns").List("dag_runs")
	paths := []string{"GET /dagStats?dag_ids=sales", "POST /dags/~/dagRuns/list", "POST /dags/~/dagRuns/~/taskInstances/list"}
	for _, run := range consumer {
		paths = append(paths, "GET "+s.Run("sales_after", run.String("dag_run_id")).Path+"/upstreamDatasetEvents")
	}
	for path, item := range spec.Paths.Map() {
		if item.Get == nil || path == "/events" {
			continue
		}
		for _, values := range [][3]string{{"~", "~", "~"}, {"sales", "1", "load"}} {
			filled := strings.NewReplacer("{dag_id}", values[0], "{dag_run_id}", values[1], "{task_id}", values[2], "{uri}", "shared",
				"{delivery_id}", s.Get("/webhookDeliveries?dag_id=payroll").List("deliveries")[0].String("delivery_id")).Replace(path)
			paths = append(paths, "GET "+regexp.MustCompile(`\{\w+\}`).ReplaceAllString(filled, "1"))
		}
	}
	hidden := 0
	for _, request := range paths {
		method, path, _ := strings.Cut(request, " ")
		body := map[string]any{"POST": "{}"}[method]
		if strings.Contains(s.Do(method, path, body).Body, "payroll") {
			hidden++
		}
		if answer := s.Do(method, path, body, "Authorization", token); answer.Status >= 500 || strings.Contains(answer.Body, "payroll") {
			t.Errorf("%s: %d %.600s", request, answer.Status, answer.Body)
		}
	}
	if hidden < 20 {
		t.Errorf("only %d answers had anything to hide", hidden)
	}

	// A file token spells out its DAG's id, so this request does name the DAG.
	source := "/dagSources/" + s.Get("/dags/payroll").String("file_token")
	equal(t, "another DAG's source", s.Do("GET", source, nil, "Authorization", token).Status, 403)
	for _, verb := range []string{"pause", "resume", "cancel"} {
		equal(t, "another DAG's backfill: "+verb, s.Do("POST", "/backfills/1/"+verb, nil, "Authorization", token).Status/100, 4)
	}
	s.Must("DELETE", "/datasets/queuedEvent/shared", nil, "Authorization", token)
	s.Get("/dags/payroll_next/datasets/queuedEvent/shared")

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/api/v1/events", nil)
	check(t, err)
	request.Header.Set("Authorization", token)
	stream, err := (&http.Client{Timeout: harness.Patience}).Do(request)
	check(t, err)
	defer stream.Body.Close()
	s.Trigger("payroll", nil).Expect("success")
	s.Must("PATCH", "/dags?dag_id_pattern=~", `{"is_paused": true}`, "Authorization", token)
	equal(t, "payroll is paused", s.Get("/dags/payroll").Object["is_paused"], false)
	for lines := bufio.NewScanner(stream.Body); !strings.Contains(lines.Text(), `"paused"`); {
		if !lines.Scan() || strings.Contains(lines.Text(), "payroll") {
			t.Fatalf("the stream has %q: %v", lines.Text(), lines.Err())
		}
	}
}
