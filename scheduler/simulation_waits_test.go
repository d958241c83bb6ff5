package scheduler

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

// The simulation's triggers and questions, and what must hold of them: none is lost, and none resumes or is announced twice.

// waitLedger is what the simulation has seen of them.
type waitLedger struct {
	// fired holds the event that each trigger's round has reported.
	fired map[protocol.Ref]string
	// questions holds those that were committed, and answers the one answer to each that was acknowledged.
	questions map[protocol.Ref]record.Approval
	answers   map[protocol.Ref]string
}

func newWaitLedger() waitLedger {
	return waitLedger{fired: map[protocol.Ref]string{}, questions: map[protocol.Ref]record.Approval{}, answers: map[protocol.Ref]string{}}
}

// subscribe has every question announced.
func (s *simulation) subscribe() {
	subscription := record.Subscription{Types: []string{record.TaskAwaitingInput}, Dags: []string{}, Sealed: []byte("{}"), CreatedAt: s.now}
	check(s.t, s.store.Write(s.t.Context(), func(tx *gorm.DB) error { return tx.Create(&subscription).Error }))
	do(s.rig, core.ReloadSubscriptions{})
}

// randomWait is for a time, another DAG, a trigger or a person.
func (s *simulation) randomWait() *protocol.Wait {
	wait := &protocol.Wait{Until: s.now.Add(time.Duration(1+s.IntN(6)) * time.Minute)}
	switch s.IntN(8) {
	case 0, 1:
		wait.Until = s.now.Add(time.Duration(s.IntN(60)) * time.Second)
		wait.DeferredOn = pick(s, "", "Timer")
	case 2, 3, 4:
		wait.Watch = s.randomWatch()
	case 5, 6:
		wait.DeferredOn, wait.Trigger = "Flag", []byte("sealed")
		if s.oneIn(3) {
			wait.Watch = s.randomWatch()
		}
	default:
		wait.Question = &protocol.Question{Options: []string{"yes", "no"}, Defaults: pick(s, nil, []string{"no"})}
	}
	return wait
}

// randomTriggerResult fires with an event that no other round has, hands the trigger back, or ends its task.
func (s *simulation) randomTriggerResult(r *runner) *protocol.Result {
	switch {
	case !s.windingDown && s.oneIn(4):
		return &protocol.Result{Status: protocol.Waiting, Wait: &protocol.Wait{Until: protocol.Never}}
	case !s.windingDown && s.oneIn(6):
		return &protocol.Result{Status: pick(s, protocol.Failed, protocol.Skipped), Error: "the trigger says so"}
	}
	s.fired[r.Ref] = s.nextID()
	return &protocol.Result{Status: protocol.Fired, Event: fmt.Appendf(nil, "%q", s.fired[r.Ref])}
}

// answerQuestions has people answer, at times two at once, and at times what has long been settled.
func (s *simulation) answerQuestions() {
	for _, asked := range rows[record.Approval](s.rig, "attempt_id, round", "asked_at > ?", s.now.Add(-3*time.Minute)) {
		if !s.oneIn(8) {
			continue
		}
		for range pick(s, 1, 2) {
			s.sendAnswer(asked)
		}
	}
}

func (s *simulation) sendAnswer(asked record.Approval) {
	ref, person := protocol.Ref{AttemptID: asked.AttemptID, Round: asked.Round}, s.nextID()
	command := core.AnswerApproval{
		Ref: ref, RunPK: asked.RunPK, TaskID: asked.TaskID, MapIndex: asked.MapIndex,
		Answer: protocol.Answer{Chosen: []string{"yes"}, By: &protocol.Person{ID: person, Name: person}},
	}
	send(s.anyServer(), command, func(_ protocol.Answer, err error) {
		switch {
		case errors.Is(err, refusal.ErrConflict), errors.Is(err, refusal.ErrUnavailable):
		case err != nil:
			s.t.Fatal(err)
		case s.answers[ref] != "" && s.answers[ref] != person:
			s.t.Fatalf("the question of %s in run %d has taken two answers", asked.TaskID, asked.RunPK)
		default:
			s.answers[ref] = person
		}
	})
}

// noteQuestions is called after each commit.
func (s *simulation) noteQuestions() {
	for _, asked := range rows[record.Approval](s.rig, "attempt_id", "asked_at = ?", record.Instant(s.now)) {
		s.questions[protocol.Ref{AttemptID: asked.AttemptID, Round: asked.Round}] = asked
	}
}

// checkEvent is called as a task's round starts. It must bring what has ended the wait before it, and nothing older.
func (s *simulation) checkEvent(r *runner) {
	before := protocol.Ref{AttemptID: r.AttemptID, Round: r.Round - 1}
	wait, hasWaited := s.asked[before]
	var answer protocol.Answer
	switch {
	case r.Round == 1, hasWaited && wait.Question == nil:
		s.equal(string(r.Event), "")
	case !hasWaited: // The round before was a trigger's.
		s.equal(string(r.Event), fmt.Sprintf("%q", s.fired[before]))
	case json.Unmarshal(r.Event, &answer) == nil && answer.By != nil:
		if acknowledged := s.answers[before]; acknowledged != "" && acknowledged != answer.By.ID {
			s.t.Fatalf("%s of %s goes on with another answer than the one that was acknowledged", r.TaskID, r.Run.RunID)
		}
		s.answers[before] = answer.By.ID
	case s.answers[before] != "", wait.Until.After(s.now) && wait.Until.After(s.latest):
		s.t.Fatalf("%s of %s goes on without its answer", r.TaskID, r.Run.RunID)
	default:
		s.equal(answer.Chosen, wait.Question.Defaults)
	}
}

// checkTriggerRuns wants a trigger to be under way, unless it watches something that has yet to happen.
func (s *simulation) checkTriggerRuns(wait record.Wait) {
	const its = "run_pk = ? AND task_id = ? AND map_index = ? AND live = ? AND runs_trigger = ?"
	isUnderWay := len(rows[record.Attempt](s.rig, "id", its, wait.RunPK, wait.TaskID, wait.MapIndex, true, true)) == 1
	mayRest := wait.Watch != nil && wait.DueAt.After(s.now) && !s.hasVerdict(wait.Watch)
	if !isUnderWay && !mayRest {
		s.t.Fatalf("nothing runs the trigger of %s in run %d", wait.TaskID, wait.RunPK)
	}
	s.equal(string(wait.Sealed), "sealed")
}

// checkWaitsInHistory is called at the end.
func (s *simulation) checkWaitsInHistory(runs map[int64]record.Run) {
	for _, a := range rows[record.Attempt](s.rig, "id", "runs_trigger = ?", true) {
		if strings.Contains(a.Error, "lost") || strings.Contains(a.Error, "restarted") {
			s.t.Errorf("the loss of its trigger has cost %s of %s a try", a.TaskID, runs[a.RunPK].RunID)
		}
	}
	unannounced := map[string]int{}
	for _, asked := range s.questions {
		if run, exists := runs[asked.RunPK]; exists && !s.deleted[core.RunKey{DagID: run.DagID, RunID: run.RunID}] {
			unannounced[tryName(run.DagID, run.RunID, asked.TaskID, asked.MapIndex, asked.TryNumber)]++
		}
	}
	for _, d := range rows[record.Delivery](s.rig, "id", "type = ?", record.TaskAwaitingInput) {
		if !s.deleted[core.RunKey{DagID: d.DagID, RunID: d.RunID}] {
			unannounced[tryName(d.DagID, d.RunID, d.TaskID, d.MapIndex, d.TryNumber)]--
		}
	}
	for try, count := range unannounced {
		if count != 0 {
			s.t.Errorf("%s has %d more questions than announcements", try, count)
		}
	}
}

func tryName(dagID, runID, taskID string, mapIndex, try int) string {
	return fmt.Sprint(dagID, runID, name(taskID, mapIndex), "#", try)
}
