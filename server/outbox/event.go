package outbox

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/text/weblink"
	"github.com/baram-dev/baram/models/record"
)

// event is the standard body of a webhook. Its fields are a public promise.
type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      eventData `json:"data"`
}

type eventData struct {
	DagID     string  `json:"dag_id"`
	RunID     string  `json:"dag_run_id"`
	TaskID    *string `json:"task_id"`
	MapIndex  *int    `json:"map_index"`
	TryNumber *int    `json:"try_number"`
	State     string  `json:"state"`
	Error     *string `json:"error"`
	LogURL    *string `json:"log_url"`
	// Deadline is only in the events of late work.
	Deadline *deadlineData `json:"deadline,omitempty"`
	// Approval is only in the event of a task that awaits input.
	Approval *approvalData `json:"approval,omitempty"`
}

func (o *Outbox) eventJSON(d record.Delivery, approval *approvalData) ([]byte, error) {
	data := eventData{DagID: d.DagID, RunID: d.RunID, State: string(d.SubjectState), Deadline: deadlineOf(d), Approval: approval}
	if d.TaskID != "" {
		data.TaskID, data.MapIndex, data.TryNumber = &d.TaskID, &d.MapIndex, &d.TryNumber
	}
	if d.SubjectError != "" {
		data.Error = &d.SubjectError
	}
	if link := o.logURL(d); link != "" {
		data.LogURL = &link
	}
	return json.Marshal(event{Type: d.Type, Timestamp: d.CreatedAt.UTC(), Data: data})
}

// logURL is empty for the event of a run, and of a task that has never been tried.
func (o *Outbox) logURL(d record.Delivery) string {
	if d.TaskID == "" || d.TryNumber == 0 {
		return ""
	}
	return weblink.Log(
		o.cfg.BaseURL,
		weblink.Try{DagID: d.DagID, RunID: d.RunID, TaskID: d.TaskID, MapIndex: d.MapIndex, Number: d.TryNumber},
	)
}

// headline tells an event to a person, as in "Task sales.load failed on try 2".
func headline(d record.Delivery) string {
	subject := "DAG " + d.DagID
	if d.TaskID != "" {
		subject = "Task " + d.DagID + "." + d.TaskID
		if d.MapIndex >= 0 {
			subject += fmt.Sprintf("[%d]", d.MapIndex)
		}
	}
	if d.Late != nil {
		return lateHeadline(subject, d)
	}
	if d.Type == record.TaskAwaitingInput {
		return subject + " awaits an answer"
	}
	if d.Type == record.TaskRetrying {
		return fmt.Sprintf("%s failed on try %d and will be retried", subject, d.TryNumber)
	}
	_, verb, _ := strings.Cut(d.Type, ".")
	if d.TryNumber > 1 {
		verb += fmt.Sprint(" on try ", d.TryNumber)
	}
	return subject + " " + verb
}
