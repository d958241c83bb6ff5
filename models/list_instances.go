package models

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// InstanceView is a task instance with what its run and its latest attempt say of it.
type InstanceView struct {
	record.TaskInstance
	DagID, RunID string
	RunDates
	RunVersion int
	// Latest is zero before the first try, and for a task that needs no runner.
	Latest record.Attempt `gorm:"embedded;embeddedPrefix:a_"`
	// Waiting is zero unless the instance has a wait.
	Waiting WaitView `gorm:"embedded;embeddedPrefix:w_"`
}

// WaitView is the part of a record.Wait that may be shown.
type WaitView struct {
	TriggerClass string
	BeganAt      *time.Time
}

// Version is that of the DAG which the instance has run on, or will. One that was cleared still points at its old attempt.
func (v InstanceView) Version() int {
	if slices.Contains([]record.State{record.None, record.Scheduled, record.Restarting}, v.State) {
		return v.RunVersion
	}
	return cmp.Or(v.Latest.Version, v.RunVersion)
}

// WithScheduledTry counts a try from when it is scheduled, as Airflow does. The row counts it from when it has a slot.
func (v InstanceView) WithScheduledTry() InstanceView {
	if v.State == record.Scheduled && v.Handover == nil {
		v.TryNumber++
	}
	return v
}

// scheduledTry is the same count in SQL.
const scheduledTry = "t.try_number + CASE WHEN t.state = 'scheduled' AND t.wait IS NULL THEN 1 ELSE 0 END"

// InstanceFilter selects task instances.
type InstanceFilter struct {
	Globs, DagIDs, RunIDs, TaskIDs []string
	Pools, Queues, Executors       []string
	States                         []record.State
	MapIndexes, TryNumbers         []int // tries as WithScheduledTry counts them
	Dates                          Dates
	MinDuration, MaxDuration       *float64
	OnlyMapped                     bool
}

// InstanceStates are all the states of a task instance, in the order in which they need attention.
var InstanceStates = []record.State{
	record.Failed,
	record.UpstreamFailed,
	record.Running,
	record.UpForRetry,
	record.UpForReschedule,
	record.AwaitingInput,
	record.Deferred,
	record.Queued,
	record.Scheduled,
	record.Restarting,
	record.None,
	record.Success,
	record.Skipped,
	record.Removed,
}

const (
	instanceKey = "t.run_pk, t.task_id, t.map_index"
	joinRun     = "JOIN dag_runs r ON r.id = t.run_pk"
	joinAttempt = "LEFT JOIN attempts a ON a.id = t.attempt_id"
	joinWait    = "LEFT JOIN waits w ON w.run_pk = t.run_pk AND w.task_id = t.task_id AND w.map_index = t.map_index"
)

var instanceSorting = sorting{
	columns: map[string]string{
		"id": instanceKey, "dag_id": "r.dag_id", "dag_run_id": "r.run_id", "task_id": "t.task_id", "map_index": "t.map_index",
		"state": "t.state", "execution_date": "r.effective_date", "try_number": "t.try_number", "updated_at": "t.updated_at",
		"start_date": nullsLast("t.start_date"), "end_date": nullsLast("t.end_date"), "duration": nullsLast("t.duration"),
	},
	airflow3: map[string]string{
		"operator": "t.operator", "run_after": "r.run_after", "logical_date": nullsLast("r.logical_date"),
		"data_interval_start": nullsLast("r.data_interval_start"), "data_interval_end": nullsLast("r.data_interval_end"),
	},
	fallback: "id", unique: instanceKey,
}

const instanceViewColumns = `t.*, r.dag_id, r.run_id, r.run_after, r.logical_date, r.version AS run_version,
	a.id AS a_id, a.try_number AS a_try_number, a.version AS a_version, a.executor AS a_executor,
	a.hostname AS a_hostname, a.unixname AS a_unixname, a.pid AS a_pid, a.error AS a_error, a.queued_at AS a_queued_at,
	a.rendered_map_index AS a_rendered_map_index,
	w.trigger_class AS w_trigger_class, w.began_at AS w_began_at`

func asInstanceView(db *gorm.DB) *gorm.DB {
	return db.Joins(joinAttempt).Joins(joinWait).Select(instanceViewColumns)
}

// ListInstances returns a page of task instances without their AttemptRendered, and how many match. It picks the page by key
// first, so that sorting and skipping carry no wide rows and join nothing that they do not need.
func ListInstances(db *gorm.DB, f InstanceFilter, page Page) (rows []InstanceView, total int, err error) {
	order, err := instanceSorting.clause(page)
	if err != nil {
		return nil, 0, err
	}
	query := f.apply(db).Session(&gorm.Session{})
	keys := query.Select(instanceKey).Order(order).Limit(page.Limit).Offset(page.Offset)
	if strings.Contains(" "+order, " r.") {
		keys = keys.Joins(joinRun)
	}
	err = asInstanceView(db.Table("(?) k", keys).
		Joins("JOIN task_instances t ON t.run_pk = k.run_pk AND t.task_id = k.task_id AND t.map_index = k.map_index").Joins(joinRun)).
		Order(order).Find(&rows).Error
	if err == nil {
		total, err = page.total(query, len(rows))
	}
	return rows, total, err
}

func (f InstanceFilter) apply(db *gorm.DB) *gorm.DB {
	query := ofRuns(db, db.Table("task_instances t"), "t.run_pk", f.Globs, f.DagIDs, f.RunIDs, f.Dates)
	query = whereIn(whereIn(whereIn(query, "t.task_id", f.TaskIDs), "t.pool", f.Pools), "t.queue", f.Queues)
	query = whereIn(whereIn(query, "t.map_index", f.MapIndexes), scheduledTry, f.TryNumbers)
	query = whereBetween(f.Dates.apply(query, "t"), "t.duration", f.MinDuration, f.MaxDuration)
	if len(f.Executors) > 0 {
		query = query.Where("EXISTS (SELECT 1 FROM attempts x WHERE x.id = t.attempt_id AND x.executor IN ?)", f.Executors)
	}
	if f.OnlyMapped {
		query = query.Where("t.map_index >= 0")
	}
	// One index, on state and updated_at, serves the two questions that span DAGs: what is in a rare state, and what has
	// happened lately. SQLite keeps no statistics, so any other query hides the column from it with COALESCE.
	switch since := f.Dates.writtenSince(); {
	case len(f.RunIDs) > 0:
	case since != nil:
		if len(f.States) == 0 {
			f.States = InstanceStates
		}
		// A row is written after the times in it, give or take the difference between two machines' clocks.
		return query.Where("t.state IN ? AND t.updated_at >= ?", f.States, since.Add(-time.Hour))
	case !slices.Contains(f.States, record.Success):
		return whereIn(query, "t.state", f.States)
	}
	return whereIn(query, "COALESCE(t.state, '')", f.States)
}

// ofRuns keeps the rows whose column names one of certain runs, without touching the runs when all will do.
func ofRuns(db, query *gorm.DB, column string, globs, dagIDs, runIDs []string, dates Dates) *gorm.DB {
	if len(globs)+len(dagIDs)+len(runIDs) == 0 && cmp.Or(dates.Logical, dates.RunAfter) == (record.TimeRange{}) {
		return query
	}
	runs := whereIn(whereIn(whereGlobs(db.Table("dag_runs r"), "dag_id", globs), "dag_id", dagIDs), "run_id", runIDs)
	return query.Where(column+" IN (?)", dates.applyToRuns(runs).Select("id"))
}

// FindInstanceView returns a task instance, or an ErrNotFound that says which part of its name is wrong.
func FindInstanceView(db *gorm.DB, dagID, runID, taskID string, mapIndex int) (InstanceView, error) {
	task := db.Table("task_instances t").Joins(joinRun).
		Where("r.dag_id = ? AND r.run_id = ? AND t.task_id = ?", dagID, runID, taskID).Session(&gorm.Session{})
	var found []InstanceView
	whole := asInstanceView(task).Select(instanceViewColumns + ", a.rendered_fields AS a_rendered_fields")
	if err := whole.Where("t.map_index = ?", mapIndex).Find(&found).Error; err != nil {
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
		return InstanceView{}, noSuchTask(dagID, runID, taskID)
	case mapIndex == -1:
		return InstanceView{}, refusal.New(
			refusal.ErrNotFound,
			"task %q is mapped; add the map_index of one of its %d instances",
			taskID,
			others,
		)
	}
	return InstanceView{}, refusal.New(refusal.ErrNotFound, "task %q has no instance with map_index %d in run %q", taskID, mapIndex, runID)
}

func noSuchTask(dagID, runID, taskID string) error {
	return refusal.New(refusal.ErrNotFound, "run %q of DAG %q has no task %q", runID, dagID, taskID)
}

// CheckTask returns ErrNotFound unless the run has an instance of the task.
func CheckTask(db *gorm.DB, run record.Run, taskID string) error {
	_, err := first[record.TaskInstance](
		db.Select("task_id").Where("run_pk = ? AND task_id = ?", run.ID, taskID),
		noSuchTask(run.DagID, run.RunID, taskID),
	)
	return err
}

// Cell is what a grid shows of a task instance.
type Cell struct {
	RunPK               int64
	TaskID              string
	MapIndex, TryNumber int
	State               record.State
}

// EachCell visits the task instances of runs, without holding them all in memory.
func EachCell(db *gorm.DB, runPKs []int64, visit func(Cell)) error {
	rows, err := db.Table("task_instances").Select("run_pk, task_id, map_index, try_number, state").Where("run_pk IN ?", runPKs).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for cell := (Cell{}); rows.Next(); visit(cell) {
		if err := rows.Scan(&cell.RunPK, &cell.TaskID, &cell.MapIndex, &cell.TryNumber, (*string)(&cell.State)); err != nil {
			return err
		}
	}
	return rows.Err()
}

func ofInstance(db *gorm.DB, ti record.TaskInstance) *gorm.DB {
	return db.Where("run_pk = ? AND task_id = ? AND map_index = ?", ti.RunPK, ti.TaskID, ti.MapIndex)
}

// ListTries returns the attempts of a task instance, oldest first, without their rendered fields.
func ListTries(db *gorm.DB, ti record.TaskInstance) (attempts []record.Attempt, err error) {
	err = ofInstance(db, ti).Omit("rendered_fields").Order("try_number, queued_at").Find(&attempts).Error
	return attempts, err
}

// RenderedFieldsOf returns what the lists leave out of an attempt. It is empty if the attempt is gone.
func RenderedFieldsOf(db *gorm.DB, attemptID string) (string, error) {
	var attempt record.Attempt
	err := db.Select("rendered_fields").Where("id = ?", attemptID).Limit(1).Find(&attempt).Error
	return attempt.RenderedFields, err
}

// SetInstanceNote changes the note of a task instance. Nil takes it away.
func SetInstanceNote(tx *gorm.DB, ti record.TaskInstance, note *string) error {
	return ofInstance(tx.Model(&record.TaskInstance{}), ti).UpdateColumn("note", note).Error
}
