package models

import (
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models/record"
)

// DeadlineFilter selects deadlines. What is unset matches everything.
type DeadlineFilter struct {
	DagID, RunID, TaskID *string
	States               []string
	DueFrom, DueTo       *time.Time
	DagGlobs             []string
}

var deadlineSorting = sorting{fallback: "due_at", unique: "id", columns: map[string]string{
	"due_at": "due_at", "dag_id": "dag_id", "dag_run_id": "run_id", "task_id": "task_id", "state": "state",
	"alerted_at": nullsLast("alerted_at"), "ended_at": nullsLast("ended_at"),
}}

// ListDeadlines returns a page of deadlines, by default the earliest first, and how many there are.
func ListDeadlines(db *gorm.DB, filter DeadlineFilter, page Page) ([]record.Deadline, int, error) {
	query := whereGlobs(db.Model(&record.Deadline{}), "dag_id", filter.DagGlobs)
	query = whereSet(query, "dag_id", filter.DagID)
	query = whereSet(query, "run_id", filter.RunID)
	query = whereSet(query, "task_id", filter.TaskID)
	query = whereIn(query, "state", filter.States)
	query = whereBetween(query, "due_at", filter.DueFrom, filter.DueTo)
	return list[record.Deadline](query, page, deadlineSorting)
}
