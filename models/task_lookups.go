package models

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// The queries behind protocol.History.

// mostInLookup bounds the values that one lookup names, below what every database takes in a statement.
const mostInLookup = 30000

// InstancesForTask returns the task instances that a query selects.
func (s *Store) InstancesForTask(ctx context.Context, q protocol.InstanceQuery) ([]protocol.Instance, error) {
	query, err := s.matchingInstances(ctx, q)
	if err != nil {
		return nil, err
	}
	switch q.Only { // The databases disagree on where a null is sorted.
	case protocol.OfLatestRun:
		query = query.Order("r.logical_date IS NULL, r.logical_date DESC").Limit(1)
	case protocol.LastToEnd:
		query = query.Order("i.end_date IS NULL, i.end_date DESC").Limit(1)
	}
	var instances []protocol.Instance
	err = query.Order("r.id, i.task_id, i.map_index").Select(`r.run_id, r.logical_date, i.task_id, i.map_index, i.state, i.try_number,
		i.max_tries, i.attempt_id, i.operator, i.start_date, i.end_date, i.duration`).Scan(&instances).Error
	return instances, err
}

// CountInstancesForTask counts the task instances that a query selects.
func (s *Store) CountInstancesForTask(ctx context.Context, q protocol.InstanceQuery) (int, error) {
	query, err := s.matchingInstances(ctx, q)
	if err != nil {
		return 0, err
	}
	var count int64
	err = query.Count(&count).Error
	return int(count), err
}

// CountRunsForTask counts the runs that a query selects.
func CountRunsForTask(db *gorm.DB, q protocol.RunQuery) (int, error) {
	query, err := runsOfLookup(db, q, 0)
	if err != nil {
		return 0, err
	}
	var count int64
	err = whereIn(query, "r.state", asTexts(q.States)).Count(&count).Error
	return int(count), err
}

func (s *Store) matchingInstances(ctx context.Context, q protocol.InstanceQuery) (*gorm.DB, error) {
	db := s.Read(ctx)
	var members []string
	if q.GroupID != "" {
		row, err := FindDAG(db, record.Text(q.DagID))
		if err != nil {
			return nil, err
		}
		document, err := s.documentOf(ctx, db, row.DagID, row.Version)
		if err != nil {
			return nil, err
		}
		if document.Group(q.GroupID) == nil {
			return nil, refusal.New(refusal.ErrNotFound, "DAG %q has no task group %q", row.DagID, q.GroupID)
		}
		members = append(document.GroupTasks(q.GroupID), "") // No task has that id, and an empty list would match all.
	}
	query, err := runsOfLookup(db, q.RunQuery, len(q.TaskIDs)+len(members))
	if err != nil {
		return nil, err
	}
	query = query.Joins("JOIN task_instances i ON i.run_pk = r.id")
	query = whereIn(query, "i.task_id", asTexts(q.TaskIDs))
	query = whereIn(query, "i.task_id", members)
	query = whereIn(query, "i.state", asTexts(q.States))
	return whereSet(query, "i.map_index", q.MapIndex), nil
}

// runsOfLookup applies all but the states. others is how many further values the statement will have.
func runsOfLookup(db *gorm.DB, q protocol.RunQuery, others int) (*gorm.DB, error) {
	if len(q.RunIDs)+len(q.LogicalDates)+len(q.States)+others > mostInLookup {
		return nil, refusal.New(refusal.ErrInvalid, "a lookup can name %d runs and tasks at most: ask in parts", mostInLookup)
	}
	dates := make([]time.Time, len(q.LogicalDates))
	for i, date := range q.LogicalDates {
		dates[i] = record.Instant(date)
	}
	query := db.Table("dag_runs r").Where("r.dag_id = ?", record.Text(q.DagID))
	query = whereIn(query, "r.run_id", asTexts(q.RunIDs))
	query = whereIn(query, "r.logical_date", dates)
	if q.Before != nil {
		query = query.Where("r.logical_date < ?", record.Instant(*q.Before))
	}
	return query, nil
}

func asTexts(values []string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = record.Text(value)
	}
	return texts
}

// DAGForTask describes a DAG's latest version.
func (s *Store) DAGForTask(ctx context.Context, dagID string) (protocol.DAG, error) {
	db := s.Read(ctx)
	row, err := FindDAG(db, record.Text(dagID))
	if err != nil {
		return protocol.DAG{}, err
	}
	document, err := s.documentOf(ctx, db, row.DagID, row.Version)
	if err != nil {
		return protocol.DAG{}, err
	}
	return protocol.DAG{
		IsPaused: row.IsPaused, Bundle: row.Bundle, Fileloc: row.Fileloc, NextRun: row.NextIntervalStart,
		Owners: document.Owners(), Tags: slices.Sorted(slices.Values(document.Tags)),
	}, nil
}

// VariableKeys lists the variables whose keys have a prefix. It compares in Go, since LIKE ignores case on some databases.
func VariableKeys(db *gorm.DB, prefix string) ([]string, error) {
	var keys []string
	err := db.Model(&Variable{}).Pluck("name", &keys).Error
	keys = slices.DeleteFunc(keys, func(key string) bool { return !strings.HasPrefix(key, prefix) })
	slices.Sort(keys)
	return keys, err
}
