package scheduler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/timetable"
	"github.com/baram-dev/baram/models"
)

const (
	nextRunsShown = 5
	// mostCatchupRuns is where a dry run stops counting, since the loop waits while it counts.
	mostCatchupRuns = 10_000
)

func (c Upload) apply(l *loop) (result UploadResult, err error) {
	for id, seen := range c.IfUnchanged {
		if d := valueOf(l.dags[id]).DAG; seen != (Standing{d.Bundle, d.Version, d.IsActive}) {
			return result, models.Refuse(models.ErrPrecondition, "DAG %q has just been changed by another upload; try again", id)
		}
	}
	for _, u := range c.DAGs {
		outcome, err := c.check(l.dags[u.DagID], u)
		if err == nil && c.DryRun {
			err = l.preview(u, &outcome)
		}
		if err != nil {
			return UploadResult{}, err
		}
		result.DAGs = append(result.DAGs, outcome)
	}
	if result.Deactivated = c.pruned(l); c.DryRun {
		return result, nil
	}
	for i, u := range c.DAGs {
		if err := c.record(l, u, result.DAGs[i]); err != nil {
			return result, err
		}
	}
	for _, id := range result.Deactivated {
		d := l.dags[id]
		d.IsActive = false
		l.changeDAG(d, d.latest)
	}
	return result, nil
}

// check says what the upload would do with one DAG, which is nil if it is new.
func (c Upload) check(d *dagState, u UploadedDAG) (UploadOutcome, error) {
	outcome := UploadOutcome{DagID: u.DagID, Changed: true, Paused: u.StartsPaused}
	if c.Paused != nil {
		outcome.Paused = *c.Paused
	}
	if d != nil {
		if d.Bundle != c.Bundle && d.IsActive && !c.Force && !c.KeepBundle {
			return outcome, models.Refuse(models.ErrConflict,
				"DAG %q belongs to the bundle %q; upload it to that bundle, or take it over with force=true (--force)", u.DagID, d.Bundle)
		}
		v := d.latest
		outcome.Version, outcome.Paused = d.Version, d.IsPaused
		outcome.Changed = v.Document != u.Document || v.Source != u.Source || v.Fileset != u.Fileset || v.Fileloc != u.Fileloc
	}
	if c.IfVersion != nil && *c.IfVersion != outcome.Version {
		if d == nil {
			return outcome, models.Refuse(models.ErrPrecondition, "DAG %q does not exist, so it has no version %d", u.DagID, *c.IfVersion)
		}
		return outcome, models.Refuse(models.ErrPrecondition,
			"DAG %q is at version %d, not %d; read it again before changing it", u.DagID, d.Version, *c.IfVersion)
	}
	if outcome.Changed {
		outcome.Version++
	}
	return outcome, nil
}

func (c Upload) pruned(l *loop) (ids []string) {
	if !c.Prune {
		return slices.DeleteFunc(slices.Clone(c.Deactivate), func(id string) bool { return l.dags[id] == nil })
	}
	kept := map[string]bool{}
	for _, id := range c.Keep {
		kept[id] = true
	}
	for _, u := range c.DAGs {
		kept[u.DagID] = true
	}
	for id, d := range l.dags {
		if d.Bundle == c.Bundle && d.IsActive && !kept[id] {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// preview works out the runs that a document's schedule would start.
func (l *loop) preview(u UploadedDAG, outcome *UploadOutcome) error {
	document, err := dag.Decode(u.Content)
	if err != nil {
		return models.Refuse(models.ErrInvalid, "DAG %q: %v", u.DagID, err)
	}
	var last *timetable.Interval
	if d := l.dags[u.DagID]; d != nil {
		last = intervalOf(d.LastIntervalStart, d.LastIntervalEnd)
	}
	for outcome.CatchupRuns < mostCatchupRuns {
		next := nextInterval(document, last, l.now)
		if next == nil {
			break
		}
		if !next.End.After(l.now) {
			outcome.CatchupRuns++
		} else if len(outcome.NextRuns) == nextRunsShown {
			break
		}
		if last = next; len(outcome.NextRuns) < nextRunsShown {
			outcome.NextRuns = append(outcome.NextRuns, *next)
		}
	}
	return nil
}

func (c Upload) record(l *loop, u UploadedDAG, outcome UploadOutcome) (err error) {
	d := l.dags[u.DagID]
	isNew := d == nil
	if isNew {
		d = l.addDAG(models.DAG{DagID: u.DagID, IsPaused: outcome.Paused})
	}
	latest := d.latest
	if outcome.Changed {
		latest, err = l.openVersion(models.DAGVersion{
			DagID: u.DagID, Version: outcome.Version, Document: u.Document, Source: u.Source, Fileset: u.Fileset,
			Fileloc: u.Fileloc, UploadedBy: c.By, UploadedAt: l.now,
		})
		if err != nil {
			return err
		}
	}
	if isNew || !c.KeepBundle {
		d.Bundle = cmp.Or(c.Bundle, "default")
	}
	wasActive := d.IsActive
	d.Version, d.Fileloc, d.IsActive, d.LastParsedAt = outcome.Version, u.Fileloc, true, l.now
	if l.touchDAG(d); outcome.Changed || !wasActive {
		l.changeDAG(d, latest)
	}
	limitsAcrossRuns := func(task *dag.Task) bool { return task.MaxActiveTisPerDag > 0 }
	if outcome.Changed && slices.ContainsFunc(latest.document.Tasks, limitsAcrossRuns) {
		for _, r := range d.runs() {
			l.recount(r)
		}
	}
	db, err := l.db()
	if err == nil && outcome.Changed {
		err = l.recordVersion(db, latest, isNew)
	}
	if err == nil && !isNew {
		err = db.Where("dag_id = ?", u.DagID).Delete(&models.DAGWarning{}).Error
	}
	if err != nil {
		return err
	}
	return models.Insert(l.tx, l.warnings(u, latest.document))
}

func (l *loop) recordVersion(db *gorm.DB, v *version, isNew bool) error {
	if err := db.Create(&v.DAGVersion).Error; err != nil {
		return err
	}
	if !isNew {
		for _, rows := range []any{&models.DAGTag{}, &models.DatasetReference{}} {
			if err := db.Where("dag_id = ?", v.DagID).Delete(rows).Error; err != nil {
				return err
			}
		}
	}
	var tags []models.DAGTag
	for _, name := range slices.Compact(slices.Sorted(slices.Values(v.document.Tags))) {
		tags = append(tags, models.DAGTag{DagID: v.DagID, Name: name})
	}
	if err := models.Insert(l.tx, tags); err != nil {
		return err
	}
	return l.recordDatasets(db, v.document, isNew)
}

func (l *loop) warnings(u UploadedDAG, document *dag.DAG) []models.DAGWarning {
	var warnings []models.DAGWarning
	warn := func(kind, message string) {
		warnings = append(warnings, models.DAGWarning{DagID: u.DagID, WarningType: kind, Message: models.Text(message), CreatedAt: l.now})
	}
	for _, message := range u.Warnings {
		warn("upload", message)
	}
	missing := map[string]bool{}
	for _, task := range document.Tasks {
		if p := l.pools[task.Pool]; p == nil || !p.exists {
			missing[task.Pool] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		warn(missingPoolWarning, missingPoolMessage(name))
	}
	return warnings
}

// missingPoolWarning is Airflow's type for the warning.
const missingPoolWarning = "non-existent pool"

func missingPoolMessage(name string) string {
	return fmt.Sprintf("The pool %q does not exist, so its tasks wait until it is created.", name)
}
