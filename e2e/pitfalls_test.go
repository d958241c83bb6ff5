// Package e2e tests the real binary from outside, as people use it.
package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("\n got %v\nwant %v", got, want)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is not in:\n%s", part, text)
	}
}

// together sends the same trigger from several clients at once.
func together(t *testing.T, s *harness.Server, dagID string, bodies ...any) []harness.Response {
	responses := make([]harness.Response, len(bodies))
	var clients sync.WaitGroup
	for i, body := range bodies {
		clients.Go(func() {
			var err error
			responses[i], err = s.Try(http.MethodPost, "/dags/"+dagID+"/dagRuns", body)
			if err != nil {
				t.Error(err)
			}
		})
	}
	clients.Wait()
	return responses
}

func emptyTasks(dagID string, count int) string {
	document := []byte("dag_id: " + dagID + "\ntasks:\n")
	for i := range count {
		document = fmt.Appendf(document, "- {task_id: t%d, operator: empty}\n", i)
	}
	return string(document)
}

func TestPitfallsOfOrchestrators(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		for _, pitfall := range []func(*testing.T, *harness.Server){
			theMainJobWorks, anUploadIsReadyAtOnce, aPausedDAGSaysSo, triggersAtOnceNeverCollide, pagesAreStable,
			everyRunIDIsReachableOrRefused, aClearGivesFreshTries, aTriggersTextStaysText,
		} {
			pitfall(t, s)
		}
	})
}

func theMainJobWorks(t *testing.T, s *harness.Server) {
	example, err := os.ReadFile(harness.Root("examples", "etl.yaml"))
	equal(t, err, nil)
	s.Upload(string(example))
	equal(t, s.Must(http.MethodPost, "/dags/etl/dagRuns?wait=60", nil).String("state"), "success")
}

func anUploadIsReadyAtOnce(t *testing.T, s *harness.Server) {
	for i := range 50 {
		id := fmt.Sprint("fresh", i/2) // A new DAG and a new version in turn.
		s.Upload(fmt.Sprintf("{dag_id: %s, tasks: [{task_id: a, operator: bash, bash_command: echo code %d}]}", id, i))
		s.Get("/dags/" + id)
		run := s.Trigger(id, nil)
		run.Expect("success")
		equal(t, run.Result("a"), fmt.Sprint("code ", i))
	}
}

func aPausedDAGSaysSo(t *testing.T, s *harness.Server) {
	s.Upload(emptyTasks("paused", 1))
	s.Must(http.MethodPatch, "/dags/paused", `{"is_paused": true}`)
	held := s.Must(http.MethodPost, "/dags/paused/dagRuns?wait=1", nil)
	equal(t, held.String("state"), "queued")
	contains(t, held.String("waiting_on"), "paused")
	s.Must(http.MethodPatch, "/dags/paused", `{"is_paused": false}`)
	s.Run("paused", held.String("dag_run_id")).Expect("success")
}

func triggersAtOnceNeverCollide(t *testing.T, s *harness.Server) {
	s.Upload(emptyTasks("crowd", 1))
	ids := map[string]bool{}
	for _, response := range together(t, s, "crowd", make([]any, 50)...) {
		equal(t, response.Status, http.StatusOK)
		ids[response.String("dag_run_id")] = true
	}
	equal(t, len(ids), 50)
	for clash, bodies := range map[string][]any{
		"dag_run_id":   {`{"dag_run_id": "same"}`, `{"dag_run_id": "same"}`},
		"logical_date": {`{"dag_run_id": "a", "logical_date": "2020-01-01T00:00:00Z"}`, `{"dag_run_id": "b", "logical_date": "2020-01-01T00:00:00Z"}`},
	} {
		both := together(t, s, "crowd", bodies...)
		equal(t, both[0].Status+both[1].Status, http.StatusOK+http.StatusConflict)
		contains(t, both[0].String("detail")+both[1].String("detail"), clash)
	}
}

func pagesAreStable(t *testing.T, s *harness.Server) {
	s.Upload(emptyTasks("wide", 250), emptyTasks("wider", 1200))
	run := s.Trigger("wide", nil)
	run.Expect("success")
	all, seen := run.Tasks(), map[string]bool{}
	for offset := 0; offset < 250; offset += 60 {
		for i, task := range s.Get(fmt.Sprintf("%s/taskInstances?limit=60&offset=%d", run.Path, offset)).List("task_instances") {
			equal(t, task["task_id"], all[offset+i]["task_id"])
			seen[task.String("task_id")] = true
		}
	}
	equal(t, len(seen), 250)
	capped := s.Get(s.Trigger("wider", nil).Path + "/taskInstances?limit=100000")
	equal(t, []int{len(capped.List("task_instances")), capped.Int("total_entries")}, []int{1000, 1200})
}

func everyRunIDIsReachableOrRefused(t *testing.T, s *harness.Server) {
	s.Upload(emptyTasks("ids", 1))
	for _, id := range []string{"a b", "a/b", ".."} {
		equal(t, s.Do(http.MethodPost, "/dags/ids/dagRuns", harness.Object{"dag_run_id": id}).Status, http.StatusBadRequest)
	}
	s.Trigger("ids", harness.Object{"dag_run_id": "a+b:c"}).Expect("success")
	for _, path := range []string{"/dags/ids/dagRuns/a+b:c", "/dags/ids/dagRuns/a%2Bb%3Ac"} {
		equal(t, s.Get(path).String("dag_run_id"), "a+b:c")
		s.Must(http.MethodPost, path+"/clear", `{"dry_run": false}`)
	}
	equal(t, s.Get("/dags/ids/dagRuns").List("dag_runs")[0]["dag_run_id"], "a+b:c")
	s.Must(http.MethodDelete, "/dags/ids/dagRuns/a%2Bb%3Ac", nil)
	equal(t, s.Get("/dags/ids/dagRuns").Int("total_entries"), 0)
}

func aClearGivesFreshTries(t *testing.T, s *harness.Server) {
	s.Upload(`{dag_id: stubborn, tasks: [{task_id: a, operator: bash, retries: 2, retry_delay: 0,
		bash_command: "echo this is try {{ ti.try_number }}; exit 1"}]}`)
	run := s.Trigger("stubborn", nil)
	run.Expect("failed")
	xcoms := run.Path + "/taskInstances/a/xcomEntries"
	s.Must(http.MethodPost, xcoms, `{"key": "left", "value": 1}`)
	s.Must(http.MethodPost, "/dags/stubborn/clearTaskInstances", `{"dry_run": false, "reset_dag_runs": true}`)
	run.Expect("failed")
	equal(t, run.Task("a").Int("try_number"), 6)
	for try := 1; try <= 6; try++ {
		contains(t, run.Log("a", try), fmt.Sprint("this is try ", try))
	}
	equal(t, s.Get(xcoms).Int("total_entries"), 0)
}

func aTriggersTextStaysText(t *testing.T, s *harness.Server) {
	s.Upload(`
dag_id: text
tasks:
- {task_id: env, operator: bash, bash_command: 'printf "%s\n" "$V"', env: {V: "{{ dag_run.conf.v }}"}}
- {task_id: double, operator: bash, bash_command: 'printf "%s\n" "{{ dag_run.conf.v }}"'}
- {task_id: single, operator: bash, bash_command: "printf '%s\\n' '{{ dag_run.conf.v }}'"}
- {task_id: bare, operator: bash, bash_command: "echo {{ dag_run.conf.v }}"}
`)
	witness := t.TempDir() + "/executed"
	value := fmt.Sprintf("it's \"x\"; touch %[1]s; $(touch %[1]s) `touch %[1]s` {{ 7 * 6 }} \\", witness)
	run := s.Trigger("text", harness.Object{"conf": harness.Object{"v": value}})
	run.Expect("success")
	for _, task := range []string{"env", "double", "single", "bare"} {
		equal(t, run.Result(task), value)
	}
	_, err := os.Stat(witness)
	equal(t, os.IsNotExist(err), true)
}
