package scheduler

import (
	"cmp"
	"slices"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/timetable"
	"github.com/baram-dev/baram/models"
)

const (
	mostBackfillIntervals = 100_000
	plannedRunsShown      = 1000
)

// What a backfill does for a logical date.
const (
	createAction    = "create"
	reprocessAction = "reprocess"
	skipAction      = "skip"
)

// backfill is one that is running or paused. Its intervals stay in the database, and get their runs as it has room.
type backfill struct {
	models.Backfill
	dag    *dagState
	next   int // the first ordinal that may not have had its turn
	active int // its unfinished runs
	timer  timer
}

func (c CreateBackfill) apply(l *loop) (plan BackfillPlan, err error) {
	d, err := l.findActiveDAG(c.Backfill.DagID)
	if err != nil {
		return plan, err
	}
	row := c.Backfill
	row.FromDate, row.ToDate = models.Instant(row.FromDate), models.Instant(row.ToDate)
	row.Conf, row.Reprocess = cmp.Or(row.Conf, "{}"), cmp.Or(row.Reprocess, models.ReprocessNone)
	row.ID, row.State, row.CreatedAt, row.UpdatedAt = 0, models.BackfillRunning, l.now, l.now
	if err := checkBackfill(d, row); err != nil {
		return plan, err
	}
	intervals, err := l.backfillIntervals(d, row)
	if err != nil {
		return plan, err
	}
	if d.backfill != nil {
		return plan, models.Refuse(models.ErrConflict, "backfill %d of DAG %q has not ended; wait for it, or cancel it", d.backfill.ID, d.DagID)
	}
	plan = BackfillPlan{Backfill: row, Total: len(intervals)}
	if c.DryRun {
		for _, interval := range intervals[:min(len(intervals), plannedRunsShown)] {
			existing, err := l.runAt(d, interval.IntervalStart)
			if err != nil {
				return plan, err
			}
			plan.Runs = append(plan.Runs, PlannedRun{
				LogicalDate: interval.IntervalStart, Action: actionFor(existing, row.Reprocess), State: valueOf(existing).State,
			})
		}
		return plan, nil
	}
	if err := l.write(func(db *gorm.DB) *gorm.DB { return db.Create(&plan.Backfill) }); err != nil {
		return plan, err
	}
	for i := range intervals {
		intervals[i].BackfillID = plan.Backfill.ID
	}
	l.addBackfill(plan.Backfill)
	return plan, models.Insert(l.tx, intervals)
}

func checkBackfill(d *dagState, row models.Backfill) error {
	switch {
	case row.FromDate.After(row.ToDate):
		return models.Refuse(models.ErrInvalid, "from_date must not be after to_date")
	case row.MaxActiveRuns < 1 || row.MaxActiveRuns > mostBackfillIntervals:
		return models.Refuse(models.ErrInvalid, "a backfill's max_active_runs must be from 1 to %d", mostBackfillIntervals)
	case row.Backwards && slices.ContainsFunc(d.latest.document.Tasks, func(t *dag.Task) bool { return t.DependsOnPast }):
		return models.Refuse(models.ErrInvalid, "DAG %q has tasks with depends_on_past, so it cannot be backfilled backwards", d.DagID)
	}
	return cmp.Or(checkDates(&row.FromDate, &row.ToDate), checkConf(d, row.Conf))
}

// backfillIntervals lists, in the order of their turns, the complete intervals whose logical date is in the range.
func (l *loop) backfillIntervals(d *dagState, row models.Backfill) (intervals []models.BackfillInterval, err error) {
	table, err := d.latest.document.Timetable()
	if err != nil || !table.Timed() {
		return nil, models.Refuse(models.ErrInvalid, "DAG %q has no time schedule, so it has no intervals to backfill; trigger it instead", d.DagID)
	}
	for interval := range table.Between(row.FromDate, row.ToDate) {
		if interval.End.After(l.now) {
			break
		}
		if len(intervals) == mostBackfillIntervals {
			return nil, models.Refuse(models.ErrInvalid, "the range has more than %d intervals; backfill it in parts", mostBackfillIntervals)
		}
		intervals = append(intervals, models.BackfillInterval{
			IntervalStart: models.Instant(interval.Start), IntervalEnd: models.Instant(interval.End), State: models.None,
		})
	}
	if len(intervals) == 0 {
		return nil, models.Refuse(models.ErrInvalid, "no complete interval of DAG %q has its logical date in that range", d.DagID)
	}
	if row.Backwards {
		slices.Reverse(intervals)
	}
	for i := range intervals {
		intervals[i].Ordinal = i
	}
	return intervals, nil
}

func actionFor(existing *models.Run, reprocess string) string {
	switch {
	case existing == nil:
		return createAction
	case reprocess == models.ReprocessAll && existing.State.Final(), reprocess == models.ReprocessFailed && existing.State == models.Failed:
		return reprocessAction
	}
	return skipAction
}

func (l *loop) addBackfill(row models.Backfill) *backfill {
	b := &backfill{Backfill: row, dag: l.dags[row.DagID]}
	l.backfills[b.ID], b.dag.backfill = b, b
	l.advanceLater(b)
	return b
}

// loadBackfill needs the runs to be in memory, and not yet entered.
func (l *loop) loadBackfill(db *gorm.DB, row models.Backfill) error {
	b := l.addBackfill(row)
	var started []models.BackfillInterval
	if err := db.Where("backfill_id = ? AND state = ?", b.ID, models.Running).Find(&started).Error; err != nil {
		return err
	}
	for _, interval := range started {
		if r := b.dag.byDate[interval.IntervalStart.UnixMicro()]; r != nil && !r.State.Final() {
			r.backfill = b
			b.active++
		} else if err := l.markInterval(b, interval.Ordinal, models.Failed); err != nil { // A panic has ended its run.
			return err
		}
	}
	return nil
}

func (l *loop) forgetBackfill(b *backfill) {
	l.stopTimer(&b.timer)
	delete(l.backfills, b.ID)
	b.dag.backfill = nil
	for _, r := range b.dag.byID {
		r.backfill = nil
	}
}

func (l *loop) advanceLater(b *backfill) {
	l.setTimer(&b.timer, l.now, func() error { return l.advance(b) })
}

// advance gives the next intervals their turn, and completes the backfill once all have had it and their runs have ended.
func (l *loop) advance(b *backfill) error {
	room := min(b.MaxActiveRuns-b.active, mostIntervalsAtOnce)
	if room <= 0 {
		return nil
	}
	var intervals []models.BackfillInterval
	err := l.write(func(db *gorm.DB) *gorm.DB {
		return db.Where("backfill_id = ? AND ordinal >= ? AND state = ?", b.ID, b.next, models.None).Order("ordinal").Limit(room).Find(&intervals)
	})
	switch {
	case err != nil:
		return err
	case len(intervals) == 0 && b.active == 0:
		return l.moveBackfill(b, models.BackfillCompleted)
	case len(intervals) == 0, b.State == models.BackfillPaused, b.dag.IsPaused:
		return nil
	}
	for _, interval := range intervals {
		if err := l.serve(b, interval); err != nil {
			return err
		}
	}
	l.advanceLater(b)
	return nil
}

func (l *loop) serve(b *backfill, interval models.BackfillInterval) error {
	b.next = interval.Ordinal + 1
	existing, err := l.runAt(b.dag, interval.IntervalStart)
	if err != nil {
		return err
	}
	var r *run
	switch actionFor(existing, b.Reprocess) {
	case skipAction:
		// The date's work is still undone, so the backfill must not end green over it.
		if existing.State == models.Failed {
			return l.markInterval(b, interval.Ordinal, models.Failed)
		}
		return l.markInterval(b, interval.Ordinal, models.Skipped)
	case createAction:
		r = l.createRun(b.dag, runOver(timetable.Interval{Start: interval.IntervalStart, End: interval.IntervalEnd}, models.BackfillRun))
	case reprocessAction:
		if r, err = l.openRun(RunKey{b.DagID, existing.RunID}); err != nil {
			return err
		}
		l.rebase(r, b.dag.latest)
		for i := range r.flow.All() {
			if i.State != models.Removed {
				l.reset(r, i)
			}
		}
	}
	if b.Conf != "{}" {
		r.Conf = b.Conf
	}
	r.backfill, r.BackfillID, r.BackfillOrdinal = b, new(b.ID), interval.Ordinal
	b.active++
	l.requeue(r)
	return l.markInterval(b, interval.Ordinal, models.Running)
}

// closeInterval tells a run's backfill, if it has one, that the run has ended.
func (l *loop) closeInterval(r *run, state models.State) error {
	b := r.backfill
	if b == nil {
		return nil
	}
	r.backfill = nil
	b.active--
	l.advanceLater(b)
	return l.markInterval(b, r.BackfillOrdinal, state)
}

func (l *loop) markInterval(b *backfill, ordinal int, state models.State) error {
	tx, err := l.begin()
	if err != nil {
		return err
	}
	return tx.DB.Model(&models.BackfillInterval{}).Where("backfill_id = ? AND ordinal = ?", b.ID, ordinal).Update("state", state).Error
}

func (l *loop) moveBackfill(b *backfill, state string) error {
	if b.State, b.UpdatedAt = state, l.now; state == models.BackfillCompleted || state == models.BackfillCancelled {
		b.CompletedAt = new(l.now)
		l.forgetBackfill(b)
	} else {
		l.advanceLater(b)
	}
	return l.write(func(db *gorm.DB) *gorm.DB { return db.Save(&b.Backfill) })
}

func (c SetBackfillState) apply(l *loop) (row models.Backfill, err error) {
	b := l.backfills[c.ID]
	if b == nil {
		if err := l.write(func(db *gorm.DB) *gorm.DB { return db.Where("id = ?", c.ID).Find(&row) }); err != nil || row.ID == 0 {
			return row, cmp.Or(err, models.Refuse(models.ErrNotFound, "backfill %d does not exist", c.ID))
		}
		return row, models.Refuse(models.ErrConflict, "backfill %d is already %s", c.ID, row.State)
	}
	if c.State == models.BackfillCancelled {
		if err := l.cancelRunsOf(b); err != nil {
			return row, err
		}
	}
	err = l.moveBackfill(b, c.State)
	return b.Backfill, err
}

func (l *loop) cancelRunsOf(b *backfill) error {
	for _, r := range b.dag.runs() {
		if r.backfill != b {
			continue
		}
		if err := l.closeInterval(r, models.Failed); err != nil {
			return err
		}
		// Until its teardown tasks have ended, it counts as any other run.
		l.leave(r)
		l.enter(r)
		if err := l.end(r, models.Failed, "the backfill was cancelled"); err != nil {
			return err
		}
	}
	return nil
}
