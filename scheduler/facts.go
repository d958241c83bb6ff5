package scheduler

import (
	"errors"
	"fmt"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models"
)

// facts answers a run's questions about what lies outside it.
type facts struct {
	*loop
	run *run
}

func (f facts) MaxMapLength() int { return f.cfg.MaxMapLength }

func (f facts) Stopping() bool { return f.run.isStopping() }

func (f facts) Length(taskID, key string, mapped bool) (int, error) {
	f.run.expansion = ""
	db, err := f.db()
	if err != nil {
		return 0, err
	}
	if mapped {
		return models.CountMappedXComs(db, f.run.ID, taskID, key)
	}
	return models.XComLength(db, f.run.ID, taskID, key)
}

// pastKey names the task, of an earlier run, for which a pastWaiter waits.
type pastKey struct {
	runPK  int64
	taskID string
}

type pastWaiter struct {
	run    *run
	taskID string
}

// Past applies depends_on_past and wait_for_downstream. As in Airflow, a DAG that catches up looks past manual runs.
func (f facts) Past(task *dag.Task) (string, error) {
	r := f.run
	if reason, held := r.heldByPast[task.ID]; held {
		return reason, nil
	}
	db, err := f.db()
	if err != nil {
		return "", err
	}
	candidates := db.Select("id", "run_id")
	if r.version.document.Catchup {
		candidates = candidates.Where("run_type <> ?", models.ManualRun)
	}
	previous, err := models.FindPreviousRun(candidates, r.DagID, r.LogicalDate)
	if errors.Is(err, models.ErrNotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	taskIDs := []string{task.ID}
	if task.WaitForDownstream {
		taskIDs = append(taskIDs, r.version.document.Downstream(task.ID)...)
	}
	obstacle, err := models.FindUnsuccessful(db, previous.ID, taskIDs)
	if obstacle == nil {
		return "", err
	}
	rule := "depends_on_past"
	if obstacle.TaskID != task.ID {
		rule = "wait_for_downstream"
	}
	reason := fmt.Sprintf("%s waits for task %s of the previous run, %s, to succeed or be skipped.", rule, obstacle.TaskID, previous.RunID)
	key := pastKey{previous.ID, obstacle.TaskID}
	put(&r.heldByPast, task.ID, reason)
	put(&r.dag.pastWaiters, key, append(r.dag.pastWaiters[key], pastWaiter{r, task.ID}))
	return reason, nil
}

// wakePastWaitersOf is called when an instance has ended.
func (l *loop) wakePastWaitersOf(r *run, taskID string) { l.wakePast(r.dag, pastKey{r.ID, taskID}) }

// wakePastWaiters is called when a run has come or gone, which changes which is the previous one.
func (l *loop) wakePastWaiters(d *dagState) {
	for key := range d.pastWaiters {
		l.wakePast(d, key)
	}
}

func (l *loop) wakePast(d *dagState, key pastKey) {
	for _, w := range d.pastWaiters[key] {
		if delete(w.run.heldByPast, w.taskID); l.runs[w.run.ID] == w.run {
			w.run.flow.Reconsider(w.taskID)
			l.settleLater(w.run)
		}
	}
	delete(d.pastWaiters, key)
}
