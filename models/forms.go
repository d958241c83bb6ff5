package models

import (
	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// askingRun is a run that says whether any of its tries has asked a person.
type askingRun struct {
	record.Run
	HasAsked bool
}

// RunForTask describes a run, or returns ErrNotFound. The same query tells whether FilledForms has anything for that run.
func RunForTask(db *gorm.DB, dagID, runID string) (protocol.Run, error) {
	query := db.Table("dag_runs").
		Select("dag_runs.*, EXISTS (SELECT 1 FROM approvals p WHERE p.run_pk = dag_runs.id) AS has_asked").
		Where("dag_id = ? AND run_id = ?", dagID, runID)
	row, err := first[askingRun](query, refusal.NoSuchRun(dagID, runID))
	run := row.Describe()
	run.HasAsked = row.HasAsked
	return run, err
}

// FilledForms returns the form of each question that a run's tries have asked, also of the tries before a clear.
func FilledForms(db *gorm.DB, dagID, runID string) ([]protocol.FilledForm, error) {
	var rows []record.Approval
	err := db.Table("approvals p").
		Select("p.task_id, p.params, p.params_input, p.answered_by_name").
		Joins("JOIN dag_runs r ON r.id = p.run_pk").
		Where("r.dag_id = ? AND r.run_id = ?", dagID, runID).
		Find(&rows).Error
	forms := make([]protocol.FilledForm, len(rows))
	for i, row := range rows {
		forms[i] = protocol.FilledForm{TaskID: row.TaskID, Fields: row.Params, Values: row.ParamsInput, User: row.AnsweredByName}
	}
	return forms, err
}
