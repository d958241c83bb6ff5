package models

import (
	"math"
	"time"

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

// DeleteXComOf deletes an XCom of an attempt's instance, if there is one.
func DeleteXComOf(tx *gorm.DB, a record.Attempt, key string) error {
	const same = "run_pk = ? AND task_id = ? AND map_index = ? AND xcom_key = ?"
	return tx.Where(same, a.RunPK, a.TaskID, a.MapIndex, record.Text(key)).Delete(&record.XCom{}).Error
}

// mostInQuery bounds a query's lists. SQLite takes only so many values, so longer lists are applied to the rows.
const mostInQuery = 500

// PullXComs returns the XComs that a task asks for, in the order that protocol.XComQuery gives.
func PullXComs(db *gorm.DB, q protocol.XComQuery) ([]protocol.XCom, error) {
	room := math.MaxInt32
	if q.MaxBytes > 0 {
		room = min(q.MaxBytes, room)
	}
	rows, err := matchingXComs(db, q).Select(`r.run_id, x.task_id, x.map_index, x.xcom_key, x.written_at, OCTET_LENGTH(x.value),
		CASE WHEN OCTET_LENGTH(x.value) <= ? THEN x.value END`, room).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	hasTask, hasIndex := among(q.TaskIDs), among(q.MapIndexes)
	var xcoms []protocol.XCom
	for (q.Limit <= 0 || len(xcoms) < q.Limit) && rows.Next() {
		var x protocol.XCom
		var writtenAt time.Time
		var size int
		if err := rows.Scan(&x.RunID, &x.TaskID, &x.MapIndex, &x.Key, &writtenAt, &size, (*[]byte)(&x.Value)); err != nil {
			return nil, err
		}
		if q.Newest {
			x.WrittenAt = writtenAt
		}
		if !hasTask(x.TaskID) || !hasIndex(x.MapIndex) {
			continue
		}
		if size > room {
			x.Value, x.Withheld = nil, size
		} else {
			room -= size
		}
		xcoms = append(xcoms, x)
	}
	return xcoms, rows.Err()
}

func matchingXComs(db *gorm.DB, q protocol.XComQuery) *gorm.DB {
	query := db.Table("dag_runs r").Joins("JOIN xcoms x ON x.run_pk = r.id").Where("r.dag_id = ?", record.Text(q.DagID))
	if q.Before != nil {
		query = query.Where("r.effective_date <= ?", record.Instant(*q.Before)).Order("r.effective_date DESC, r.id DESC")
	} else {
		query = query.Where("r.run_id = ?", record.Text(q.RunID))
	}
	if q.Key != "" {
		query = query.Where("x.xcom_key = ?", record.Text(q.Key))
	}
	if q.Key != "" && q.Key != protocol.ReturnValue {
		query = query.Where("x.xcom_key <> 'return_value'") // Only with this may the database use the index xcoms_by_key.
	}
	if len(q.TaskIDs) == 0 || q.Newest {
		query = query.Order("x.written_at DESC")
	}
	if q.Newest {
		query = query.Order("x.xcom_key <> 'return_value'")
	}
	if len(q.TaskIDs) <= mostInQuery {
		query = whereIn(query, "x.task_id", q.TaskIDs)
	}
	if len(q.MapIndexes) <= mostInQuery {
		query = whereIn(query, "x.map_index", q.MapIndexes)
	}
	if q.Limit > 0 && max(len(q.TaskIDs), len(q.MapIndexes)) <= mostInQuery {
		query = query.Limit(q.Limit).Offset(q.Offset)
	}
	return query.Order("x.task_id, x.map_index, x.xcom_key")
}

// among returns a test for being one of the values. With no values, everything passes it.
func among[T comparable](values []T) func(T) bool {
	set := make(map[T]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return func(value T) bool { return len(set) == 0 || set[value] }
}
