package worker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/remote"
)

const (
	// checkInInterval is also how long a cancelled task may run on.
	checkInInterval = time.Second
	checkInTimeout  = 10 * time.Second
	// partingTimeout bounds the last check-in. Without that, the worker is listed as lost for a while.
	partingTimeout = 5 * time.Second
)

func (w *Worker) setState(state api.WorkerCheckInState) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.state = state
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// keepCheckingIn calls answered after each success, and refused when trying again is of no use. Even then it goes on until
// the worker has stopped, as running tasks have tokens of their own. Check-ins never overlap: a late one would put a
// stopped worker back in the list.
func (w *Worker) keepCheckingIn(ctx context.Context, answered func(), refused func(error)) {
	for started, warned := false, false; ; {
		news := w.news()
		err := w.checkIn(ctx, news)
		if news.State == api.WorkerCheckInStateStopped {
			return
		}
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		switch {
		case err == nil:
			answered()
			if warned {
				w.log.Info("the server is back")
			}
			started = true
		case errors.Is(err, remote.ErrDenied), !started && (untrusted || remote.StatusOf(err) != 0):
			refused(fmt.Errorf("check in with the server: %w", err))
		case !warned && ctx.Err() == nil:
			w.log.Warn("cannot reach the server, and will go on trying", "error", err)
		}
		warned = err != nil
		select {
		case <-time.After(checkInInterval):
		case <-w.changed:
		case <-ctx.Done():
			return
		}
	}
}

func (w *Worker) news() api.WorkerCheckIn {
	news := w.self
	w.mu.Lock()
	defer w.mu.Unlock()
	news.State, news.Launches = w.state, make([]api.WorkerLaunch, 0, len(w.launches))
	for ref := range w.launches {
		news.Launches = append(news.Launches, api.WorkerLaunch{AttemptID: ref.AttemptID, Round: ref.Round})
	}
	return news
}

func (w *Worker) checkIn(ctx context.Context, news api.WorkerCheckIn) error {
	ctx, cancel := context.WithTimeout(ctx, checkInTimeout)
	defer cancel()
	orders, err := w.client.CheckIn(ctx, news)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, stop := range orders.Stop {
		if launch := w.launches[protocol.Ref{AttemptID: stop.AttemptID, Round: stop.Round}]; launch != nil && stop.Reason != nil {
			launch.Stop(*stop.Reason)
		}
	}
	return err
}
