package core

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// A timetable class runs in Python, and the core never waits for it. For the schedule, a plan carries a question and a later
// command brings some runs ahead. A trigger or a backfill is refused until its sender has asked the class itself.

const (
	runsAhead = 2
	// A class may change its mind, and "no next run" may not be for good. So it is asked again after these times.
	askAgainUnanswered = time.Minute
	askAgainWithNoRun  = 5 * time.Minute
	askAgainWithARun   = time.Hour

	timetableWarning = "timetable"
)

// ErrNeedsTimetable is the kind of refusal after which a Consulting command is to be sent again, with the class's answer.
var ErrNeedsTimetable = errors.New("needs the timetable")

// Consulting is a command that may need the answer of a timetable class.
type Consulting[R any] interface {
	Question(now time.Time) (dagID string, question timetable.Question)
	Answered(answer timetable.Answer) Command[R]
}

func needsTimetable(d *dagState) error {
	return refusal.New(ErrNeedsTimetable, "the timetable class of DAG %q has yet to be asked", d.DagID)
}

// ScheduleQuestion asks a version's class for its next runs. HandRuns answers it.
type ScheduleQuestion struct {
	DagID   string                 `json:"DagID"`
	Version int                    `json:"Version"`
	Next    timetable.NextQuestion `json:"Next"`
}

// ahead is what the latest version's class has answered. It is not stored: after a load the class is asked again.
type ahead struct {
	// runs follow the last that the schedule has dealt with.
	runs       []timetable.Run
	answeredAt time.Time
	// warning is the stored one, or nil if that is not known.
	warning *string
	timer   timer
}

func (d *dagState) hasClass() bool { return d.latest.document.Schedule.Class != nil }

// consultAfresh forgets what a DAG's class has answered. A paused DAG's is asked only if it has no next run to show.
func (c *Core) consultAfresh(d *dagState) {
	c.stopTimer(&d.ahead.timer)
	d.ahead = ahead{}
	if d.hasClass() && d.IsActive && (c.isScheduling(d) || d.NextIntervalStart == nil) {
		c.askLater(d, 0)
	}
}

func (c *Core) askLater(d *dagState, delay time.Duration) {
	c.setTimer(&d.ahead.timer, c.now.Add(delay), askClass{d.subject()})
}

// askClass puts a ScheduleQuestion into the plan.
type askClass struct{ Subject }

func (m askClass) apply(c *Core) (Done, error) {
	d := c.dags[m.DagID]
	question := timetable.NextQuestion{Last: lastRunOf(d.DAG), Most: mostIntervalsAtOnce, MostAhead: runsAhead}
	// While it catches up, the runs that it has are used before the answer comes.
	if runs := d.ahead.runs; d.latest.document.CatchesUp() && len(runs) > 0 && len(runs) < mostIntervalsAtOnce {
		if tail := runs[len(runs)-1]; !tail.RunAfter.After(c.now) {
			question.Last = &tail
		}
	}
	c.plan.Questions = append(c.plan.Questions, ScheduleQuestion{DagID: d.DagID, Version: d.Version, Next: question})
	if c.isScheduling(d) {
		c.askLater(d, askAgainUnanswered)
	}
	return Done{}, nil
}

// nextOfClass returns the first of the runs that were handed over. Without catch-up, the class must confirm one that is late.
func (c *Core) nextOfClass(d *dagState) *timetable.Run {
	if len(d.ahead.runs) == 0 {
		return nil
	}
	next := d.ahead.runs[0]
	document := d.latest.document
	catchesUp := document.Catchup || document.FillGaps && d.LastIntervalStart != nil
	if !catchesUp && c.now.Sub(next.RunAfter) > onTime && c.now.Sub(d.ahead.answeredAt) > onTime {
		c.consultAfresh(d)
		return nil
	}
	return &next
}

// dropHandedRun is called once the schedule has dealt with its next run.
func (c *Core) dropHandedRun(d *dagState) {
	if !d.hasClass() {
		return
	}
	d.ahead.runs = d.ahead.runs[1:]
	if left := len(d.ahead.runs); left <= runsAhead || left == mostIntervalsAtOnce/2 {
		c.askLater(d, 0)
	}
}

func (cmd HandRuns) apply(c *Core) (Done, error) {
	d := c.dags[cmd.DagID]
	if d == nil || d.Version != cmd.Version || !d.IsActive || !d.hasClass() {
		return Done{}, nil
	}
	runs, err := checkHandedRuns(cmd.Next.Last, cmd.Runs)
	if err == nil {
		err = checkHandedIDs(runs)
	}
	if err != nil {
		cmd.Problem = err.Error()
	}
	c.warnOfClass(d, cmd.Problem)
	if cmd.Problem != "" {
		return Done{}, nil
	}
	kept, fits := d.runsUpTo(cmd.Next.Last)
	if !fits { // The schedule has moved on meanwhile.
		c.askLater(d, 0)
		return Done{}, nil
	}
	d.ahead.runs = slices.Concat(kept, runs)
	d.ahead.answeredAt = c.now
	switch _, end := d.latest.document.Bounds(); {
	case !c.isScheduling(d), len(d.ahead.runs) == 0 && end != nil && end.Before(c.now):
		c.stopTimer(&d.ahead.timer)
	case len(d.ahead.runs) == 0:
		c.askLater(d, askAgainWithNoRun)
	default:
		c.askLater(d, askAgainWithARun)
	}
	c.planNextRun(d)
	return Done{}, nil
}

// runsUpTo returns the handed runs that end with one, and false if that is neither among them nor the last that was dealt with.
func (d *dagState) runsUpTo(last *timetable.Run) ([]timetable.Run, bool) {
	isIt := func(run timetable.Run) bool {
		return run.Start.Equal(valueOf(last).Start) && run.End.Equal(valueOf(last).End)
	}
	index := slices.IndexFunc(d.ahead.runs, isIt)
	return d.ahead.runs[:index+1], index >= 0 || isIt(valueOf(lastRunOf(d.DAG)))
}

// checkHandedRuns returns runs as they can be stored. It leaves out those that do not move the schedule on, as a class may give
// when another schedule has made the last run.
func checkHandedRuns(last *timetable.Run, runs []timetable.Run) ([]timetable.Run, error) {
	var checked []timetable.Run
	for _, run := range runs {
		run.Start, run.End, run.RunAfter = record.Instant(run.Start), record.Instant(run.End), record.Instant(run.RunAfter)
		if err := checkDates(&run.Start, &run.End, &run.RunAfter); err != nil {
			return nil, err
		}
		if run.Start.After(run.End) {
			return nil, refusal.New(refusal.ErrInvalid, "the timetable gave an interval that starts at %s, after its end",
				run.Start.Format(time.RFC3339))
		}
		if last != nil && !run.Follows(*last) {
			continue
		}
		checked = append(checked, run)
		last = &run
	}
	return checked, nil
}

func checkHandedIDs(runs []timetable.Run) error {
	for _, run := range runs {
		if err := checkIDCharacters(run.ID); run.ID != "" && err != nil {
			return err
		}
	}
	return nil
}

// warnOfClass stores why a class gives no runs, or with "" takes that warning away.
func (c *Core) warnOfClass(d *dagState, problem string) {
	if d.ahead.warning != nil && *d.ahead.warning == problem {
		return
	}
	d.ahead.warning = &problem
	c.edit(record.DeleteWarnings{DagID: d.DagID, Type: timetableWarning})
	if problem == "" {
		return
	}
	message := record.Text(fmt.Sprintf("No further runs are scheduled until the timetable answers: %s", problem))
	c.edit(record.AddWarnings{Warnings: []record.DAGWarning{
		{DagID: d.DagID, WarningType: timetableWarning, Message: message, CreatedAt: c.now},
	}})
}
