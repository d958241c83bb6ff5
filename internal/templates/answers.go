package templates

import (
	"bytes"
	"encoding/json"

	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/templates/jinja"
)

// formKey is where the result of a task that has asked a person holds the form's values.
const formKey = "params_input"

// answerKey finds an answer by the task that asked, and by its values in a form that does not depend on their spelling.
type answerKey struct{ taskID, values string }

func keyOfAnswer(taskID string, values json.RawMessage) answerKey {
	var decoded any
	_ = json.Unmarshal(values, &decoded) // What is not JSON matches no form.
	normal, _ := json.Marshal(decoded)
	return answerKey{taskID, string(normal)}
}

// withMarkedForm marks what a person has filled in, if an XCom is an answer. The engine then follows that through any filter,
// as it does a conf. A copy that another task has made of it can only be recognised.
func (n *names) withMarkedForm(value jinja.Value, run escape.RunRef, x XCom) jinja.Value {
	_, isObject := value.Any().(*jinja.Dict)
	if !isObject || !bytes.Contains(x.Value, []byte(formKey)) {
		return value
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(x.Value, &members) // It has just been read as an object.
	values := members[formKey]
	if values == nil {
		return value
	}
	answer, isAnswer := n.answersOf(run)[keyOfAnswer(x.TaskID, values)]
	if !isAnswer {
		return value
	}
	marked := &jinja.Dict{}
	marked.Overlay(n.s, value)
	marked.Set(formKey, n.markedExcept(values, answer.OwnValues()))
	return jinja.Of(marked)
}

// answersOf reads a run's answers once for each render.
func (n *names) answersOf(run escape.RunRef) map[answerKey]escape.Answer {
	if byKey, isRead := n.answers[run]; isRead {
		return byKey
	}
	answers, err := n.readAnswers(run)
	if err != nil {
		jinja.Fail("read the answers to a run's questions: %w", err)
	}
	byKey := map[answerKey]escape.Answer{}
	for _, answer := range answers {
		byKey[keyOfAnswer(answer.TaskID, answer.Values)] = answer
	}
	if n.answers == nil {
		n.answers = map[escape.RunRef]map[answerKey]escape.Answer{}
	}
	n.answers[run] = byKey
	return byKey
}

func (n *names) readAnswers(run escape.RunRef) ([]escape.Answer, error) {
	isOwnRun := run == escape.RunRef{DagID: n.ctx.DagID, RunID: n.ctx.RunID}
	if isOwnRun && n.ctx.Answers != nil {
		return n.ctx.Answers()
	}
	trigger, err := n.source().Trigger(run)
	return trigger.Answers, err
}
