package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

type approvalArgs struct {
	Subject       string        `json:"subject"`
	Body          string        `json:"body"`
	Options       []string      `json:"options"`
	Defaults      texts         `json:"defaults"`
	Multiple      bool          `json:"multiple"`
	ParamsSchema  Object        `json:"params_schema"`
	AssignedUsers texts         `json:"assigned_users"`
	Timeout       *dag.Duration `json:"timeout"`
}

// approval asks a person in its first round, and acts on the answer in its second.
func approval(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args approvalArgs
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	offer := dag.Approval{
		Options: args.Options, Defaults: args.Defaults, Multiple: args.Multiple,
		ParamsSchema: json.RawMessage(args.ParamsSchema), Params: l.Task.Params,
	}
	if _, err := offer.Check(); err != nil {
		return nil, Fatal(err)
	}
	hasAsked := len(l.Memo) > 0
	if !hasAsked {
		return nil, args.ask(l, offer)
	}
	if isNull(l.Event) {
		return nil, errors.New("nobody answered in time: give the task a longer timeout, or defaults to take then")
	}

	var answer protocol.Answer
	if err := json.Unmarshal(l.Event, &answer); err != nil {
		return nil, fmt.Errorf("read the answer: %w", err)
	}
	if answer.By == nil {
		l.Logf("Nobody answered in time, so the default holds: %s", strings.Join(answer.Chosen, ", "))
	} else {
		l.Logf("%s chose %s", answer.By.Name, strings.Join(answer.Chosen, ", "))
	}
	if dag.IsRejection(offer.Offered(), answer.Chosen) {
		// As with Airflow's ApprovalOperator, the tasks further down follow their own trigger rules.
		isTeardown := func(id string) bool { return l.DAG.Task(id).IsTeardown }
		l.Skip = slices.DeleteFunc(slices.Clone(l.DAG.Downstream(l.TaskID)), isTeardown)
		l.Logf("Skipping %v", l.Skip)
	}
	return encode(answer), nil
}

// ask returns the pause that puts the question.
func (args approvalArgs) ask(l *Launch, offer dag.Approval) error {
	question := &protocol.Question{
		Subject: args.Subject, Body: args.Body,
		Options: offer.Offered(), Defaults: offer.Defaults, Multiple: offer.Multiple, Params: offer.Form(),
	}
	for _, name := range args.AssignedUsers {
		question.Assignees = append(question.Assignees, protocol.Person{ID: name, Name: name})
	}
	wait := protocol.Wait{Until: protocol.Never, Question: question, Reason: "waiting for a person's answer", Memo: encode("asked")}
	// As in Airflow, execution_timeout stands in for a missing timeout, and does not otherwise count through the wait.
	if args.Timeout != nil {
		wait.Until = time.Now().Add(time.Duration(*args.Timeout))
	} else if l.Task.ExecutionTimeout > 0 {
		wait.Until = time.Now().Add(time.Duration(l.Task.ExecutionTimeout))
	}
	return &Pause{Wait: wait, Rescheduled: true}
}
