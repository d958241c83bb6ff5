package outbox

import (
	"fmt"
	"strings"
	"time"

	"github.com/baram-dev/baram/models/record"
)

// deadlineData is the part of the standard body that only late work has. Its fields are a public promise.
type deadlineData struct {
	ID    string    `json:"deadline_id"`
	Name  *string   `json:"name"`
	DueAt time.Time `json:"due_at"`
}

func deadlineOf(d record.Delivery) *deadlineData {
	if d.Late == nil {
		return nil
	}
	data := &deadlineData{ID: d.Late.DeadlineID, DueAt: d.Late.DueAt.UTC()}
	if d.Late.Name != "" {
		data.Name = &d.Late.Name
	}
	return data
}

func lateHeadline(subject string, d record.Delivery) string {
	if len(d.Late.SLATasks) > 0 {
		return "SLA miss on " + subject
	}
	return subject + " is late"
}

// describeDeadline tells a person what was due when, and how far it has come.
func describeDeadline(d record.Delivery) string {
	text := "Deadline"
	if d.Late.Name != "" {
		text += fmt.Sprintf(" %q", d.Late.Name)
	}
	text += ": " + d.Late.DueAt.UTC().Format(time.RFC3339) + "."
	if len(d.Late.SLATasks) > 0 {
		text += " Late tasks: " + strings.Join(d.Late.SLATasks, ", ") + "."
	}
	switch {
	case d.Late.HeldBack != nil:
		text += " The run has not been created, because the DAG is at its max_active_runs."
	case len(d.Late.SLATasks) > 0:
	case d.SubjectState == record.None:
		text += " It has not started."
	default:
		text += " Its state is " + string(d.SubjectState) + "."
	}
	return text
}

// heldBackRun stands for a scheduled run that was late before it could be created.
func heldBackRun(d record.Delivery) record.Run {
	dates := d.Late.HeldBack
	return record.Run{
		DagID: d.DagID, RunID: d.RunID, Version: d.Version, RunType: record.ScheduledRun, State: record.Queued, Conf: "{}",
		RunAfter: dates.RunAfter, CreatedAt: dates.RunAfter, UpdatedAt: dates.RunAfter,
		LogicalDate: &dates.IntervalStart, DataIntervalStart: &dates.IntervalStart, DataIntervalEnd: &dates.IntervalEnd,
	}
}
