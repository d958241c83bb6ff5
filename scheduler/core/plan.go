package core

import (
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// Plan is all that follows from one command, as data. It shares nothing that the core changes later.
type Plan struct {
	// Subject is what must be set aside if the plan cannot be stored.
	Subject Subject
	Changes record.Changes

	// Messages are to be applied within the same commit, and Timers in a later one. An Agenda keeps both.
	Messages []Message
	Timers   []Timer

	// The rest is to be done once the plan is committed.

	// Starts are for the leader's own executor, and Released names those of its launches that are over.
	Starts   []protocol.Assignment
	Released []protocol.Ref
	Offers   []Offer
	Stops    []Stop
	Launches []RemoteLaunch
	Events   []Event
	// Questions are for timetable classes.
	Questions []ScheduleQuestion
	// WakeOutbox is true if the outbox has work, and LogsDiscarded if deleted runs have left logs behind.
	WakeOutbox, LogsDiscarded bool
	// FilesParsed is true if the record of the files that are parsed again has changed.
	FilesParsed bool
}

// Message is a command that the core sends to itself. It is a comparable value that names its run or DAG.
type Message interface {
	Command[Done]
	subject() Subject
}

// subject makes a Message of a command that embeds a Subject.
func (s Subject) subject() Subject { return s }

// Timer asks for a message to be applied at a time, in place of any equal message that waits. With Cancel it only
// withdraws that one. Timers are not stored: a load sets each again from the rows.
type Timer struct {
	Message Message
	At      time.Time
	Cancel  bool
}

// Offer asks a replica to claim a launch for its local executor.
type Offer struct {
	protocol.Ref
	Replica string `json:"Replica"`
}

// Stop asks whichever replica runs a launch to end its processes.
type Stop struct {
	protocol.Ref
	Reason string `json:"Reason"`
}

// RemoteLaunch tells a remote executor of a launch that is new, or in a new phase.
type RemoteLaunch struct {
	Executor string
	executors.Launch
}

// Event tells of the new state of a DAG, or with RunID of a run, or with TaskID too of a task instance. A DAG is active,
// paused, inactive or deleted, and a run or a task instance may be deleted too.
type Event struct {
	DagID     string    `json:"DagID"`
	RunID     string    `json:"RunID,omitempty"`
	TaskID    string    `json:"TaskID,omitempty"`
	MapIndex  int       `json:"MapIndex"`
	TryNumber int       `json:"TryNumber"`
	State     string    `json:"State"`
	At        time.Time `json:"At"`
}

// Deleted is the State of an Event about a DAG, a run or a task instance that is gone.
const Deleted = "deleted"

func (c *Core) send(message Message) {
	c.plan.Messages = append(c.plan.Messages, message)
}

func (c *Core) edit(edit record.Edit) {
	c.plan.Changes.Edits = append(c.plan.Changes.Edits, edit)
}

func (c *Core) emit(event Event) {
	event.At = c.now
	c.plan.Events = append(c.plan.Events, event)
}

// timer belongs to something that waits for one time at most. It holds the message that was last set, or nil.
type timer struct{ message Message }

// setTimer has a message applied at a time, in place of whatever the timer was set to.
func (c *Core) setTimer(t *timer, at time.Time, message Message) {
	if t.message != message {
		c.stopTimer(t)
	}
	// A time that has passed takes its turn behind the timers that are already due.
	if at.Before(c.now) {
		at = c.now
	}
	t.message = message
	c.plan.Timers = append(c.plan.Timers, Timer{Message: message, At: at})
}

func (c *Core) stopTimer(t *timer) {
	if t.message != nil {
		c.plan.Timers = append(c.plan.Timers, Timer{Message: t.message, Cancel: true})
		t.message = nil
	}
}
