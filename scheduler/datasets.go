package scheduler

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/flow"
)

// An event is queued for each DAG that waits for its dataset, in the commit that records it. It leaves that queue in the
// commit that creates the DAG's run, so none is lost or counted twice.

func (l *loop) forgetDatasets(d *dagState) {
	if d.latest == nil || d.latest.document.Schedule.Datasets == nil {
		return
	}
	for _, uri := range d.latest.document.Schedule.Datasets.URIs() {
		if l.consumers[uri] = slices.DeleteFunc(l.consumers[uri], func(other *dagState) bool { return other == d }); len(l.consumers[uri]) == 0 {
			delete(l.consumers, uri)
		}
	}
}

// recordDatasets writes which datasets a new version updates and waits for.
func (l *loop) recordDatasets(db *gorm.DB, document *dag.DAG, isNew bool) error {
	var references []models.DatasetReference
	refer := func(taskID string, uris []string) error {
		for _, uri := range slices.Compact(slices.Sorted(slices.Values(uris))) {
			dataset := models.Dataset{URI: uri}
			if err := db.Where("uri = ?", uri).FirstOrCreate(&dataset).Error; err != nil {
				return err
			}
			references = append(references, models.DatasetReference{DagID: document.ID, TaskID: taskID, DatasetID: dataset.ID})
		}
		return nil
	}
	if err := refer("", valueOf(document.Schedule.Datasets).URIs()); err != nil {
		return err
	}
	for _, task := range document.Tasks {
		if err := refer(task.ID, task.Outlets); err != nil {
			return err
		}
	}
	if err := models.Insert(l.tx, references); err != nil || isNew {
		return err
	}
	return db.Exec(`DELETE FROM queued_events WHERE dag_id = ? AND NOT EXISTS (
		SELECT 1 FROM dataset_events e JOIN dataset_references r ON r.dataset_id = e.dataset_id
		WHERE e.id = queued_events.event_id AND r.dag_id = queued_events.dag_id AND r.task_id = '')`, document.ID).Error
}

func (l *loop) updateOutlets(r *run, i *flow.Instance, extras map[string]json.RawMessage) error {
	uris := slices.Clone(i.Task.Outlets)
	for uri := range extras {
		if len(uri) <= dag.MaxURILength { // The runner has checked it, and a longer one would fail the commit.
			uris = append(uris, models.Text(uri))
		}
	}
	slices.Sort(uris)
	for _, uri := range slices.Compact(uris) {
		db, err := l.db()
		if err != nil {
			return err
		}
		dataset := models.Dataset{URI: uri}
		if err := db.Where("uri = ?", uri).FirstOrCreate(&dataset).Error; err != nil {
			return err
		}
		_, err = l.recordEvent(db, dataset, models.DatasetEvent{
			Extra: string(extras[uri]), SourceDagID: r.DagID, SourceRunID: r.RunID, SourceTaskID: i.TaskID, SourceMapIndex: i.MapIndex,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loop) recordEvent(db *gorm.DB, dataset models.Dataset, event models.DatasetEvent) (models.DatasetEvent, error) {
	event.DatasetID, event.Extra, event.CreatedAt = dataset.ID, cmp.Or(models.Text(event.Extra), "{}"), l.now
	if err := db.Create(&event).Error; err != nil {
		return event, err
	}
	var queued []models.QueuedEvent
	for _, d := range l.consumers[dataset.URI] {
		queued = append(queued, models.QueuedEvent{DagID: d.DagID, EventID: event.ID})
		l.setRunTimer(d)
	}
	return event, models.Insert(l.tx, queued)
}

func (c AddDatasetEvent) apply(l *loop) (models.DatasetEvent, error) {
	db, err := l.db()
	if err != nil {
		return models.DatasetEvent{}, err
	}
	var dataset models.Dataset
	if err := db.Where("uri = ?", models.Text(c.URI)).Find(&dataset).Error; err != nil || dataset.ID == 0 {
		return models.DatasetEvent{}, cmp.Or(err, models.Refuse(models.ErrNotFound,
			"no DAG names the dataset %.300q; upload one that has it in its schedule or outlets", c.URI))
	}
	return l.recordEvent(db, dataset, models.DatasetEvent{Extra: c.Extra, SourceMapIndex: -1})
}

func (c DeleteQueuedEvents) apply(l *loop) (int, error) {
	db, err := l.db()
	if err != nil {
		return 0, err
	}
	events := db.Table("dataset_events e").Select("e.id")
	if c.URI != "" {
		events = events.Joins("JOIN datasets d ON d.id = e.dataset_id").Where("d.uri = ?", models.Text(c.URI))
	}
	if c.Before != nil {
		events = events.Where("e.created_at < ?", models.Instant(*c.Before))
	}
	query := db.Where("event_id IN (?)", events)
	if len(c.DagIDs) > 0 {
		query = query.Where("dag_id IN ?", c.DagIDs)
	}
	result := query.Delete(&models.QueuedEvent{})
	return int(result.RowsAffected), result.Error
}

// createDatasetRun starts one run for all the events that are queued, if they meet the DAG's condition.
func (l *loop) createDatasetRun(d *dagState) error {
	if !l.hasRoom(d) {
		return nil
	}
	db, err := l.db()
	if err != nil {
		return err
	}
	events, err := models.FindPendingEvents(db, d.DagID)
	updated := func(uri string) bool {
		return slices.ContainsFunc(events, func(e models.PendingEvent) bool { return e.URI == uri })
	}
	if err != nil || !d.latest.document.Schedule.Datasets.Met(updated) {
		return err
	}
	// As in Airflow, the run covers the data of all its events, and is dated by the last of them.
	starts, ends := make([]time.Time, len(events)), make([]time.Time, len(events))
	for i, event := range events {
		starts[i], ends[i] = event.Interval()
	}
	row := models.Run{
		RunType:           models.DatasetRun,
		DataIntervalStart: slices.MinFunc(starts, time.Time.Compare),
		DataIntervalEnd:   slices.MaxFunc(ends, time.Time.Compare),
	}
	for row.LogicalDate = events[len(events)-1].CreatedAt; ; row.LogicalDate = row.LogicalDate.Add(time.Microsecond) {
		taken, err := l.runAt(d, row.LogicalDate)
		if err != nil {
			return err
		}
		if taken == nil {
			break
		}
	}
	row.RunID = runID(models.DatasetRun, row.LogicalDate)
	r := l.createRun(d, row)
	l.enter(r)
	return l.write(
		func(db *gorm.DB) *gorm.DB {
			return db.Exec("INSERT INTO consumed_events (run_pk, event_id) SELECT r.id, q.event_id FROM dag_runs r "+
				"JOIN queued_events q ON q.dag_id = r.dag_id WHERE r.id = ?", r.ID)
		},
		func(db *gorm.DB) *gorm.DB { return db.Where("dag_id = ?", d.DagID).Delete(&models.QueuedEvent{}) })
}
