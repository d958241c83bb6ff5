package scheduler

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

// The simulation's DAGs, and what its users do to them.

// Runs of "calm" are only triggered, and cancelled at most once. "fed" is scheduled by datasets and left alone, and "timed"
// by the hour. "timed" and "wild" are cleared, marked and uploaded again, so their runs may end more than once.
var simulatedDAGs = []string{"fed", "calm", "timed", "wild"}

func isDisturbed(dagID string) bool { return dagID == "timed" || dagID == "wild" }

var firstHour = at("2026-03-01T08:00:00Z")

const simulatedPool = 3

// fedSchedule is the condition that isFed spells out.
const fedSchedule = "{datasets: {all: [{ref: {name: orders}}, {any: [stock, {ref: {uri: prices}}, {alias: exports}]}]}}"

// The assets that the references find. "fed" declares them as inlets, so its name for ordersURI is the one that holds.
const (
	ordersURI = "s3://lake/o"
	fedInlets = "[{name: orders, uri: '" + ordersURI + "'}, prices]"
)

// exportURI is updated only through the alias.
const exportURI = "s3://lake/export"

// rivalURI is given the name orders in vain. Once no version claims that, an earlier version's task updates the bare URI.
const rivalURI = "s3://lake/rival"

func isFed(updated []string) bool {
	has := func(uri string) bool { return slices.Contains(updated, uri) }
	return has(ordersURI) && (has("stock") || has("prices") || has(exportURI))
}

func (s *simulation) randomDataset() string { return pick(s, ordersURI, "stock", "prices") }

func (s *simulation) randomOutlet() string {
	return pick(s, "'S3://lake/o/'", "{ref: {name: orders}}", "{name: orders, uri: '"+ordersURI+"'}", "stock", "{ref: {uri: stock}}", "prices")
}

func runName(dagID string, number int) string { return fmt.Sprint(dagID, number) }

func (s *simulation) randomUpload(dagID string) core.Upload {
	fields := "max_active_runs: 2, max_active_tasks: 4, " + deadlineFields(runAllowance, false) + allHooks
	count := 2 + s.IntN(6)
	switch dagID {
	case "timed":
		fields += ", schedule: '@hourly', catchup: true, start_date: 2026-03-01T08:00:00Z, end_date: 2026-03-02T00:00:00Z, dagrun_timeout: 3h"
	case "fed":
		fields += ", schedule: " + fedSchedule
		count = 2
	case "wild":
		fields += fmt.Sprint(", airflow: ", s.wildAirflow)
	}
	hasSetup := dagID != "fed" && s.oneIn(2)
	var tasks []string
	for n := range count {
		tasks = append(tasks, s.randomTask(dagID, n, hasSetup))
	}
	if hasSetup {
		tasks = append(tasks,
			"setup is_setup: true, retries: 1, retry_delay: 0, "+s.randomExecutor(),
			fmt.Sprintf("teardown is_teardown: true, upstream: [setup, t%d], retries: %d, %s", s.IntN(count), s.IntN(2), s.randomExecutor()))
	}
	return core.Upload{Bundle: "default", DAGs: []core.UploadedDAG{s.compile(document(dagID, fields, tasks...))}}
}

func (s *simulation) randomExecutor() string {
	return "executor: " + pick(s, "LocalExecutor", "LocalExecutor", "LocalExecutor", "CeleryExecutor")
}

func (s *simulation) randomTask(dagID string, n int, hasSetup bool) string {
	var upstream []string
	for earlier := range n {
		if s.oneIn(3) {
			upstream = append(upstream, fmt.Sprint("t", earlier))
		}
	}
	rule := pick(s, "all_success", "all_success", "all_done", "none_failed", "one_failed", "one_success", "all_done_min_one_success")
	if hasSetup && n == 0 {
		upstream, rule = []string{"setup"}, "all_success"
	}
	task := fmt.Sprintf("t%d upstream: [%s], retries: %d, retry_delay: %d, priority_weight: %d, trigger_rule: %s, %s, ",
		n, strings.Join(upstream, ", "), s.IntN(3), 60*s.IntN(3), s.IntN(4), rule, s.randomExecutor())
	task += s.randomTaskDeadline()
	switch {
	case dagID == "fed":
		task += "inlets: " + fedInlets + ", "
	case s.oneIn(4):
		task += "outlets: [" + s.randomOutlet() + "], "
	case dagID == "wild" && s.oneIn(8): // The name is taken, so the asset is inactive and the task fails.
		task += "outlets: [{name: orders, uri: '" + rivalURI + "'}], "
	}
	kinds := []string{""}
	if n > 0 {
		kinds = append(kinds, "", "operator: empty", "pool: small", "pool: small, pool_slots: 2",
			"expand: {cwd: [a, b]}, max_active_tis_per_dag: 1", "expand: {cwd: [a, b, c]}, max_active_tis_per_dagrun: 2",
			"expand: {cwd: {xcom: t0}}", "expand: {cwd: {xcom: t0}}, max_active_tis_per_dagrun: 1")
	}
	if dagID == "timed" {
		kinds = append(kinds, "depends_on_past: true")
	}
	return task + pick(s, kinds...)
}

func (s *simulation) sendRandomCommand() {
	v := s.anyServer()
	dagID := pick(s, "timed", "wild", "wild")
	runs := rows[record.Run](s.rig, "id", "dag_id = ?", dagID)
	if len(runs) == 0 || s.oneIn(5) {
		s.sendTrigger(v, pick(s, "calm", "wild"))
		return
	}
	// Recent runs are more often under way.
	key := core.RunKey{DagID: dagID, RunID: pick(s, runs[max(len(runs)-2-s.IntN(8), 0):]...).RunID}
	taskID := pick(s, "t0", "t0", "t1", "t1", "t2", "t3", "setup", "teardown")
	selection := core.Selection{DagID: dagID, RunID: key.RunID, TaskIDs: []string{taskID}, Downstream: s.oneIn(2)}
	switch s.IntN(16) {
	case 0, 1, 2:
		send(v, core.Clear{Selection: selection, ResetRuns: !s.oneIn(5), KeepVersion: s.oneIn(3)}, nil)
	case 3, 4:
		send(v, core.MarkTasks{Selection: selection, State: pick(s, record.Success, record.Failed, record.Skipped)}, nil)
	case 5:
		send(v, core.CancelRun{RunKey: key}, nil)
	case 6:
		send(v, core.MarkRun{RunKey: key, State: pick(s, record.Success, record.Failed, record.Queued)}, nil)
	case 7:
		key.DagID = "wild"
		s.deleted[key] = true
		send(v, core.DeleteRun{RunKey: key}, nil)
	case 8:
		send(v, s.randomUpload(dagID), nil)
	case 9, 10:
		send(v, core.SetPaused{DagIDs: []string{pick(s, simulatedDAGs...)}, Paused: s.oneIn(4)}, nil)
	case 11:
		send(v, core.CreateBackfill{Backfill: record.Backfill{
			DagID: "timed", FromDate: at("2026-03-01T05:00:00Z"), ToDate: at("2026-03-01T09:00:00Z"), MaxActiveRuns: 2,
			Reprocess: pick(s, record.ReprocessNone, record.ReprocessFailed, record.ReprocessAll),
		}}, nil)
	case 12:
		state := pick(s, record.BackfillPaused, record.BackfillRunning, record.BackfillCancelled)
		send(v, core.SetBackfillState{ID: int64(1 + s.IntN(4)), State: state}, nil)
	case 13:
		s.sendDatasetEvent(v)
	case 14:
		s.cancelCalmRun(v)
	default:
		send(v, core.Explain{RunKey: key, TaskID: taskID, MapIndex: -1}, nil)
	}
}

func (s *simulation) sendTrigger(v *server, dagID string) {
	s.triggers[dagID]++
	key := core.RunKey{DagID: dagID, RunID: runName(dagID, s.triggers[dagID])}
	trigger := core.Trigger{DagID: key.DagID, RunID: key.RunID, NoLogicalDate: s.oneIn(3)}
	if s.oneIn(6) {
		trigger.RunAfter = new(s.now.Add(time.Minute + time.Duration(s.triggers[dagID])*time.Millisecond))
	}
	send(v, trigger, func(_ core.Triggered, err error) {
		s.acknowledged[key] = err == nil
	})
}

// sendDatasetEvent gives each event an extra of its own, by which to count it.
func (s *simulation) sendDatasetEvent(v *server) {
	extra := fmt.Sprintf(`{"id": %q}`, s.nextID())
	send(v, core.AddDatasetEvent{URI: s.randomDataset(), Extra: extra}, func(_ *record.DatasetEvent, err error) {
		s.acknowledgedEvents[extra] = err == nil
	})
}

// cancelCalmRun cancels no run twice, since a second cancel stops its teardown task too.
func (s *simulation) cancelCalmRun(v *server) {
	for _, run := range rows[record.Run](s.rig, "id", "dag_id = ? AND state = ?", "calm", record.Running) {
		key := core.RunKey{DagID: run.DagID, RunID: run.RunID}
		if !s.cancelled[key] && s.oneIn(3) {
			s.cancelled[key] = true
			send(v, core.CancelRun{RunKey: key}, nil)
		}
	}
}
