package models

import (
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

const (
	// batchRows bounds what one transaction deletes. An XCom or a log can be many megabytes, so those go in batches
	// of batchLarge.
	batchRows  = 500
	batchLarge = 20

	// uploadGrace is the longest that an upload takes from storing its files to recording the version that uses them.
	uploadGrace = time.Hour
)

// Purge deletes what is older than Before, or in a dry run only counts it. Each method finds a batch on a reader and
// deletes it in a short transaction of its own, so it can be stopped at any point, and run by two servers at once.
type Purge struct {
	Store  *Store
	Before time.Time
	DryRun bool
	// GoneRuns has the keys of the runs that a dry run has counted as deleted. What only they use would go too.
	GoneRuns map[int64]bool
}

// inBatches hands the keys that a query selects to remove, a batch at a time, and adds up what that reports.
func inBatches[K any](query *gorm.DB, key string, size int, remove func(keys []K) (int64, error)) (total int64, err error) {
	query = query.Order(key).Limit(size).Session(&gorm.Session{})
	for next := query; ; {
		var keys []K
		if err := next.Pluck(key, &keys).Error; err != nil || len(keys) == 0 {
			return total, err
		}
		removed, err := remove(keys)
		total += removed
		if err != nil {
			return total, err
		}
		next = query.Where(key+" > ?", keys[len(keys)-1])
	}
}

// inTurn removes a batch key by key.
func inTurn[K any](remove func(key K) (int64, error)) func(keys []K) (int64, error) {
	return func(keys []K) (total int64, err error) {
		for i := 0; i < len(keys) && err == nil; i++ {
			var removed int64
			removed, err = remove(keys[i])
			total += removed
		}
		return total, err
	}
}

// remove deletes the rows of a model that meet a condition.
func (p Purge) remove(ctx context.Context, model any, condition string, args ...any) (rows int64, err error) {
	if p.DryRun {
		err = p.Store.Read(ctx).Model(model).Where(condition, args...).Count(&rows).Error
		return rows, err
	}
	err = p.Store.Write(ctx, func(tx *gorm.DB) error {
		result := tx.Where(condition, args...).Delete(model)
		rows = result.RowsAffected
		return result.Error
	})
	return rows, err
}

// removeOld deletes the rows that meet a condition on Before. It is checked again as each batch is deleted.
func removeOld[K any](ctx context.Context, p Purge, model any, condition string) (int64, error) {
	return inBatches(p.Store.Read(ctx).Model(model).Where(condition, p.Before), "id", batchRows, func(ids []K) (int64, error) {
		return p.remove(ctx, model, "id IN ? AND "+condition, ids, p.Before)
	})
}

// countFreed counts the rows that only GoneRuns use. uses selects the id of a row, and then the key of a run that uses it.
func (p Purge) countFreed(uses *gorm.DB) (int64, error) {
	if len(p.GoneRuns) == 0 {
		return 0, nil
	}
	rows, err := uses.Rows()
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	isKept := map[int64]bool{}
	for rows.Next() {
		var id, run int64
		if err := rows.Scan(&id, &run); err != nil {
			return 0, err
		}
		isKept[id] = isKept[id] || !p.GoneRuns[run]
	}
	var freed int64
	for _, kept := range isKept {
		if !kept {
			freed++
		}
	}
	return freed, rows.Err()
}

// AuditLog deletes old entries of the audit log.
func (p Purge) AuditLog(ctx context.Context) (int64, error) {
	return removeOld[int64](ctx, p, &record.EventLog{}, "created_at < ?")
}

// Deliveries deletes the history of the outbox. A pending delivery has not finished, so it stays.
func (p Purge) Deliveries(ctx context.Context) (int64, error) {
	return removeOld[string](ctx, p, &record.Delivery{}, "finished_at < ?")
}

// Backfills deletes those that have ended, and keeps their runs. Each takes all its intervals along, so they go singly.
func (p Purge) Backfills(ctx context.Context) (int64, error) {
	ended := p.Store.Read(ctx).Model(&record.Backfill{}).Where("completed_at < ?", p.Before)
	return inBatches(
		ended,
		"id",
		batchRows,
		inTurn(func(id int64) (int64, error) { return p.remove(ctx, &record.Backfill{}, "id = ?", id) }),
	)
}

// Tokens deletes those that have expired. The tokens that one has issued go with it, and never outlast it.
func (p Purge) Tokens(ctx context.Context) (int64, error) {
	return removeOld[string](ctx, p, &Token{}, "expires_at < ?")
}

// DatasetEvents deletes the events that no DAG waits to consume and no run has consumed. An event is queued as it is
// made, and leaves the queue in the commit that consumes it, so one that is in neither table never will be.
func (p Purge) DatasetEvents(ctx context.Context) (int64, error) {
	const oldAndNotQueued = "dataset_events.created_at < ? AND NOT EXISTS (SELECT 1 FROM queued_events WHERE event_id = dataset_events.id)"
	const notConsumed = "NOT EXISTS (SELECT 1 FROM consumed_events WHERE event_id = dataset_events.id)"
	removed, err := removeOld[int64](ctx, p, &record.DatasetEvent{}, oldAndNotQueued+" AND "+notConsumed)
	if err != nil {
		return removed, err
	}
	freed, err := p.countFreed(p.Store.Read(ctx).Model(&record.DatasetEvent{}).Select("c.event_id, c.run_pk").
		Joins("JOIN consumed_events c ON c.event_id = dataset_events.id").Where(oldAndNotQueued, p.Before))
	return removed + freed, err
}

// XComs deletes the XComs of runs that have ended, and keeps the runs.
func (p Purge) XComs(ctx context.Context) (int64, error) {
	db := p.Store.Read(ctx)
	runs := endedBefore(db.Model(&record.Run{}), p.Before).Where("EXISTS (SELECT 1 FROM xcoms WHERE run_pk = dag_runs.id)")
	return inBatches(runs, "id", batchLarge, func(ids []int64) (int64, error) {
		// A run may have been cleared since it was found.
		return p.remove(
			ctx,
			&record.XCom{},
			"run_pk IN (?)",
			endedBefore(db.Model(&record.Run{}), p.Before).Where("id IN ?", ids).Select("id"),
		)
	})
}

// TaskLogs deletes the logs of the tries that have ended, and keeps their runs. It counts tries.
func (p Purge) TaskLogs(ctx context.Context) (int64, error) {
	ended := p.Store.Read(ctx).Model(&record.Attempt{}).Where("end_date < ? AND NOT live", p.Before)
	return inBatches(ended, "id", batchRows, func(ids []string) (int64, error) {
		var logged []string
		chunks := p.Store.logReader.WithContext(ctx).Model(&LogChunk{}).Where("attempt_id IN ?", ids)
		err := chunks.Distinct().Pluck("attempt_id", &logged).Error
		for few := range slices.Chunk(logged, batchLarge) {
			if err == nil && !p.DryRun {
				err = p.Store.logWriter.WithContext(ctx).Where("attempt_id IN ?", few).Delete(&LogChunk{}).Error
			}
		}
		return int64(len(logged)), err
	})
}

// versionUses lists the versions of a DAG that runs, tries and pending deliveries use. One statement reads all three at one
// moment, so that a use cannot slip from one to another unseen. A delivery counts as a run with the key 0, which is never gone.
const versionUses = `(SELECT version, id AS run_pk FROM dag_runs WHERE dag_id = @dag
	UNION SELECT attempts.version, run_pk FROM dag_runs JOIN attempts ON run_pk = dag_runs.id WHERE dag_id = @dag
	UNION SELECT version, 0 FROM deliveries WHERE state = @pending AND dag_id = @dag) uses`

// Versions deletes the versions that were replaced before Before, and that no run, try or pending delivery uses.
// Nothing starts to use a version once it is replaced, so this needs no word with the scheduler.
func (p Purge) Versions(ctx context.Context) (int64, error) {
	const replaced = "version < (SELECT max(version) FROM dag_versions WHERE dag_id = @dag AND uploaded_at < @before)"
	db := p.Store.Read(ctx)
	return p.EachDAG(ctx, func(dagID string) (int64, error) {
		values := map[string]any{"dag": dagID, "before": p.Before, "pending": record.DeliveryPending}
		condition := "dag_id = @dag AND " + replaced + " AND version NOT IN (SELECT version FROM " + versionUses + ")"
		unused := db.Model(&record.DAGVersion{}).Where(condition, values)
		removed, err := inBatches(unused, "version", batchRows, func(versions []int) (int64, error) {
			// The date spares a DAG that was deleted and uploaded anew meanwhile, and so counts from 1 again.
			return p.remove(ctx, &record.DAGVersion{}, "dag_id = ? AND version IN ? AND uploaded_at < ?", dagID, versions, p.Before)
		})
		if err != nil {
			return removed, err
		}
		freed, err := p.countFreed(db.Raw("SELECT version, run_pk FROM "+versionUses+" WHERE "+replaced, values))
		return removed + freed, err
	})
}

// EachDAG adds up what remove reports for every DAG.
func (p Purge) EachDAG(ctx context.Context, remove func(dagID string) (int64, error)) (int64, error) {
	return inBatches(p.Store.Read(ctx).Model(&record.DAG{}), "dag_id", batchRows, inTurn(remove))
}

// Files deletes the uploaded content that no version uses, and counts it by blob.
func (p Purge) Files(ctx context.Context) (int64, error) {
	db, stale := p.Store.Read(ctx), slices.MinFunc([]time.Time{p.Before, Now().Add(-uploadGrace)}, time.Time.Compare)
	// A file that makes no DAG at present has no version, and may yet make one.
	used := db.Raw("SELECT fileset FROM dag_versions UNION SELECT fileset FROM parsed_files WHERE is_current")
	if !p.DryRun {
		const forgotten = "NOT is_current AND problem = '' AND fileset NOT IN (SELECT fileset FROM dag_versions)"
		_, err := p.remove(ctx, &record.ParsedFile{}, forgotten)
		if err != nil {
			return 0, err
		}
		_, err = inBatches(
			db.Model(&File{}).Where("fileset NOT IN (?)", used).Distinct(),
			"fileset",
			batchRows,
			inTurn(func(fileset string) (int64, error) {
				return 0, p.Store.Write(ctx, func(tx *gorm.DB) error { return dropFileset(tx, fileset, stale) })
			}),
		)
		if err != nil {
			return 0, err
		}
	}
	listed := db.Model(&File{}).Select("1").Where("files.hash = blobs.hash")
	if p.DryRun {
		listed = listed.Where("fileset IN (?)", used)
	}
	unused := db.Model(&Blob{}).Where("hash NOT IN (SELECT document FROM dag_versions UNION SELECT source FROM dag_versions)").
		Where("NOT EXISTS (?)", listed)
	return inBatches(unused, "hash", batchRows, inTurn(func(hash string) (int64, error) {
		return p.remove(ctx, &Blob{}, "hash = ? AND stored_at < ?", hash, stale) // An upload that wants it stores it again.
	}))
}

// dropFileset deletes a fileset that no version uses, unless an upload has just stored it again. That would have made
// all its blobs fresh, so one stale blob rules it out, and the lock on that blob makes a later upload wait.
func dropFileset(tx *gorm.DB, fileset string, stale time.Time) error {
	_, err := first[Blob](
		ForUpdate(tx).Select("hash").Where("stored_at < ? AND hash IN (SELECT hash FROM files WHERE fileset = ?)", stale, fileset),
		refusal.ErrNotFound,
	)
	if errors.Is(err, refusal.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return tx.Where("fileset = ?", fileset).Delete(&File{}).Error
}
