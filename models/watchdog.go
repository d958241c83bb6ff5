package models

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The deadlines of every call to PostgreSQL or MySQL. One fixed limit would either cut off a long statement or leave a dead
// connection waiting, so a call that hears nothing goes on only while the database says that it is working on it.
const (
	// silenceLimit is how long a call may hear nothing before the database is asked about it, on a new connection.
	silenceLimit = 5 * time.Second
	// doubtLimit is how long it may hear nothing if the database cannot be asked.
	doubtLimit = 15 * time.Second
	// workLimit is how long it may hear nothing although the database works on it. It does not apply to a migration.
	workLimit = 10 * time.Minute
)

// What can be wrong with a connection. They name no host or user, since anyone may read them in /healthz.
var (
	errSilent      = errors.New("the connection to the database has gone silent")
	errTooLong     = errors.New("the database has worked on one statement for 10 minutes")
	errSlow        = errors.New("the database is slow with a statement, which may be waiting for a lock")
	errReadOnly    = errors.New("the database is read-only, as a standby is")
	errUnreachable = errors.New("cannot connect to the database")
	errInterrupted = errors.New("the server is stopping, and the database has not answered")
)

// watchdog holds the sockets of a store to their deadlines. It works below the drivers, so that it also covers the calls
// that take no context, such as a commit or reading the next row.
type watchdog struct {
	// listWorking returns the sessions that are running a statement, or have only just finished one.
	listWorking func(ctx context.Context) ([]string, error)
	migrating   atomic.Bool

	mutex   sync.Mutex
	sockets map[*socket]bool
	// connecting holds the connections that are being made.
	connecting map[*dialing]bool
	// fault is the latest reason for which connections were cut or not made. A new connection clears it.
	fault   error
	faultAt time.Time
}

// startWatchdog watches until the store is closed.
func (s *Store) startWatchdog(listWorking func(ctx context.Context) ([]string, error)) {
	s.watchdog.listWorking = listWorking
	s.watchdog.sockets = map[*socket]bool{}
	s.watchdog.connecting = map[*dialing]bool{}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-ticks:
				s.watchdog.inspect(ctx)
			case <-ctx.Done():
				return
			}
		}
	})
	s.closers = append(s.closers, func() error {
		stop()
		running.Wait()
		return nil
	})
}

// beginConnecting lets Interrupt cancel a connection that is being made, until the returned function is called.
func (w *watchdog) beginConnecting(d *dialing) (end func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.connecting[d] = true
	return func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		delete(w.connecting, d)
	}
}

func (w *watchdog) add(s *socket) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.sockets[s] = true
	w.fault = nil
}

func (w *watchdog) remove(s *socket) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.sockets, s)
}

func (w *watchdog) all() []*socket {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Collect(maps.Keys(w.sockets))
}

func (w *watchdog) note(fault error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.fault = fault
	w.faultAt = time.Now()
}

// inspect cuts the sockets whose calls have passed their deadline.
func (w *watchdog) inspect(ctx context.Context) {
	overdue := slices.DeleteFunc(w.all(), func(s *socket) bool { return s.state().inDoubtFor() < silenceLimit })
	if len(overdue) == 0 {
		return
	}
	asking, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	working, err := w.listWorking(asking)
	for _, s := range overdue {
		state := s.state() // The answer may have come meanwhile.
		switch {
		case ctx.Err() != nil, state.inDoubtFor() < silenceLimit:
		case err != nil && state.inDoubtFor() < doubtLimit:
		case !slices.Contains(working, s.session):
			w.cutSilent(s, working)
		case time.Since(state.activeAt) < workLimit || w.migrating.Load():
			if !state.isConfirmed() {
				slog.Warn("still waiting for the database", "cause", errSlow)
			}
			s.confirm()
		default:
			slog.Warn("gave up waiting for the database", "error", errTooLong)
			s.cut(errTooLong)
		}
	}
}

// cutSilent cuts a socket that has gone silent, and those that are likely to share its fate.
func (w *watchdog) cutSilent(silent *socket, working []string) {
	state := silent.state()
	if !state.unanswered {
		// Either an answer broke off, or this is the read that pgx leaves pending on an idle connection after a slow write.
		// That says nothing of the others. It could also be the idle connection that holds a migration's lock.
		if !w.migrating.Load() {
			silent.cut(errSilent)
		}
		return
	}
	slog.Warn("gave up waiting for the database, and will connect again", "error", errSilent)
	w.note(errSilent)
	// Otherwise each idle connection of the pools would cost its next user the same wait.
	for _, s := range w.all() {
		if !s.state().heardAt.After(state.activeAt) && !slices.Contains(working, s.session) {
			s.cut(errSilent)
		}
	}
}

func (w *watchdog) cutAll(reason error) {
	w.note(reason)
	for _, s := range w.all() {
		s.cut(reason)
	}
}

// leaveIfReadOnly cuts every connection if a write has found the database read-only. After a switchover the old primary may
// stay up as a standby and keep its connections, and those that only read would never notice.
func (s *Store) leaveIfReadOnly(err error) {
	if isReadOnly(err) {
		s.watchdog.cutAll(errReadOnly)
	}
}

// Interrupt fails the calls to PostgreSQL or MySQL that are under way. Later ones connect again.
func (s *Store) Interrupt() {
	w := &s.watchdog
	w.cutAll(errInterrupted)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for d := range w.connecting {
		d.cancel()
	}
}

// Trouble returns what is known to be wrong with the database, or nil. It does not wait, and its text is fit for anyone.
func (s *Store) Trouble() error {
	w := &s.watchdog
	for _, socket := range w.all() {
		state := socket.state()
		switch {
		case !state.unanswered || state.inDoubtFor() == 0:
		case state.isConfirmed():
			return errSlow
		case state.inDoubtFor() > silenceLimit/2:
			return errors.New("the database is not answering")
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if time.Since(w.faultAt) > doubtLimit { // While a fault lasts, the scheduler meets it again sooner than this.
		return nil
	}
	return w.fault
}
