package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/baram-dev/baram/models"
)

// How a run ends once its tasks have, and what follows from that.

// conclude ends a run if all its instances have ended.
func (l *loop) conclude(r *run) error {
	state, ended := r.flow.Outcome()
	if !ended {
		return nil
	}
	return l.finishRun(r, cmp.Or(r.Verdict, state))
}

// finishRun gives a run its final state. One that had ended before keeps its dates, and is not announced again.
func (l *loop) finishRun(r *run, state models.State) error {
	wasFinal, now := r.State.Final(), l.now
	l.leave(r)
	r.State, r.Verdict = state, ""
	r.StartDate = cmp.Or(r.StartDate, &now)
	if state == models.Success {
		r.Error = ""
	} else if r.Error == "" {
		r.Error = describeFailure(r)
	}
	l.enter(r)
	l.change(r)
	l.ended = append(l.ended, r)
	if wasFinal {
		return nil
	}
	r.EndDate = &now
	l.announceRun(r)
	if err := l.closeInterval(r, state); err != nil || state == models.Success {
		return err
	}
	return l.pauseIfFailing(r.dag)
}

func describeFailure(r *run) string {
	var failed, cancelled []string
	for i := range r.flow.All() {
		if i.State == models.Failed {
			failed = append(failed, i.TaskID)
		} else if i.Cancelled() {
			cancelled = append(cancelled, i.TaskID)
		}
	}
	switch {
	case len(failed) > 0:
		return "failed tasks: " + listTasks(failed)
	case len(cancelled) > 0:
		return "the run was stopped before these tasks could do their work: " + listTasks(cancelled)
	}
	return "a last task could not run"
}

// listTasks names the first few of some tasks, whose repeats stand together.
func listTasks(ids []string) string {
	const shown = 10
	ids = slices.Compact(ids)
	if len(ids) > shown {
		ids = append(ids[:shown], fmt.Sprintf("and %d more", len(ids)-shown))
	}
	return strings.Join(ids, ", ")
}

func (l *loop) pauseIfFailing(d *dagState) error {
	limit := d.latest.document.MaxConsecutiveFailedDagRuns
	if limit == 0 || d.IsPaused {
		return nil
	}
	db, err := l.db()
	if err != nil {
		return err
	}
	states, err := models.LatestOutcomes(db, d.DagID, limit)
	if err != nil || len(states) < limit || slices.Contains(states, models.Success) {
		return err
	}
	l.pause(d, true)
	extra := fmt.Sprintf(`{"max_consecutive_failed_dag_runs": %d}`, limit)
	l.rows.Audits = append(l.rows.Audits, &models.EventLog{Event: "paused", Owner: "scheduler", DagID: &d.DagID, Extra: &extra, CreatedAt: l.now})
	return nil
}
