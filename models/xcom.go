package models

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// PutXCom stores an XCom, in place of any with the same key.
func PutXCom(tx *gorm.DB, xcom record.XCom) error {
	xcom.WrittenAt = Now()
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&xcom).Error
}

// PullXComs returns the XComs that a task asks for, in the order that protocol.XComQuery gives.
func PullXComs(db *gorm.DB, q protocol.XComQuery) ([]protocol.XCom, error) {
	const mostInQuery = 500 // SQLite takes only so many values, so longer lists are applied here.
	query := db.Table("dag_runs r").Joins("JOIN xcoms x ON x.run_pk = r.id").
		Select("r.run_id, x.task_id, x.map_index, x.xcom_key, x.value").Where("r.dag_id = ?", record.Text(q.DagID))
	if q.Before != nil {
		query = query.Where("r.logical_date <= ?", record.Instant(*q.Before)).Order("r.logical_date DESC")
	} else {
		query = query.Where("r.run_id = ?", record.Text(q.RunID))
	}
	if q.Key != "" {
		query = query.Where("x.xcom_key = ?", record.Text(q.Key))
	}
	if len(q.TaskIDs) == 0 {
		query = query.Order("x.written_at DESC")
	}
	long := len(q.TaskIDs)+len(q.MapIndexes) > mostInQuery
	if !long {
		query = whereIn(whereIn(query, "x.task_id", q.TaskIDs), "x.map_index", q.MapIndexes)
		if q.Limit > 0 {
			query = query.Limit(q.Limit)
		}
	}
	rows, err := query.Order("x.task_id, x.map_index, x.xcom_key").Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var xcoms []protocol.XCom
	for (q.Limit <= 0 || len(xcoms) < q.Limit) && rows.Next() {
		var x protocol.XCom
		if err := rows.Scan(&x.RunID, &x.TaskID, &x.MapIndex, &x.Key, (*[]byte)(&x.Value)); err != nil {
			return nil, err
		}
		if !long || (len(q.TaskIDs) == 0 || slices.Contains(q.TaskIDs, x.TaskID)) && (len(q.MapIndexes) == 0 || slices.Contains(q.MapIndexes, x.MapIndex)) {
			xcoms = append(xcoms, x)
		}
	}
	return xcoms, rows.Err()
}
