package core

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// How a task asks a person, and goes on with the answer. Who may answer, and what, is for the sender of AnswerApproval to check.

// checkQuestion refuses a question that nobody could answer.
func checkQuestion(question *protocol.Question) error {
	isNoOption := func(chosen string) bool { return !slices.Contains(question.Options, chosen) }
	switch {
	case len(question.Options) == 0:
		return refusal.New(refusal.ErrInvalid, "a question to a person needs at least one option")
	case slices.ContainsFunc(question.Defaults, isNoOption):
		return refusal.New(refusal.ErrInvalid, "the defaults of a question to a person must be among its options")
	}
	return nil
}

// ask stores and announces the question with which a round has ended.
func (c *Core) ask(a *attempt, wait protocol.Wait) {
	question := wait.Question
	approval := record.Approval{
		AttemptID: a.ID, Round: a.Round, RunPK: a.RunPK, TaskID: a.TaskID, MapIndex: a.MapIndex, TryNumber: a.TryNumber,
		Subject: record.Text(question.Subject), Body: record.Text(question.Body),
		Options: question.Options, Defaults: question.Defaults, Multiple: question.Multiple,
		Params: cmp.Or(record.Text(string(question.Params)), "{}"), Assignees: question.Assignees,
		AskedAt: c.now, ParamsInput: "{}",
	}
	if wait.Until.Before(protocol.Never) {
		approval.DueAt = new(record.DueTime(wait.Until))
	}
	c.edit(record.PutApproval{Approval: approval})
	c.announce(&a.run.Run, record.Delivery{
		Type: record.TaskAwaitingInput, TaskID: a.TaskID, MapIndex: a.MapIndex, TryNumber: a.TryNumber, SubjectState: record.AwaitingInput,
	}, nil)
}

func (cmd AnswerApproval) apply(c *Core) (protocol.Answer, error) {
	w := c.findWait(Resume{Subject{RunPK: cmd.RunPK}, cmd.TaskID, cmd.MapIndex})
	if w == nil || w.Kind != record.WaitForPerson || w.attempt().ref() != cmd.Ref {
		return protocol.Answer{}, refusal.New(refusal.ErrConflict, "task %q no longer awaits this answer", cmd.TaskID)
	}
	c.focus = w.run
	if err := c.cfg.CheckSize("the answer", len(cmd.Answer.Params)); err != nil {
		return protocol.Answer{}, err
	}
	return c.answer(w, cmd.Answer)
}

// answer ends a wait for a person, and returns the answer with its time.
func (c *Core) answer(w *wait, answer protocol.Answer) (protocol.Answer, error) {
	answer.At = c.now
	if len(answer.Params) == 0 {
		answer.Params = json.RawMessage("{}")
	}
	event, err := json.Marshal(answer)
	if err != nil {
		return answer, refusal.New(refusal.ErrInvalid, "the answer's params are not JSON")
	}
	c.edit(record.PutAnswer{AttemptID: w.attempt().ID, Answer: answer})
	c.resume(w, event)
	return answer, nil
}

// timeOutQuestion gives the default answer, or without one resumes the task with none.
type timeOutQuestion struct{ Resume }

func (m timeOutQuestion) apply(c *Core) (Done, error) {
	w := c.findWait(m.Resume)
	if w.DefaultAnswer == nil {
		return m.Resume.apply(c)
	}
	extra, _ := json.Marshal(map[string][]string{"chosen_options": w.DefaultAnswer.Chosen}) // Strings always encode.
	c.plan.Changes.Audits = append(c.plan.Changes.Audits, record.EventLog{
		Event: "default_answer", Owner: "scheduler", DagID: new(w.run.DagID), RunID: new(w.run.RunID), TaskID: new(w.TaskID),
		MapIndex: new(w.MapIndex), TryNumber: new(w.attempt().TryNumber), Extra: new(string(extra)), CreatedAt: c.now,
	})
	_, err := c.answer(w, *w.DefaultAnswer)
	return Done{}, err
}
