package operators

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	defaultPokeInterval  = time.Minute
	defaultSensorTimeout = 7 * 24 * time.Hour
)

// The triggers that Airflow 2 would defer on, where a deferrable task waits in the scheduler.
const (
	dateTimeTrigger = "airflow.triggers.temporal.DateTimeTrigger"
	workflowTrigger = "airflow.triggers.external_task.WorkflowTrigger"
	dagStateTrigger = "airflow.triggers.external_task.DagStateTrigger"
)

// Sensor holds the arguments that all sensors take. Embed it in a sensor's own.
type Sensor struct {
	PokeInterval       *dag.Duration `json:"poke_interval"`
	Timeout            *dag.Duration `json:"timeout"`
	Mode               string        `json:"mode"` // "poke" keeps the slot between pokes; anything else gives it up
	SoftFail           bool          `json:"soft_fail"`
	SilentFail         bool          `json:"silent_fail"`
	NeverFail          bool          `json:"never_fail"`
	ExponentialBackoff bool          `json:"exponential_backoff"`
	MaxWait            dag.Duration  `json:"max_wait"`
	// Deferrable is an argument of the sensors for a time or another DAG.
	Deferrable bool `json:"deferrable"`
}

// Sense calls poke until it reports true or the sensor times out. The error is one for Execute to return. subject
// completes the words "waiting for".
func (s Sensor) Sense(ctx context.Context, l *Launch, subject string, poke func(context.Context) (bool, error)) error {
	return s.sense(ctx, l, subject, poke, func(nextPoke time.Time) protocol.Wait { return protocol.Wait{Until: nextPoke} })
}

// sense is Sense for a sensor that knows better than poke_interval when to look again.
func (s Sensor) sense(
	ctx context.Context, l *Launch, subject string, poke func(context.Context) (bool, error), next func(nextPoke time.Time) protocol.Wait,
) error {
	for pokes := l.Round; ; pokes++ {
		done, err := poke(ctx)
		if err != nil && ctx.Err() != nil && l.IsLeaving() { // The shutdown has cut the poke short.
			return s.pause(l, subject, protocol.Wait{Until: time.Now(), Memo: l.Memo})
		}
		if err != nil {
			err = s.excuse(ctx, l, err)
			if err != nil {
				return err
			}
		} else if done {
			return nil
		}
		wait := next(time.Now().Add(s.interval(pokes)))
		if !s.keepsSlot() {
			return s.pause(l, subject, wait)
		}
		if err := s.overdue(l, subject); err != nil {
			return err
		}
		if pokes == l.Round {
			l.Logf("The task is waiting for %s, and keeps its slot", subject)
		}
		select {
		case <-ctx.Done():
		case <-l.Leaving:
		case <-time.After(time.Until(earlier(wait.Until, s.deadline(l)))):
		}
		if l.IsLeaving() {
			return s.pause(l, subject, wait)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// awaitTime waits on one timer, whatever poke_interval says.
func (s Sensor) awaitTime(ctx context.Context, l *Launch, target time.Time) error {
	return s.sense(ctx, l, isoformat(target),
		func(context.Context) (bool, error) { return !time.Now().Before(target), nil },
		func(time.Time) protocol.Wait { return protocol.Wait{Until: target, Memo: encode(isoformat(target))} })
}

// excuse applies soft_fail, silent_fail and never_fail to the error of a poke, as Airflow 2.10 does.
func (s Sensor) excuse(ctx context.Context, l *Launch, err error) error {
	switch {
	case ctx.Err() != nil || is[skipError](err) || is[*Pause](err):
		return err
	case is[fatalError](err):
		return s.soften(err)
	case s.SilentFail:
		l.Log.Line("ERROR", fmt.Sprintf("The check failed, and silent_fail goes on waiting: %v", err))
		return nil
	case s.NeverFail:
		return s.soften(err)
	}
	return err
}

func (s Sensor) soften(err error) error {
	if s.SoftFail || s.NeverFail {
		return Skip("Skipping instead of failing: %v", err)
	}
	return err
}

// pause gives up the slot until the wait is over, or at the latest until the sensor's timeout.
func (s Sensor) pause(l *Launch, subject string, wait protocol.Wait) error {
	if err := s.overdue(l, subject); err != nil {
		return err
	}
	wait.Until, wait.Reason = earlier(wait.Until, s.deadline(l)), "waiting for "+subject
	switch {
	case s.Deferrable && wait.Watch != nil:
		wait.DeferredOn = workflowTrigger
	case s.Deferrable:
		wait.DeferredOn = dateTimeTrigger
	}
	return &Pause{Wait: wait, Rescheduled: s.Mode == "reschedule"}
}

func (s Sensor) keepsSlot() bool { return s.Mode == "poke" && !s.Deferrable }

func (s Sensor) overdue(l *Launch, subject string) error {
	if time.Now().Before(s.deadline(l)) {
		return nil
	}
	err := Fatal(fmt.Errorf("the sensor timed out after %s of waiting for %s", dag.Duration(s.timeout()), subject))
	if s.SoftFail { // As in Airflow, never_fail excuses only the errors of a poke.
		return s.soften(err)
	}
	return err
}

func (s Sensor) timeout() time.Duration {
	if s.Timeout == nil {
		return defaultSensorTimeout
	}
	return time.Duration(*s.Timeout)
}

// deadline follows Airflow: in poke mode each try has the whole timeout, and otherwise the tries share it. A sensor from
// a Python file has no mode where it is in poke mode and can wait without a slot.
func (s Sensor) deadline(l *Launch) time.Time {
	if s.Mode == "poke" || s.Mode == "" && strings.HasSuffix(l.Fileloc, ".py") {
		return l.StartDate.Add(s.timeout())
	}
	return l.FirstStartDate.Add(s.timeout())
}

// interval is the pause after the given poke, counted from 1. With backoff the first lies between half of poke_interval
// and all of it, and that range doubles each time.
func (s Sensor) interval(poke int) time.Duration {
	interval := defaultPokeInterval
	if s.PokeInterval != nil {
		interval = time.Duration(*s.PokeInterval)
	}
	if !s.ExponentialBackoff {
		return interval
	}
	const century = 100 * 365 * 24 * time.Hour
	least := time.Duration(min(math.Ldexp(float64(interval), poke-2), float64(century)))
	least = max(least, time.Second)
	interval = least + rand.N(least) //nolint:gosec // Jitter, not a secret.
	if s.MaxWait > 0 {
		return min(interval, time.Duration(s.MaxWait))
	}
	return interval
}
