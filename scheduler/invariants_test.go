package scheduler

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

// The simulation's invariants. They read the database and the executor, never the loop's own counts.

// checkStart is called as a launch starts.
func (s *simulation) checkStart(l *launch) {
	if s.started[l.Ref] {
		s.t.Errorf("%s of %s started twice", l.TaskID, l.Run.RunID)
	}
	s.started[l.Ref] = true
	attempts := rows[record.Attempt](s.rig, "id", "id = ?", l.AttemptID)
	if len(attempts) != 1 || attempts[0].State != record.Running || attempts[0].Round != l.Round {
		s.t.Errorf("%s of %s started before its commit", l.TaskID, l.Run.RunID)
		return
	}
	if rows[record.DAG](s.rig, "dag_id", "dag_id = ?", l.DagID)[0].IsPaused {
		s.t.Errorf("%s of %s started while its DAG was paused", l.TaskID, l.Run.RunID)
	}
	document, err := s.store.Document(s.t.Context(), l.Document)
	check(s.t, err)
	task, count := document.Task(l.TaskID), map[record.State]int{}
	upstream := rows[record.TaskInstance](s.rig, "task_id", "run_pk = ? AND task_id IN ? AND state <> ?", attempts[0].RunPK, task.Upstream, record.Removed)
	for _, i := range upstream {
		count[i.State]++
	}
	good, bad := count[record.Success], count[record.Failed]+count[record.UpstreamFailed]
	allowed := map[string]bool{
		"all_success": good == len(upstream), "all_done": good+bad+count[record.Skipped] == len(upstream),
		"none_failed": good+count[record.Skipped] == len(upstream), "one_failed": bad > 0, "one_success": good > 0,
	}
	if len(upstream) > 0 && !allowed[task.TriggerRule] {
		s.t.Errorf("%s of %s started under %s with upstream %v", l.TaskID, l.Run.RunID, task.TriggerRule, count)
	}
}

func (s *simulation) checkLimits() {
	s.t.Helper()
	used := map[string]int{}
	limit := func(name string, slots, size int) {
		s.t.Helper()
		if used[name] += slots; used[name] > size {
			s.t.Fatalf("%s has %d of %d", name, used[name], size)
		}
	}
	live := rows[record.Attempt](s.rig, "id", "live = ?", true)
	for _, l := range s.launches {
		// A launch that was lost, or whose run was deleted, no longer counts.
		at := slices.IndexFunc(live, func(a record.Attempt) bool { return a.ID == l.AttemptID && a.Round == l.Round })
		if at < 0 {
			continue
		}
		document, err := s.store.Document(s.t.Context(), l.Document)
		check(s.t, err)
		limit("the executor", 1, s.slots)
		limit("max_active_tasks of "+l.DagID, 1, 4)
		limit(fmt.Sprint("instance ", live[at].RunPK, name(l.TaskID, l.MapIndex)), 1, 1)
		task := document.Task(l.TaskID)
		if task.Pool == "small" {
			limit("the pool", task.PoolSlots, simulatedPool)
		}
		if task.MaxActiveTisPerDag > 0 && l.DagID == "calm" {
			limit("max_active_tis_per_dag of "+l.TaskID, 1, task.MaxActiveTisPerDag)
		}
	}
	for _, run := range rows[record.Run](s.rig, "id", "state = ? AND backfill_id IS NULL", record.Running) {
		limit("max_active_runs of "+run.DagID, 1, 2)
	}
	for _, interval := range rows[record.BackfillInterval](s.rig, "ordinal", "state = ?", record.Running) {
		limit(fmt.Sprint("backfill ", interval.BackfillID), 1, 2)
	}
}

// checkHistory is called once the faults have stopped and everything has come to rest.
func (s *simulation) checkHistory() {
	announced := map[string]int{}
	for _, d := range rows[record.Delivery](s.rig, "id", "") {
		announced[fmt.Sprint(d.DagID, d.RunID, name(d.TaskID, d.MapIndex), "#", d.TryNumber)]++
	}
	runs, hours := map[int64]record.Run{}, 0
	for _, run := range rows[record.Run](s.rig, "id", "") {
		runs[run.ID] = run
		delete(s.acknowledged, core.RunKey{DagID: run.DagID, RunID: run.RunID})
		count := announced[run.DagID+run.RunID+"#0"]
		if !run.State.Final() || count == 0 || count > 1 && !s.disturbed[run.DagID] {
			s.t.Errorf("run %s of %s is %s, and was announced %d times", run.RunID, run.DagID, run.State, count)
		}
		if run.DagID == "timed" && !run.LogicalDate.Before(at("2026-03-01T08:00:00Z")) && run.LogicalDate.Equal(run.LogicalDate.Truncate(time.Hour)) {
			hours++
		}
	}
	s.equal(hours, 17)
	for key, acknowledged := range s.acknowledged {
		if acknowledged {
			s.t.Errorf("run %v was acknowledged, and is gone", key)
		}
	}
	for _, a := range rows[record.Attempt](s.rig, "id", "") {
		run, want := runs[a.RunPK], 1
		if a.State == record.Skipped || slices.ContainsFunc([]string{"cleared", "removed", "no longer"}, func(word string) bool {
			return strings.Contains(a.Error, word)
		}) {
			want = 0
		}
		if count := announced[fmt.Sprint(run.DagID, run.RunID, name(a.TaskID, a.MapIndex), "#", a.TryNumber)]; count != want || a.Live || !a.State.Final() {
			s.t.Errorf("try %d of %s in %s is %s (%s), and was announced %d times", a.TryNumber, a.TaskID, run.RunID, a.State, a.Error, count)
		}
	}
	s.equal(len(rows[record.Backfill](s.rig, "id", "completed_at IS NULL")), 0)
	s.equal(s.loop.core.Size(), core.Size{DAGs: len(s.dagIDs)})
}
