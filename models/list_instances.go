package models

import (
	"time"

	"gorm.io/gorm"
)

// InstanceView is a task instance with what its run and its latest attempt say of it.
type InstanceView struct {
	TaskInstance
	DagID, RunID string
	LogicalDate  time.Time
	RunVersion   int
	// Latest is zero before the first try, and for a task that needs no runner.
	Latest Attempt `gorm:"embedded;embeddedPrefix:a_"`
}

// InstanceFilter selects task instances.
type InstanceFilter struct {
	Globs, DagIDs, RunIDs, TaskIDs []string
	Pools, Queues, Executors       []string
	States                         []State
	Dates                          Dates
	MinDuration, MaxDuration       *float64
	OnlyMapped                     bool
}

const instanceKey = "t.run_pk, t.task_id, t.map_index"

var instanceSorting = sorting{
	columns: map[string]string{
		"id": instanceKey, "dag_id": "r.dag_id", "dag_run_id": "r.run_id", "task_id": "t.task_id", "map_index": "t.map_index",
		"state": "t.state", "execution_date": "r.logical_date", "try_number": "t.try_number", "updated_at": "t.updated_at",
		"start_date": nullsLast("t.start_date"), "end_date": nullsLast("t.end_date"), "duration": nullsLast("t.duration"),
	},
	fallback: "id", unique: instanceKey,
}

func instances(db *gorm.DB) *gorm.DB {
	return db.Table("task_instances t").Joins("JOIN dag_runs r ON r.id = t.run_pk")
}

func asInstanceView(db *gorm.DB) *gorm.DB {
	return db.Joins("LEFT JOIN attempts a ON a.id = t.attempt_id").Select(`t.*, r.dag_id, r.run_id, r.logical_date,
		r.version AS run_version, a.id AS a_id, a.try_number AS a_try_number, a.version AS a_version, a.executor AS a_executor,
		a.hostname AS a_hostname, a.unixname AS a_unixname, a.pid AS a_pid, a.error AS a_error, a.queued_at AS a_queued_at,
		a.rendered_fields AS a_rendered_fields, a.rendered_map_index AS a_rendered_map_index`)
}

// ListInstances returns a page of task instances, and how many match.
func ListInstances(db *gorm.DB, f InstanceFilter, page Page) ([]InstanceView, int, error) {
	query := whereIn(whereGlobs(instances(db), "r.dag_id", f.Globs), "r.dag_id", f.DagIDs)
	query = whereIn(whereIn(query, "r.run_id", f.RunIDs), "t.task_id", f.TaskIDs)
	query = whereIn(whereIn(whereIn(query, "t.pool", f.Pools), "t.queue", f.Queues), "t.state", f.States)
	query = whereBetween(f.Dates.apply(query, "t"), "t.duration", f.MinDuration, f.MaxDuration)
	if len(f.Executors) > 0 {
		query = query.Where("EXISTS (SELECT 1 FROM attempts x WHERE x.id = t.attempt_id AND x.executor IN ?)", f.Executors)
	}
	if f.OnlyMapped {
		query = query.Where("t.map_index >= 0")
	}
	return list[InstanceView](query, page, instanceSorting, asInstanceView)
}

// FindInstanceView returns a task instance, or an ErrNotFound that says which part of its name is wrong.
func FindInstanceView(db *gorm.DB, dagID, runID, taskID string, mapIndex int) (InstanceView, error) {
	task := instances(db).Where("r.dag_id = ? AND r.run_id = ? AND t.task_id = ?", dagID, runID, taskID).Session(&gorm.Session{})
	var found []InstanceView
	if err := asInstanceView(task).Where("t.map_index = ?", mapIndex).Find(&found).Error; err != nil {
		return InstanceView{}, err
	} else if len(found) > 0 {
		return found[0], nil
	}
	if _, err := FindRun(db, dagID, runID); err != nil {
		return InstanceView{}, err
	}
	var others int64
	switch err := task.Count(&others).Error; {
	case err != nil:
		return InstanceView{}, err
	case others == 0:
		return InstanceView{}, Refuse(ErrNotFound, "run %q of DAG %q has no task %q", runID, dagID, taskID)
	case mapIndex == -1:
		return InstanceView{}, Refuse(ErrNotFound, "task %q is mapped; add the map_index of one of its %d instances", taskID, others)
	}
	return InstanceView{}, Refuse(ErrNotFound, "task %q has no instance with map_index %d in run %q", taskID, mapIndex, runID)
}

func ofInstance(db *gorm.DB, ti TaskInstance) *gorm.DB {
	return db.Where("run_pk = ? AND task_id = ? AND map_index = ?", ti.RunPK, ti.TaskID, ti.MapIndex)
}

// ListTries returns the attempts of a task instance, oldest first, without their rendered fields.
func ListTries(db *gorm.DB, ti TaskInstance) (attempts []Attempt, err error) {
	err = ofInstance(db, ti).Omit("rendered_fields").Order("try_number, queued_at").Find(&attempts).Error
	return attempts, err
}

// SetInstanceNote changes the note of a task instance. Nil takes it away.
func SetInstanceNote(tx *gorm.DB, ti TaskInstance, note *string) error {
	return ofInstance(tx.Model(&TaskInstance{}), ti).UpdateColumn("note", note).Error
}
