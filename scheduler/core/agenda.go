package core

import (
	"time"

	"github.com/baram-dev/baram/scheduler/minheap"
)

// Agenda holds the messages and timers that plans have asked for, and applies them. Its zero value is empty.
type Agenda struct {
	messages  []Message
	timers    minheap.Heap[*dueMessage]
	byMessage map[Message]*dueMessage
	timersSet uint64
}

type dueMessage struct {
	minheap.Slot
	message Message
	at      time.Time
	order   uint64
}

func (m *dueMessage) Before(other *dueMessage) bool {
	if !m.at.Equal(other.at) {
		return m.at.Before(other.at)
	}
	return m.order < other.order
}

// Note takes a plan's messages and timers.
func (a *Agenda) Note(plan *Plan) {
	a.messages = append(a.messages, plan.Messages...)
	for _, timer := range plan.Timers {
		a.withdraw(timer.Message)
		if timer.Cancel {
			continue
		}
		a.timersSet++
		due := &dueMessage{message: timer.Message, at: timer.At, order: a.timersSet}
		put(&a.byMessage, timer.Message, due)
		a.timers.Push(due)
	}
}

func (a *Agenda) withdraw(message Message) {
	if due := a.byMessage[message]; due != nil {
		a.timers.Remove(due)
		delete(a.byMessage, message)
	}
}

// NextDue returns the time of the earliest timer, if any is set.
func (a *Agenda) NextDue() (at time.Time, ok bool) {
	if a.timers.Len() == 0 {
		return time.Time{}, false
	}
	return a.timers.Peek().at, true
}

// FireTimers applies up to limit timers that are due, and hands each plan to store. A timer that one of them sets waits
// for the next call, so that a catch-up of ten years takes its turns with everything else.
func (a *Agenda) FireTimers(c *Core, now time.Time, limit int, store func(*Plan) error) error {
	lastSet := a.timersSet
	for fired := 0; fired < limit && a.timers.Len() > 0; fired++ {
		due := a.timers.Peek()
		if due.at.After(now) || due.order > lastSet {
			break
		}
		a.withdraw(due.message)
		if err := a.apply(c, now, due.message, store); err != nil {
			return err
		}
	}
	return nil
}

// Finish applies messages until there are no more, and then launches whatever the limits let through. It hands each plan
// to store. Launches come last, so that the tasks of all the commands before compete for slots by their priority.
func (a *Agenda) Finish(c *Core, now time.Time, store func(*Plan) error) error {
	if err := a.applyMessages(c, now, store); err != nil {
		return err
	}
	a.messages = append(a.messages, countSlots{})
	return a.applyMessages(c, now, store)
}

func (a *Agenda) applyMessages(c *Core, now time.Time, store func(*Plan) error) error {
	for len(a.messages) > 0 {
		message := a.messages[0]
		a.messages = a.messages[1:]
		if err := a.apply(c, now, message, store); err != nil {
			return err
		}
	}
	return nil
}

func (a *Agenda) apply(c *Core, now time.Time, message Message, store func(*Plan) error) error {
	_, plan, err := Apply[Done](c, now, message)
	if plan == nil {
		return err
	}
	if err != nil {
		// Nobody is there to hear a refusal, and the work that the message stood for would be lost.
		return &Fault{Subject: plan.Subject, Cause: err}
	}
	a.Note(plan)
	return store(plan)
}
