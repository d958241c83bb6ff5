package scheduler

import (
	"cmp"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
)

// load fills an empty loop from the database, having failed the broken runs.
func (l *loop) load(broken map[int64]bool) error {
	db, err := l.db()
	if err != nil {
		return err
	}
	if err := l.failBroken(slices.Collect(maps.Keys(broken))); err != nil {
		return err
	}
	live, err := models.LoadLive(db)
	if err != nil {
		return err
	}
	l.lastRunPK, l.subscriptions = live.LastRunPK, live.Subscriptions
	for _, row := range live.Pools {
		l.setPool(row)
	}
	if err := l.loadDAGs(live); err != nil {
		return err
	}
	slices.SortFunc(live.Runs, func(a, b models.Run) int { return cmp.Compare(a.ID, b.ID) })
	runs := make([]*run, len(live.Runs))
	for i, row := range live.Runs {
		if runs[i], err = l.adopt(row, live.Instances[row.ID]); err != nil {
			return err
		}
	}
	for _, row := range live.Backfills {
		if err := l.loadBackfill(db, row); err != nil {
			return err
		}
	}
	slices.SortFunc(live.Attempts, func(a, b models.Attempt) int { return cmp.Compare(a.ID, b.ID) })
	l.loadAttempts(live.Attempts)
	for _, r := range runs {
		l.resume(r)
	}
	return nil
}

// failBroken ends runs with plain statements, since the code that would decide their end is what panicked.
func (l *loop) failBroken(pks []int64) error {
	if len(pks) == 0 {
		return nil
	}
	const reason = "a bug in Baram ended the run; please report it, with the panic from the server's log"
	open := []models.State{models.Queued, models.Running, models.UpForReschedule}
	return l.write(
		func(db *gorm.DB) *gorm.DB {
			return db.Model(&models.Run{}).Where("id IN ?", pks).
				Updates(map[string]any{"state": models.Failed, "error": reason, "end_date": l.now, "updated_at": l.now})
		},
		func(db *gorm.DB) *gorm.DB {
			return db.Model(&models.TaskInstance{}).Where("run_pk IN ? AND state IN ?", pks, open).Update("state", models.Failed)
		},
		func(db *gorm.DB) *gorm.DB {
			return db.Model(&models.Attempt{}).Where("run_pk IN ? AND (live = ? OR state IN ?)", pks, true, open).
				Updates(map[string]any{"state": models.Failed, "live": false, "error": reason, "end_date": l.now})
		})
}

func (l *loop) loadDAGs(live *models.Live) error {
	latest := make(map[string]models.DAGVersion, len(live.Versions))
	for _, row := range live.Versions {
		latest[row.DagID] = row
	}
	for _, row := range live.DAGs {
		v, err := l.openVersion(latest[row.DagID])
		if err != nil {
			return err
		}
		l.configure(l.addDAG(row), v)
	}
	return nil
}

func (l *loop) loadAttempts(rows []models.Attempt) {
	var live []*attempt
	for _, row := range rows {
		r := l.runs[row.RunPK]
		a := &attempt{Attempt: row, run: r}
		if r.attempts[a.key()] = a; a.Live {
			live = append(live, a)
			l.hold(a, l.queue.Hold(nil, l.needs(r, a.instance(), a.Executor)))
		}
	}
	launches := map[string][]executors.Launch{}
	for _, a := range live {
		_, started := l.started.Load(a.ref())
		switch e := l.executor(a.Executor); {
		case !a.Live: // The loss of another try has stopped this one, through fail_fast.
		case e.remote != nil:
			launches[e.name] = append(launches[e.name], a.launch())
		case !e.local:
		case a.State == models.Queued:
			l.place(a)
		case a.Claim == l.id && started:
			if a.State.Final() {
				l.news.Stops = append(l.news.Stops, stop{a.ref(), a.Error})
			}
		case a.Claim == l.id && a.State == models.Running:
			l.startHere(a) // Its commit had an unknown outcome.
		case a.Claim == l.id, a.Runner != l.id && (nodeOf(a.Runner) == l.cfg.Node || !l.cfg.Store.Shared()):
			l.lose(a, "the server was restarted while the task ran")
		}
	}
	l.after = slices.Insert(l.after, 0, func() {
		for ref := range l.started.Range {
			if l.launched(ref.(protocol.Ref)) == nil {
				l.started.Delete(ref)
			}
		}
		for _, remote := range l.cfg.Remotes {
			remote.Reset(launches[remote.Name()])
		}
	})
}

// resume sets again what a loaded run was waiting for.
func (l *loop) resume(r *run) {
	l.enter(r)
	for i := range r.flow.All() {
		switch a := r.attempts[keyOf(i)]; {
		case a != nil && a.Live, r.waits[keyOf(i)] != nil:
		case i.State == models.UpForRetry, i.State == models.UpForReschedule:
			l.await(r, i)
		case i.State == models.Scheduled && r.State == models.Running:
			l.enqueue(r, i)
		case !i.State.Final() && i.State != models.None:
			l.set(r, i, models.None)
		}
	}
}
