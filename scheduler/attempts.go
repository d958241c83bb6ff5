package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
	"github.com/baram-dev/baram/scheduler/flow"
)

// strikes is into how many parts the heartbeat timeout is cut. Each must pass on its own, so that a clock that jumps, or
// a leader that was held up, loses no attempt.
const strikes = 3

// attempt is a try that is live or between rounds.
type attempt struct {
	models.Attempt
	run     *run
	ticket  *capacity.Ticket
	timer   timer // for its claim or next heartbeat
	touched bool
}

func (a *attempt) key() taskKey { return taskKey{a.TaskID, a.MapIndex} }

func (a *attempt) ref() protocol.Ref { return protocol.Ref{AttemptID: a.ID, Round: a.Round} }

// instance is nil only for an attempt that was stopped.
func (a *attempt) instance() *flow.Instance { return a.run.flow.Find(a.TaskID, a.MapIndex) }

func (l *loop) touchAttempt(a *attempt) {
	if !a.touched {
		a.touched = true
		l.touchedAttempts = append(l.touchedAttempts, a)
	}
}

// launched returns the attempt of a launch whose runner has yet to report, or nil.
func (l *loop) launched(ref protocol.Ref) *attempt {
	a := l.attempts[ref.AttemptID]
	if a == nil || a.Round != ref.Round {
		return nil
	}
	l.focus = a.run
	return a
}

// hold notes that a live attempt has its slots.
func (l *loop) hold(a *attempt, ticket *capacity.Ticket) {
	a.ticket, l.attempts[a.ID] = ticket, a
	if l.countOnHost(a, 1); a.State != models.Queued {
		l.expectHeartbeat(a, 0)
	}
}

// release frees a launch's slots.
func (l *loop) release(a *attempt) {
	l.queue.Drop(a.ticket)
	l.stopTimer(&a.timer)
	l.countOnHost(a, -1)
	delete(l.attempts, a.ID)
	a.ticket, a.Live = nil, false
	l.touchAttempt(a)
	l.tell(a)
	l.forgetStart(a)
}

func (l *loop) forgetStart(a *attempt) {
	if a.Claim == l.id {
		ref := a.ref()
		l.after = append(l.after, func() { l.started.Delete(ref) })
	}
}

// closeAttempt records how a try ended. If it is still live, it stays until its runner reports.
func (l *loop) closeAttempt(a *attempt, state models.State, reason string) {
	now := l.now
	a.State, a.Error, a.EndDate = state, models.Text(reason), &now
	if l.touchAttempt(a); !a.Live {
		delete(a.run.attempts, a.key())
	}
}

// abort ends an instance's wait and its open try, and returns that try or nil. It leaves the instance's state alone.
func (l *loop) abort(r *run, i *flow.Instance, state models.State, reason string) *attempt {
	l.endWait(r.waits[keyOf(i)])
	a := r.attempts[keyOf(i)]
	if a == nil || a.State.Final() {
		return nil
	}
	if a.State == models.Queued { // Nobody has it, and from now on nobody can claim it.
		l.release(a)
	}
	if l.closeAttempt(a, state, reason); a.Live {
		l.news.Stops = append(l.news.Stops, stop{a.ref(), reason})
		l.tell(a)
	}
	return a
}

// force puts an instance in a final state from outside. A try that this ends is announced as if it had ended so itself.
// With failsRun, the run cannot succeed until the instance is cleared or marked.
func (l *loop) force(r *run, i *flow.Instance, state models.State, failsRun bool, reason string) {
	a := l.abort(r, i, state, reason)
	if failsRun {
		r.flow.SetFailing(i, state, l.now)
	} else {
		r.flow.Set(i, state, l.now)
	}
	l.unsettle(r)
	switch {
	case a == nil:
	case state == models.Success:
		l.announceTask(r, i, models.TaskSucceeded, "")
	case state == models.Failed:
		l.announceTask(r, i, models.TaskFailed, reason)
	}
}

func (l *loop) expectHeartbeat(a *attempt, missed int) {
	l.setTimer(&a.timer, l.now.Add(l.cfg.HeartbeatTimeout/strikes), func() error {
		if missed+1 < strikes {
			l.expectHeartbeat(a, missed+1)
		} else {
			l.lose(a, fmt.Sprintf("the task was lost: its runner sent no heartbeat for %s", l.cfg.HeartbeatTimeout))
		}
		return nil
	})
}

// lose ends a launch whose runner will not report.
func (l *loop) lose(a *attempt, reason string) {
	l.focus = a.run
	l.news.Stops = append(l.news.Stops, stop{a.ref(), reason})
	if l.release(a); a.State.Final() {
		l.stopped(a)
	} else {
		l.fail(a, reason, false)
	}
}

// stopped is called when the processes of an aborted try are gone.
func (l *loop) stopped(a *attempt) {
	r := a.run
	delete(r.attempts, a.key())
	if i := a.instance(); i != nil && i.State == models.Restarting && !r.deleted {
		l.set(r, i, models.None)
	}
	if r.State.Final() {
		l.leave(r)
		l.enter(r)
	} else {
		r.flow.ProcessesExited()
		l.settleLater(r)
	}
	l.ended = append(l.ended, r)
}

func (c Heartbeat) apply(l *loop) (Done, error) {
	a := l.launched(c.Ref)
	if a == nil || a.State == models.Queued {
		return Done{}, errOver
	}
	l.expectHeartbeat(a, 0)
	if l.recordProgress(a, c.Progress); a.State.Final() {
		return Done{}, errOver
	}
	return Done{}, nil
}

func (l *loop) recordProgress(a *attempt, p *protocol.Progress) {
	if p == nil {
		return
	}
	a.Hostname, a.Unixname, a.PID = models.Text(p.Hostname), models.Text(p.Unixname), int(int32(p.PID))
	// They are only for show, so a task goes on without them.
	if fields := models.Text(string(p.RenderedFields)); l.cfg.Store.CheckSize("the rendered fields", len(fields)) == nil {
		a.RenderedFields = cmp.Or(fields, a.RenderedFields)
	}
	a.RenderedMapIndex = cmp.Or(models.Text(p.RenderedMapIndex), a.RenderedMapIndex)
	l.touchAttempt(a)
}

func (c Finish) apply(l *loop) (Done, error) {
	a := l.launched(c.Ref)
	if a == nil {
		return Done{}, nil
	}
	xcoms, err := l.checkResult(a, c.Result)
	if err != nil {
		return Done{}, err
	}
	l.recordProgress(a, c.Result.Progress)
	if l.release(a); a.State.Final() {
		l.stopped(a)
		return Done{}, nil
	}
	r, i := a.run, a.instance()
	l.rows.XComs = append(l.rows.XComs, xcoms...)
	switch c.Result.Status {
	case protocol.Succeeded:
		problem, err := l.checkMappable(r, i)
		if err != nil {
			return Done{}, err
		}
		if problem == "" {
			l.closeAttempt(a, models.Success, "")
			return Done{}, l.succeed(r, i, c.Result)
		}
		l.fail(a, problem, false)
	case protocol.Failed:
		l.fail(a, c.Result.Error, c.Result.NoRetry)
	case protocol.Skipped:
		l.closeAttempt(a, models.Skipped, "")
		l.set(r, i, models.Skipped)
	case protocol.Waiting:
		a.State = models.UpForReschedule
		l.set(r, i, models.UpForReschedule)
		i.Wait = c.Result.Wait
		l.await(r, i)
	}
	return Done{}, nil
}

// checkResult refuses a result that cannot be stored, and returns its XComs as rows.
func (l *loop) checkResult(a *attempt, result protocol.Result) (xcoms []*models.XCom, err error) {
	switch result.Status {
	case protocol.Succeeded, protocol.Failed, protocol.Skipped:
	case protocol.Waiting:
		if result.Wait == nil {
			return nil, models.Refuse(models.ErrInvalid, "a task that is waiting must say until when")
		}
	default:
		return nil, models.Refuse(models.ErrInvalid, "%.50q is not how a task ends", result.Status)
	}
	if a.State == models.Queued && result.Status != protocol.Failed {
		return nil, models.Refuse(models.ErrInvalid, "a launch that nobody has claimed can only fail")
	}
	for _, given := range result.XComs {
		xcom, err := models.NewXCom(given.Key, given.Value)
		if err == nil {
			err = l.cfg.Store.CheckSize(fmt.Sprintf("XCom %q", given.Key), len(xcom.Value))
		}
		if err != nil {
			return nil, err
		}
		xcom.RunPK, xcom.TaskID, xcom.MapIndex = a.RunPK, a.TaskID, a.MapIndex
		xcoms = append(slices.DeleteFunc(xcoms, func(x *models.XCom) bool { return x.Key == xcom.Key }), &xcom)
	}
	return xcoms, nil
}

// checkMappable says what is wrong with a result that other tasks expand over. As in Airflow, that fails its producer.
func (l *loop) checkMappable(r *run, i *flow.Instance) (string, error) {
	for _, key := range r.version.graph().MappedKeys(i.TaskID) {
		length, err := facts{l, r}.Length(i.TaskID, key, false)
		switch {
		case err != nil:
			return "", err
		case length < 0:
			return fmt.Sprintf("other tasks expand over this task's XCom %q, so it must be a list or an object", key), nil
		case length > l.cfg.MaxMapLength:
			return fmt.Sprintf("other tasks expand over this task's XCom %q, which has %d items; the limit, max_map_length, is %d",
				key, length, l.cfg.MaxMapLength), nil
		}
	}
	return "", nil
}

func (l *loop) succeed(r *run, i *flow.Instance, result protocol.Result) error {
	i.Skips = result.Skip
	l.set(r, i, models.Success)
	l.announceTask(r, i, models.TaskSucceeded, "")
	return l.updateOutlets(r, i, result.OutletExtras)
}

// fail ends a released try, which is retried if the task has retries left.
func (l *loop) fail(a *attempt, reason string, noRetry bool) {
	r, i, now := a.run, a.instance(), l.now
	l.closeAttempt(a, models.Failed, reason)
	if noRetry || i.TryNumber > i.MaxTries {
		l.set(r, i, models.Failed)
		l.announceTask(r, i, models.TaskFailed, a.Error)
		if r.version.document.FailFast {
			l.failFast(r, i)
		}
		return
	}
	l.set(r, i, models.UpForRetry)
	i.StartDate, i.FirstStartDate = cmp.Or(i.StartDate, &now), cmp.Or(i.FirstStartDate, &now)
	i.End(now)
	i.Wait = &protocol.Wait{Until: now.Add(i.RetryDelay())}
	l.await(r, i)
	l.announceTask(r, i, models.TaskRetrying, a.Error)
}
