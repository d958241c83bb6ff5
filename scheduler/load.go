package scheduler

import (
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

// readLive reads the unfinished work in a transaction of its own, so that none is open while the core takes it in. Only
// the leader writes these rows, and each later transaction checks that this replica still leads.
func (l *loop) readLive() (live *record.Live, err error) {
	defer l.tx.rollBack()
	err = l.tx.with(func(tx *models.Tx) error {
		live, err = models.LoadLive(tx.DB)
		return err
	})
	if err != nil {
		return nil, err
	}
	return live, l.tx.commit((*models.Tx).Commit)
}

// load fills a new loop's core from the database.
func (l *loop) load(leftOut map[core.Subject]string) error {
	live, err := l.readLive()
	if err != nil {
		return err
	}
	isStarted := func(ref protocol.Ref) bool {
		_, started := l.started.Load(ref)
		return started
	}
	var launches []core.RemoteLaunch
	decide := func(now time.Time) error {
		launches, err = l.agenda.Load(l.core, now, core.Stored{Live: live, Started: isStarted, LeftOut: leftOut}, l.store)
		return err
	}
	return l.transact(live.LastRunPK, decide, func() { l.resetExecutors(launches) })
}

// resetExecutors has them forget what they were told before the load, which a commit of unknown outcome may have outdated.
func (l *loop) resetExecutors(launches []core.RemoteLaunch) {
	for ref := range l.started.Range {
		if !l.core.IsLive(ref.(protocol.Ref)) {
			l.started.Delete(ref)
		}
	}
	for _, remote := range l.cfg.Remotes {
		var own []executors.Launch
		for _, launch := range launches {
			if launch.Executor == remote.Name() {
				own = append(own, launch.Launch)
			}
		}
		remote.Reset(own)
	}
}

// setAside fails a run or pauses a DAG. It uses up a new loop, which cannot be loaded afterwards.
func (l *loop) setAside(subject core.Subject, cause string) error {
	live, err := l.readLive()
	if err != nil {
		return err
	}
	return l.transact(live.LastRunPK, func(now time.Time) error {
		_, plan, err := core.Apply(l.core, now, core.SetAside{Subject: subject, Cause: cause, Live: live})
		if err != nil {
			return err
		}
		return l.store(plan)
	}, nil)
}
