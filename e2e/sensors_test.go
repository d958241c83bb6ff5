package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestMoreSensorsThanSlots(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{Flags: []string{"--parallelism", "2"}}, func(t *testing.T, s *harness.Server) {
		file := filepath.Join(t.TempDir(), "done")
		var sensors strings.Builder
		for i, mode := range []string{"", "", "mode: reschedule", "mode: reschedule"} {
			fmt.Fprintf(&sensors, `
  - {task_id: file%d, operator: file_sensor, filepath: %q, poke_interval: 0.2, %s}
  - {task_id: other%[1]d, operator: external_task_sensor, external_dag_id: awaited, external_task_id: work, poke_interval: 1d, %[3]s}`,
				i, file, mode)
		}
		s.Upload("dag_id: waiting\ntasks:"+sensors.String(),
			`{dag_id: awaited, tasks: [{task_id: work, operator: bash, bash_command: "touch '`+file+`'"}]}`)

		const day = `{"logical_date": "2026-01-01T00:00:00Z"}`
		run := s.Trigger("waiting", day)
		for i := range 4 {
			run.Await(fmt.Sprint("file", i), "up_for_reschedule")
			run.Await(fmt.Sprint("other", i), "up_for_reschedule")
		}
		s.Trigger("awaited", day).Expect("success")
		run.Expect("success")
		for _, task := range run.Tasks() {
			if task.Int("try_number") != 1 {
				t.Errorf("%s took %v tries", task["task_id"], task["try_number"])
			}
		}
	})
}

const waitsOnOtherDAGs = `
dag_id: parent
default_args: {retries: 1, retry_delay: 0}
tasks:
  - {task_id: trigger, operator: trigger_dag_run, trigger_dag_id: child, logical_date: "{{ logical_date }}", reset_dag_run: true,
     wait_for_completion: true}
  - {task_id: on_run, operator: external_task_sensor, external_dag_id: child, failed_states: [failed], soft_fail: true}
  - {task_id: on_group, operator: external_task_sensor, external_dag_id: child, external_task_group_id: g, skipped_states: [failed]}`

const heldChild = `
dag_id: child
is_paused_upon_creation: true
task_groups: [{group_id: g}]
tasks: [{task_id: work, group: g, operator: bash, bash_command: "exit {{ var.value.get('code', 0) }}"}]`

func TestWaitsOnOtherDAGsSurviveACrash(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		s.Upload(waitsOnOtherDAGs, heldChild)
		run := s.Trigger("parent", nil)
		for _, id := range []string{"trigger", "on_run", "on_group"} {
			run.Await(id, "up_for_reschedule")
		}
		s.Kill()
		s.Start()
		s.Must(http.MethodPatch, "/dags/child", `{"is_paused": false}`)
		run.Expect("success")
		if runs := s.Get("/dags/child/dagRuns").Int("total_entries"); runs != 1 || run.Task("trigger").Int("try_number") != 1 {
			t.Errorf("there are %d runs, after %v", runs, run.Task("trigger"))
		}

		// The other DAG now fails. The retry resets its run, which fails again.
		s.Must(http.MethodPost, "/variables", `{"key": "code", "value": "1"}`)
		run = s.Trigger("parent", nil)
		run.Expect("failed")
		child := s.Run("child", run.ID)
		got := []any{run.Task("trigger").Int("try_number"), child.Task("g.work").Int("try_number"), run.Task("on_run")["state"], run.Task("on_group")["state"]}
		if want := []any{2, 2, "skipped", "skipped"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}

		// Clearing the task runs it once more.
		s.Must(http.MethodDelete, "/variables/code", nil)
		s.Must(http.MethodPost, "/dags/parent/clearTaskInstances",
			harness.Object{"dry_run": false, "reset_dag_runs": true, "dag_run_id": run.ID, "task_ids": []string{"trigger"}})
		run.Expect("success")
		if child.Task("g.work").Int("try_number") != 3 {
			t.Errorf("the other DAG's task is %v", child.Task("g.work"))
		}
	})
}

func TestWaitsThatCannotSucceed(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		s.Upload(heldChild, `
dag_id: hopeless
tasks:
  - {task_id: late, operator: external_task_sensor, external_dag_id: missing, timeout: 0.3, retries: 3}
  - {task_id: slow, operator: time_delta_sensor, delta: 1d, execution_timeout: 0.3}
  - {task_id: typo, operator: external_task_sensor, external_dag_id: child, external_task_id: gone, check_existence: true}
  - {task_id: orphan, operator: trigger_dag_run, trigger_dag_id: child, trigger_run_id: doomed, wait_for_completion: true}`)
		run := s.Trigger("hopeless", nil)
		run.Await("orphan", "up_for_reschedule")
		s.Must(http.MethodDelete, s.Run("child", "doomed").Path, nil)
		run.Expect("failed")
		for id, want := range map[string]string{"late": "timed out after 0.3s", "slow": "execution_timeout", "typo": "does not exist", "orphan": "was deleted"} {
			if log := run.Log(id, 1); !strings.Contains(log, want) || run.Task(id).Int("try_number") != 1 {
				t.Errorf("%s is %v, and its log is:\n%s", id, run.Task(id), log)
			}
		}
	})
}
