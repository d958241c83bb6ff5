package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// longestWatch bounds one wait for a triggered run. Its end wakes the task; a Wait merely needs some time as well.
const longestWatch = 24 * time.Hour

type triggerArgs struct {
	DagID         string   `json:"trigger_dag_id"`
	RunID         string   `json:"trigger_run_id"`
	LogicalDate   string   `json:"logical_date"`
	ExecutionDate string   `json:"execution_date"`
	Conf          Object   `json:"conf"`
	Reset         bool     `json:"reset_dag_run"`
	SkipExisting  bool     `json:"skip_when_already_exists"`
	Wait          bool     `json:"wait_for_completion"`
	Deferrable    bool     `json:"deferrable"`
	Allowed       []string `json:"allowed_states"`
	Failed        []string `json:"failed_states"`
}

func triggerDagRun(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := triggerArgs{Failed: []string{"failed"}}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	var run protocol.Run
	var err error
	if isNull(l.Memo) {
		run, err = args.trigger(ctx, l)
	} else {
		err = json.Unmarshal(l.Memo, &run)
	}
	if err == nil {
		err = errors.Join(
			l.Push("trigger_run_id", encode(run.RunID)), l.Push("trigger_logical_date_iso", encode(isoformat(run.Date()))))
	}
	if err != nil || !args.Wait {
		return nil, err
	}
	return nil, args.await(ctx, l, run)
}

func (a triggerArgs) trigger(ctx context.Context, l *Launch) (protocol.Run, error) {
	request := protocol.TriggerRequest{DagID: a.DagID, RunID: a.RunID, Conf: json.RawMessage(a.Conf), Reset: a.Reset}
	if text := cmp.Or(a.LogicalDate, a.ExecutionDate); text != "" {
		date, err := parseTime("logical_date", text)
		if err != nil {
			return protocol.Run{}, err
		}
		request.LogicalDate = &date
	}
	run, err := l.Backend.TriggerRun(ctx, l.Ref, request)
	switch {
	case errors.Is(err, protocol.ErrRunExists) && a.SkipExisting:
		return run, Skip("The DAG %q already has this run, and skip_when_already_exists is set.", a.DagID)
	case errors.Is(err, protocol.ErrRunExists):
		return run, fmt.Errorf("trigger %q: %w: set reset_dag_run to run it again, or skip_when_already_exists", a.DagID, err)
	case errors.Is(err, protocol.ErrNotFound):
		return run, fmt.Errorf("there is no DAG %q to trigger: upload it, or correct trigger_dag_id", a.DagID)
	case err != nil:
		return run, fmt.Errorf("trigger %q: %w", a.DagID, err)
	}
	l.Logf("Triggered the run %s of %s", run.RunID, a.DagID)
	return protocol.Run{DagID: a.DagID, RunID: run.RunID, RunAfter: run.RunAfter, LogicalDate: run.LogicalDate}, nil
}

func (a triggerArgs) await(ctx context.Context, l *Launch, run protocol.Run) error {
	watch := protocol.Watch{
		DagID: run.DagID, RunID: run.RunID, AllowedStates: orSuccess(a.Allowed), FailedStates: append(a.Failed, protocol.Absent),
	}
	subject := fmt.Sprintf("the run %s of %s", run.RunID, run.DagID)
	observed, err := l.Backend.Observe(ctx, watch)
	if errors.Is(err, protocol.ErrNotFound) {
		observed, err = []protocol.Observed{{State: protocol.Absent}}, nil
	}
	switch status, decisive := watch.Verdict(observed); {
	case err != nil || status == protocol.Succeeded:
		return err
	case status == protocol.Waiting:
		wait := protocol.Wait{Until: time.Now().Add(longestWatch), Watch: &watch, Reason: "waiting for " + subject, Memo: encode(run)}
		if a.Deferrable {
			wait.DeferredOn = dagStateTrigger
		}
		return &Pause{Wait: wait}
	case decisive.State == protocol.Absent:
		return fmt.Errorf("%s was deleted: clear this task to start another", subject)
	default:
		return fmt.Errorf("%s is in the state %s, which is among failed_states", subject, decisive.State)
	}
}

func orSuccess(states []string) []string {
	if len(states) == 0 {
		return []string{"success"}
	}
	return states
}
