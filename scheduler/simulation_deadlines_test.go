package scheduler

import (
	"fmt"
	"time"

	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

// The simulation's deadlines, and what must hold of them: each alert is raised once, on time, and none is lost.

// runAllowance is how long each run of a simulated DAG may take. About half of them take longer.
const runAllowance = 4 * time.Minute

func deadlineFields(after time.Duration, needsSuccess bool) string {
	return fmt.Sprintf("deadline: {after: %d, needs_success: %t}, on_deadline_callback: %s, ", int(after.Seconds()), needsSuccess, hook)
}

// randomTaskDeadline gives some tasks a deadline of their own.
func (s *simulation) randomTaskDeadline() string {
	if !s.oneIn(4) {
		return ""
	}
	return deadlineFields(time.Duration(1+s.IntN(4))*time.Minute, s.oneIn(2))
}

// checkAlertsAreOnTime is called when no timer is due.
func (s *simulation) checkAlertsAreOnTime() {
	for _, overdue := range rows[record.Deadline](s.rig, "id", "state = ? AND due_at <= ?", record.DeadlinePending, s.now) {
		s.t.Fatalf("the deadline of %q in %s has passed without an alert", overdue.TaskID, overdue.RunID)
	}
}

// checkAlertsInHistory is called at the end.
func (s *simulation) checkAlertsInHistory(runs map[int64]record.Run) {
	alerts := map[string]int{}
	for _, d := range rows[record.Delivery](s.rig, "id", "late IS NOT NULL") {
		work := d.DagID + d.RunID + d.TaskID
		alerts[work]++
		if alerts[work] > 1 && !s.deleted[core.RunKey{DagID: d.DagID, RunID: d.RunID}] {
			s.t.Errorf("%q of %s was called late twice", d.TaskID, d.RunID)
		}
		if d.CreatedAt.Before(d.Late.DueAt) {
			s.t.Errorf("%q of %s was called late before its time", d.TaskID, d.RunID)
		}
	}
	for _, dl := range rows[record.Deadline](s.rig, "id", "") {
		if count := alerts[dl.DagID+dl.RunID+dl.TaskID]; dl.State != record.DeadlineMissed || count == 0 {
			s.t.Errorf("the deadline of %q in %s is left %s, with %d alerts", dl.TaskID, dl.RunID, dl.State, count)
		}
	}
	for _, run := range runs {
		queued := run.CreatedAt
		if run.RunAfter.After(queued) {
			queued = run.RunAfter
		}
		endedLate := run.EndDate != nil && run.EndDate.Sub(queued) > runAllowance
		if endedLate && !isDisturbed(run.DagID) && alerts[run.DagID+run.RunID] == 0 {
			s.t.Errorf("run %s of %s ended late without an alert", run.RunID, run.DagID)
		}
	}
}
