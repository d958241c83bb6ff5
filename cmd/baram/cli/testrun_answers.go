package cli

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

// Nobody can reach the scratch server of dags test or tasks test, so the command itself answers what its tasks ask.

const lookForQuestionsEvery = 100 * time.Millisecond

// scriptedAnswers are the answers of --answer, by task id.
type scriptedAnswers struct {
	byTask map[string]api.ApprovalAnswer
	// address is that of the scratch server, and sessions has a client for each assignee who has answered there.
	address  string
	sessions map[string]*baram.Client
}

func parseAnswers(flags []string) (scriptedAnswers, error) {
	answers := scriptedAnswers{byTask: map[string]api.ApprovalAnswer{}, sessions: map[string]*baram.Client{}}
	for _, flag := range flags {
		taskID, text, ok := strings.Cut(flag, "=")
		if !ok {
			return answers, misuse("--answer %q has no option; write TASK_ID=OPTION", flag)
		}
		answer := api.ApprovalAnswer{ChosenOptions: []string{text}}
		if strings.HasPrefix(text, "{") {
			answer = api.ApprovalAnswer{}
			decoder := json.NewDecoder(strings.NewReader(text))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&answer); err != nil {
				return answers, misuse("--answer for %s must have chosen_options, and may have params_input: %v", taskID, err)
			}
		}
		answers.byTask[taskID] = answer
	}
	return answers, nil
}

// serve answers questions until ctx ends. It returns early for one that would hold the run for ever.
func (s scriptedAnswers) serve(ctx context.Context, admin *baram.Client) error {
	ticker := time.NewTicker(lookForQuestionsEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		open, err := admin.GetApprovals(ctx, &api.GetApprovalsParams{Scope: new(api.ApprovalScopeOpen)})
		if err != nil {
			return err
		}
		for _, question := range open.Approvals {
			if err := s.answer(ctx, admin, question); err != nil {
				return err
			}
		}
	}
}

func (s scriptedAnswers) answer(ctx context.Context, admin *baram.Client, question api.Approval) (err error) {
	answer, given := s.byTask[question.TaskID]
	if !given && question.DueAt != nil {
		return nil
	}
	if !given {
		return fmt.Errorf("%s asks %.200q, and has no timeout; pass --answer %[1]s=OPTION with one of %[3]q",
			question.TaskID, question.Subject, question.Options)
	}
	person := admin
	if !question.MayAnswer {
		person, err = s.logInAs(ctx, admin, question.AssignedUsers[0])
		if err != nil {
			return fmt.Errorf("answer %s as %q: %w", question.TaskID, question.AssignedUsers[0], err)
		}
	}
	asked := &api.AnswerApprovalParams{MapIndex: &question.MapIndex, TryNumber: &question.TryNumber}
	_, err = person.AnswerApproval(ctx, question.DagID, question.DagRunID, question.TaskID, asked, answer)
	if err != nil && baram.StatusOf(err) != http.StatusConflict { // A conflict means that its time has just run out.
		return fmt.Errorf("--answer for %s: %w", question.TaskID, err)
	}
	return nil
}

// logInAs makes a user on the scratch server, and returns a client with their session.
func (s scriptedAnswers) logInAs(ctx context.Context, admin *baram.Client, username string) (*baram.Client, error) {
	if known := s.sessions[username]; known != nil {
		return known, nil
	}
	password := rand.Text()
	user := api.UserInput{Username: &username, Password: &password, Roles: &[]api.RoleName{{Name: "User"}}}
	if _, err := admin.PostUser(ctx, user); err != nil {
		return nil, err
	}
	session, err := admin.Login(ctx, api.Credentials{Username: username, Password: password})
	if err != nil {
		return nil, err
	}
	s.sessions[username], err = baram.New(s.address, session.AccessToken)
	return s.sessions[username], err
}

// whileAnswering gives the answers for as long as follow takes. A question that has none ends the context of follow's call.
func (c *call) whileAnswering(answers scriptedAnswers, follow func(*call) error) error {
	following := *c
	var stop context.CancelCauseFunc
	following.ctx, stop = context.WithCancelCause(c.ctx)
	admin := *c.api // followRun changes the client that it is given.
	var answering sync.WaitGroup
	answering.Go(func() { stop(answers.serve(following.ctx, &admin)) })
	defer answering.Wait()
	defer stop(nil)
	return follow(&following)
}
