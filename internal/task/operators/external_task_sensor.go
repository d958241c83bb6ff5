package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

func externalTaskSensor(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args struct {
		Sensor
		DagID     string       `json:"external_dag_id"`
		TaskID    string       `json:"external_task_id"`
		TaskIDs   []string     `json:"external_task_ids"`
		GroupID   string       `json:"external_task_group_id"`
		Delta     dag.Duration `json:"execution_delta"`
		Allowed   []string     `json:"allowed_states"`
		Failed    []string     `json:"failed_states"`
		Skipped   []string     `json:"skipped_states"`
		MustExist bool         `json:"check_existence"`
	}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	if args.TaskID != "" {
		args.TaskIDs = []string{args.TaskID}
	}
	return nil, args.AwaitWatch(ctx, l, protocol.Watch{
		DagID: args.DagID, LogicalDates: []time.Time{l.Run.Date().Add(-time.Duration(args.Delta))},
		TaskIDs: args.TaskIDs, GroupID: args.GroupID, MustExist: args.MustExist,
		AllowedStates: orSuccess(args.Allowed), FailedStates: args.Failed, SkippedStates: args.Skipped,
	})
}

// AwaitWatch waits until runs or tasks of another DAG have a verdict. Without a slot it is woken by their change.
func (s Sensor) AwaitWatch(ctx context.Context, l *Launch, watch protocol.Watch) error {
	subject := watched(watch)
	answered := false
	poke := func(ctx context.Context) (bool, error) {
		observed, err := l.Backend.Observe(ctx, watch)
		answered = false
		switch {
		case errors.Is(err, protocol.ErrNotFound) && watch.MustExist:
			return false, fmt.Errorf("cannot wait for %s: the DAG, task or group does not exist, and check_existence is set", subject)
		case errors.Is(err, protocol.ErrNotFound):
			l.Log.Line("WARNING", fmt.Sprintf("There is no DAG %q yet.", watch.DagID))
		case err != nil:
			return false, err
		}
		status, decisive := watch.Verdict(observed)
		news := fmt.Sprintf("%s of %s is in the state %s", cmp.Or(decisive.TaskID, "the run"), watch.DagID, decisive.State)
		switch status {
		case protocol.Failed:
			return false, s.soften(fmt.Errorf("%s, which is among failed_states", news))
		case protocol.Skipped:
			return false, Skip("Skipping, since %s, which is among skipped_states.", news)
		}
		answered = true
		return status == protocol.Succeeded, nil
	}
	return s.sense(ctx, l, subject, poke, func(nextPoke time.Time) protocol.Wait {
		// After an error that silent_fail has excused, the watch may have its verdict already and would wake the task at once.
		if s.keepsSlot() || !answered {
			return protocol.Wait{Until: nextPoke}
		}
		return protocol.Wait{Until: s.deadline(l), Watch: &watch}
	})
}

func watched(watch protocol.Watch) string {
	dates := make([]string, len(watch.LogicalDates))
	for i, date := range watch.LogicalDates {
		dates[i] = isoformat(date)
	}
	run := fmt.Sprintf("the run of %s for %s", watch.DagID, strings.Join(dates, ", "))
	if tasks := strings.Join(watch.TaskIDs, ", ") + watch.GroupID; tasks != "" {
		return tasks + " in " + run
	}
	return run
}
