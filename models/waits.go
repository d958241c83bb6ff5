package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// SealedTrigger returns the trigger that a launch is to run, or protocol.ErrOver if its task no longer waits for it.
func (s *Store) SealedTrigger(ctx context.Context, ref protocol.Ref) ([]byte, error) {
	var wait record.Wait
	err := s.Read(ctx).Select("waits.sealed").
		Joins("JOIN attempts a ON a.run_pk = waits.run_pk AND a.task_id = waits.task_id AND a.map_index = waits.map_index").
		Where("a.id = ? AND a.round = ? AND a.state = ? AND a.runs_trigger = ?", ref.AttemptID, ref.Round, record.Running, true).
		Take(&wait).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return nil, protocol.ErrOver
	}
	return wait.Sealed, err
}

// resealTriggers is Reseal for the table waits, whose rows have no id. It names each by its run.
func resealTriggers(tx *gorm.DB, prefix []byte, convert func(table string, id int64, sealed []byte) []byte) error {
	var waits []record.Wait
	stale := fmt.Sprintf("kind = ? AND substr(sealed, 1, %d) <> ?", len(prefix))
	if err := ForUpdate(tx).Where(stale, record.WaitForTrigger, prefix).Find(&waits).Error; err != nil {
		return err
	}
	for _, wait := range waits {
		sealed := convert("waits", wait.RunPK, wait.Sealed)
		if sealed == nil {
			continue
		}
		row := tx.Table("waits").Where("run_pk = ? AND task_id = ? AND map_index = ?", wait.RunPK, wait.TaskID, wait.MapIndex)
		if err := row.Update("sealed", sealed).Error; err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) putApproval(approval record.Approval) error {
	if err := latestQuestion(t.DB, approval.AttemptID).Update("superseded", true).Error; err != nil {
		return err
	}
	return t.DB.Create(&approval).Error
}

func (t *Tx) putAnswer(edit record.PutAnswer) error {
	answer := edit.Answer
	by := cmp.Or(answer.By, &protocol.Person{})
	answered := record.Approval{
		AnsweredAt: &answer.At, AnsweredByID: by.ID, AnsweredByName: by.Name, Chosen: answer.Chosen, ParamsInput: string(answer.Params),
	}
	return latestQuestion(t.DB, edit.AttemptID).Updates(answered).Error
}

func latestQuestion(db *gorm.DB, attemptID string) *gorm.DB {
	return db.Model(&record.Approval{}).Where("attempt_id = ? AND NOT superseded", attemptID)
}
