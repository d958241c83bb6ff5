package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// A run's state tells the truth, whatever has stopped, cleared or marked it.

// firstTryHangs is a command that only its second try gets through.
const firstTryHangs = `"echo started; [ {{ ti.try_number }} -gt 1 ] || sleep 600"`

func statesOf(run harness.Run) string {
	var words []string
	for _, task := range run.Tasks() {
		words = append(words, fmt.Sprintf("%s=%v", task["task_id"], task["state"]))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// changesOf gives the list that a clear or a mark answers with.
func changesOf(response harness.Response) string {
	var words []string
	for _, task := range response.List("task_instances") {
		words = append(words, fmt.Sprintf("%s %s", task["action"], task["task_id"]))
	}
	return strings.Join(words, ", ")
}

func awaitLog(t *testing.T, run harness.Run, taskID, words string) {
	t.Helper()
	run.Await(taskID, "running")
	harness.Eventually(t, words, func() bool { return strings.Contains(run.Log(taskID, 1), "\n"+words) })
}

func TestADefaultClearFinishesAStoppedRun(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	for name, stop := range map[string]func(s *harness.Server, run harness.Run){
		"cancel":      func(s *harness.Server, run harness.Run) { s.Must(http.MethodPost, run.Path+"/cancel", nil) },
		"mark_failed": func(s *harness.Server, run harness.Run) { s.Must(http.MethodPatch, run.Path, `{"state": "failed"}`) },
		"timeout":     nil,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := s.For(t)
			tasks := `
tasks:
  - {task_id: extract, operator: bash, bash_command: ` + firstTryHangs + `}
  - {task_id: load, operator: bash, bash_command: echo loaded, upstream: extract}
`
			if stop == nil {
				s.Upload("dag_id: " + name + "\ndagrun_timeout: 1s" + tasks)
			} else {
				s.Upload("dag_id: " + name + tasks)
			}
			run := s.Trigger(name, nil)
			if stop != nil {
				run.Await("extract", "running")
				stop(s, run)
			}
			run.Expect("failed")

			s.Upload("dag_id: " + name + tasks)
			cleared := s.Must(http.MethodPost, "/dags/"+name+"/clearTaskInstances", map[string]any{"dry_run": false, "dag_run_id": run.ID})
			equal(t, len(cleared.List("task_instances")), 2)
			run.Expect("success")
			equal(t, run.Result("load"), "loaded")
		})
	}
}

func TestATeardownWaitsForStoppedWorkToExit(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	for name, settings := range map[string]string{"cancel": "", "timeout": "dagrun_timeout: 4s"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := s.For(t)
			ledger := filepath.Join(t.TempDir(), "ledger")
			s.Upload(fmt.Sprintf(`
dag_id: %s
%s
default_args: {operator: bash, env: {LEDGER: %q}, append_env: true}
tasks:
  - {task_id: create, is_setup: true, bash_command: echo created >>$LEDGER}
  - task_id: work
    upstream: create
    bash_command: trap 'sleep 1; echo flushed >>$LEDGER; exit 1' TERM; echo working; sleep 600 & wait
  - {task_id: report, upstream: work, bash_command: echo reported >>$LEDGER}
  - {task_id: delete, is_teardown: true, upstream: [create, report], bash_command: echo deleted >>$LEDGER}
`, name, settings, ledger))
			run := s.Trigger(name, nil)
			if name == "cancel" {
				awaitLog(t, run, "work", "working")
				s.Must(http.MethodPost, run.Path+"/cancel", nil)
			}
			run.Expect("failed")
			written, err := os.ReadFile(ledger)
			equal(t, err, nil)
			equal(t, strings.Fields(string(written)), []string{"created", "flushed", "deleted"})
		})
	}
}

func TestARunFollowsItsTasksAfterAMark(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	s.Upload(`{dag_id: d, tasks: [{task_id: a, operator: bash, bash_command: exit 1}, {task_id: b, operator: empty, upstream: a}]}`)
	run := s.Trigger("d", nil)
	run.Expect("failed")
	ended := s.Get(run.Path).String("end_date")
	mark := func(taskID, state string, downstream, dry bool) harness.Response {
		return s.Must(http.MethodPost, "/dags/d/updateTaskInstancesState", map[string]any{
			"dag_run_id": run.ID, "task_id": taskID, "new_state": state, "include_downstream": downstream, "dry_run": dry,
		})
	}
	equal(t, changesOf(mark("a", "success", false, true)), "mark a, clear b")
	one := s.Must(http.MethodPatch, run.Path+"/taskInstances/a", `{"new_state": "success"}`)
	equal(t, one.List("also_cleared"), "[map[map_index:-1 task_id:b]]")

	mark("a", "success", true, false)
	equal(t, s.Get(run.Path).String("state"), "success")
	mark("a", "failed", false, false)
	equal(t, s.Get(run.Path).String("state"), "failed")
	s.Must(http.MethodPatch, run.Path, `{"state": "success"}`)
	equal(t, s.Get(run.Path).String("end_date"), ended)
}

func TestADryRunListsWhatANewVersionAddsAndRemoves(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	s.Upload(`{dag_id: d, default_args: {operator: empty}, tasks: [{task_id: b}, {task_id: old}]}`)
	run := s.Trigger("d", nil)
	run.Expect("success")
	s.Upload(`{dag_id: d, default_args: {operator: empty}, tasks: [{task_id: b}, {task_id: send_mail}]}`)
	clear := func(dry, latest bool) string {
		return changesOf(s.Must(http.MethodPost, "/dags/d/clearTaskInstances", map[string]any{
			"task_ids": []string{"b"}, "only_failed": false, "dry_run": dry, "run_on_latest_version": latest,
		}))
	}
	equal(t, clear(true, true), "clear b, remove old, add send_mail")
	equal(t, clear(false, false), "clear b")
	run.Expect("success")
	equal(t, statesOf(run), "b=success old=success")
	equal(t, clear(false, true), "clear b, remove old, add send_mail")
	run.Expect("success")
	equal(t, statesOf(run), "b=success old=removed send_mail=success")
}

func TestAClearThatNamesItsTryCanBeRepeated(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	s.Upload(`{dag_id: d, tasks: [{task_id: a, operator: bash, bash_command: "[ {{ ti.try_number }} -gt 1 ] && sleep 600"}]}`)
	run := s.Trigger("d", nil)
	run.Expect("failed")
	body := map[string]any{"dag_run_id": run.ID, "task_ids": []string{"a"}, "try_number": 1, "only_failed": false, "dry_run": false}
	equal(t, changesOf(s.Must(http.MethodPost, "/dags/d/clearTaskInstances", body)), "clear a")
	equal(t, changesOf(s.Must(http.MethodPost, "/dags/d/clearTaskInstances", body)), "")
	equal(t, []any{run.Task("a")["state"], run.Task("a")["try_number"]}, []any{"running", 2})

	delete(body, "dag_run_id")
	contains(t, s.Do(http.MethodPost, "/dags/d/clearTaskInstances", body).Body, "one task in one run")
}

func TestFailFastStopsTheRestOfARun(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	s.Upload(`
dag_id: d
fail_stop: true
default_args: {operator: bash}
tasks:
  - {task_id: check, bash_command: "[ {{ ti.try_number }} -gt 1 ]"}
  - {task_id: slow, bash_command: ` + firstTryHangs + `}
  - {task_id: publish, bash_command: echo published, upstream: slow}
`)
	run := s.Trigger("d", nil)
	run.Expect("failed")
	equal(t, statesOf(run), "check=failed publish=skipped slow=failed")
	contains(t, run.Task("slow").String("error"), "task check failed, and the DAG has fail_fast")
	s.Must(http.MethodPost, "/dags/d/clearTaskInstances", `{"dry_run": false}`)
	run.Expect("success")
	equal(t, run.Result("publish"), "published")

	refusal := s.TryUpload("", map[string]string{
		"d.yaml": `{dag_id: d, fail_fast: true, tasks: [{task_id: a, operator: empty, trigger_rule: all_done}]}`,
	})
	contains(t, refusal.Body, "the trigger_rule all_done cannot be kept")
}

func TestARetryRunsAFailedChildAgain(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	s.Upload(`{dag_id: child, tasks: [{task_id: a, operator: bash, bash_command: "[ {{ ti.try_number }} -gt 1 ]"}]}`, `
dag_id: parent
tasks:
  - task_id: start
    operator: trigger_dag_run
    trigger_dag_id: child
    trigger_run_id: nightly
    reset_dag_run: true
    wait_for_completion: true
    retries: 3
    retry_delay: 0
`)
	run := s.Trigger("parent", nil)
	run.Expect("success")
	equal(t, run.Task("start")["try_number"], 2)
	equal(t, s.Run("child", "nightly").Task("a")["try_number"], 2)
}

func TestABackfillOverFailedDatesDoesNotEndGreen(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	s.Upload(`
dag_id: d
schedule: "@daily"
start_date: 2100-01-01
tasks:
  - {task_id: a, operator: bash, bash_command: "[ {{ ds }} = 2024-01-01 ] || sleep 600"}
`)
	body := map[string]any{"dag_id": "d", "from_date": "2024-01-01T00:00:00Z", "to_date": "2024-01-02T00:00:00Z"}
	first := fmt.Sprint("/backfills/", s.Must(http.MethodPost, "/backfills", body).Int("id"))
	progress := func(path string) harness.Object { return s.Get(path).Object["progress"].(map[string]any) }
	harness.Eventually(t, "the first date", func() bool { return progress(first).Int("success") == 1 })

	body["dry_run"] = true
	equal(t, s.Do(http.MethodPost, "/backfills", body).Status, http.StatusConflict)
	s.Must(http.MethodPost, first+"/cancel", nil)
	planned := s.Must(http.MethodPost, "/backfills", body).List("runs")
	equal(t, []any{planned[0]["action"], planned[0]["state"], planned[1]["action"], planned[1]["state"]}, "[skip success skip failed]")

	body["dry_run"] = false
	second := fmt.Sprint("/backfills/", s.Must(http.MethodPost, "/backfills", body).Int("id"))
	harness.Eventually(t, "the second backfill", func() bool { return s.Get(second).String("state") == "completed" })
	equal(t, []int{progress(second).Int("skipped"), progress(second).Int("failed")}, []int{1, 1})
}
