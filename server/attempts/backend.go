// Package attempts is the server's side of the runner's protocol. The local executor calls it directly, and the routes
// under /attempts do so for workers and pods.
package attempts

import (
	"context"
	"encoding/json"
	"errors"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server/vault"
)

// Backend answers runners from the store, and passes on to the scheduler what that must decide.
type Backend struct {
	Store *models.Store
	Vault *vault.Vault
	// Python asks the secrets backend, if the server has one. It may be nil.
	Python *python.Runtime
	// Scheduler is set last, since it is made from an executor that is made from the Backend.
	Scheduler *scheduler.Scheduler
}

var _ protocol.Backend = (*Backend)(nil)

// storeBudget makes large XComs and rendered fields take turns to be stored, or one commit would gather all that have arrived.
var storeBudget = budget.New()

// storedCopies is about how many copies of a value exist on its way through a row, a statement and the driver's buffer.
const storedCopies = 4

// translate turns a refusal into the protocol's, with the same words. Other errors stay passing faults.
func translate(err error) error {
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		return err
	}
	kind := protocol.ErrRefused
	switch {
	case errors.Is(err, refusal.ErrUnavailable), errors.Is(err, protocol.ErrOver):
		return err
	case errors.Is(err, refusal.ErrNotFound):
		kind = protocol.ErrNotFound
	case errors.Is(err, refusal.ErrExists):
		kind = protocol.ErrRunExists
	}
	return &refusal.Error{Kind: kind, Message: refused.Message}
}

func translated[T any](value T, err error) (T, error) { return value, translate(err) }

// Heartbeat keeps an attempt alive.
func (b *Backend) Heartbeat(ctx context.Context, ref protocol.Ref, progress *protocol.Progress) error {
	var share budget.Share
	defer share.Release()
	if err := storeBudget.Take(ctx, &share, storedCopies*renderedBytes(progress)); err != nil {
		return err
	}
	_, err := scheduler.Do(ctx, b.Scheduler, core.Heartbeat{Ref: ref, Progress: progress})
	return translate(err)
}

func renderedBytes(progress *protocol.Progress) int {
	if progress == nil {
		return 0
	}
	return len(progress.RenderedFields)
}

// Finish records how a launch ended.
func (b *Backend) Finish(ctx context.Context, ref protocol.Ref, result protocol.Result) error {
	var share budget.Share
	defer share.Release()
	size := renderedBytes(result.Progress) + len(result.Event)
	for _, xcom := range result.XComs {
		size += len(xcom.Value)
	}
	if err := storeBudget.Take(ctx, &share, storedCopies*size); err != nil {
		return err
	}
	_, err := scheduler.Do(ctx, b.Scheduler, core.Finish{Ref: ref, Result: b.sealTrigger(result)})
	return translate(err)
}

// TriggerRun starts a run of another DAG.
func (b *Backend) TriggerRun(ctx context.Context, ref protocol.Ref, request protocol.TriggerRequest) (protocol.Run, error) {
	return translated(scheduler.Do(ctx, b.Scheduler, core.TriggerFromTask{Ref: ref, Request: request}))
}

// AppendLog stores output, also of an attempt that has been told to stop and has yet to report.
func (b *Backend) AppendLog(ctx context.Context, ref protocol.Ref, seq int, chunk []byte) error {
	if !b.Scheduler.Launched(ref) {
		if _, err := b.Store.LiveAttempt(ctx, ref); err != nil {
			return err
		}
	}
	return b.Store.AppendLog(ctx, models.LogChunk{AttemptID: ref.AttemptID, Round: ref.Round, Seq: seq, Content: chunk})
}

// PutXCom stores a value at once.
func (b *Backend) PutXCom(ctx context.Context, ref protocol.Ref, key string, value json.RawMessage) error {
	var share budget.Share
	defer share.Release()
	if err := storeBudget.Take(ctx, &share, storedCopies*len(value)); err != nil {
		return err
	}
	xcom, err := record.NewXCom(key, value)
	if err == nil {
		err = b.Store.CheckSize("the XCom", len(xcom.Value))
	}
	if err != nil {
		return translate(err)
	}
	return b.Store.WhileRunning(ctx, ref, func(tx *gorm.DB, attempt record.Attempt) error {
		xcom.RunPK, xcom.TaskID, xcom.MapIndex = attempt.RunPK, attempt.TaskID, attempt.MapIndex
		return models.PutXCom(tx, xcom)
	})
}

// DeleteXCom deletes a value of the attempt's instance, if there is one.
func (b *Backend) DeleteXCom(ctx context.Context, ref protocol.Ref, key string) error {
	return b.Store.WhileRunning(ctx, ref, func(tx *gorm.DB, attempt record.Attempt) error {
		return models.DeleteXComOf(tx, attempt, key)
	})
}

// ClaimCallbacks leaves a try's Python callbacks to its own process.
func (b *Backend) ClaimCallbacks(ctx context.Context, ref protocol.Ref, ofRetry bool) error {
	_, err := scheduler.Do(ctx, b.Scheduler, core.ClaimCallbacks{Ref: ref, OfRetry: ofRetry})
	return translate(err)
}

// SetVariable stores a variable.
func (b *Backend) SetVariable(ctx context.Context, ref protocol.Ref, key, value, description string) error {
	return translate(b.Vault.SetVariableFor(ctx, ref, vault.Variable{Key: key, Value: value, Description: description}))
}

// DeleteVariable deletes a variable.
func (b *Backend) DeleteVariable(ctx context.Context, ref protocol.Ref, key string) error {
	return translate(b.Vault.DeleteVariableFor(ctx, ref, key))
}
