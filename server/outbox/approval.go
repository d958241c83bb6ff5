package outbox

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/text/hint"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

// longestSlackText bounds each part of a question in a message, since Slack cuts a long one at its end, where the link is.
const longestSlackText = 1000

// approvalData is the part of the standard body that only a question to a person has. Its fields are a public promise.
type approvalData struct {
	Subject       string     `json:"subject"`
	Body          *string    `json:"body"`
	Options       []string   `json:"options"`
	AssignedUsers []string   `json:"assigned_users"`
	DueAt         *time.Time `json:"due_at"`
	// URL is the task's page in the UI, and AnswerURL the route of the API that takes the answer to this try.
	URL       string `json:"url"`
	AnswerURL string `json:"answer_url"`
}

// approvalOf returns the question that a delivery announces, or nil for any other event.
func (o *Outbox) approvalOf(ctx context.Context, d record.Delivery) (*approvalData, error) {
	if d.Type != record.TaskAwaitingInput {
		return nil, nil
	}
	question, err := models.FindQuestion(o.cfg.Store.Read(ctx), d)
	if err != nil {
		return nil, finalIfMissing(err)
	}
	data := &approvalData{
		Subject: question.Subject, Options: question.Options, AssignedUsers: protocol.Usernames(question.Assignees),
		URL: o.logURL(d), AnswerURL: o.answerURL(d),
	}
	if question.Body != "" {
		data.Body = &question.Body
	}
	if question.DueAt != nil {
		data.DueAt = new(question.DueAt.UTC())
	}
	return data, nil
}

func (o *Outbox) answerURL(d record.Delivery) string {
	return fmt.Sprintf("%s/api/v1/dags/%s/dagRuns/%s/taskInstances/%s/approval?map_index=%d&try_number=%d",
		strings.TrimSuffix(o.cfg.BaseURL, "/"),
		url.PathEscape(d.DagID), url.PathEscape(d.RunID), url.PathEscape(d.TaskID), d.MapIndex, d.TryNumber)
}

// slackLines returns the question as the end of a message.
func (a *approvalData) slackLines() string {
	show := func(text string) string { return escapeSlack(hint.Shorten(text, longestSlackText)) }
	text := "\n" + show(a.Subject)
	text += "\nOptions: " + show(strings.Join(a.Options, ", "))
	if len(a.AssignedUsers) > 0 {
		text += "\nAssigned to: " + show(strings.Join(a.AssignedUsers, ", "))
	}
	if a.DueAt != nil {
		text += "\nAnswer by: " + a.DueAt.Format(time.RFC3339)
	}
	text += "\nAnswer with a POST to `" + escapeSlack(a.AnswerURL) + "`"
	return text + "\n<" + escapeSlack(a.URL) + "|Task>"
}
