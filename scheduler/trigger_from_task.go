package scheduler

import (
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
)

// A run that a task starts has an idempotency key that stands for the request, and as its RequestHash the id of the
// latest try that asked for it.

const taskKeyPrefix = "task:"

func (c TriggerFromTask) apply(l *loop) (protocol.Run, error) {
	a := l.launched(c.Ref)
	if a == nil || a.State != models.Running {
		return protocol.Run{}, errOver
	}
	request := c.Request
	trigger := Trigger{
		DagID: request.DagID, RunID: request.RunID, LogicalDate: request.LogicalDate, Conf: string(request.Conf),
		IdempotencyKey: c.key(a), RequestHash: a.ID,
	}
	earlier, err := l.runOfEarlierRequest(trigger)
	if err != nil {
		return protocol.Run{}, err
	}
	if earlier != nil {
		return earlier.Describe(), nil
	}
	if d := l.dags[request.DagID]; request.FailIfPaused && d != nil && d.IsPaused {
		return protocol.Run{}, models.Refuse(models.ErrInvalid, "DAG %q is paused, and fail_when_dag_is_paused is set; unpause it", d.DagID)
	}
	triggered, clash, err := trigger.trigger(l)
	if errors.Is(err, models.ErrExists) && request.Reset {
		return l.resetRun(RunKey{clash.DagID, clash.RunID}, trigger)
	}
	return triggered.Run.Describe(), err
}

// key stays the same across retries and crashes. It changes with a clear of the task, and with what is asked for.
func (c TriggerFromTask) key(a *attempt) string {
	caller := fmt.Sprintf("%q %q %d %q %d %d %d",
		a.run.DagID, a.run.RunID, a.run.CreatedAt.UnixMicro(), a.TaskID, a.MapIndex, a.instance().Clears, a.Round)
	request := fmt.Sprintf("%q %v %q %d", c.Request.RunID, valueOf(c.Request.LogicalDate).UnixMicro(), c.Request.Conf, c.Request.Earlier)
	return taskKeyPrefix + models.Hash([]byte(caller+" "+request))
}

// runOfEarlierRequest returns the run that this try or an earlier one has started with the same request, or nil. A run
// of an earlier try that has failed gives up its key, since a retry is meant to have the work done again.
func (l *loop) runOfEarlierRequest(trigger Trigger) (*models.Run, error) {
	db, err := l.db()
	if err != nil {
		return nil, err
	}
	row, err := models.FindRunBy(db, trigger.DagID, "idempotency_key", trigger.IdempotencyKey)
	if err != nil || row == nil || row.RequestHash == trigger.RequestHash {
		return row, err
	}
	r, err := l.openRun(RunKey{row.DagID, row.RunID})
	if err != nil {
		return nil, err
	}
	if r.State == models.Failed || r.Verdict == models.Failed {
		return nil, l.setKey(r, nil, "")
	}
	return row, l.setKey(r, &trigger.IdempotencyKey, trigger.RequestHash)
}

// resetRun clears a whole run in place of a trigger that it stands in the way of.
func (l *loop) resetRun(key RunKey, trigger Trigger) (protocol.Run, error) {
	_, err := Clear{Selection: Selection{DagID: key.DagID, RunID: key.RunID}, ResetRuns: true}.apply(l)
	if err != nil {
		return protocol.Run{}, err
	}
	r, err := l.openRun(key)
	if err != nil {
		return protocol.Run{}, err
	}
	if r.IdempotencyKey != nil && !strings.HasPrefix(*r.IdempotencyKey, taskKeyPrefix) {
		return r.Describe(), nil // The client that started the run may yet repeat its key.
	}
	return r.Describe(), l.setKey(r, &trigger.IdempotencyKey, trigger.RequestHash)
}

// setKey needs a statement of its own, since saving a run leaves its key alone.
func (l *loop) setKey(r *run, key *string, requestHash string) error {
	r.IdempotencyKey, r.RequestHash = key, requestHash
	return l.write(func(db *gorm.DB) *gorm.DB {
		return db.Model(&models.Run{}).Where("id = ?", r.ID).Updates(map[string]any{"idempotency_key": key, "request_hash": requestHash})
	})
}
